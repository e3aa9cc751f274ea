#include "hunt/judge.h"

#include <math.h>
#include <stdlib.h>

#include "console/messages.h"
#include "numbers/notation.h"

const char *const fault_names[FAULT_KINDS] = {
    "none", "false NaN", "missed NaN", "false infinity", "missed infinity", "wrong sign of zero"};

static const struct verdict perfect = {.faithful = true, .rounded = true};

static struct verdict faulty_if(bool failed, enum fault fault)
{
    return failed ? (struct verdict){.fault = fault} : perfect;
}

/* floor(log2 |x|), and for zero less than any float's. */
static long exponent_of(const struct type *t, mpfr_srcptr x)
{
    return mpfr_regular_p(x) ? mpfr_get_exp(x) - 1 : mpfr_zero_p(x) ? -4L * t->emax : 4L * t->emax;
}

static unsigned char region_of(const struct type *t, mpfr_srcptr x)
{
    long e = exponent_of(t, x);
    int size = (e > -t->emax - t->digits) + (e > -t->emax) + (e > t->emax);
    return (unsigned char)(mpfr_nan_p(x) ? 8 : size + (mpfr_signbit(x) ? 4 : 0));
}

static long last_place_at(const struct type *t, long exponent)
{
    return (exponent > emin_of(t) ? exponent : emin_of(t)) - (t->digits - 1);
}

double ulp_at(const struct type *t, mpfr_srcptr size)
{
    return ldexp(1, (int)last_place_at(t, exponent_of(t, size)));
}

/* The error of a finite y, or of an infinite one taken as 2^(emax + 1). */
static struct verdict measure(const struct type *t, double y, mpfr_srcptr exact, long exponent)
{
    long last_place = last_place_at(t, exponent);
    MPFR_DECL_INIT(units, 64);
    MPFR_DECL_INIT(error, 128);
    if (isinf(y))
        mpfr_set_si_2exp(units, y < 0 ? -1 : 1, t->emax + 1, MPFR_RNDN);
    else
        mpfr_set_d(units, y, MPFR_RNDN);
    mpfr_sub(error, units, exact, MPFR_RNDZ);
    mpfr_abs(error, error, MPFR_RNDZ);
    mpfr_mul_2si(error, error, -last_place, MPFR_RNDZ);
    mpfr_mul_2si(units, units, -last_place, MPFR_RNDZ);

    /* Just below a power of two, a float can be within an ulp and still not a neighbour. */
    struct verdict v = {.ulp = fmin(mpfr_get_d(error, MPFR_RNDZ), MOST_ULP)};
    v.faithful = v.ulp < 1 && mpfr_integer_p(units);
    int beside_half = mpfr_cmp_d(error, 0.5);
    v.rounded = v.faithful && (beside_half < 0 ||
                               (beside_half == 0 && fmod(mpfr_get_d(units, MPFR_RNDZ), 2) == 0));
    return v;
}

static struct verdict judge_integer(int64_t y, mpfr_srcptr exact)
{
    MPFR_DECL_INIT(error, 64);
    mpfr_sub_si(error, exact, y, MPFR_RNDN);
    return mpfr_zero_p(error) ? perfect
                              : (struct verdict){.ulp = fabs(mpfr_get_d(error, MPFR_RNDN))};
}

struct verdict judge_real(const struct type *t, double y, mpfr_srcptr exact, mpfr_srcptr size)
{
    if (mpfr_nan_p(exact) || isnan(y))
        return faulty_if(!mpfr_nan_p(exact) || !isnan(y), isnan(y) ? FALSE_NAN : MISSED_NAN);
    bool right_sign = !signbit(y) == !mpfr_signbit(exact);
    if (exponent_of(t, exact) > t->emax)
        return faulty_if(!isinf(y) || !right_sign, MISSED_INFINITY);

    struct verdict v = measure(t, y, exact, exponent_of(t, size));
    if (isinf(y) && !v.faithful)
        return faulty_if(true, FALSE_INFINITY);
    if (y == 0 && !right_sign && v.ulp < 1)
        return faulty_if(true, WRONG_ZERO_SIGN);
    return v;
}

static struct verdict judge_part(const struct function *f, double y, const struct exact *e, int i)
{
    const struct type *t = f->out;
    mpfr_srcptr exact = e->part[i];
    if (e->open_sign[i])
        y = copysign(y, mpfr_signbit(exact) ? -1 : 1);
    if (f->promise != NORMWISE || !mpfr_number_p(exact) || isnan(y))
        return judge_real(t, y, exact, exact);

    /* Normwise, an overflow within the bound is no fault, nor is its lack. */
    long exponent = exponent_of(t, exact);
    bool overflows = exponent > t->emax;
    if (overflows && isinf(y) && !signbit(y) == !mpfr_signbit(exact))
        return perfect;
    long other = mpfr_nan_p(e->part[!i]) ? exponent : exponent_of(t, e->part[!i]);
    struct verdict v = measure(t, y, exact, other > exponent ? other : exponent);
    if (v.ulp > f->bound && (overflows || isinf(y)))
        return faulty_if(true, overflows ? MISSED_INFINITY : FALSE_INFINITY);
    return v;
}

static struct judgement judge_against(const struct function *f, const struct result *y,
                                      const struct exact *e)
{
    struct judgement j = {.in_domain = e->expect != OUTSIDE_DOMAIN};
    bool infinite = isinf(value_of(f->out, y->at[0])) || isinf(value_of(f->out, y->at[1]));
    for (int i = 0; i < components(f) && j.in_domain; i++) {
        double part = value_of(f->out, y->at[i]);
        if (component_type(f, i)->integer)
            j.of[i] = judge_integer(integer_of(f->last_out, y->at[i]), e->part[i]);
        else if (e->expect == ANY_INFINITY)
            j.of[i] = faulty_if(!infinite, MISSED_INFINITY);
        else if (e->expect == ANY_ZERO)
            j.of[i] = part == 0     ? perfect
                      : isnan(part) ? faulty_if(true, FALSE_NAN)
                      : isinf(part) ? faulty_if(true, FALSE_INFINITY)
                                    : (struct verdict){.ulp = MOST_ULP};
        else
            j.of[i] = judge_part(f, part, e, i);
        j.of[i].region = region_of(f->out, e->part[i]);
        j.of[i].binade = (unsigned char)exponent_of(f->out, e->part[i]);
    }
    return j;
}

/* C leaves signalling NaNs open, and IEEE 754 lets one give NaN where a quiet one does not, as in
   pow(1, NaN). Our 16-bit min and max promise more. */
static bool signals(const struct function *f, const struct point *p)
{
    bool found = false;
    for (int i = 0; f->in->bits > 16 && !f->in->integer && i < coordinates(f) - takes_exponent(f);
         i++)
        found |= isnan(value_of(f->in, p->at[i])) && !(p->at[i] >> (f->in->digits - 2) & 1);
    return found;
}

struct judgement judge(const struct function *f, const struct point *p, const struct result *y)
{
    if (isnan(value_of(f->out, y->at[0])) &&
        isnan(value_of(f->last_out, y->at[components(f) - 1])) && signals(f, p))
        return (struct judgement){.in_domain = true, .of = {perfect, perfect}};
    const struct exact *e = exact_value(f, p, false);
    struct judgement j = judge_against(f, y, e);
    for (int i = 0; i < components(f) && !e->settled; i++) {
        double ulp = j.of[i].ulp;
        if (fabs(ulp - 1) < 0x1p-28 || fabs(ulp - 0.5) < 0x1p-28)
            return judge_against(f, y, exact_value(f, p, true));
    }
    return j;
}

bool keeps_promise(const struct function *f, const struct verdict *v)
{
    return !v->fault && (f->promise == ROUNDED    ? v->rounded
                         : f->promise == FAITHFUL ? v->faithful
                                                  : v->ulp <= f->bound);
}

char *exact_text(const struct function *f, const struct point *p, int component, bool hex)
{
    static const char *const kinds[] = {[ANY_INFINITY] = "an infinity",
                                        [ANY_ZERO] = "a zero",
                                        [OUTSIDE_DOMAIN] = "outside the domain"};
    const struct exact *e = exact_value(f, p, false);
    if (e->expect != THESE_PARTS)
        return text_of("%s", kinds[e->expect]);
    mpfr_srcptr x = e->part[component];
    if (!mpfr_regular_p(x))
        return text_of("%g", mpfr_nan_p(x) ? (double)NAN : mpfr_get_d(x, MPFR_RNDN));

    if (component_type(f, component)->integer) {
        uint64_t bits = (uint64_t)mpfr_get_si(x, MPFR_RNDN);
        return text_of("%s", (hex ? in_hex : in_decimal)(f->last_out, &bits, 1).text);
    }
    char text[96];
    long exponent = exponent_of(f->out, x);
    if (labs(exponent) >= 3L * f->out->emax) /* the references stop counting out here */
        return text_of("%s%s", mpfr_signbit(x) ? "-" : "", exponent > 0 ? "huge" : "tiny");
    if (!hex) {
        mpfr_snprintf(text, sizeof text, "%.*Rg", f->in->digits * 3 / 10 + 8, x);
        return text_of("%s", text);
    }
    /* MPFR's own hex form does not start with 1, so its digits would not line up with a result's.
     */
    int digits = (f->in->digits + 2) / 4 + 4;
    mpfr_t rounded;
    mpfr_init2(rounded, 4L * digits + 1);
    mpfr_abs(rounded, x, MPFR_RNDN);
    exponent = mpfr_get_exp(rounded) - 1;
    mpfr_set_exp(rounded, 1);
    mpfr_exp_t ignored = 0;
    mpfr_get_str(text, &ignored, 16, (size_t)digits + 1, rounded, MPFR_RNDN);
    mpfr_clear(rounded);
    return text_of("%s0x1.%sp%+ld", mpfr_signbit(x) ? "-" : "", text + 1, exponent);
}
