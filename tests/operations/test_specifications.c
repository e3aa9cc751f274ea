/* Every row's cases give the bits of its specification and touch nothing else, on each back end,
   with any number of threads, and on a small stack. The arguments may name an operation and a type.
 */
#include "helpers/support.h"

#include "helpers/small_stack.h"
#include "operations/specifications.h"
#include "operations/trials.h"

struct attempt {
    const struct trial *t;
    struct test_case found;
    lb_status status;
};

static void *make_attempt(void *attempt)
{
    struct attempt *a = attempt;
    a->found = result_on_host(a->t, &a->status);
    return NULL;
}

static void expect_specified(const struct trial *t)
{
    struct test_case expected = copy_of_case(&t->c);
    const lb_status specified = specify_case(&expected);
    FOR_BACKENDS
    {
        for (int threads = 1; threads <= 3; threads += 2) {
            struct attempt a = {.t = t};
            lb_set_threads(threads);
            on_small_stack(make_attempt, &a);
            if (!agree(t, &a.found, &expected, lb_backend()))
                fail_msg("with %d threads", threads);
            assert_int_equal(a.status, specified);
            free_case(&a.found);
        }
    }
    free_case(&expected);
}

static void follows_its_specification(void **f) { for_each_trial(*f, MANY, expect_specified); }

int main(int count, char **words)
{
    int failed = 0;
    FOR_ENTRIES (f, AN_OPERATION, count > 1 ? words[1] : NULL, count > 2 ? words[2] : NULL) {
        char *name = text_of("%s %s", f->name, f->type);
        const struct CMUnitTest test[] = {
            {name, follows_its_specification, .initial_state = (void *)f}};
        failed += cmocka_run_group_tests_name(name, test, NULL, NULL);
        free(name);
    }
    return failed != 0;
}
