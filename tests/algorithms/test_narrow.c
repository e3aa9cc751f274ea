/* The 16-bit and 8-bit types: limits against the formats, and whole sets of inputs against MPFR. */
#include "helpers/support.h"

#include "digests/digest.h"
#include "findings/findings.h"

static const struct type *const formats[] = {&type_bf16, &type_f16, &type_e4m3, &type_e5m2};

#define CHECK_LIMITS(T, t)                                                                \
    do {                                                                                  \
        const int p = (t)->digits, emax = (t)->emax;                                      \
        const double least = ldexp(1, 1 - emax), most = ldexp(2 - ldexp(1, 1 - p), emax); \
        assert_int_equal(LB_##T##_DIGITS, p);                                             \
        assert_int_equal(LB_##T##_DIGITS10, (int)floor((p - 1) * log10(2)));              \
        assert_int_equal(LB_##T##_MAX_DIGITS10, (int)ceil(1 + p * log10(2)));             \
        assert_int_equal(LB_##T##_MIN_EXPONENT, 2 - emax);                                \
        assert_int_equal(LB_##T##_MAX_EXPONENT, emax + 1);                                \
        assert_int_equal(LB_##T##_MIN_EXPONENT10, (int)ceil(log10(least)));               \
        assert_int_equal(LB_##T##_MAX_EXPONENT10, (int)floor(log10(most)));               \
        assert_true(value_of(t, LB_##T##_MIN.bits) == least);                             \
        assert_true(value_of(t, LB_##T##_MAX.bits) == most);                              \
        assert_true(value_of(t, LB_##T##_LOWEST.bits) == -most);                          \
        assert_true(value_of(t, LB_##T##_EPSILON.bits) == ldexp(1, 1 - p));               \
        assert_true(value_of(t, LB_##T##_DENORM_MIN.bits) == ldexp(least, 1 - p));        \
        assert_true(value_of(t, LB_##T##_ROUND_ERROR.bits) == 0.5);                       \
        assert_int_equal(LB_##T##_INFINITY.bits, infinity_bits(t));                       \
        const uint64_t quiet = infinity_bits(t) | UINT64_C(1) << (p - 2);                 \
        assert_int_equal(LB_##T##_QUIET_NAN.bits, quiet);                                 \
        assert_in_range(LB_##T##_SIGNALING_NAN.bits, infinity_bits(t) + 1, quiet - 1);    \
    } while (0)

TEST(limits_follow_from_the_formats)
{
    CHECK_LIMITS(BF16, &type_bf16);
    CHECK_LIMITS(F16, &type_f16);
    CHECK_LIMITS(E5M2, &type_e5m2);
}

/* The figures are those of the OFP8 specification's tables. */
TEST(e4m3_has_no_infinity_and_reaches_448)
{
    const lb_e4m3 limits[] = {LB_E4M3_MAX,        LB_E4M3_LOWEST,  LB_E4M3_MIN,
                              LB_E4M3_DENORM_MIN, LB_E4M3_EPSILON, LB_E4M3_ROUND_ERROR};
    const double values[] = {448, -448, 0x1p-6, 0x1p-9, 0x1p-3, 0.5};
    for (size_t i = 0; i < LENGTH(limits); i++)
        assert_true(lb_f64_from_e4m3(limits[i]) == values[i]);
    assert_true(ldexp(0.5, LB_E4M3_MIN_EXPONENT) == 0x1p-6 &&
                ldexp(0.875, LB_E4M3_MAX_EXPONENT) == 448);
    assert_int_equal(lb_e4m3_from_f32(464).bits, 0x7e);
    assert_int_equal(lb_e4m3_from_f32(-465).bits, LB_E4M3_QUIET_NAN.bits);
    assert_int_equal(lb_e4m3_from_f32(INFINITY).bits, 0x7f);
    assert_int_equal(lb_e4m3_from_f32_saturated(-INFINITY).bits, 0xfe);
    assert_int_equal(lb_e5m2_from_f32(61440).bits, LB_E5M2_INFINITY.bits);
    assert_int_equal(lb_e5m2_from_f32_saturated(INFINITY).bits, 0x7b);
    assert_int_equal(lb_e5m2_from_f32_saturated(-NAN).bits, 0x7e);
}

static void expect_rounded(const struct function *f, const struct tally *t)
{
    for (int i = 0; i < components(f); i++) {
        if (t->of[i].rounded != t->evaluations) {
            print_findings(
                &(struct findings){f, "lastbit", whole_hunt(f, LISTED), *t, 0, true, NULL});
            fail();
        }
    }
}

/* The one-value calls meet MPFR, and every back end's arrays give their bits. */
TEST(every_input_of_every_unary_function)
{
    FOR_FUNCTIONS (f, NULL, NULL) {
        if (input_bits(f) > 16)
            continue;
        struct subject one_value = code_subject(f, "lastbit", f->value);
        struct hunt h = whole_hunt(f, EXHAUSTIVE);
        struct tally t = {0};
        exhaust(&one_value, &h, &t);
        assert_int_equal(t.evaluations, 1 << input_bits(f));
        expect_rounded(f, &t);
        uint64_t digest = full_digest(&one_value);
        for (int i = 0; lb_available_backend(i); i++) {
            struct subject arrays = our_subject(f, lb_available_backend(i), NULL);
            if (full_digest(&arrays) != digest)
                fail_msg("%s %s differs on %s", f->name, f->type, lb_available_backend(i));
            close_subject(&arrays);
        }
        close_subject(&one_value);
    }
}

/* Each midpoint, the one below overflow included, and the two inputs on each side of it. */
static void check_midpoints(const struct function *f)
{
    const struct type *from = f->in, *to = f->out;
    size_t n = 0;
    struct point *points = allocate(10 * infinity_bits(to), sizeof *points);
    for (uint64_t below = 0; below < infinity_bits(to); below++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            uint64_t midpoint = nearest(from, sign * midpoint_after(to, below));
            for (uint64_t step = 0; step < 5; step++)
                points[n++].at[0] = (midpoint + step - 2) & all_bits(from);
        }
    }
    struct subject one_value = code_subject(f, "lastbit", f->value);
    struct tally t = {0};
    examine(&one_value, n, points, NULL, &t);
    for (int i = 0; lb_available_backend(i); i++) {
        struct subject arrays = our_subject(f, lb_available_backend(i), NULL);
        examine(&arrays, n, points, NULL, &t);
        close_subject(&arrays);
    }
    assert_true(t.evaluations >= 2 * n);
    expect_rounded(f, &t);
    close_subject(&one_value);
    free(points);
}

TEST(conversions_round_once_at_every_midpoint)
{
    int count = 0;
    for (size_t k = 0; k < LENGTH(formats); k++) {
        FOR_FUNCTIONS (f, NULL, formats[k]->name) {
            if (is_conversion(f) && f->in->bits > 16) {
                check_midpoints(f);
                count++;
            }
        }
    }
    assert_int_equal(count, 24);
}

TEST(bf16_keeps_every_value_through_f32)
{
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        float x = lb_f32_from_bf16((lb_bf16){(uint16_t)bits});
        assert_int_equal(lb_bf16_from_f32(x).bits, (bits & 0x7fff) > 0x7f80 ? 0x7fc0 : bits);
    }
}

TEST(a_nan_stays_one_whatever_its_payload)
{
    static const uint32_t nans[] = {0x7f800001, 0xff800001, 0x7f808000, 0x7fffffff, 0xffffffff};
    for (size_t i = 0; i < LENGTH(nans); i++) {
        assert_int_equal(lb_bf16_from_f32((single_pun){nans[i]}.value).bits, 0x7fc0);
        assert_int_equal(lb_f16_from_f32((single_pun){nans[i]}.value).bits, 0x7e00);
    }
    assert_int_equal(lb_bf16_from_f64((double_pun){0xfff0000000000001}.value).bits, 0x7fc0);
    assert_int_equal(lb_f16_from_f64((double_pun){0x7ff0000000000001}.value).bits, 0x7e00);
}

/* MPFR has no payloads, so it cannot vouch for these. */
TEST(signs_move_bits_and_nothing_else)
{
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        lb_f16 x = lb_f16_from_bits((unsigned short)bits);
        assert_int_equal(lb_bits_from_f16(lb_neg_f16(x)), bits ^ 0x8000);
        assert_int_equal(lb_abs_f16(x).bits, bits & 0x7fff);
        assert_int_equal(lb_copysign_f16(x, LB_F16_LOWEST).bits, bits | 0x8000);
    }
}

RUN_TESTS(cmocka_unit_test(limits_follow_from_the_formats),
          cmocka_unit_test(e4m3_has_no_infinity_and_reaches_448),
          cmocka_unit_test(every_input_of_every_unary_function),
          cmocka_unit_test(conversions_round_once_at_every_midpoint),
          cmocka_unit_test(bf16_keeps_every_value_through_f32),
          cmocka_unit_test(a_nan_stays_one_whatever_its_payload),
          cmocka_unit_test(signs_move_bits_and_nothing_else))
