/* What rounds nothing: signs, neighbours, comparisons, classes, and conversions to integers. */
#include <math.h>

#include "console/messages.h"
#include "reference/reference.h"

static bool is_below_normal(const struct type *t, mpfr_srcptr x)
{
    return mpfr_get_exp(x) <= emin_of(t);
}

static void truncated(const struct type *to, mpfr_ptr y, mpfr_srcptr x)
{
    long largest = (long)(sign_bit(to) - 1), whole = mpfr_get_si(x, MPFR_RNDZ); /* 0 for NaN */
    mpfr_set_si(y, whole > largest ? largest : whole < ~largest ? ~largest : whole, MPFR_RNDN);
}

/* a plus or minus the least subnormal, rounded further that way. */
static void neighbour(const struct type *t, mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b)
{
    if (!mpfr_lessgreater_p(a, b)) {
        mpfr_set(y, mpfr_nan_p(a) ? a : b, MPFR_RNDN);
        return;
    }
    bool up = mpfr_less_p(a, b);
    mpfr_t next;
    mpfr_init2(next, t->digits);
    if (mpfr_inf_p(a))
        mpfr_set_si_2exp(next, up ? -1 : 1, t->emax + 1, MPFR_RNDN);
    else
        mpfr_set(next, a, MPFR_RNDN);
    mpfr_add_d(next, next, (up ? 1 : -1) * value_of(t, 1), up ? MPFR_RNDU : MPFR_RNDD);
    mpfr_setsign(y, next, mpfr_signbit(mpfr_zero_p(next) ? a : next), MPFR_RNDN);
    mpfr_clear(next);
}

static double next_double(const struct type *t, double a, double b)
{
    if (!islessgreater(a, b))
        return isnan(a) ? a : b;
    bool up = a < b;
    a = isinf(a) ? copysign(ldexp(1, t->emax + 1), a) : a;
    double beside = fmax(fabs(a * (1 + ((a < 0) == up ? -0x1p-40 : 0))), ldexp(1, 1 - t->emax));
    double y = a + ldexp(up ? 1 : -1, ilogb(beside) + 1 - t->digits);
    return y == 0 ? copysign(0, a) : y;
}

/* X(name, its value from MPFR's a and b, and the same from doubles). */
#define RELATIONS(X)                         \
    X(eq, mpfr_equal_p(a, b), a == b)        \
    X(ne, !mpfr_equal_p(a, b), a != b)       \
    X(lt, mpfr_less_p(a, b), a < b)          \
    X(le, mpfr_lessequal_p(a, b), a <= b)    \
    X(gt, mpfr_greater_p(a, b), a > b)       \
    X(ge, mpfr_greaterequal_p(a, b), a >= b) \
    X(unordered, mpfr_unordered_p(a, b), isunordered(a, b))

/* X(name, its value from MPFR's a). */
#define CLASSES(X)                                             \
    X(signbit, mpfr_signbit(a))                                \
    X(isnan, mpfr_nan_p(a))                                    \
    X(isinf, mpfr_inf_p(a))                                    \
    X(isfinite, mpfr_number_p(a))                              \
    X(isnormal, mpfr_regular_p(a) && !is_below_normal(t, a))   \
    X(issubnormal, mpfr_regular_p(a) && is_below_normal(t, a)) \
    X(iszero, mpfr_zero_p(a))

#define EXACT(name, statement)                                                               \
    static void exact_##name(const struct type *t, mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b) \
    {                                                                                        \
        (void)t, (void)b;                                                                    \
        statement;                                                                           \
    }
#define CLASS(name, holds) EXACT(name, mpfr_set_si(y, (holds) != 0, MPFR_RNDN))
#define RELATION(name, holds, estimate) CLASS(name, holds) PAIR_FILTER(name, estimate)

CLASSES(CLASS)
RELATIONS(RELATION)
EXACT(neg, mpfr_neg(y, a, MPFR_RNDN))
EXACT(abs, mpfr_abs(y, a, MPFR_RNDN))
EXACT(copysign, mpfr_copysign(y, a, b, MPFR_RNDN))
EXACT(min, mpfr_min(y, a, b, MPFR_RNDN))
EXACT(max, mpfr_max(y, a, b, MPFR_RNDN))
PAIR_FILTER(copysign, copysign(a, b))
PAIR_FILTER(min, a < b || isnan(b) || (a == b && signbit(a)) ? a : b)
PAIR_FILTER(max, a > b || isnan(b) || (a == b && signbit(b)) ? a : b)

static double negated(double x) { return -x; }

#define UNARY_ROW(name, ...) {#name, exact_##name, {0}},
#define BINARY_ROW(name, ...) {#name, exact_##name, {.binary = filter_##name}},

static const struct row {
    const char *name;
    void (*exact)(const struct type *t, mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b);
    struct filter filter;
} rows[] = {
    /* clang-format off */
    CLASSES(UNARY_ROW) RELATIONS(BINARY_ROW)
    {"neg", exact_neg, {.unary = negated}}, {"abs", exact_abs, {.unary = fabs}},
    BINARY_ROW(copysign) BINARY_ROW(min) BINARY_ROW(max) {"nextafter", neighbour, {.binary = next_double}},
    /* clang-format on */
};

static const struct row *row_of(const struct function *f)
{
    for (size_t i = 0; i < LENGTH(rows); i++)
        if (rows[i].name[0] == f->name[0] && strcmp(rows[i].name, f->name) == 0)
            return &rows[i];
    return NULL;
}

bool unrounded_filter(const struct function *f, struct filter *out)
{
    const struct row *row = row_of(f);
    *out = row ? row->filter : (struct filter){0};
    return row;
}

bool unrounded_reference(const struct function *f, mpfr_t *arguments, struct exact *out)
{
    const struct row *row = row_of(f);
    if (row)
        row->exact(f->in, out->part[0], arguments[0], arguments[1]);
    else if (f->out->integer)
        truncated(f->out, out->part[0], arguments[0]);
    return row || f->out->integer;
}
