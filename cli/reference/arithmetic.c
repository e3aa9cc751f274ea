/* Complex arithmetic and polar coordinates, from exact sums and products in MPFR. */
#include "reference/reference.h"

#include <string.h>

#include "console/messages.h"

enum kind kind_of(mpfr_t *z)
{
    if (mpfr_inf_p(z[0]) || mpfr_inf_p(z[1]))
        return INFINITE;
    if (mpfr_nan_p(z[0]) || mpfr_nan_p(z[1]))
        return UNKNOWN;
    return mpfr_zero_p(z[0]) && mpfr_zero_p(z[1]) ? ZERO : FINITE;
}

static void sum(const struct function *f, mpfr_t *z, struct exact *out)
{
    bool adding = strcmp(f->name, "add") == 0;
    for (int i = 0; i < 2; i++)
        round_to_odd(out->part[i],
                     (adding ? mpfr_add : mpfr_sub)(out->part[i], z[i], z[2 + i], MPFR_RNDZ));
}

static void part_by_part(const struct function *f, mpfr_t *z, struct exact *out)
{
    bool times = strcmp(f->name, "mul_real") == 0;
    for (int i = 0; i < 2; i++)
        round_to_odd(out->part[i],
                     (times ? mpfr_mul : mpfr_div)(out->part[i], z[i], z[2], MPFR_RNDZ));
}

static void reflection(const struct function *f, mpfr_t *z, struct exact *out)
{
    (strcmp(f->name, "neg") == 0 ? mpfr_neg : mpfr_set)(out->part[0], z[0], MPFR_RNDN);
    mpfr_neg(out->part[1], z[1], MPFR_RNDN);
}

static void projection(const struct function *f, mpfr_t *z, struct exact *out)
{
    (void)f;
    for (int i = 0; i < 2; i++)
        mpfr_set(out->part[i], z[i], MPFR_RNDN);
    if (kind_of(z) == INFINITE) {
        mpfr_set_inf(out->part[0], 1);
        mpfr_set_zero(out->part[1], mpfr_signbit(z[1]) ? -1 : 1);
        out->open_sign[1] = mpfr_nan_p(z[1]);
    }
}

static mpfr_srcptr larger_part(mpfr_t *z) { return z[mpfr_cmpabs(z[0], z[1]) < 0]; }

/* Annex G's rules are in G.5.1. */
static void product(const struct function *f, mpfr_t *z, struct exact *out)
{
    mpfr_t *w = z + 2;
    enum kind first = kind_of(z), second = kind_of(w);
    bool finite = first <= FINITE && second <= FINITE;
    if (finite) {
        round_to_odd(out->part[0], mpfr_fmms(out->part[0], z[0], w[0], z[1], w[1], MPFR_RNDZ));
        round_to_odd(out->part[1], mpfr_fmma(out->part[1], z[0], w[1], z[1], w[0], MPFR_RNDZ));
        for (int i = 0; i < 2; i++)
            out->open_sign[i] = mpfr_zero_p(out->part[i]);
    } else if (first != ZERO && second != ZERO && (first == INFINITE || second == INFINITE)) {
        out->expect = first == UNKNOWN || second == UNKNOWN ? OUTSIDE_DOMAIN : ANY_INFINITY;
    } /* and otherwise both parts stay NaN */

    if (f->promise == NORMWISE) { /* mul_fast's domain */
        MPFR_DECL_INIT(size, 8);
        mpfr_mul(size, larger_part(z), larger_part(w), MPFR_RNDZ);
        if (!finite || (mpfr_regular_p(size) && mpfr_get_exp(size) >= f->in->emax))
            out->expect = OUTSIDE_DOMAIN;
    }
}

/* The textbook formula with exact numerators and norm, and Annex G's rules (G.5.1). */
static void quotient(const struct function *f, mpfr_t *z, mpfr_t *w, struct exact *out)
{
    enum kind above = kind_of(z), under = kind_of(w);
    out->open_sign[0] = out->open_sign[1] = true;
    if (above <= FINITE && under == FINITE) {
        mpfr_t norm, top;
        mpfr_inits2(4L * (f->in->emax + f->in->digits), norm, top, (mpfr_ptr)NULL);
        mpfr_fmma(norm, w[0], w[0], w[1], w[1], MPFR_RNDN);
        for (int i = 0; i < 2; i++) {
            (i ? mpfr_fmms : mpfr_fmma)(top, z[i], w[0], z[!i], w[1], MPFR_RNDN);
            round_to_odd(out->part[i], mpfr_div(out->part[i], top, norm, MPFR_RNDZ));
            out->open_sign[i] = mpfr_zero_p(top);
        }
        mpfr_clears(norm, top, (mpfr_ptr)NULL);
    } else if (above <= FINITE && under == INFINITE) {
        out->expect = ANY_ZERO;
    } else if ((above == INFINITE && under <= FINITE) || (above == FINITE && under == ZERO)) {
        out->expect = ANY_INFINITY;
    } else if (above == UNKNOWN && under == ZERO) {
        out->expect = OUTSIDE_DOMAIN; /* G.5.1 has no rule, and its example gives NaN or infinity */
    }                                 /* and otherwise both parts stay NaN */
}

/* Whether the larger part is in [2^low, 2^high). */
static bool is_sized(mpfr_t *z, int low, int high)
{
    if (kind_of(z) != FINITE)
        return false;
    mpfr_exp_t exponent = mpfr_get_exp(larger_part(z)) - 1;
    return exponent >= low && exponent < high;
}

/* The stated domains of div_smith and div_fast. */
static bool is_in_domain(const struct function *f, mpfr_t *parts, struct exact *out)
{
    bool smith = strcmp(f->name, "div_smith") == 0;
    int high = smith ? f->in->emax - 1 : f->in->bits == 32 ? 50 : 480;
    int low = smith ? 1 - f->in->emax + f->in->digits : -high;
    return is_sized(parts + 2, low, high) &&
           (kind_of(parts) == ZERO ||
            (is_sized(parts, low, high) && (!smith || is_sized(out->part, low, high))));
}

static void division(const struct function *f, mpfr_t *z, struct exact *out)
{
    quotient(f, z, z + 2, out);
    if (f->promise == NORMWISE && !is_in_domain(f, z, out))
        out->expect = OUTSIDE_DOMAIN;
}

static void reciprocal(const struct function *f, mpfr_t *z, struct exact *out)
{
    mpfr_t *one = z + 2; /* unused by a function of one argument */
    mpfr_set_ui(one[0], 1, MPFR_RNDN);
    mpfr_set_ui(one[1], 0, MPFR_RNDN);
    quotient(f, one, z, out);
}

static void coordinate(const struct function *f, mpfr_t *z, struct exact *out)
{
    bool modulus = strcmp(f->name, "abs") == 0;
    round_to_odd(out->part[0],
                 (modulus ? mpfr_hypot : mpfr_atan2)(out->part[0], z[1], z[0], MPFR_RNDZ));
}

/* C has no polar. Its special values are those of cexp, with r for e^x. */
static void polar(const struct function *f, mpfr_t *arguments, struct exact *out)
{
    mpfr_srcptr r = arguments[0], angle = arguments[1];
    mpfr_t factor;
    mpfr_init2(factor, 2 * working_precision(f));
    for (int i = 0; i < 2; i++) {
        (i ? mpfr_sin : mpfr_cos)(factor, angle, MPFR_RNDZ);
        out->open_sign[i] = mpfr_nan_p(factor) || mpfr_nan_p(r);
        if (mpfr_zero_p(r) || mpfr_zero_p(factor))
            mpfr_set_zero(out->part[i], !mpfr_signbit(r) == !mpfr_signbit(factor) ? 1 : -1);
        else if (i == 0 && mpfr_inf_p(r) && mpfr_nan_p(factor))
            mpfr_set_inf(out->part[i], 1);
        else
            round_to_odd(out->part[i], mpfr_mul(out->part[i], r, factor, MPFR_RNDZ));
    }
    mpfr_clear(factor);
}

bool arithmetic_reference(const struct function *f, mpfr_t *parts, struct exact *out)
{
    static const struct {
        const char *name;
        void (*value)(const struct function *f, mpfr_t *parts, struct exact *out);
    } rows[] = {{"add", sum},
                {"sub", sum},
                {"neg", reflection},
                {"conj", reflection},
                {"proj", projection},
                {"mul", product},
                {"mul_fast", product},
                {"div", division},
                {"div_smith", division},
                {"div_fast", division},
                {"recip", reciprocal},
                {"abs", coordinate},
                {"arg", coordinate},
                {"polar", polar},
                {"mul_real", part_by_part},
                {"div_real", part_by_part}};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        if (strcmp(rows[i].name, f->name) == 0) {
            rows[i].value(f, parts, out);
            return true;
        }
    }
    return false;
}
