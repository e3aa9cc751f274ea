/* Real functions: MPFR's, and the double-precision filters. */
#include <math.h>
#include <string.h>

#include "console/messages.h"
#include "reference/reference.h"

static int exact_lgamma(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign = 0;
    return mpfr_lgamma(y, &sign, x, rounding);
}

/* C has rsqrt(-0) = -inf, where MPFR has +inf. */
static int exact_rsqrt(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_zero_p(x) ? mpfr_ui_div(y, 1, x, rounding) : mpfr_rec_sqrt(y, x, rounding);
}

static int exact_gammasgn(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(size, 2);
    int sign = 1;
    if (mpfr_nan_p(x) || (mpfr_sgn(x) < 0 && (mpfr_inf_p(x) || mpfr_integer_p(x))))
        return mpfr_set_d(y, (double)NAN, rounding);
    if (mpfr_signbit(x))
        mpfr_lgamma(size, &sign, x, rounding);
    return mpfr_set_si(y, sign, rounding);
}

static int exact_pown(mpfr_ptr y, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding)
{
    return mpfr_pow_si(y, x, mpfr_get_si(n, rounding), rounding);
}

static int exact_ldexp(mpfr_ptr y, mpfr_srcptr x, mpfr_srcptr n, mpfr_rnd_t rounding)
{
    return mpfr_mul_2si(y, x, mpfr_get_si(n, rounding), rounding);
}

static int exact_fraction(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_frexp(&(mpfr_exp_t){0}, y, x, rounding);
}

static int exact_exponent(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_set_si(y, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, rounding);
}

static int exact_mod(mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(r, 64);
    mpfr_fmod(r, a, b, rounding);
    if (mpfr_regular_p(r) && !mpfr_signbit(r) != !mpfr_signbit(b))
        return mpfr_add(y, r, b, rounding);
    return mpfr_copysign(y, r, b, rounding);
}

/* Out of its domain libm takes a slow path to set errno, so the filters answer there themselves. */
#define WITHIN(domain, value) ((domain) ? (value) : (double)NAN)
#define SATURATING(x, limit, value, low, high) \
    ((x) < -(limit) ? (low) : (x) > (limit) ? (high) : (value))
#define INF ((double)INFINITY)

static double same(double x) { return x; }
static double filter_sqrt(double x) { return WITHIN(x >= 0, sqrt(x)); }
static double filter_rsqrt(double x) { return 1 / filter_sqrt(x); }
static double filter_exp(double x) { return SATURATING(x, 200, exp(x), 0, INF); }
static double filter_exp2(double x) { return filter_exp(x * M_LN2); }
static double filter_exp10(double x) { return filter_exp(x * M_LN10); }
static double filter_expm1(double x) { return SATURATING(x, 200, expm1(x), -1, INF); }
static double filter_sigmoid(double x) { return 1 / (1 + filter_exp(-x)); }
static double filter_log(double x) { return WITHIN(x >= 0, log(x)); }
static double filter_log2(double x) { return filter_log(x) * M_LOG2E; }
static double filter_log10(double x) { return filter_log(x) * M_LOG10E; }
static double filter_log1p(double x) { return WITHIN(x >= -1, log1p(x)); }
static double filter_asin(double x) { return WITHIN(fabs(x) <= 1, asin(x)); }
static double filter_acos(double x) { return WITHIN(fabs(x) <= 1, acos(x)); }
static double filter_sinh(double x) { return SATURATING(x, 200, sinh(x), -INF, INF); }
static double filter_cosh(double x) { return SATURATING(x, 200, cosh(x), INF, INF); }
static double filter_acosh(double x) { return WITHIN(x >= 1, acosh(x)); }
static double filter_atanh(double x) { return WITHIN(fabs(x) <= 1, atanh(x)); }
static double filter_erfc(double x) { return SATURATING(x, 20, erfc(x), 2, 0); }

static double filter_lgamma(double x)
{
    int sign = 0;
    return lgamma_r(x, &sign);
}

static double filter_gammasgn(double x)
{
    return WITHIN(x >= 0 || x > floor(x), x > -1 ? copysign(1, x) : 1 + 2 * fmod(floor(x), 2));
}

static double filter_tgamma(double x)
{
    if (fabs(x) < 0x1p-30)
        return 1 / x - 0.5772156649015329;
    return fabs(x) < 50 ? tgamma(x) : filter_gammasgn(x) * (x > 0 ? INF : 0);
}

static double filter_erfcx(double x)
{
    double v = 0.5 / (x * x),
           series = 1 - v * (1 - 3 * v * (1 - 5 * v * (1 - 7 * v * (1 - 9 * v))));
    return SATURATING(x, 25, exp(x * x) * erfc(x), INF, series * M_2_SQRTPI / (2 * x));
}

/* Newton's method, on erfc where erf would lose the digits of 1 - x. */
static double filter_erfinv(double x)
{
    double a = fabs(x), y = a / M_2_SQRTPI;
    if (!(a < 1) || a < 0x1p-24)
        return WITHIN(a <= 1, copysign(a < 1 ? y : INF, x));
    y = 0.9 * sqrt(-log1p(-a * a));
    for (double step = 1; fabs(step) > 0x1p-30 * y; y += step)
        step = (a < 0.5 ? a - erf(y) : erfc(y) - (1 - a)) * exp(y * y) / M_2_SQRTPI;
    return copysign(y, x);
}

static double filter_gelu(double x)
{
    return SATURATING(x, 20, x * erfc(-x * M_SQRT1_2) / 2, -0.0, x);
}
static double filter_silu(double x) { return SATURATING(x, 200, x * filter_sigmoid(x), -0.0, x); }
static double filter_softplus(double x) { return SATURATING(x, 200, log1p(exp(x)), 0, x); }

static double filter_gelu_tanh(double x)
{
    double twice = M_SQRT2 * M_2_SQRTPI * (x + 0.044715 * x * x * x);
    return SATURATING(x, 20, x * filter_sigmoid(twice), -0.0, x);
}

static double filter_logit(double x)
{
    return WITHIN(x >= 0 && x <= 1, x < 0.25 ? log(x / (1 - x)) : log1p((2 * x - 1) / (1 - x)));
}

static double filter_fraction(double x) { return frexp(x, &(int){0}); }
static double filter_exponent(double x) { return isfinite(x) && x != 0 ? ilogb(x) + 1 : 0; }

/* An 8-bit type takes what would round past its largest number to that number, or to NaN. */
static double held_in_e4m3(double x) { return fabs(x) > 448 ? copysign(448, x) : x; }
static double held_in_e5m2(double x) { return fabs(x) > 57344 ? copysign(57344, x) : x; }
static double within_e4m3(double x) { return WITHIN(fabs(x) <= 464, x); }

/* |x| modulo 2, exactly. */
static double half_turns(double x) { return fabs(x) - 2 * floor(fabs(x) / 2); }

static double filter_sinpi(double x)
{
    double t = half_turns(x), size = sin(M_PI * (t < 0.5 ? t : t < 1.5 ? 1 - t : t - 2));
    return signbit(x) ? -size : size;
}

static double filter_cospi(double x) { return sin(M_PI * (fabs(half_turns(x) - 1) - 0.5)); }

static double filter_tanpi(double x)
{
    return fabs(x) < 0x1p-24
               ? M_PI * x
               : (signbit(x) ? -1 : 1) * (filter_sinpi(fabs(x)) + 0) / filter_cospi(x);
}

PAIR_FILTER(add, a + b)
PAIR_FILTER(sub, a - b)
PAIR_FILTER(mul, a *b)
PAIR_FILTER(div, a / b)
PAIR_FILTER(hypot, isinf(a) || isinf(b) ? INF : sqrt(a * a + b * b))
PAIR_FILTER(pow, pow(a, b))
PAIR_FILTER(atan2, atan2(a, b))

/* a less an even multiple of b. The system's remainders are slow for a large quotient. These
   numbers have 11 digits at most, so a quotient of 30 leaves an exact product. */
static double shortened(double a, double b)
{
    while (isfinite(a) && b != 0 && fabs(a) > 0x1p30 * fabs(b)) {
        double step =
            b * (double_pun){(double_pun){.value = a / b * 0x1p-28}.bits >> 52 << 52}.value;
        a = copysign(a - trunc(a / step) * step, a);
    }
    return a;
}

static double residue(double a, double b, double (*whole)(double))
{
    a = shortened(a, b);
    double r = isinf(b) && isfinite(a) ? a : a - whole(a / b) * b;
    return r == 0 ? copysign(0, a) : r;
}

static double with_divisors_sign(double r, double b) { return r * b < 0 ? r + b : copysign(r, b); }

static double log_of_sum(double top, double bottom)
{
    return bottom - top > -200 ? top + log1p(exp(bottom - top)) : isnan(bottom) ? bottom : top + 0;
}

PAIR_FILTER(fmod, residue(a, b, trunc))
PAIR_FILTER(remainder, residue(a, b, rint))
PAIR_FILTER(mod, with_divisors_sign(residue(a, b, trunc), b))
PAIR_FILTER(logaddexp, a < b ? log_of_sum(b, a) : log_of_sum(a, b))

static const struct row {
    const char *name;
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    double (*filter)(double);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    double (*pair_filter)(const struct type *, double, double);
    int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} rows[] = {
    {"add", .binary = mpfr_add, filter_add},
    {"sub", .binary = mpfr_sub, filter_sub},
    {"mul", .binary = mpfr_mul, filter_mul},
    {"div", .binary = mpfr_div, filter_div},
    {"fma", .ternary = mpfr_fma},
    {"sqrt", .unary = mpfr_sqrt, filter_sqrt},
    {"rsqrt", .unary = exact_rsqrt, filter_rsqrt},
    {"cbrt", .unary = mpfr_cbrt, cbrt},
    {"hypot", .binary = mpfr_hypot, filter_hypot},
    {"exp", .unary = mpfr_exp, filter_exp},
    {"exp2", .unary = mpfr_exp2, filter_exp2},
    {"exp10", .unary = mpfr_exp10, filter_exp10},
    {"expm1", .unary = mpfr_expm1, filter_expm1},
    {"sigmoid", .unary = exact_sigmoid, filter_sigmoid},
    {"log", .unary = mpfr_log, filter_log},
    {"log2", .unary = mpfr_log2, filter_log2},
    {"log10", .unary = mpfr_log10, filter_log10},
    {"log1p", .unary = mpfr_log1p, filter_log1p},
    {"pow", .binary = mpfr_pow, filter_pow},
    {"sin", .unary = mpfr_sin, sin},
    {"cos", .unary = mpfr_cos, cos},
    {"tan", .unary = mpfr_tan, tan},
    {"sinpi", .unary = mpfr_sinpi, filter_sinpi},
    {"cospi", .unary = mpfr_cospi, filter_cospi},
    {"asin", .unary = mpfr_asin, filter_asin},
    {"acos", .unary = mpfr_acos, filter_acos},
    {"atan", .unary = mpfr_atan, atan},
    {"atan2", .binary = mpfr_atan2, filter_atan2},
    {"sinh", .unary = mpfr_sinh, filter_sinh},
    {"cosh", .unary = mpfr_cosh, filter_cosh},
    {"tanh", .unary = mpfr_tanh, tanh},
    {"asinh", .unary = mpfr_asinh, asinh},
    {"acosh", .unary = mpfr_acosh, filter_acosh},
    {"atanh", .unary = mpfr_atanh, filter_atanh},
    {"erf", .unary = mpfr_erf, erf},
    {"erfc", .unary = mpfr_erfc, filter_erfc},
    {"lgamma", .unary = exact_lgamma, filter_lgamma},
    {"tgamma", .unary = mpfr_gamma, filter_tgamma},
    {"gammasgn", .unary = exact_gammasgn, filter_gammasgn},
    {"erfcx", .unary = exact_erfcx, filter_erfcx},
    {"erfinv", .unary = exact_erfinv, filter_erfinv},
    {"gelu", .unary = exact_gelu, filter_gelu},
    {"gelu_tanh", .unary = exact_gelu_tanh, filter_gelu_tanh},
    {"silu", .unary = exact_silu, filter_silu},
    {"softplus", .unary = exact_softplus, filter_softplus},
    {"logit", .unary = exact_logit, filter_logit},
    {"fraction", .unary = exact_fraction, filter_fraction},
    {"exponent", .unary = exact_exponent, filter_exponent},
    {"tanpi", .unary = mpfr_tanpi, filter_tanpi},
    {"pown", .binary = exact_pown},
    {"ldexp", .binary = exact_ldexp},
    {"logaddexp", .binary = exact_logaddexp, filter_logaddexp},
    {"fmod", .binary = mpfr_fmod, filter_fmod},
    {"remainder", .binary = mpfr_remainder, filter_remainder},
    {"mod", .binary = exact_mod, filter_mod},
    {"floor", .unary = mpfr_rint_floor, floor},
    {"ceil", .unary = mpfr_rint_ceil, ceil},
    {"trunc", .unary = mpfr_rint_trunc, trunc},
    {"round", .unary = mpfr_rint_round, round},
    {"rint", .unary = mpfr_rint_roundeven, rint},
    {"from", .unary = mpfr_set, same},
};

static const struct row *row_of(const struct function *f, int component)
{
    const char *name = strcmp(f->name, "sincos") != 0 ? f->name : component ? "cos" : "sin";
    name = strcmp(name, "frexp") != 0 ? name : component ? "exponent" : "fraction";
    name = is_conversion(f) ? "from" : name;
    for (size_t i = 0; i < LENGTH(rows); i++)
        if (rows[i].name[0] == name[0] && strcmp(rows[i].name, name) == 0)
            return &rows[i];
    refuse("%s %s has no reference", f->name, f->type);
}

struct filter filter_of(const struct function *f, int component)
{
    struct filter found;
    if (unrounded_filter(f, &found))
        return found;
    if (saturates(f))
        return (struct filter){.unary = f->out == &type_e4m3 ? held_in_e4m3 : held_in_e5m2};
    if (f->out == &type_e4m3)
        return (struct filter){.unary = within_e4m3};
    const struct row *row = row_of(f, component);
    return (struct filter){row->filter, row->pair_filter};
}

/* OFP8's rules for what is out of range. e4m3's largest number is even, so it takes the tie. */
static void confine_to_byte(const struct function *f, mpfr_ptr y)
{
    uint64_t largest = infinity_bits(f->out) - 1;
    MPFR_DECL_INIT(limit, 8);
    mpfr_set_d(limit, saturates(f) ? value_of(f->out, largest) : midpoint_after(f->out, largest),
               MPFR_RNDN);
    if (mpfr_nan_p(y) || mpfr_cmpabs(y, limit) <= 0)
        return;
    if (saturates(f))
        mpfr_copysign(y, limit, y, MPFR_RNDN);
    else if (f->out->lacks_infinity)
        mpfr_set_nan(y);
}

void real_reference(const struct function *f, mpfr_t *arguments, struct exact *out)
{
    for (int i = 0; i < components(f); i++) {
        const struct row *row = row_of(f, i);
        mpfr_ptr y = out->part[i];
        round_to_odd(y, row->unary ? row->unary(y, arguments[0], MPFR_RNDZ)
                        : row->binary
                            ? row->binary(y, arguments[0], arguments[1], MPFR_RNDZ)
                            : row->ternary(y, arguments[0], arguments[1], arguments[2], MPFR_RNDZ));
    }
    if (f->out->bits == 8)
        confine_to_byte(f, out->part[0]);
}
