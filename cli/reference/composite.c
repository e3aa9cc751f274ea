/* The real functions that MPFR lacks. Most are taken in a form that does not cancel, with more
   bits than are wanted. The last operation is rounded by MPFR, so a result that is a float and a
   tiny term, as an activation is far out, lies on the right side of that float. */
#include "reference/reference.h"

#include <math.h>

#include <arb_hypgeom.h>

enum { GUARD = 64, ROOM = 192 };

/* 1 / (1 + e^-x), from bounds above and below that are tightened until they truncate alike. Only
   x = 0 and the infinities are exact. */
int exact_sigmoid(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    (void)rounding;
    int ternary = mpfr_regular_p(x) ? -1 : 0;
    if (ternary && mpfr_cmp_si(x, 200) > 0) { /* below 1 by less than any working precision shows */
        mpfr_set_ui(y, 1, MPFR_RNDZ);
        mpfr_nextbelow(y);
        return ternary;
    }
    mpfr_t bound, other;
    mpfr_init2(other, mpfr_get_prec(y));
    for (mpfr_prec_t precision = mpfr_get_prec(y) + 32;; precision *= 4) {
        mpfr_init2(bound, precision);
        for (int upper = 0; upper < 2; upper++) {
            mpfr_rnd_t inner = upper ? MPFR_RNDD : MPFR_RNDU;
            mpfr_neg(bound, x, inner);
            mpfr_exp(bound, bound, inner);
            mpfr_add_ui(bound, bound, 1, inner);
            mpfr_ui_div(upper ? other : y, 1, bound, MPFR_RNDZ);
        }
        mpfr_clear(bound);
        if (!mpfr_regular_p(y) || mpfr_equal_p(y, other))
            break;
    }
    mpfr_clear(other);
    return ternary;
}

typedef void ball_function(arb_t y, const arb_t x, slong precision);

/* y = f(x), from a ball that is smaller than y's last place, and not around zero. */
static void by_ball(mpfr_ptr y, ball_function *f, mpfr_srcptr x)
{
    arb_t argument, value;
    arb_init(argument);
    arb_init(value);
    arf_set_mpfr(arb_midref(argument), x);
    for (slong precision = mpfr_get_prec(y) + 24;
         arb_contains_zero(value) || arb_rel_accuracy_bits(value) < mpfr_get_prec(y);
         precision *= 2)
        f(value, argument, precision);
    arf_get_mpfr(y, arb_midref(value), MPFR_RNDN);
    arb_clear(argument);
    arb_clear(value);
}

/* y, truncated from a value that is known to be inexact. */
static int inexact(mpfr_ptr y, mpfr_srcptr value)
{
    mpfr_set(y, value, MPFR_RNDZ);
    return -mpfr_sgn(y);
}

static void ball_erfcx(arb_t y, const arb_t x, slong precision)
{
    arb_t factor;
    arb_init(factor);
    arb_sqr(factor, x, precision);
    arb_exp(factor, factor, precision);
    arb_hypgeom_erfc(y, x, precision);
    arb_mul(y, y, factor, precision);
    arb_clear(factor);
}

/* Beside zero it is just under or over 1, and below -100 it overflows in every type, as e^(-100 x)
   does. From 2^64 on, one term of the asymptotic series is enough. */
int exact_erfcx(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(value, 128);
    if (!mpfr_regular_p(x) || mpfr_get_exp(x) < -108 || mpfr_cmp_si(x, -100) < 0) {
        mpfr_mul_si(value, x, -100, MPFR_RNDN);
        return mpfr_exp(y, value, rounding);
    }
    if (mpfr_get_exp(x) > 64) {
        mpfr_const_pi(value, MPFR_RNDN);
        mpfr_rec_sqrt(value, value, MPFR_RNDN);
        return mpfr_div(y, value, x, rounding);
    }
    by_ball(value, ball_erfcx, x);
    return inexact(y, value);
}

int exact_erfinv(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(value, 112);
    if (!mpfr_regular_p(x) || mpfr_cmpabs_ui(x, 1) >= 0)
        return mpfr_atanh(y, x, rounding); /* which has the same special values */
    by_ball(value, arb_hypgeom_erfinv, x);
    return inexact(y, value);
}

/* max(x, 0) - |x| tail(|x|), where the tail falls from 1/2 to 0. Past `far` it is taken there,
   where the product is already too small for any type. */
static int activation(mpfr_ptr y, mpfr_srcptr x, ball_function *tail, long far)
{
    MPFR_DECL_INIT(size, 64);
    MPFR_DECL_INIT(term, 128);
    if (!mpfr_regular_p(x))
        return mpfr_sgn(x) < 0 ? mpfr_set_d(y, -0.0, MPFR_RNDZ) : mpfr_set(y, x, MPFR_RNDZ);
    if (mpfr_get_exp(x) < -mpfr_get_prec(y) - 2) { /* just above x / 2 */
        mpfr_div_2ui(y, x, 1, MPFR_RNDZ);
        return -1;
    }
    mpfr_abs(size, x, MPFR_RNDN);
    if (mpfr_cmp_si(size, far) > 0)
        mpfr_set_si(size, far, MPFR_RNDN);
    by_ball(term, tail, size);
    mpfr_mul(term, term, size, MPFR_RNDN);
    return mpfr_signbit(x) ? mpfr_neg(y, term, MPFR_RNDZ) : mpfr_sub(y, x, term, MPFR_RNDZ);
}

static void normal_tail(arb_t y, const arb_t x, slong precision)
{
    arb_rsqrt_ui(y, 2, precision);
    arb_mul(y, y, x, precision);
    arb_hypgeom_erfc(y, y, precision);
    arb_mul_2exp_si(y, y, -1);
}

static void logistic_tail(arb_t y, const arb_t x, slong precision)
{
    arb_exp(y, x, precision);
    arb_add_ui(y, y, 1, precision);
    arb_inv(y, y, precision);
}

/* The logistic tail at sqrt(8 / pi) (x + 0.044715 x^3). */
static void cubic_tail(arb_t y, const arb_t x, slong precision)
{
    arb_t u;
    arb_init(u);
    arb_pow_ui(u, x, 3, precision);
    arb_mul_ui(u, u, 44715, precision);
    arb_div_ui(u, u, 1000000, precision);
    arb_add(u, u, x, precision);
    arb_const_pi(y, precision);
    arb_mul_2exp_si(y, y, -3);
    arb_rsqrt(y, y, precision);
    arb_mul(u, u, y, precision);
    logistic_tail(y, u, precision);
    arb_clear(u);
}

int exact_gelu(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    (void)rounding;
    return activation(y, x, normal_tail, 100);
}

int exact_gelu_tanh(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    (void)rounding;
    return activation(y, x, cubic_tail, 50);
}

int exact_silu(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    (void)rounding;
    return activation(y, x, logistic_tail, 5000);
}

/* Phi(-|x|). Past 100 it is taken there, where it is already too small for any type. */
static void tail_beyond(mpfr_ptr tail, mpfr_srcptr x)
{
    MPFR_DECL_INIT(size, 64);
    mpfr_abs(size, x, MPFR_RNDN);
    if (mpfr_cmp_si(size, 100) > 0)
        mpfr_set_si(size, 100, MPFR_RNDN);
    by_ball(tail, normal_tail, size);
}

/* The sigmoid has the same special values, and lies on the same side of 1/2 beside zero. */
int exact_ndtr(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(tail, 128);
    if (!mpfr_regular_p(x))
        return exact_sigmoid(y, x, rounding);
    if (mpfr_get_exp(x) < -108)
        return mpfr_add_d(y, x, 0.5, rounding);
    tail_beyond(tail, x);
    return mpfr_signbit(x) ? inexact(y, tail) : mpfr_ui_sub(y, 1, tail, rounding);
}

/* log(erfcx(t) / 2) - x^2 / 2, with t = -x / sqrt 2. Arb's bound for erfc of a large ball is of no
   use. So it is given t's centre, and t's radius joins the logarithm, whose slope is under 2. */
static void ball_log_ndtr(arb_t y, const arb_t x, slong precision)
{
    arb_t t, centre;
    arb_init(t);
    arb_init(centre);
    arb_rsqrt_ui(t, 2, precision);
    arb_mul(t, t, x, precision);
    arf_neg(arb_midref(centre), arb_midref(t));
    ball_erfcx(y, centre, precision);
    arb_mul_2exp_si(y, y, -1);
    arb_log(y, y, precision);
    arb_submul(y, t, t, precision);
    mag_mul_2exp_si(arb_radref(t), arb_radref(t), 1);
    arb_add_error_mag(y, arb_radref(t));
    arb_clear(t);
    arb_clear(centre);
}

/* Below -2^56 it is under -x^2 / 2 by less than any working precision shows. */
int exact_log_ndtr(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(value, 128);
    if (!mpfr_number_p(x))
        return mpfr_sgn(x) > 0 ? mpfr_set_d(y, -0.0, rounding) : mpfr_set(y, x, rounding);
    if (mpfr_sgn(x) > 0) {
        tail_beyond(value, x);
        mpfr_neg(value, value, MPFR_RNDN);
        mpfr_log1p(value, value, MPFR_RNDN);
    } else if (mpfr_cmp_d(x, -0x1p56) < 0) {
        mpfr_sqr(value, x, MPFR_RNDN);
        mpfr_div_si(value, value, -2, MPFR_RNDN);
    } else {
        by_ball(value, ball_log_ndtr, x);
    }
    return inexact(y, value);
}

static void ball_ndtri(arb_t y, const arb_t x, slong precision)
{
    arb_t factor;
    arb_init(factor);
    arb_mul_2exp_si(factor, x, 1);
    arb_hypgeom_erfcinv(y, factor, precision);
    arb_sqrt_ui(factor, 2, precision);
    arb_mul(y, y, factor, precision);
    arb_neg(y, y);
    arb_clear(factor);
}

int exact_ndtri(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(value, 112);
    if (mpfr_nan_p(x) || mpfr_sgn(x) <= 0 || mpfr_cmp_ui(x, 1) >= 0 || mpfr_cmp_d(x, 0.5) == 0)
        return exact_logit(y, x, rounding); /* which has the same special values */
    by_ball(value, ball_ndtri, x);
    return inexact(y, value);
}

static void ball_i0(arb_t y, const arb_t x, slong precision)
{
    arb_t order;
    arb_init(order);
    arb_hypgeom_bessel_i(y, order, x, precision);
    arb_clear(order);
}

/* Like cosh, it is just over 1 beside zero, and overflows in every type beyond 1000. */
int exact_i0(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(value, 128);
    if (!mpfr_regular_p(x) || mpfr_get_exp(x) < -54 || mpfr_cmpabs_ui(x, 1000) > 0)
        return mpfr_cosh(y, x, rounding);
    by_ball(value, ball_i0, x);
    return inexact(y, value);
}

/* top + log(1 + e^(bottom - top)), with more bits until enough are left where the two cancel. */
int exact_logaddexp(mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding)
{
    mpfr_srcptr top = mpfr_less_p(a, b) ? b : a, bottom = top == a ? b : a;
    if (mpfr_unordered_p(a, b))
        return mpfr_add(y, a, b, rounding);
    if (mpfr_inf_p(a) || mpfr_inf_p(b))
        return mpfr_zero_p(top) ? mpfr_abs(y, top, rounding) : mpfr_set(y, top, rounding);
    for (mpfr_prec_t precision = mpfr_get_prec(y) + GUARD;; precision *= 2) {
        mpfr_t rest;
        mpfr_init2(rest, precision);
        mpfr_sub(rest, bottom, top, MPFR_RNDN);
        if (mpfr_cmp_si(rest, -5000) < 0)
            mpfr_set_si(rest, -5000, MPFR_RNDN);
        mpfr_exp(rest, rest, MPFR_RNDN);
        mpfr_log1p(rest, rest, MPFR_RNDN);
        int ternary = mpfr_add(y, top, rest, rounding);
        bool enough =
            mpfr_regular_p(y) &&
            mpfr_get_exp(rest) - mpfr_get_exp(y) + mpfr_get_prec(y) + GUARD / 2 < precision;
        mpfr_clear(rest);
        if (enough)
            return ternary;
    }
}

int exact_softplus(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(zero, 2);
    mpfr_set_zero(zero, 1);
    return exact_logaddexp(y, x, zero, rounding);
}

/* log(x / (1 - x)), or 2 atanh(2 x - 1) where that would cancel. */
int exact_logit(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(t, ROOM);
    if (mpfr_cmp_d(x, 0.25) < 0) {
        mpfr_ui_sub(t, 1, x, MPFR_RNDN);
        mpfr_div(t, x, t, MPFR_RNDN);
        return mpfr_log(y, t, rounding);
    }
    mpfr_mul_2ui(t, x, 1, MPFR_RNDN);
    mpfr_sub_ui(t, t, 1, MPFR_RNDN);
    int ternary = mpfr_atanh(y, t, rounding);
    mpfr_mul_2ui(y, y, 1, rounding);
    return ternary;
}
