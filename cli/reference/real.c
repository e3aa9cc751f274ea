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

/* 1 / (1 + e^-x), from bounds above and below that are tightened until they truncate alike. Only
   x = 0 and the infinities are exact. */
static int exact_sigmoid(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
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

/* |x| modulo 2, exactly. */
static double half_turns(double x) { return fabs(x) - 2 * floor(fabs(x) / 2); }

static double filter_sinpi(double x)
{
    double t = half_turns(x), size = sin(M_PI * (t < 0.5 ? t : t < 1.5 ? 1 - t : t - 2));
    return signbit(x) ? -size : size;
}

static double filter_cospi(double x) { return sin(M_PI * (fabs(half_turns(x) - 1) - 0.5)); }

PAIR_FILTER(add, a + b)
PAIR_FILTER(sub, a - b)
PAIR_FILTER(mul, a *b)
PAIR_FILTER(div, a / b)
PAIR_FILTER(hypot, isinf(a) || isinf(b) ? INF : sqrt(a * a + b * b))
PAIR_FILTER(pow, pow(a, b))
PAIR_FILTER(atan2, atan2(a, b))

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
    {"tgamma", .unary = mpfr_gamma, tgamma},
    {"from", .unary = mpfr_set, same},
};

static const struct row *row_of(const struct function *f, int component)
{
    const char *name = strcmp(f->name, "sincos") != 0 ? f->name : component ? "cos" : "sin";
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
    const struct row *row = row_of(f, component);
    return (struct filter){row->filter, row->pair_filter};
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
}
