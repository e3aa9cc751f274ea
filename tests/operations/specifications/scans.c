/* The recurrence's steps, as docs/scans.md has them. tests/pytorch/test_scans.py judges their
   accuracy. */
#include "operations/specifications/steps.h"

#include <math.h>

/* Doubles hold floats too, and each operation is rounded in the type that is meant. */
struct words {
    double hi, lo;
};

struct state {
    struct words part[2];
    lb_i64 exponent;
};

static double add(const struct type *t, double a, double b) { return fused(t, a, 1, b); }

static double shifted(const struct type *t, double x, lb_i64 by)
{
    const int k = (int)(by < -5000 ? -5000 : by > 5000 ? 5000 : by);
    return t->bits == 64 ? ldexp(x, k) : (double)ldexpf((float)x, k);
}

static struct words shifted_words(const struct type *t, struct words x, lb_i64 by)
{
    return (struct words){shifted(t, x.hi, by), shifted(t, x.lo, by)};
}

/* The sum and its error, by Dekker's method. */
static struct words exact_sum_of(const struct type *t, double a, double b)
{
    const double sum = add(t, a, b), large = fabs(a) < fabs(b) ? b : a;
    return (struct words){sum, add(t, fabs(a) < fabs(b) ? a : b, add(t, large, -sum))};
}

static struct words sum_of(const struct type *t, struct words x, struct words y)
{
    const struct words sum = exact_sum_of(t, x.hi, y.hi);
    return (struct words){sum.hi, add(t, sum.lo, add(t, x.lo, y.lo))};
}

static struct words product_of(const struct type *t, struct words x, double y)
{
    const double hi = fused(t, x.hi, y, -0.0);
    return (struct words){hi, fused(t, x.lo, y, fused(t, x.hi, y, -hi))};
}

static double largest_finite(struct state y)
{
    const double re = fabs(y.part[0].hi), im = fabs(y.part[1].hi);
    return fmax(isfinite(re) ? re : 0, isfinite(im) ? im : 0);
}

static struct state near_one(const struct type *t, struct state y)
{
    const double size = largest_finite(y);
    const lb_i64 e = (lb_i64)fmin(fmax(logb(size), 1 - t->emax), t->emax - 1);
    return (struct state){{shifted_words(t, y.part[0], -e), shifted_words(t, y.part[1], -e)},
                          y.exponent + e};
}

static struct state state_of(const struct type *t, number z)
{
    return near_one(t, (struct state){{{creal(z), 0}, {t->parts == 2 ? cimag(z) : 0, 0}}, 0});
}

static struct state times(const struct type *t, struct state y, struct state a)
{
    const struct words re = y.part[0], im = y.part[1];
    struct state p = {{product_of(t, re, a.part[0].hi), im}, y.exponent + a.exponent};
    if (t->parts == 2) {
        p.part[0] = sum_of(t, p.part[0], product_of(t, im, -a.part[1].hi));
        p.part[1] = sum_of(t, product_of(t, re, a.part[1].hi), product_of(t, im, a.part[0].hi));
    }
    return p;
}

static bool is_nothing(struct state y) { return y.part[0].hi == 0 && y.part[1].hi == 0; }

static struct words in_units(const struct type *t, struct state y, int part, lb_i64 exponent)
{
    const lb_i64 by = y.exponent - exponent;
    return shifted_words(t, y.part[part], by < 1 - t->emax ? INT64_MIN : by);
}

static struct state plus(const struct type *t, struct state y, struct state b)
{
    const bool b_leads = is_nothing(y) || (!is_nothing(b) && b.exponent > y.exponent);
    struct state sum = {.exponent = b_leads ? b.exponent : y.exponent};
    for (int k = 0; k < t->parts; k++)
        sum.part[k] = sum_of(t, in_units(t, y, k, sum.exponent), in_units(t, b, k, sum.exponent));
    return sum;
}

lb_status specify_recurrence(const struct problem *p)
{
    const struct recurrence *r = &p->recurrence;
    const struct type *t = type_of_code(r->a.type);
    struct state y = state_of(t, 1);
    for (lb_i64 i = 0; i < r->n; i++) {
        y = times(t, y, state_of(t, get(&r->a, i, 0)));
        y = r->b.type ? plus(t, y, state_of(t, get(&r->b, i, 0))) : y;
        for (struct words *x = y.part; x < y.part + t->parts; x++)
            *x = isfinite(x->hi) && x->lo != 0 ? exact_sum_of(t, x->hi, x->lo)
                                               : (struct words){x->hi, 0};
        y = near_one(t, y);
        y.exponent = largest_finite(y) == 0 ? 0 : y.exponent;
        const lb_i64 by = r->exponent.type ? 0 : y.exponent;
        put(&r->y, i, 0, complex_of(shifted(t, y.part[0].hi, by), shifted(t, y.part[1].hi, by)));
        if (r->exponent.type)
            ((lb_i64 *)r->exponent.data)[r->exponent.first + i * r->exponent.step[0]] = y.exponent;
    }
    return LB_SUCCESS;
}
