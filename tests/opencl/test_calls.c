/* liblastbit_opencl's calling conventions, and device.h's own calls in a user's kernel. The digests
   and operations.c check the libraries' results. */
#include <pthread.h>

#include "helpers/opencl_support.h"
#include "helpers/small_stack.h"
#include "helpers/systems.h"

enum { N = 1000 };

static struct opencl cl;
static float numbers[N];

__attribute__((constructor)) static void start(void)
{
    cl = open_device(0);
    for (int i = 0; i < N; i++)
        numbers[i] = (float)(i + 1) / 7;
}

TEST(offsets_are_in_elements_and_nothing_else_is_touched)
{
    float expected[N], found[N];
    memcpy(expected, numbers, sizeof numbers);
    cl_mem x = buffer_of(&cl, numbers, sizeof numbers);
    lb_sincos_f32_array(257, expected + 1, expected + 300, expected + 743);
    lb_bf16_from_f32_array(3, expected + 7, (lb_bf16 *)expected + 1201);
    lb_div_cf32_array(5, (lb_cf32 *)expected + 2, (lb_cf32 *)expected + 11,
                      (lb_cf32 *)expected + 2);
    assert_false(lb_cl_sincos_f32_array(cl.queue, 257, x, 1, x, 300, x, 743, 0, NULL, NULL));
    assert_false(lb_cl_bf16_from_f32_array(cl.queue, 3, x, 7, x, 1201, 0, NULL, NULL));
    assert_false(lb_cl_div_cf32_array(cl.queue, 5, x, 2, x, 11, x, 2, 0, NULL, NULL));
    read_back(&cl, x, found, sizeof found);
    assert_memory_equal(found, expected, sizeof found);
    clReleaseMemObject(x);
}

static cl_int state_of(cl_event event)
{
    cl_int state = 0;
    MUST(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    return state;
}

/* A call that waited for its work would never return. */
TEST(calls_return_before_what_they_wait_for)
{
    cl_mem x = buffer_of(&cl, numbers, sizeof numbers);
    cl_event gate = clCreateUserEvent(cl.context, NULL), done[3];
    assert_false(lb_cl_log10_f32_array(cl.queue, N, x, 0, x, 0, 1, &gate, done));
    assert_false(lb_cl_log10_f32_array(cl.queue, 0, NULL, 0, NULL, 0, 1, &gate, done + 1));
    assert_false(lb_cl_trsv_f32(cl.queue, LB_COL_MAJOR, LB_LOWER, LB_TRANS, LB_UNIT, 3, x, 0, 3, x,
                                9, 1, 1, &gate, done + 2));
    MUST(clFlush(cl.queue));
    for (size_t i = 0; i < LENGTH(done); i++)
        assert_true(state_of(done[i]) > CL_RUNNING);
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clWaitForEvents(LENGTH(done), done));
    clReleaseMemObject(x);
}

TEST(mistakes_are_named)
{
    cl_mem x = buffer_of(&cl, numbers, sizeof numbers);
#define EXPECT(status, words, call)                    \
    do {                                               \
        assert_int_equal(call, status);                \
        assert_non_null(strstr(lb_cl_error(), words)); \
    } while (0)
#define LOG10(queue, n, ...) lb_cl_log10_f32_array(queue, n, __VA_ARGS__, NULL, NULL)
#define BATCH(n, a_offset, lda, stride_a, x_offset, incx, stride_x)                              \
    lb_cl_trsv_batch_f64(cl.queue, LB_ROW_MAJOR, LB_UPPER, LB_NO_TRANS, LB_UNIT, n, x, a_offset, \
                         lda, stride_a, x, x_offset, incx, stride_x, 2, 0, NULL, NULL)
    EXPECT(LB_BAD_BUFFER, "second buffer", LOG10(cl.queue, N, x, 0, x, 1, 0));
    EXPECT(LB_BAD_BUFFER, "first buffer", LOG10(cl.queue, 2, x, SIZE_MAX, x, 0, 0));
    EXPECT(LB_BAD_BUFFER, "null", LOG10(cl.queue, 1, NULL, 0, x, 0, 0));
    EXPECT(LB_DRIVER_ERROR, "CL_INVALID_COMMAND_QUEUE", LOG10(NULL, 1, x, 0, x, 0, 0));
    EXPECT(LB_DRIVER_ERROR, "CL_INVALID_EVENT_WAIT_LIST", LOG10(cl.queue, 1, x, 0, x, 0, 1));
    EXPECT(LB_BAD_LDA, "lda", BATCH(3, 0, 2, 9, 20, 1, 3));
    EXPECT(LB_BAD_BUFFER, "a is", BATCH(3, 0, INT64_MAX, 9, 20, 1, 3));
    EXPECT(LB_BAD_BUFFER, "a is", BATCH(3, 8, 3, -9, 20, 1, 3));
    EXPECT(LB_BAD_BUFFER, "x is", BATCH(3, 0, 3, 9, N / 2 - 9, -2, 5));
#define GEMV(a_offset, lda, x_offset, y_offset)                                                  \
    lb_cl_gemv_f32(cl.queue, LB_ROW_MAJOR, LB_TRANS, 2, 3, 1, x, a_offset, lda, x, x_offset, -1, \
                   0, x, y_offset, 2, 0, NULL, NULL)
#define POTRF(a_offset, minor_offset)                                                              \
    lb_cl_potrf_f32(cl.queue, LB_ROW_MAJOR, LB_LOWER, 2, x, a_offset, 2, x, minor_offset, 0, NULL, \
                    NULL)
    EXPECT(LB_BAD_LDA, "lda", GEMV(0, 2, 10, 20));
    EXPECT(LB_BAD_BUFFER, "a is", GEMV(N - 5, 3, 10, 20));
    EXPECT(LB_BAD_BUFFER, "x is", GEMV(0, 3, N - 1, 20));
    EXPECT(LB_BAD_BUFFER, "y is", GEMV(0, 3, 10, N - 4));
    EXPECT(LB_BAD_BUFFER, "a is", POTRF(N - 3, 0));
    EXPECT(LB_BAD_BUFFER, "minor is", POTRF(0, N / 2));
    clReleaseMemObject(x);
}

TEST(wait_lists_are_checked_even_when_there_is_no_work)
{
    struct opencl other = open_device(0);
    cl_mem x = buffer_of(&cl, numbers, sizeof numbers);
    cl_event ours = clCreateUserEvent(cl.context, NULL), none = NULL,
             theirs = clCreateUserEvent(other.context, NULL), done = NULL;
    const struct {
        cl_uint count;
        const cl_event *list;
        const char *code;
    } lists[] = {{1, NULL, "CL_INVALID_EVENT_WAIT_LIST"},
                 {0, &ours, "CL_INVALID_EVENT_WAIT_LIST"},
                 {1, &none, "CL_INVALID_EVENT_WAIT_LIST"},
                 {1, &theirs, "CL_INVALID_CONTEXT"}};
    for (size_t i = 0; i < 4 * LENGTH(lists); i++) {
        int n = i % 2 ? 3 : 0;
        cl_event *event = i / 2 % 2 ? &done : NULL;
        __auto_type w = lists[i / 4];
        EXPECT(LB_DRIVER_ERROR, w.code,
               lb_cl_log10_f32_array(cl.queue, (size_t)n, x, 0, x, 0, w.count, w.list, event));
        EXPECT(LB_DRIVER_ERROR, w.code,
               lb_cl_trsv_f32(cl.queue, LB_COL_MAJOR, LB_LOWER, LB_TRANS, LB_UNIT, n, x, 0, 3, x, 9,
                              1, w.count, w.list, event));
        assert_null(done);
    }
    clReleaseMemObject(x);
}

static void *make_first_calls(void *buffer)
{
    lb_status status =
        lb_cl_pow_cf64_array(cl.queue, 1, buffer, 0, buffer, 0, buffer, 0, 0, NULL, NULL);
    status = status
                 ? status
                 : lb_cl_trsm_cf64(cl.queue, LB_COL_MAJOR, LB_LEFT, LB_LOWER, LB_TRANS, LB_UNIT, 2,
                                   20, (lb_cf64){1, 0}, buffer, 0, 2, buffer, 4, 2, 0, NULL, NULL);
    return status ? NULL : buffer;
}

/* A driver's compiler may need a great deal of stack. This comes first, to include the self-test.
 */
TEST(first_calls_work_on_a_small_stack)
{
    cl_mem x = buffer_of(&cl, numbers, sizeof numbers);
    assert_non_null(on_small_stack(make_first_calls, x));
    MUST(clFinish(cl.queue));
    clReleaseMemObject(x);
}

static void *call_repeatedly(void *shared)
{
    struct opencl mine = *(struct opencl *)shared;
    mine.queue = clCreateCommandQueue(mine.context, mine.device, 0, NULL);
    cl_mem x = buffer_of(&mine, numbers, sizeof numbers);
    float expected[N], found[N];
    bool failed = false;
    for (size_t i = 0; i < N; i += 4)
        failed |= lb_cl_log10_f32_array(mine.queue, 4, x, i, x, i, 0, NULL, NULL) != LB_SUCCESS;
    lb_log10_f32_array(N, numbers, expected);
    read_back(&mine, x, found, sizeof found);
    clReleaseMemObject(x);
    clReleaseCommandQueue(mine.queue);
    return failed || memcmp((char *)found, (char *)expected, sizeof found) != 0 ? shared : NULL;
}

static cl_uint references_to(cl_context context)
{
    cl_uint count = 0;
    MUST(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

TEST(threads_share_one_program_for_each_context_until_it_is_released)
{
    struct opencl other = open_device(0);
    const cl_uint at_first = references_to(other.context);
    pthread_t threads[4];
    for (size_t i = 0; i < LENGTH(threads); i++)
        pthread_create(&threads[i], NULL, call_repeatedly, &other);
    for (size_t i = 0; i < LENGTH(threads); i++) {
        void *failure = NULL;
        pthread_join(threads[i], &failure);
        assert_null(failure);
    }
    assert_true(references_to(other.context) > at_first);
    lb_cl_release(other.context);
    /* A driver's own threads may hold a finished command for a moment more. */
    for (int wait = 0; wait < 10000 && references_to(other.context) > at_first; wait++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    assert_int_equal(references_to(other.context), at_first);
    assert_null(call_repeatedly(&other));
}

/* Runs `body` in one work-item, on `data` as its argument p. Returns false if it does not build. */
static bool run_kernel(const char *body, const char *flags, void *data, size_t size)
{
    char *kernel_text = text_of("__kernel void k(__global char *p) { %s }", body);
    char *options = text_of("%s %s", lb_cl_build_options(cl.device), flags);
    const char *texts[] = {lb_cl_device_source(), kernel_text};
    cl_program program = clCreateProgramWithSource(cl.context, 2, texts, NULL, NULL);
    bool built = clBuildProgram(program, 1, &cl.device, options, NULL, NULL) == CL_SUCCESS;
    if (built) {
        cl_kernel kernel = clCreateKernel(program, "k", NULL);
        cl_mem p = buffer_of(&cl, data, size);
        MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &p));
        MUST(clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
        read_back(&cl, p, data, size);
        clReleaseMemObject(p);
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
    free(kernel_text);
    free(options);
    return built;
}

/* -1 if the header stops the build. */
static int selftest_under(const char *flags)
{
    int faults = -1;
    run_kernel("*(__global int *)p = lb_selftest();", flags, &faults, sizeof faults);
    return faults;
}

TEST(harmful_flags_stop_the_build_or_fail_the_selftest)
{
    assert_int_equal(selftest_under("-cl-std=CL1.2"), 0);
    assert_int_equal(selftest_under("-cl-fast-relaxed-math"), -1);
    assert_int_equal(selftest_under("-cl-finite-math-only"), -1);
    assert_int_equal(selftest_under("-cl-denorms-are-zero"), LB_FLUSHES_SUBNORMALS);
    assert_int_equal(selftest_under("-cl-no-signed-zeros"), LB_LOSES_SPECIAL_VALUES);
    assert_true(selftest_under("-cl-unsafe-math-optimizations") > 0);
}

/* Each variant has its own right-hand side, and all share one square of numbers. */
TEST(one_thread_solves)
{
    enum {
        ORDER = 131,
        LDA = ORDER + 1,
        SQUARE = ORDER * LDA,
        EACH = 2 * ORDER,
        ALL = SQUARE + 32 * EACH
    };
    struct random r = {15};
    for (size_t k = 0; k < LENGTH(solve_types); k++) {
        const struct type *t = solve_types[k];
        char *found = new_array(t, ALL), *expected = new_array(t, ALL);
        for (int64_t i = 0; i < ALL; i++)
            put_number(t, found, i, random_number(t, 0.1, &r) + (i % (LDA + 1) == 0));
        memcpy(expected, found, ALL * bytes_in(t));
        for (int v = 0; v < 32; v++) {
            struct call c = {TRSV,
                             LB_ROW_MAJOR + v % 2,
                             LB_LEFT,
                             LB_UPPER + v / 2 % 2,
                             LB_NO_TRANS + v / 4 % 4,
                             LB_NON_UNIT + v / 16,
                             .n = ORDER,
                             .a = expected,
                             .b = expected + (size_t)(SQUARE + v * EACH) * bytes_in(t),
                             .lda = LDA,
                             .ldb = v % 3 ? 1 : -2};
            assert_false(make_call(t, c));
        }
        char *body = text_of("__global %s *a = (__global void *)p;"
                             "for (int v = 0; v < 32; v++)"
                             "    lb_trsv_%s_global(LB_ROW_MAJOR + v %% 2, LB_UPPER + v / 2 %% 2, "
                             "LB_NO_TRANS + v / 4 %% 4,"
                             "                      LB_NON_UNIT + v / 16, %d, a, %d, a + %d + v * "
                             "%d, v %% 3 ? 1 : -2);",
                             t->our_name, t->name, ORDER, LDA, SQUARE, EACH);
        assert_true(run_kernel(body, "", found, ALL * bytes_in(t)));
        assert_memory_equal(found, expected, ALL * bytes_in(t));
        free(body);
        free(found);
        free(expected);
    }
}

TEST(private_and_local_arrays_and_vector_types)
{
    float found[5] = {0};
    assert_true(run_kernel(
        "__global float *y = (__global float *)p;"
        "float a[] = {2, 1, 0, 4}, x[] = {2, 9};"
        "__local lb_cf32 l[2];"
        "l[0] = lb_cf32_from_float2((float2)(0, 2)), l[1] = lb_cf32_from_float2((float2)(4, 6));"
        "lb_trsv_f32(LB_COL_MAJOR, LB_LOWER, LB_NO_TRANS, LB_NON_UNIT, 2, a, 2, x, 1);"
        "lb_trsv_cf32_local(LB_COL_MAJOR, LB_LOWER, LB_NO_TRANS, LB_NON_UNIT, 1, l, 1, l + 1, 1);"
        "y[0] = x[0], y[1] = x[1], vstore2(lb_float2_from_cf32(l[1]), 1, y);"
        "y[4] = lb_trsv_f32(LB_COL_MAJOR, LB_LOWER, LB_TRANS, LB_UNIT, 2, a, 1, x, 1);",
        "", found, sizeof found));
    assert_memory_equal(found, ((float[]){1, 2, 3, -2, LB_BAD_LDA}), sizeof found);
}

RUN_TESTS(cmocka_unit_test(first_calls_work_on_a_small_stack),
          cmocka_unit_test(offsets_are_in_elements_and_nothing_else_is_touched),
          cmocka_unit_test(calls_return_before_what_they_wait_for),
          cmocka_unit_test(mistakes_are_named),
          cmocka_unit_test(wait_lists_are_checked_even_when_there_is_no_work),
          cmocka_unit_test(threads_share_one_program_for_each_context_until_it_is_released),
          cmocka_unit_test(harmful_flags_stop_the_build_or_fail_the_selftest),
          cmocka_unit_test(one_thread_solves),
          cmocka_unit_test(private_and_local_arrays_and_vector_types))
