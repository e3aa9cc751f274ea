/* The double-precision filters of the exhaustive runs. */
#include <math.h>
#include <string.h>

#include "console/messages.h"
#include "reference/reference.h"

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

/* Reflection, the recurrence up to 16, and Stirling's series. */
double rough_digamma(double x)
{
    double z = x < 0 ? 1 - x : x, sum = x < 0 ? M_PI / tan(M_PI * (x - rint(x))) : 0;
    while (z < 16)
        sum += 1 / z++;
    double v = 1 / (z * z);
    double series = 1. / 12 - v * (1. / 120 - v * (1. / 252 - v * (1. / 240 - v / 132)));
    return log(z) - 0.5 / z - v * series - sum;
}

/* Beside a zero, double precision is not enough. */
static double filter_digamma(double x)
{
    if (fabs(x) < 0x1p-24)
        return -1 / x - 0.5772156649015329;
    double y = WITHIN(x > floor(x) || x > 0, rough_digamma(x));
    if (!(fabs(y) < 0x1p-6))
        return y;
    MPFR_DECL_INIT(value, 53);
    mpfr_set_d(value, x, MPFR_RNDN);
    mpfr_digamma(value, value, MPFR_RNDN);
    return mpfr_get_d(value, MPFR_RNDN);
}

static double filter_ndtr(double x) { return filter_erfc(-x * M_SQRT1_2) / 2; }

static double filter_log_ndtr(double x)
{
    if (fabs(x) < 0x1p-24)
        return M_2_SQRTPI * M_SQRT1_2 * x - M_LN2;
    if (x < -20)
        return (x < -0x1p26 ? 0 : log(filter_erfcx(-x * M_SQRT1_2) / 2)) - x * x / 2;
    return x > 20 ? -0.0 : x < 0 ? log(filter_ndtr(x)) : log1p(-filter_ndtr(-x));
}

/* Where 2 x - 1 is not exact, Newton's method on log erfc, from its asymptotic series. */
static double filter_ndtri(double x)
{
    if (!(x > 0 && x < 0x1p-29))
        return WITHIN(x >= 0, M_SQRT2 * filter_erfinv(2 * x - 1));
    double w = -log(2 * x), square = w - log(M_PI * (w - 2.5)) / 2;
    double y = sqrt(w - log(M_PI * square) / 2 - (0.5 - 0.625 / square) / square);
    for (double step = 1; fabs(step) > 0x1p-21 * y; y += step) {
        double tail = erfc(y);
        step = (log(tail) + w) * tail * exp(y * y) / M_2_SQRTPI;
    }
    return -M_SQRT2 * y;
}

static double series_of_i0(double x)
{
    double sum = 1, term = x * x / 4;
    for (int k = 2; term > 0x1p-53 * sum; k++) {
        sum += term;
        term *= x * x / (4 * k * k);
    }
    return sum + term;
}

static double filter_i0(double x) { return SATURATING(x, 100, series_of_i0(x), INF, INF); }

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

static const struct {
    const char *name;
    struct filter filter;
} rows[] = {
    {"add", {.binary = filter_add}},
    {"sub", {.binary = filter_sub}},
    {"mul", {.binary = filter_mul}},
    {"div", {.binary = filter_div}},
    {"sqrt", {.unary = filter_sqrt}},
    {"rsqrt", {.unary = filter_rsqrt}},
    {"cbrt", {.unary = cbrt}},
    {"hypot", {.binary = filter_hypot}},
    {"exp", {.unary = filter_exp}},
    {"exp2", {.unary = filter_exp2}},
    {"exp10", {.unary = filter_exp10}},
    {"expm1", {.unary = filter_expm1}},
    {"sigmoid", {.unary = filter_sigmoid}},
    {"log", {.unary = filter_log}},
    {"log2", {.unary = filter_log2}},
    {"log10", {.unary = filter_log10}},
    {"log1p", {.unary = filter_log1p}},
    {"pow", {.binary = filter_pow}},
    {"sin", {.unary = sin}},
    {"cos", {.unary = cos}},
    {"tan", {.unary = tan}},
    {"sinpi", {.unary = filter_sinpi}},
    {"cospi", {.unary = filter_cospi}},
    {"asin", {.unary = filter_asin}},
    {"acos", {.unary = filter_acos}},
    {"atan", {.unary = atan}},
    {"atan2", {.binary = filter_atan2}},
    {"sinh", {.unary = filter_sinh}},
    {"cosh", {.unary = filter_cosh}},
    {"tanh", {.unary = tanh}},
    {"asinh", {.unary = asinh}},
    {"acosh", {.unary = filter_acosh}},
    {"atanh", {.unary = filter_atanh}},
    {"erf", {.unary = erf}},
    {"erfc", {.unary = filter_erfc}},
    {"lgamma", {.unary = filter_lgamma}},
    {"tgamma", {.unary = filter_tgamma}},
    {"gammasgn", {.unary = filter_gammasgn}},
    {"erfcx", {.unary = filter_erfcx}},
    {"erfinv", {.unary = filter_erfinv}},
    {"digamma", {.unary = filter_digamma}},
    {"ndtr", {.unary = filter_ndtr}},
    {"log_ndtr", {.unary = filter_log_ndtr}},
    {"ndtri", {.unary = filter_ndtri}},
    {"i0", {.unary = filter_i0}},
    {"gelu", {.unary = filter_gelu}},
    {"gelu_tanh", {.unary = filter_gelu_tanh}},
    {"silu", {.unary = filter_silu}},
    {"softplus", {.unary = filter_softplus}},
    {"logit", {.unary = filter_logit}},
    {"fraction", {.unary = filter_fraction}},
    {"exponent", {.unary = filter_exponent}},
    {"tanpi", {.unary = filter_tanpi}},
    {"logaddexp", {.binary = filter_logaddexp}},
    {"fmod", {.binary = filter_fmod}},
    {"remainder", {.binary = filter_remainder}},
    {"mod", {.binary = filter_mod}},
    {"floor", {.unary = floor}},
    {"ceil", {.unary = ceil}},
    {"trunc", {.unary = trunc}},
    {"round", {.unary = round}},
    {"rint", {.unary = rint}},
    {"from", {.unary = same}},
};

struct filter filter_of(const struct function *f, int component)
{
    struct filter found;
    if (unrounded_filter(f, &found))
        return found;
    if (saturates(f))
        return (struct filter){.unary = f->out == &type_e4m3 ? held_in_e4m3 : held_in_e5m2};
    if (f->out == &type_e4m3)
        return (struct filter){.unary = within_e4m3};
    const char *name = formula_of(f, component);
    for (size_t i = 0; i < LENGTH(rows); i++)
        if (rows[i].name[0] == name[0] && strcmp(rows[i].name, name) == 0)
            return rows[i].filter;
    refuse("%s %s has no filter", f->name, f->type);
}
