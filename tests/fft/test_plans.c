/* Plans and their cache: what they refuse, and that no layout, thread or fork changes a byte. */
#include "helpers/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "numbers/random.h"

/* The library's tables and workspaces come through here. */
static atomic_long allocations, failing_one = -1;

void *aligned_alloc(size_t alignment, size_t size)
{
    void *memory = NULL;
    return allocations++ == failing_one || posix_memalign(&memory, alignment, size) ? NULL : memory;
}

/* `lines` transforms of the length n. */
struct batch_of {
    int operation;
    bool is_wide;
    lb_i64 n, lines;
};

enum { X, Y };

static bool is_real(struct batch_of b, int k) { return b.operation == (k ? LB_IRFFT : LB_RFFT); }
static size_t bytes_of(struct batch_of b, int k)
{
    return (size_t)4 << (b.is_wide + !is_real(b, k));
}

static int type_of(struct batch_of b, int k)
{
    return (is_real(b, k) ? LB_TYPE_F32 : LB_TYPE_CF32) + b.is_wide;
}

static lb_i64 length_of(struct batch_of b, int k)
{
    return b.operation == LB_FFT || is_real(b, k) ? b.n : b.n / 2 + 1;
}

static size_t line_bytes(struct batch_of b, int k)
{
    return bytes_of(b, k) * (size_t)length_of(b, k);
}
static char *new_array(struct batch_of b, int k)
{
    return allocate((size_t)b.lines, line_bytes(b, k));
}

static char *new_input(struct batch_of b)
{
    struct random r = {(uint64_t)b.n};
    char *x = new_array(b, X);
    for (size_t i = 0; i < (size_t)b.lines * line_bytes(b, X) >> (2 + b.is_wide); i++) {
        const double value = (double)(int64_t)draw(&r) * 0x1p-63;
        if (b.is_wide)
            ((double *)x)[i] = value;
        else
            ((float *)x)[i] = (float)value;
    }
    return x;
}

static lb_status compute(struct batch_of b, bool by_columns, void *x, void *y)
{
    const lb_i64 shapes[][2] = {{b.lines, length_of(b, X)}, {b.lines, length_of(b, Y)}};
    const lb_i64 columns[] = {1, b.lines}, *strides = by_columns ? columns : NULL;
    return lb_compute(&(lb_request){b.operation,
                                    {{x, type_of(b, X), 2, shapes[X], strides, 0},
                                     {y, type_of(b, Y), 2, shapes[Y], strides, 0}},
                                    .attributes.fft = {b.n % 3 == 0, 0.3}});
}

static lb_status run(const lb_fft_plan *plan, struct batch_of b, const void *x, void *y)
{
    return lb_fft_run(plan, x, y, b.n % 3 == 0, 0.3);
}

static char *by_columns(struct batch_of b, int k, const char *rows)
{
    char *columns = new_array(b, k);
    const size_t size = bytes_of(b, k), n = (size_t)length_of(b, k), lines = (size_t)b.lines;
    for (size_t i = 0; i < lines * n; i++)
        memcpy(columns + (i % n * lines + i / n) * size, rows + i * size, size);
    return columns;
}

static void expect_same(struct batch_of b, const void *found, const void *expected, lb_i64 lines)
{
    if (memcmp(found, expected, (size_t)lines * line_bytes(b, Y)) != 0)
        fail_msg("operation %d of %ld on %s", b.operation, (long)b.n, lb_backend());
}

/* The first line of a batch is spoilt, and its neighbours must not feel that. */
static void check_layouts(struct batch_of b)
{
    char *x = new_input(b), *y = new_array(b, Y), *expected = new_array(b, Y);
    char *line = allocate(1, 2 * line_bytes(b, X) + line_bytes(b, Y));
    memset(x, 0xff, sizeof(double));
    assert_int_equal(lb_set_backend("scalar"), LB_SUCCESS);
    assert_int_equal(compute(b, false, x, expected), LB_SUCCESS);
    char *expected_columns = by_columns(b, Y, expected);
    FOR_BACKENDS
    {
        if (!backend && lb_available_backend(1))
            continue;
        assert_int_equal(compute(b, false, x, y), LB_SUCCESS);
        expect_same(b, y, expected, b.lines);

        char *columns = by_columns(b, X, x), *results = b.operation == LB_FFT ? columns : y;
        assert_int_equal(compute(b, true, columns, results), LB_SUCCESS);
        expect_same(b, results, expected_columns, b.lines);
        free(columns);

        lb_fft_plan *plan = NULL;
        assert_int_equal(lb_fft_create(&plan, b.operation, type_of(b, X), b.n), LB_SUCCESS);
        memcpy(line, x + line_bytes(b, X), line_bytes(b, X));
        assert_int_equal(run(plan, b, line, line), LB_SUCCESS);
        expect_same(b, line, expected + line_bytes(b, Y), 1);
        lb_fft_destroy(plan);
    }
    free(x), free(y), free(expected), free(line), free(expected_columns);
}

TEST(a_line_has_the_same_bytes_alone_in_place_in_rows_and_in_columns)
{
    for (lb_i64 n = 1; n <= 1024; n += n < 300 ? 1 : 7)
        for (int kind = 0; kind < 6; kind++)
            check_layouts(
                (struct batch_of){LB_FFT + kind / 2, kind % 2, n, 2 + n % (n < 99 ? 47 : 9)});
    static const lb_i64 long_ones[] = {4096, 5 * 5 * 5 * 5 * 7 * 11, 1 << 17, 17 * 19 * 97, 10007};
    for (size_t i = 0; i < 6 * LENGTH(long_ones); i++)
        check_layouts(
            (struct batch_of){LB_FFT + (int)(i % 3), i % 2, long_ones[i / 6], i < 6 ? 41 : 2});
}

TEST(bad_arguments_are_refused)
{
    static const struct {
        int operation, type;
        lb_i64 n;
        lb_status status;
    } bad[] = {{LB_SUM, LB_TYPE_F32, 4, LB_BAD_OPERATION},
               {LB_FFT, LB_TYPE_F32, 4, LB_BAD_TYPE},
               {LB_RFFT, LB_TYPE_CF64, 4, LB_BAD_TYPE},
               {LB_IRFFT, -1, 4, LB_BAD_TYPE},
               {LB_RFFT, LB_TYPE_I64, 4, LB_BAD_TYPE},
               {LB_FFT, LB_TYPE_CF32, 0, LB_BAD_N},
               {LB_RFFT, LB_TYPE_F32, -2, LB_BAD_N},
               {LB_FFT, LB_TYPE_CF32, INT64_MAX, LB_BAD_N},
               {LB_IRFFT, LB_TYPE_CF32, (1 << 30) + 1, LB_BAD_N}};
    float x[8] = {0};
    lb_fft_plan *plan = NULL;
    for (size_t i = 0; i < LENGTH(bad); i++) {
        plan = (lb_fft_plan *)x;
        assert_int_equal(lb_fft_create(&plan, bad[i].operation, bad[i].type, bad[i].n),
                         bad[i].status);
        assert_null(plan);
    }
    assert_int_equal(lb_fft_create(NULL, LB_FFT, LB_TYPE_CF32, 4), LB_MISSING_OPERAND);
    assert_int_equal(lb_fft_run(NULL, x, x, 0, 1), LB_MISSING_OPERAND);
    assert_int_equal(lb_fft_create(&plan, LB_FFT, LB_TYPE_CF32, 4), LB_SUCCESS);
    assert_int_equal(lb_fft_run(plan, NULL, x, 0, 1), LB_MISSING_OPERAND);
    assert_int_equal(lb_fft_run(plan, x, NULL, 0, 1), LB_MISSING_OPERAND);
    lb_fft_destroy(plan);
    lb_fft_destroy(NULL);

    for (int operation = LB_FFT; operation <= LB_IRFFT; operation++) {
        assert_int_equal(compute((struct batch_of){operation, 0, 0, 1}, false, x, x), LB_BAD_SHAPE);
        assert_int_equal(compute((struct batch_of){operation, 0, 1LL << 40, 1}, false, x, x),
                         LB_BAD_SHAPE);
        assert_int_equal(compute((struct batch_of){operation, 0, INT64_MAX, 9}, false, x, x),
                         LB_BAD_SHAPE);
        assert_int_equal(compute((struct batch_of){operation, 0, 4, 0}, false, NULL, NULL),
                         LB_SUCCESS);
    }
    const lb_i64 four = 4;
    const lb_request too_many = {LB_RFFT, .operands = {{x, LB_TYPE_F32, 1, &four, NULL, 0},
                                                       {x, LB_TYPE_CF32, 1, &four, NULL, 0}}};
    assert_int_equal(lb_compute(&too_many), LB_BAD_SHAPE);
}

TEST(each_allocation_may_fail)
{
    static const struct batch_of batches[] = {
        {LB_FFT, true, 17 * 128, 1}, {LB_RFFT, true, 2 * 1009, 1}, {LB_IRFFT, false, 9000, 1}};
    for (const struct batch_of *b = batches; b < batches + LENGTH(batches); b++) {
        char *x = new_input(*b), *y = new_array(*b, Y), *expected = new_array(*b, Y);
        lb_fft_plan *plan = NULL;
        lb_status status = LB_NO_MEMORY;
        for (long k = 0; status; k++) {
            assert_int_equal(status, LB_NO_MEMORY);
            expect_same(*b, y, expected, 1); /* which are still zeros */
            failing_one = allocations + k;
            status = lb_fft_create(&plan, b->operation, type_of(*b, X), b->n);
            status = status ? status : run(plan, *b, x, y);
            assert_int_equal(!status, allocations <= failing_one);
            lb_fft_destroy(plan);
        }
        failing_one = allocations;
        assert_int_equal(compute(*b, false, x, expected), LB_NO_MEMORY);
        assert_int_equal(compute(*b, false, x, expected), LB_SUCCESS);
        expect_same(*b, y, expected, 1);
        free(x), free(y), free(expected);
    }
}

static bool was_cached(lb_i64 n)
{
    const struct batch_of b = {LB_FFT, true, n, 1};
    char *x = new_array(b, X);
    const long before = allocations;
    assert_int_equal(compute(b, false, x, x), LB_SUCCESS);
    free(x);
    return allocations == before;
}

TEST(the_cache_keeps_the_plans_in_use_and_is_bounded)
{
    was_cached(7);
    for (lb_i64 n = 100; n < 200; n++) {
        was_cached(n);
        assert_true(was_cached(7));
    }
    assert_true(was_cached(180));
    assert_false(was_cached(100));
    assert_false(was_cached(1 << 22) || was_cached(5 << 20) || was_cached(1 << 22));
}

/* More lengths than the cache has slots, and last a plan that the threads share. */
enum { LENGTHS = 50, THREADS = 4 };
static struct {
    struct batch_of b;
    char *x, *expected;
} known[LENGTHS + 1];
static lb_fft_plan *shared;
static atomic_bool stops;

static bool all_are_right(int start)
{
    bool are = true;
    char *y = new_array(known[LENGTHS].b, Y);
    for (int turn = 0; turn < 2 * LENGTHS; turn++) {
        const int i = turn % 2 ? LENGTHS : (start + turn / 2) % LENGTHS;
        const struct batch_of b = known[i].b;
        are &= !(turn % 2 ? run(shared, b, known[i].x, y) : compute(b, false, known[i].x, y));
        are &= memcmp(y, known[i].expected, line_bytes(b, Y)) == 0;
    }
    free(y);
    return are;
}

static void *keep_transforming(void *verdict)
{
    for (int start = 0; !stops || !start; start++)
        *(bool *)verdict &= all_are_right(start);
    return NULL;
}

TEST(threads_and_forked_children_share_plans_and_the_cache)
{
    for (int i = 0; i <= LENGTHS; i++) {
        const struct batch_of b = known[i].b = (struct batch_of){LB_FFT, true, 40 * i + 48, 1};
        known[i].x = new_input(b);
        assert_int_equal(compute(b, false, known[i].x, known[i].expected = new_array(b, Y)), 0);
    }
    assert_int_equal(lb_fft_create(&shared, LB_FFT, LB_TYPE_CF64, known[LENGTHS].b.n), LB_SUCCESS);
    pthread_t threads[THREADS];
    bool verdicts[THREADS];
    for (int i = 0; i < THREADS; i++) {
        verdicts[i] = true;
        assert_int_equal(pthread_create(&threads[i], NULL, keep_transforming, &verdicts[i]), 0);
    }
#ifndef __SANITIZE_ADDRESS__ /* whose own allocator may be locked in the child */
    for (int i = 0, status = -1; i < 10; i++) {
        const pid_t child = fork();
        if (!child) {
            alarm(60);
            _exit(!all_are_right(i));
        }
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
#endif
    assert_true(all_are_right(0));
    stops = true;
    for (int i = 0; i < THREADS; i++)
        assert_true(!pthread_join(threads[i], NULL) && verdicts[i]);
    lb_fft_destroy(shared);
}

RUN_TESTS(cmocka_unit_test(a_line_has_the_same_bytes_alone_in_place_in_rows_and_in_columns),
          cmocka_unit_test(bad_arguments_are_refused), cmocka_unit_test(each_allocation_may_fail),
          cmocka_unit_test(the_cache_keeps_the_plans_in_use_and_is_bounded),
          cmocka_unit_test(threads_and_forked_children_share_plans_and_the_cache))
