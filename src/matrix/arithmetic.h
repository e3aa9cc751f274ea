/* The arithmetic of the products and solves, for the CPU and the devices alike. An element is real
   if LB_PARTS is 1, and complex if it is 2. `conjugated_by` takes the sign of the imaginary part,
   and `finished` gives a result the canonical NaN. */
#pragma once

#if LB_PARTS == 1
#include "lanes/lanes.h"

typedef real element;

INLINE element zero_element(void) { return K(0.0); }
INLINE element conjugated_by(element a, __attribute__((unused)) scalar sign) { return a; }
INLINE element multiply_add(element a, element x, element sum) { return fma(a, x, sum); }
INLINE element subtract(element b, element sum) { return b - sum; }
INLINE element divide(element b, element a) { return b / a; }
INLINE element multiply(element alpha, element b) { return alpha * b; }
INLINE element finished(element x) { return canonical(x); }
INLINE real real_part(element x) { return x; }
INLINE real imaginary_part(__attribute__((unused)) element x) { return K(0.0); }
INLINE element with_parts(real re, __attribute__((unused)) real im) { return re; }
INLINE element choose_element(mask m, element a, element b) { return choose(m, a, b); }
#else
#include "complex/div.h"
#include "complex/mul_fast.h"

typedef cplx element;

INLINE element zero_element(void) { return make_cplx(K(0.0), K(0.0)); }
INLINE element conjugated_by(element a, scalar sign) { return make_cplx(a.re, a.im * splat(sign)); }

/* sum + a x. The product a Re(x) is added first, and then i a Im(x). */
INLINE element multiply_add(element a, element x, element sum)
{
    return make_cplx(fma(-a.im, x.im, fma(a.re, x.re, sum.re)),
                     fma(a.re, x.im, fma(a.im, x.re, sum.im)));
}

INLINE element subtract(element b, element sum) { return make_cplx(b.re - sum.re, b.im - sum.im); }

INLINE element divide(element b, element a)
{
    mask rare;
    element x = complex_div(b, a, &rare);
    if (any(rare))
        x = cplx_choose(rare, complex_div_rare(b, a), x);
    return x;
}

INLINE element multiply(element alpha, element b) { return complex_mul_fast(alpha, b); }
INLINE element finished(element x) { return make_cplx(canonical(x.re), canonical(x.im)); }
INLINE real real_part(element x) { return x.re; }
INLINE real imaginary_part(element x) { return x.im; }
INLINE element with_parts(real re, real im) { return make_cplx(re, im); }
INLINE element choose_element(mask m, element a, element b) { return cplx_choose(m, a, b); }
#endif

/* A diagonal entry of a Cholesky factor, from what the panels have left of it. */
INLINE element root_of(real left)
{
    mask positive = gt(left, K(0.0));
    return with_parts(choose(positive, sqrt(abs(left)), QUIET_NAN),
                      zero_where(positive, QUIET_NAN));
}

/* (b - sum) / diagonal. It is a macro so that a unit diagonal is never read. */
#define UNKNOWN(l, b, sum, diagonal) \
    ((l)->unit ? subtract(b, sum) : divide(subtract(b, sum), diagonal))
