/* m 2^e is near a multiple of pi/2 when m is the denominator of a convergent in the continued
   fraction of 2^e / (pi/2). The method is Kahan's. */
#include "reference/half_pi.h"

#include <math.h>

#include <mpfr.h>

#include "console/messages.h"

/* The last denominator under `limit`. Destroys x. */
static double last_denominator(mpfr_t x, double limit)
{
    double before = 0, denominator = 1;
    for (;;) {
        mpfr_frac(x, x, MPFR_RNDZ);
        mpfr_ui_div(x, 1, x, MPFR_RNDZ);
        double next = floor(mpfr_get_d(x, MPFR_RNDZ)) * denominator + before;
        if (!(next < limit))
            return denominator;
        before = denominator;
        denominator = next;
    }
}

uint64_t *nearest_to_half_pi_multiples(const struct type *t)
{
    uint64_t *found = allocate((size_t)t->emax, sizeof *found);
    mpfr_t ratio, x;
    mpfr_init2(ratio, t->emax + 4L * t->digits);
    mpfr_init2(x, 4L * t->digits);
    mpfr_const_pi(ratio, MPFR_RNDN);
    mpfr_ui_div(ratio, 1, ratio, MPFR_RNDN);
    mpfr_mul_2si(ratio, ratio, 2 - t->digits, MPFR_RNDN);
    for (int binade = 1; binade <= t->emax; binade++) {
        mpfr_mul_2si(ratio, ratio, 1, MPFR_RNDN);
        mpfr_frac(x, ratio, MPFR_RNDN);
        double m = last_denominator(x, ldexp(1, t->digits));
        found[binade - 1] = nearest(t, ldexp(m, binade + 1 - t->digits));
    }
    mpfr_clears(ratio, x, (mpfr_ptr)NULL);
    return found;
}
