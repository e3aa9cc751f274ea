/* The steps of y = a y + b, which the host and the device kernel share. They go in order, so a
   result depends on nothing after it, and factors of 1 in front change nothing.

   y is kept in double words, with an exponent of its own. Each factor and term is first scaled to
   near 1, and so is y after each step, so that no step overflows or underflows. The high words have
   plain arithmetic, which gives zeros their signs, and infinities and NaNs their usual results.

   Error: a real product drops under 2 u^2 of itself, and a complex one under 11 u^2 of its modulus.
   Adding b drops a few u^2 of the larger of the two terms. So a real product of n factors is
   within 2 n u ulp before the final half. A subnormal result is rounded twice. */
#pragma once

#include "arith/dword.h"
#include "arith/exponent.h"

/* The parts times 2^exponent. That is a whole number, which two words hold for any n. */
typedef struct {
    dword re, im, exponent;
} unbounded;

INLINE unbounded unbounded_one(void)
{
    unbounded y = {widen(K(1.0)), widen(K(0.0)), widen(K(0.0))};
    return y;
}

INLINE real finite_size(real x) { return choose(is_finite(x), abs(x), K(0.0)); }

INLINE real size_of_parts(real re, real im, int is_complex)
{
    return is_complex ? max(finite_size(re), finite_size(im)) : finite_size(re);
}

/* A size's exponent, kept where 2 to its negative is normal. */
INLINE real exponent_of_size(real size)
{
    return clamp(to_real(bits(size) >> FRACTION) - WHOLE(EMAX), WHOLE(EMIN), WHOLE(EMAX - 1));
}

INLINE unbounded unbounded_of(cplx x, int is_complex)
{
    const real e = exponent_of_size(size_of_parts(x.re, x.im, is_complex)), unit = two_to(-e);
    unbounded y = {widen(x.re * unit), widen(x.im * unit), widen(e)};
    return y;
}

INLINE unbounded times_factor(unbounded y, unbounded a, int is_complex)
{
    unbounded p = {dw_times(y.re, a.re.hi), y.im, two_sum(y.exponent.hi, a.exponent.hi)};
    p.exponent.lo = p.exponent.lo + y.exponent.lo;
    if (is_complex) {
        p.re = dw_add(p.re, dw_times(y.im, -a.im.hi));
        p.im = dw_add(dw_times(y.re, a.im.hi), dw_times(y.im, a.re.hi));
    }
    return p;
}

INLINE mask has_only_zeros(unbounded y, int is_complex)
{
    return is_complex ? both(is_zero(y.re.hi), is_zero(y.im.hi)) : is_zero(y.re.hi);
}

/* x 2^-drop if the drop is positive. What would be far below the other term becomes zero. */
INLINE dword lowered(dword x, real drop)
{
    const real unit = two_to(-clamp(drop, K(0.0), WHOLE(-EMIN)));
    return dw_rescaled(x, zero_where(both(gt(drop, WHOLE(-EMIN)), is_finite(x.hi)), unit));
}

INLINE unbounded plus_term(unbounded y, unbounded b, int is_complex)
{
    real gap = zero_where(has_only_zeros(b, is_complex), y.exponent.hi - b.exponent.hi);
    gap = choose(has_only_zeros(y, is_complex), -INF, gap);
    unbounded sum = {dw_add(lowered(y.re, -gap), lowered(b.re, gap)), y.im,
                     dw_choose(lt(gap, K(0.0)), b.exponent, y.exponent)};
    if (is_complex)
        sum.im = dw_add(lowered(y.im, -gap), lowered(b.im, gap));
    return sum;
}

/* The low word is NaN beside a high one that is not finite. */
INLINE dword settled_part(dword x)
{
    return dw_choose(gt(abs(x.lo), K(0.0)), two_sum(x.hi, x.lo), widen(x.hi));
}

INLINE unbounded settled(unbounded y, int is_complex)
{
    const dword re = settled_part(y.re), im = is_complex ? settled_part(y.im) : y.im;
    const real size = size_of_parts(re.hi, im.hi, is_complex);
    const real e = exponent_of_size(size), unit = two_to(-e);
    const dword exponent = dw_plus_low(two_sum(y.exponent.hi, e), y.exponent.lo);
    unbounded z = {dw_rescaled(re, unit), is_complex ? dw_rescaled(im, unit) : im,
                   dw_choose(is_zero(size), widen(K(0.0)), two_sum(exponent.hi, exponent.lo))};
    return z;
}

INLINE unbounded next_in_recurrence(unbounded y, cplx a, cplx b, int has_b, int is_complex)
{
    y = times_factor(y, unbounded_of(a, is_complex), is_complex);
    return settled(has_b ? plus_term(y, unbounded_of(b, is_complex), is_complex) : y, is_complex);
}

/* A part of a result, which is given the exponent unless that is stored apart. */
INLINE real recurrence_result(real part, real exponent, int is_apart)
{
    if (is_apart)
        return canonical(part);
    if (any(beyond(exponent, WHOLE(-EMIN))))
        return choose(is_finite(part), scale(part, exponent), canonical(part));
    return canonical(part * two_to(exponent));
}
