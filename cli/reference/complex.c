/* Complex functions. Off the axes Arb gives the value, since MPC can take milliseconds there; MPC
   gives it where signed zeros, infinities and NaNs matter, which Arb does not have. */
#include "reference/reference.h"

#include <math.h>
#include <string.h>

#include <acb.h>
#include <mpc.h>

#include "console/messages.h"

/* What MPC and Arb lack. The MPC forms are asked only on the axes, and for values that are not
   finite; for log1p, expm1 and sigmoid, not on the imaginary axis. */

static int log2_on_axes(mpc_ptr w, mpc_srcptr z, mpc_rnd_t rounding)
{
    mpfr_t size, turn, base;
    mpfr_inits2(2 * mpfr_get_prec(mpc_realref(w)) + 53, size, turn, base, (mpfr_ptr)NULL);
    mpc_abs(size, z, MPFR_RNDN);
    mpc_arg(turn, z, MPFR_RNDN);
    mpfr_const_log2(base, MPFR_RNDN);
    int re = mpfr_log2(mpc_realref(w), size, MPC_RND_RE(rounding));
    int im = mpfr_div(mpc_imagref(w), turn, base, MPC_RND_IM(rounding));
    mpfr_clears(size, turn, base, (mpfr_ptr)NULL);
    return MPC_INEX(re, im);
}

static int log1p_on_axes(mpc_ptr w, mpc_srcptr z, mpc_rnd_t rounding)
{
    mpc_t sum;
    mpc_init2(sum, 1100); /* exact */
    mpc_add_ui(sum, z, 1, MPC_RNDNN);
    int ternary = mpc_log(w, sum, rounding);
    mpc_clear(sum);
    return ternary;
}

static int expm1_on_axes(mpc_ptr w, mpc_srcptr z, mpc_rnd_t rounding)
{
    int im = MPC_INEX_IM(mpc_exp(w, z, rounding));
    int re = mpfr_zero_p(mpc_imagref(z)) && !mpfr_zero_p(mpc_realref(z))
                 ? mpfr_expm1(mpc_realref(w), mpc_realref(z), MPC_RND_RE(rounding))
                 : mpfr_sub_ui(mpc_realref(w), mpc_realref(w), 1, MPC_RND_RE(rounding));
    return MPC_INEX(re, im);
}

/* Far out it is e^z, or 1 - e^-z. The stand-ins of find_open_signs get a rough value. */
static int sigmoid_on_axes(mpc_ptr w, mpc_srcptr z, mpc_rnd_t rounding)
{
    mpfr_srcptr x = mpc_realref(z), y = mpc_imagref(z);
    if (mpfr_zero_p(y)) {
        mpfr_set(mpc_imagref(w), y, MPFR_RNDN);
        return MPC_INEX(exact_sigmoid(mpc_realref(w), x, MPFR_RNDZ), 0);
    }
    if (mpfr_inf_p(x) && mpfr_signbit(x))
        return mpc_exp(w, z, rounding);
    mpc_neg(w, z, rounding);
    mpc_exp(w, w, rounding);
    if (mpfr_inf_p(x)) {
        mpc_conj(w, w, rounding);
        return mpfr_set_ui(mpc_realref(w), 1, MPFR_RNDN);
    }
    mpc_add_ui(w, w, 1, rounding);
    return mpc_ui_div(w, 1, w, rounding);
}

static void ball_sigmoid(acb_t w, const acb_t z, slong precision)
{
    bool left = arb_is_negative(acb_realref(z));
    acb_t e;
    acb_init(e);
    acb_mul_si(e, z, left ? 1 : -1, precision);
    acb_exp(e, e, precision);
    acb_add_ui(w, e, 1, precision);
    acb_inv(w, w, precision);
    if (left)
        acb_mul(w, w, e, precision);
    acb_clear(e);
}

static void ball_log_in_base(acb_t w, const acb_t z, ulong base, slong precision)
{
    arb_t divisor;
    arb_init(divisor);
    arb_log_ui(divisor, base, precision);
    acb_log(w, z, precision);
    acb_div_arb(w, w, divisor, precision);
    arb_clear(divisor);
}

static void ball_log2(acb_t w, const acb_t z, slong precision)
{
    ball_log_in_base(w, z, 2, precision);
}
static void ball_log10(acb_t w, const acb_t z, slong precision)
{
    ball_log_in_base(w, z, 10, precision);
}

static const struct row {
    const char *name;
    int (*mpc)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
    void (*arb)(acb_t, const acb_t, slong);
    bool is_shifted; /* so that the imaginary axis is no special place */
} rows[] = {
    {"sqrt", mpc_sqrt, acb_sqrt, false},       {"exp", mpc_exp, acb_exp, false},
    {"log", mpc_log, acb_log, false},          {"sin", mpc_sin, acb_sin, false},
    {"cos", mpc_cos, acb_cos, false},          {"tan", mpc_tan, acb_tan, false},
    {"sinh", mpc_sinh, acb_sinh, false},       {"cosh", mpc_cosh, acb_cosh, false},
    {"tanh", mpc_tanh, acb_tanh, false},       {"asin", mpc_asin, acb_asin, false},
    {"acos", mpc_acos, acb_acos, false},       {"atan", mpc_atan, acb_atan, false},
    {"asinh", mpc_asinh, acb_asinh, false},    {"acosh", mpc_acosh, acb_acosh, false},
    {"atanh", mpc_atanh, acb_atanh, false},    {"log2", log2_on_axes, ball_log2, false},
    {"log10", mpc_log10, ball_log10, false},   {"log1p", log1p_on_axes, acb_log1p, true},
    {"expm1", expm1_on_axes, acb_expm1, true}, {"sigmoid", sigmoid_on_axes, ball_sigmoid, true},
};

/* Enough to see z^3 beside z, and to lose the whole exponent range to cancellation on the way. */
static slong most_precision(const struct type *t) { return 8L * (t->emax + t->digits); }

static bool ball_is_enough(const struct function *f, const arb_t ball, bool settle)
{
    if (arb_rel_accuracy_bits(ball) < f->out->digits + 30)
        return false;
    if (!settle || arb_is_exact(ball))
        return true;
    arf_t boundary; /* the nearest float or midpoint */
    arf_init(boundary);
    arf_set_round(boundary, arb_midref(ball), f->out->digits + 1, ARF_RND_NEAR);
    bool clear = !arb_contains_arf(ball, boundary);
    arf_clear(boundary);
    return clear;
}

/* A ball that the most precision leaves around a float is taken to be that float, which can only
   make the verdict stricter. One around zero is a zero of either sign. */
static void take_ball(const struct function *f, const arb_t ball, bool enough, struct exact *out,
                      int i)
{
    arf_t value;
    arf_init(value);
    slong far = 4L * f->out->emax;
    out->open_sign[i] = arb_contains_zero(ball);
    if (out->open_sign[i])
        arf_zero(value);
    else if (arf_cmpabs_2exp_si(arb_midref(ball), far) > 0)
        arf_set_si_2exp_si(value, arf_sgn(arb_midref(ball)), far);
    else if (arf_cmpabs_2exp_si(arb_midref(ball), -far) < 0)
        arf_set_si_2exp_si(value, arf_sgn(arb_midref(ball)), -far);
    else
        arf_set_round(value, arb_midref(ball), enough ? ARF_PREC_EXACT : working_precision(f),
                      ARF_RND_NEAR);
    round_to_odd(out->part[i], arf_get_mpfr(out->part[i], value, MPFR_RNDZ));
    arf_clear(value);
}

static void set_ball(acb_t z, mpfr_t *parts)
{
    arf_set_mpfr(arb_midref(acb_realref(z)), parts[0]);
    arf_set_mpfr(arb_midref(acb_imagref(z)), parts[1]);
}

static void by_arb(const struct function *f, const struct row *row, mpfr_t *parts, bool settle,
                   struct exact *out)
{
    acb_t z, w;
    acb_init(z);
    acb_init(w);
    set_ball(z, parts);
    bool re_enough = false, im_enough = false;
    for (slong precision = f->out->digits > 24 ? 128 : 96;; precision *= 2) {
        row->arb(w, z, precision);
        re_enough = ball_is_enough(f, acb_realref(w), settle);
        im_enough = ball_is_enough(f, acb_imagref(w), settle);
        if ((re_enough && im_enough) || precision >= most_precision(f->out))
            break;
    }
    take_ball(f, acb_realref(w), re_enough, out, 0);
    take_ball(f, acb_imagref(w), im_enough, out, 1);
    out->settled = settle;
    acb_clear(z);
    acb_clear(w);
}

/* Annex G leaves the sign of a zero or an infinity open just where it would depend on what a NaN
   stands for, or on the phase of an infinite angle. So try finite stand-ins, one in each quadrant.
 */
static void find_open_signs(const struct row *row, mpfr_t *parts, struct exact *out)
{
    static const double stand_ins[] = {2, 4, 5.5, 7, -2, -4, -5.5, -7};
    mpc_t z, w;
    mpc_init2(z, 53);
    mpc_init2(w, 8);
    for (size_t k = 0; k < LENGTH(stand_ins); k++) {
        for (int i = 0; i < 2; i++) {
            double x = mpfr_get_d(parts[i], MPFR_RNDN);
            x = isnan(x)   ? stand_ins[k]
                : isinf(x) ? copysign(stand_ins[k], x)
                           : fmax(fmin(x, 1e3), -1e3);
            mpfr_set_d(i ? mpc_imagref(z) : mpc_realref(z), x, MPFR_RNDN);
        }
        row->mpc(w, z, MPC_RNDNN);
        out->open_sign[0] |= !mpfr_signbit(mpc_realref(w)) != !mpfr_signbit(out->part[0]);
        out->open_sign[1] |= !mpfr_signbit(mpc_imagref(w)) != !mpfr_signbit(out->part[1]);
    }
    mpc_clear(z);
    mpc_clear(w);
}

/* C17 gave three results a part that MPC leaves NaN, as C99 did (defect report 471). */
static void amend_to_c17(const char *name, mpfr_t *parts, struct exact *out)
{
    int zero = strcmp(name, "tan") == 0;
    if (!mpfr_zero_p(parts[zero]) || mpfr_number_p(parts[!zero]))
        return;
    if (zero || strcmp(name, "tanh") == 0) {
        mpfr_set(out->part[zero], parts[zero], MPFR_RNDN);
        out->open_sign[zero] = false;
    } else if (strcmp(name, "acosh") == 0 && mpfr_nan_p(parts[1])) {
        round_to_odd(out->part[1], mpfr_acos(out->part[1], parts[0], MPFR_RNDZ));
        out->open_sign[1] = true;
    }
}

static void by_mpc(const struct function *f, const struct row *row, mpfr_t *parts,
                   struct exact *out)
{
    mpc_t z, w;
    mpc_init2(z, 53);
    mpc_init2(w, working_precision(f));
    mpc_set_fr_fr(z, parts[0], parts[1], MPC_RNDNN);
    int ternary = row->mpc(w, z, MPC_RNDZZ);
    mpfr_set(out->part[0], mpc_realref(w), MPFR_RNDZ);
    mpfr_set(out->part[1], mpc_imagref(w), MPFR_RNDZ);
    round_to_odd(out->part[0], MPC_INEX_RE(ternary));
    round_to_odd(out->part[1], MPC_INEX_IM(ternary));
    mpc_clear(z);
    mpc_clear(w);
    bool has_nan = mpfr_nan_p(parts[0]) || mpfr_nan_p(parts[1]);
    if (has_nan || (mpfr_inf_p(parts[0]) && mpfr_inf_p(parts[1])) || mpfr_nan_p(out->part[0]) ||
        mpfr_nan_p(out->part[1]))
        find_open_signs(row, parts, out);
    amend_to_c17(row->name, parts, out);
}

/* Annex G leaves the special values of pow open, but for those that follow from its limits. A size
   that is far out of range is brought nearer, which keeps the direction. */
static void power(const struct function *f, mpfr_t *parts, struct exact *out)
{
    enum kind base = kind_of(parts), exponent = kind_of(parts + 2);
    out->expect = OUTSIDE_DOMAIN;
    if (base == ZERO && exponent == FINITE && !mpfr_zero_p(parts[2]))
        out->expect = mpfr_signbit(parts[2]) ? ANY_INFINITY : ANY_ZERO;
    if (base != FINITE || exponent > FINITE)
        return;

    acb_t z, w;
    acb_init(z);
    acb_init(w);
    set_ball(z, parts);
    set_ball(w, parts + 2);
    slong whole_digits = arf_abs_bound_lt_2exp_si(
        arb_midref(mpfr_cmpabs(parts[2], parts[3]) > 0 ? acb_realref(w) : acb_imagref(w)));
    slong precision = 3L * f->in->digits + 40 + (whole_digits > 0 ? whole_digits : 0);
    bool under_cut = mpfr_zero_p(parts[1]) && mpfr_signbit(parts[1]);
    acb_log(z, z, precision);
    if (under_cut)
        acb_conj(z, z);
    acb_mul(z, z, w, precision);
    arf_srcptr size = arb_midref(acb_realref(z));
    if (arf_cmpabs_ui(size, 2UL * (ulong)f->in->emax) > 0)
        arb_set_si(acb_realref(z), 2L * f->in->emax * arf_sgn(size));
    acb_exp(w, z, 3L * f->in->digits + 40);
    out->expect = THESE_PARTS;
    take_ball(f, acb_realref(w), false, out, 0);
    take_ball(f, acb_imagref(w), false, out, 1);
    acb_clear(z);
    acb_clear(w);
}

void complex_reference(const struct function *f, mpfr_t *parts, bool settle, struct exact *out)
{
    if (arithmetic_reference(f, parts, out))
        return;
    if (strcmp(f->name, "pow") == 0) {
        power(f, parts, out);
        return;
    }
    for (const struct row *row = rows; row < rows + LENGTH(rows); row++) {
        if (strcmp(row->name, f->name) != 0)
            continue;
        if ((mpfr_regular_p(parts[0]) || (row->is_shifted && mpfr_zero_p(parts[0]))) &&
            mpfr_regular_p(parts[1]))
            by_arb(f, row, parts, settle, out);
        else
            by_mpc(f, row, parts, out);
        return;
    }
    refuse("%s %s has no reference", f->name, f->type);
}
