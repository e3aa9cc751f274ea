/* What the general call refuses, and how it reads shapes, strides and a pool of threads. */
#include "helpers/support.h"

#include "operations/run.h"

#define SHAPE(...) \
    sizeof((lb_i64[]){__VA_ARGS__}) / sizeof(lb_i64), (lb_i64[]) { __VA_ARGS__ }
#define F32(data, ...) ((lb_tensor){data, LB_TYPE_F32, SHAPE(__VA_ARGS__), NULL, 0})

static float a[24], b[24], c[24];

static void expect_refusal(const lb_request *r, lb_status status, const char *name)
{
    const char *culprit = "";
    memset(c, 0xff, sizeof c);
    assert_int_equal(lb_check_request(r, &culprit), status);
    assert_string_equal(culprit ? culprit : "none", name);
    assert_int_equal(lb_compute(r), status);
    for (size_t i = 0; i < sizeof c; i++)
        assert_int_equal(((unsigned char *)c)[i], 0xff);
}

#define REFUSES(change, status, name)     \
    do {                                  \
        lb_request r = good;              \
        change;                           \
        expect_refusal(&r, status, name); \
    } while (0)

TEST(a_bad_request_names_its_operand_and_changes_nothing)
{
    const lb_request good = {LB_GEMM, .operands = {F32(a, 2, 2, 3), F32(b, 3, 4), F32(c, 2, 2, 4)}};
    const lb_i64 scattered[] = {8, 2}, colliding[] = {0, 4, 1}, huge = INT64_MAX / 2;
    assert_int_equal(lb_compute(&good), LB_SUCCESS);
    expect_refusal(NULL, LB_BAD_OPERATION, "none");
    REFUSES(r.operation = 0, LB_BAD_OPERATION, "none");
    REFUSES(r.operation = 1000, LB_BAD_OPERATION, "none");
    REFUSES(r.operands[0].type = LB_TYPE_BOOL, LB_BAD_TYPE, "a");
    REFUSES(r.operands[0].type = -1, LB_BAD_TYPE, "a");
    REFUSES(r.operands[1].type = LB_TYPE_F64, LB_BAD_TYPE, "b");
    REFUSES(r.operands[2].type = 99, LB_BAD_TYPE, "c");
    REFUSES(r.operands[1].type = 0, LB_MISSING_OPERAND, "b");
    REFUSES(r.operands[1].data = NULL, LB_MISSING_OPERAND, "b");
    REFUSES(r.operands[1].shape = NULL, LB_BAD_SHAPE, "b");
    REFUSES(r.operands[1].axes = LB_MAX_AXES + 1, LB_BAD_SHAPE, "b");
    REFUSES(r.operands[1] = F32(b, 3), LB_BAD_SHAPE, "b");
    REFUSES(r.operands[1] = F32(b, 4, 4), LB_BAD_SHAPE, "b");
    REFUSES(r.operands[1] = F32(b, 3, 3, 4), LB_BAD_SHAPE, "b");
    REFUSES(r.operands[1] = F32(b, 1, 2, 3, 4), LB_BAD_SHAPE, "b");
    REFUSES(r.operands[0] = F32(a, 2, -2, 3), LB_BAD_SHAPE, "a");
    REFUSES(r.operands[0] = F32(a, huge, huge, 3), LB_BAD_SHAPE, "a");
    REFUSES(r.operands[2] = F32(c, 2, 2, 1), LB_BAD_SHAPE, "c");
    REFUSES(r.operands[1].strides = scattered, LB_BAD_STRIDES, "b");
    REFUSES(r.operands[2].strides = colliding, LB_BAD_STRIDES, "c");
}

TEST(an_empty_tensor_needs_no_data)
{
    lb_request r = {LB_GEMM, .operands = {F32(NULL, 2, 0), F32(NULL, 0, 3), F32(c, 2, 3)}};
    memset(c, 0xff, sizeof c);
    assert_int_equal(lb_compute(&r), LB_SUCCESS);
    assert_memory_equal(c, (float[6]){0}, sizeof(float[6]));
    r = (lb_request){LB_GEMM, .operands = {F32(NULL, 0, 2, 2), F32(b, 2, 3), F32(NULL, 0, 2, 3)}};
    assert_int_equal(lb_compute(&r), LB_SUCCESS);
}

TEST(one_failing_matrix_does_not_stop_the_others_of_a_batch)
{
    float matrices[] = {4, -1, 0, 9, 16, 0}; /* the gaps keep the two axes apart */
    lb_i64 minors[4] = {7, 7, 7, 7};
    lb_request r = {LB_POTRF, .operands = {F32(matrices, 2, 2, 1, 1),
                                           {minors, LB_TYPE_I64, SHAPE(2, 2), NULL, 0}}};
    r.operands[0].strides = (lb_i64[]){3, 1, 1, 1};
    assert_int_equal(lb_compute(&r), LB_NOT_POSITIVE_DEFINITE);
    assert_memory_equal(minors, ((lb_i64[]){0, 1, 0, 0}), sizeof minors);
    assert_true(matrices[0] == 2 && isnan(matrices[1]) && matrices[3] == 3 && matrices[4] == 4);
}

static int parts_made;

/* The smallest parts, from the last to the first. */
static int32_t backward_pool(int64_t first, int64_t end, int64_t grain,
                             void (*run)(int64_t, int64_t, void *), void *context)
{
    for (; end > first; end -= grain, parts_made++)
        run(end - grain > first ? end - grain : first, end, context);
    return 0;
}

TEST(a_pool_changes_no_bit_and_no_setting)
{
    enum { LONG = 400, SHORT = 100 };
    static float x[LONG * LONG], alone[3 * LONG * LONG], shared[3 * LONG * LONG];
    for (int i = 0; i < LONG * LONG; i++)
        x[i] = 1.0F / (float)(i % 101 + 1);
    const lb_i64 cuts[][3] = {{1, LONG, SHORT}, {1, SHORT, LONG}, {3, SHORT, 60}};
    lb_set_local_threads(3);
    for (int i = 0; i < 3; i++) {
        const lb_i64 count = cuts[i][0], m = cuts[i][1], n = cuts[i][2];
        lb_request r = {LB_GEMM, .operands = {F32(x, count, m, LONG), F32(x, count, LONG, n),
                                              F32(alone, count, m, n)}};
        assert_int_equal(lb_compute(&r), LB_SUCCESS);
        r.operands[2].data = shared;
        parts_made = 0;
        assert_int_equal(lb_compute_on_(backward_pool, &r), LB_SUCCESS);
        assert_true(parts_made > 1);
        assert_memory_equal(alone, shared, (size_t)(count * m * n) * sizeof(float));
    }
    assert_int_equal(lb_threads(), 3);
    lb_set_local_threads(0);
}

RUN_TESTS(cmocka_unit_test(a_bad_request_names_its_operand_and_changes_nothing),
          cmocka_unit_test(an_empty_tensor_needs_no_data),
          cmocka_unit_test(one_failing_matrix_does_not_stop_the_others_of_a_batch),
          cmocka_unit_test(a_pool_changes_no_bit_and_no_setting))
