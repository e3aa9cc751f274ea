/* Every operation leaves the same bytes on a device as on the CPU, which test_specifications.c
   holds to the manual. It needs no test library, so it runs on a bare GPU host.

       opencl_operations [few|dense] [NAME [TYPE]]...

   With "few", it takes only what a simulator can finish, and with "dense" only the dense cases. */
#include "operations/places.h"

#include <stdio.h>

#include "console/messages.h"

enum { MOST_FAULTS = 10 };

static struct subject place;
static enum route route;
static int compared, failed;

static void compute(const struct subject *self, const struct test_case *c)
{
    (void)self;
    compute_there(c, route);
}

static void compare(const struct trial *t)
{
    if (failed >= MOST_FAULTS)
        return;
    lb_status status = LB_SUCCESS;
    struct test_case expected = result_on_host(t, &status), found = copy_of_case(&t->c);
    route = t->route;
    run_case(&place, &found);
    compared++;
    failed += !agree(t, &found, &expected, "the device");
    free_case(&expected);
    free_case(&found);
}

static bool is_a_type(const char *word)
{
    for (int code = LB_TYPE_BF16; word && code <= LB_TYPE_CF64; code++)
        if (strcmp(word, type_of_code(code)->name) == 0)
            return true;
    return false;
}

int main(int count, char **words)
{
    const bool few = count > 1 && strcmp(words[1], "few") == 0;
    const bool dense = count > 1 && strcmp(words[1], "dense") == 0;
    place = (struct subject){.compute = compute, .device = open_place()};
    words += 1 + few + dense;
    do {
        const char *name = *words ? *words++ : NULL, *type = is_a_type(*words) ? *words++ : NULL;
        FOR_ENTRIES (f, AN_OPERATION, name, type) {
            if (dense)
                for_each_dense_trial(f, compare);
            else
                for_each_trial(f, few ? FEW : ALL, compare);
        }
    } while (*words);
    printf("%d of %d cases give the CPU's bytes\n", compared - failed, compared);
    return failed || !compared;
}
