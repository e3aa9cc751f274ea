#include "hunt/seams.h"

#include <math.h>

#include "console/messages.h"

enum { LARGEST_TABLE_BITS = 8 };

/* The number of a table's rows. Half of all methods have no table. */
static double draw_rows(struct random *r)
{
    return one_in(r, 2) ? 1 : ldexp(1, draw_between(r, 1, LARGEST_TABLE_BITS));
}

/* x = k c + r, as in exponentials and circular functions. k changes at the odd multiples of c/2. */
static double additive_seam(const struct type *t, struct random *r)
{
    static const double periods[] = {M_PI_2, M_LN2, M_LN2 / M_LN10, 1, 0.5};
    double period = periods[draw_up_to(r, LENGTH(periods) - 1)], rows = draw_rows(r);
    double periods_before = (double)draw_length(r, one_in(r, 4) ? t->digits * 3 / 4 : 10);
    return (periods_before + (floor(draw_real(r, 0, rows)) + 0.5) / rows) * period;
}

/* x = 2^e m, as in logarithms and roots, where the leading bits of m choose a row. Without a table,
   m ends at sqrt 2, 4/3 or 3/2. The number that is split may also be 1 + x, or 1/x. */
static double multiplicative_seam(const struct type *t, struct random *r)
{
    static const double ends[] = {M_SQRT2, 4.0 / 3, 1.5};
    double rows = 2 * draw_rows(r);
    double m =
        rows > 2 ? 1 + floor(draw_real(r, 0, rows)) / rows : ends[draw_up_to(r, LENGTH(ends) - 1)];
    int e = (int)draw_length(r, one_in(r, 4) ? ilogb(t->emax) + 1 : 3);
    double x = ldexp(m, one_in(r, 2) ? e : -1 - e);
    return one_in(r, 2) ? x : one_in(r, 2) ? x - 1 : 1 / x;
}

uint64_t draw_distance(const struct type *t, struct random *r)
{
    if (t->digits < 20 || one_in(r, 2))
        return draw_length(r, t->digits - 2);
    return draw_up_to(r, UINT64_C(1) << (t->digits - draw_between(r, 3, 17)));
}

uint64_t beside_seam(const struct type *t, struct random *r)
{
    double seam = one_in(r, 2) ? additive_seam(t, r) : multiplicative_seam(t, r);
    uint64_t place = place_of(t, nearest(t, one_in(r, 2) ? seam : -seam));
    /* A far seam is no wider than a near one, so it holds fewer floats. */
    int far = one_in(r, 2) && fabs(seam) > 1 ? ilogb(fmin(fabs(seam), 0x1p60)) : 0;
    uint64_t distance = draw_distance(t, r) >> far;
    return at_place(t, (one_in(r, 2) ? place + distance : place - distance) & all_bits(t));
}
