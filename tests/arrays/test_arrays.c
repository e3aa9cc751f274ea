/* Array calls give the one-value call's bits, whatever is around them. */
#include "helpers/support.h"
#include "helpers/unusual_mode.h"

#include <fenv.h>
#include <sys/mman.h>
#include <unistd.h>

/* Inputs, with one in `spacing` a hard one, and the one-value calls' results. */
static struct batch expected_batch(const struct function *f, size_t n, int spacing)
{
    struct batch b = new_batch(f, n);
    struct random r = {n};
    for (size_t i = 0; i < n; i++) {
        struct point p = one_in(&r, spacing) ? hard_point(f, &r) : ordinary_point(f, &r);
        put_point(f, &b, i, &p);
    }
    f->caller(f->value, n, b.arrays, false);
    return b;
}

static void copy_inputs(const struct function *f, size_t n, const struct batch *from,
                        char *const arrays[])
{
    for (int i = 0; i < f->inputs; i++)
        memcpy(arrays[i], from->arrays[i], n * bytes_in(array_type(f, i)));
}

static void expect_outputs(const struct function *f, size_t n, const struct batch *expected,
                           char *const arrays[])
{
    for (int i = f->inputs; i < f->inputs + f->outputs; i++)
        if (memcmp(arrays[i], expected->arrays[i], n * bytes_in(array_type(f, i))) != 0)
            fail_msg("%s %s on %s differs at length %zu", f->name, f->type, lb_backend(), n);
}

static void check_call(const struct function *f, size_t n, const struct batch *expected,
                       char *const arrays[])
{
    copy_inputs(f, n, expected, arrays);
    f->array(n, arrays);
    expect_outputs(f, n, expected, arrays);
}

/* Each array ends, and then starts, against a page that faults. */
TEST(every_length_stays_inside_its_arrays)
{
    enum { LONGEST = 100 };
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory =
        mmap(NULL, (2 * MAX_ARRAYS + 1) * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        assert_int_equal(mprotect(memory + (2 * i + 1) * page, page, PROT_READ | PROT_WRITE), 0);
    FOR_FUNCTIONS (f, NULL, NULL) {
        struct batch expected = expected_batch(f, LONGEST, 8);
        FOR_BACKENDS
        {
            for (size_t n = 0; n <= LONGEST; n++) {
                char *at_end[MAX_ARRAYS], *at_start[MAX_ARRAYS];
                for (int i = 0; i < MAX_ARRAYS; i++) {
                    at_start[i] = memory + (2 * (size_t)i + 1) * page;
                    at_end[i] = at_start[i] + page - n * bytes_in(array_type(f, i));
                }
                check_call(f, n, &expected, at_end);
                check_call(f, n, &expected, at_start);
            }
            f->array(0, (char *[MAX_ARRAYS]){NULL});
        }
        free_batch(&expected);
    }
    munmap(memory, (2 * MAX_ARRAYS + 1) * page);
}

TEST(any_alignment_and_in_place)
{
    enum { N = 77, ROOM = 16 * N + 64 };
    static _Alignas(64) char memory[MAX_ARRAYS][ROOM];
    FOR_FUNCTIONS (f, NULL, NULL) {
        struct batch expected = expected_batch(f, N, 8);
        FOR_BACKENDS
        {
            for (int offset = 1; offset < 20; offset++) {
                char *arrays[MAX_ARRAYS];
                for (int i = 0; i < MAX_ARRAYS; i++)
                    arrays[i] = memory[i] + offset * (i + 1) % 64;
                check_call(f, N, &expected, arrays);
                if (array_type(f, f->inputs + offset % f->outputs) !=
                    array_type(f, offset / 2 % f->inputs))
                    continue;
                arrays[f->inputs + offset % f->outputs] = arrays[offset / 2 % f->inputs];
                check_call(f, N, &expected, arrays);
            }
        }
        free_batch(&expected);
    }
}

/* A long call starts with the elements that align its results. */
TEST(a_long_call_at_any_alignment)
{
    enum { N = 8200, ROOM = 16 * N + 64 };
    static _Alignas(64) char memory[MAX_ARRAYS][ROOM];
    static const char *const names[] = {"sincos", "abs", "div", "from_f64"};
    for (size_t k = 0; k < LENGTH(names); k++) {
        FOR_FUNCTIONS (f, names[k], NULL) {
            struct batch expected = expected_batch(f, N, 64);
            FOR_BACKENDS
            {
                for (int offset = 0; offset < 64; offset += offset < 4 ? 1 : 12) {
                    char *arrays[MAX_ARRAYS];
                    for (int i = 0; i < MAX_ARRAYS; i++)
                        arrays[i] = memory[i] + offset;
                    check_call(f, N, &expected, arrays);
                }
            }
            free_batch(&expected);
        }
    }
}

TEST(neighbours_do_not_matter)
{
    enum { N = 4096 };
    FOR_FUNCTIONS (f, NULL, NULL) {
        for (int spacing = 1; spacing <= 16; spacing *= 4) {
            struct batch expected = expected_batch(f, N, spacing), b = new_batch(f, N);
            FOR_BACKENDS { check_call(f, N, &expected, b.arrays); }
            free_batch(&expected);
            free_batch(&b);
        }
    }
}

static void check_in_unusual_mode(const struct function *f, size_t n)
{
    struct batch expected = expected_batch(f, n, 2), b = new_batch(f, n);
    copy_inputs(f, n, &expected, b.arrays);
    FOR_BACKENDS
    {
        set_unusual_mode();
        f->array(n, b.arrays);
        assert_true(leave_unusual_mode());
        expect_outputs(f, n, &expected, b.arrays);
    }
    free_batch(&expected);
    free_batch(&b);
}

TEST(the_callers_mode_is_ignored_and_restored)
{
    FOR_FUNCTIONS (f, NULL, NULL)
        check_in_unusual_mode(f, 1003);

    assert_int_equal(lb_selftest(), 0);
    set_unusual_mode();
    int faults = lb_selftest();
    assert_true(leave_unusual_mode());
    assert_true(faults & LB_MISROUNDS && faults & LB_FLUSHES_SUBNORMALS);
}

TEST(threads_change_no_bits_in_any_mode)
{
    assert_int_equal(lb_set_threads(3), LB_SUCCESS);
    check_in_unusual_mode(find_function("exp", "f32"), 1000003);
    check_in_unusual_mode(find_function("div", "cf64"), 300001);
    check_in_unusual_mode(find_function("sincos", "f64"), 500001);
    check_in_unusual_mode(find_function("from_f32", "bf16"), 1100001);
    lb_set_threads(1);
}

TEST(bad_settings_change_nothing)
{
    assert_int_equal(lb_set_backend("scalar"), LB_SUCCESS);
    assert_int_equal(lb_set_backend("sse"), LB_UNKNOWN_BACKEND);
    assert_int_equal(lb_set_backend(NULL), LB_UNKNOWN_BACKEND);
    assert_int_equal(lb_set_backend("neon"), LB_UNSUPPORTED_BACKEND);
    assert_string_equal(lb_backend(), "scalar");
    assert_string_equal(lb_available_backend(0), "scalar");
    assert_null(lb_available_backend(-1));
    assert_int_equal(lb_set_threads(0), LB_BAD_THREAD_COUNT);
    assert_int_equal(lb_set_threads(LB_MAX_THREADS + 1), LB_BAD_THREAD_COUNT);
    assert_int_equal(lb_threads(), 1);
}

RUN_TESTS(cmocka_unit_test(every_length_stays_inside_its_arrays),
          cmocka_unit_test(any_alignment_and_in_place),
          cmocka_unit_test(a_long_call_at_any_alignment),
          cmocka_unit_test(neighbours_do_not_matter),
          cmocka_unit_test(the_callers_mode_is_ignored_and_restored),
          cmocka_unit_test(threads_change_no_bits_in_any_mode),
          cmocka_unit_test(bad_settings_change_nothing))
