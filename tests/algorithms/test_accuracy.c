/* Every function against the reference: known hard cases, recorded and stored inputs, the grid of
   special values, and fresh hard inputs. The long runs are `lastbit record`. */
#include "helpers/support.h"

#include "findings/store.h"
#include "hunt/input_list.h"

static void expect_promise_kept(const struct function *f, size_t n, const struct point *points,
                                struct tally *t)
{
    struct subject s = our_subject(f, NULL, NULL);
    examine(&s, n, points, NULL, t);
    assert_int_equal(t->evaluations, n);
    if (count_broken(t)) {
        print_findings(&(struct findings){f, s.name, whole_hunt(f, LISTED), *t, 0, true, NULL});
        fail();
    }
    close_subject(&s);
}

/* The listed result must be what the reference calls correctly rounded, and ours must keep its
 * promise. */
TEST(known_cases)
{
    char *text = read_text(SOURCE_FOLDER "/tests/data/cases.tsv", 1 << 20), *lines = NULL;
    int count = 0;
    for (char *line = strtok_r(text, "\n", &lines); line; line = strtok_r(NULL, "\n", &lines)) {
        if (*line == '#')
            continue;
        char *name = strsep(&line, "\t"), *type = strsep(&line, "\t"), *input = strsep(&line, "\t");
        const struct function *f = find_function(name, type);
        struct point p = read_point(f, 1, &input);
        struct result listed = {{0}};
        for (int i = 0; i < components(f); i++) {
            uint64_t parts[2];
            assert_int_equal(read_number(component_type(f, i), strsep(&line, " "), parts), 1);
            listed.at[i] = parts[0];
        }
        struct judgement j = judge(f, &p, &listed);
        for (int i = 0; i < components(f); i++)
            expect_at(j.of[i].rounded, f, p);
        expect_promise_kept(f, 1, &p, &(struct tally){0});
        count++;
    }
    assert_true(count > 30);
    free(text);
}

TEST(recorded_worst_inputs_give_the_recorded_errors)
{
    json_t *file = json_load_file(SOURCE_FOLDER "/records.json", 0, NULL);
    FOR_FUNCTIONS (f, NULL, NULL) {
        char *key = text_of("%s %s", f->name, f->type);
        json_t *worst =
            json_object_get(json_object_get(json_object_get(file, "records"), key), "worst_inputs");
        if (json_array_size(worst) != (size_t)components(f))
            fail_msg("%s has no record", key);
        struct point points[MAX_COMPONENTS];
        for (int i = 0; i < components(f); i++) {
            char *text = text_of("%s", json_string_value(json_array_get(worst, (size_t)i)));
            points[i] = read_point(f, 1, &text);
            free(text);
        }
        struct tally t = {0};
        expect_promise_kept(f, (size_t)components(f), points, &t);
        expect_at(fabs(max_ulp(&t) - f->record.max_ulp) <= 1.1e-5, f, points[0]);
        free(key);
    }
    json_decref(file);
}

TEST(stored_inputs_keep_the_promise_and_stay_within_the_record)
{
    size_t total = 0;
    FOR_FUNCTIONS (f, NULL, NULL) {
        struct hunt h = whole_hunt(f, SEARCHED);
        struct stored_inputs stored = read_stores(f, &h, true, NULL);
        struct tally t = {0};
        expect_promise_kept(f, stored.count, stored.at, &t);
        if (max_ulp(&t) > f->record.max_ulp || max_ulp(&t) < f->record.max_ulp - 1.1e-5)
            fail_msg("%s %s has the record %.5f, and its worst stored input gives %.7f: make "
                     "record F=%s T=%s",
                     f->name, f->type, f->record.max_ulp, max_ulp(&t), f->name, f->type);
        total += stored.count;
        free(stored.at);
    }
    assert_true(total > 500);
}

TEST(special_values_and_hard_inputs)
{
    enum { HARD = 10000 };
    FOR_FUNCTIONS (f, NULL, NULL) {
        size_t specials = special_points(f), n = specials + HARD;
        struct point *points = allocate(n, sizeof *points);
        struct random r = {2};
        for (size_t i = 0; i < n; i++)
            points[i] = i < specials ? special_point(f, i) : hard_point(f, &r);
        expect_promise_kept(f, n, points, &(struct tally){0});
        free(points);
    }
}

RUN_TESTS(cmocka_unit_test(known_cases),
          cmocka_unit_test(recorded_worst_inputs_give_the_recorded_errors),
          cmocka_unit_test(stored_inputs_keep_the_promise_and_stay_within_the_record),
          cmocka_unit_test(special_values_and_hard_inputs))
