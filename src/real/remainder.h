/* a - q b for a whole q. remainder takes the nearest q, or the even one of two; fmod rounds q
   towards zero; and mod rounds it down, as Python does. The first two are exact. mod may have to
   add b to a far smaller a, and rounds that sum once.

   All three start from r = |a| - q |b|, where q is the rounded quotient's nearest whole number.
   That is a multiple of b's last place, or of a's if that is smaller, and is hardly over |b| / 2,
   so one fma gives it exactly. */
#pragma once

#include "arith/exponent.h"

/* Up to 2^QUOTIENT_DIGITS, a rounded quotient is within 1/16 of the true one. */
#define QUOTIENT_DIGITS (DIGITS - 3)

INLINE real residue(real a, real b, mask *rare)
{
    real q = a / b, r = fma(-nearest_whole(q), b, a);
    *rare = either(beyond(q, POW2(QUOTIENT_DIGITS)), is_nan(r));
    return r;
}

/* A first step by an even multiple of b nearly doubles the digits that the quotient may have. */
INLINE real wider_residue(real a, real b, mask *rare)
{
    mask ignored;
    return residue(residue(a, b * POW2(QUOTIENT_DIGITS - 1), rare), b, &ignored);
}

/* Where b is zero, or either is not finite. */
INLINE real special_residue(real a, real b, mask *known)
{
    *known = either(invert(is_finite(a)), is_not_positive_finite(b));
    return choose(both(is_finite(a), is_infinite(b)), a, QUIET_NAN);
}

/* Long division. Every step but the last takes away an even multiple of b. */
RARE real any_residue(real a, real b)
{
    mask special, more;
    real limit = special_residue(a, b, &special), r = zero_where(special, a);
    b = choose(special, K(1.0), b);
    real exponent = unpack(b).exponent + WHOLE(QUOTIENT_DIGITS - 1);
    do {
        real shift = max(unpack(r).exponent - exponent, K(0.0));
        r = residue(r, scale(b, shift), &more);
        more = gt(shift, K(0.0));
    } while (any(more));
    return choose(special, limit, r);
}

INLINE real fmod_from(real r, real a, real b)
{
    return with_sign(r + zero_where(ge(r, K(0.0)), abs(b)), a);
}

/* A quotient that was rounded onto a tie may have gone the wrong way. A true tie has not. */
INLINE real remainder_from(real r, real a, real b)
{
    real other = r - with_sign(b, r);
    return flip_sign(choose(lt(abs(other), abs(r)), other, r) + K(0.0), a);
}

INLINE real mod_from(real r, real a, real b)
{
    return fmod_from(flip_sign(flip_sign(r, a), b), b, b);
}

INLINE real real_fmod(real a, real b, mask *rare)
{
    return fmod_from(residue(abs(a), abs(b), rare), a, b);
}

INLINE real real_fmod_wider(real a, real b, mask *rare)
{
    return fmod_from(wider_residue(abs(a), abs(b), rare), a, b);
}

INLINE real real_fmod_everyday(real a, real b, mask *known)
{
    return canonical(fmod_from(special_residue(abs(a), abs(b), known), a, b));
}

RARE real real_fmod_rare(real a, real b)
{
    return canonical(fmod_from(any_residue(abs(a), abs(b)), a, b));
}

INLINE real real_remainder(real a, real b, mask *rare)
{
    return remainder_from(residue(abs(a), abs(b), rare), a, b);
}

INLINE real real_remainder_wider(real a, real b, mask *rare)
{
    return remainder_from(wider_residue(abs(a), abs(b), rare), a, b);
}

INLINE real real_remainder_everyday(real a, real b, mask *known)
{
    return canonical(remainder_from(special_residue(abs(a), abs(b), known), a, b));
}

RARE real real_remainder_rare(real a, real b)
{
    return canonical(remainder_from(any_residue(abs(a), abs(b)), a, b));
}

INLINE real real_mod(real a, real b, mask *rare)
{
    return mod_from(residue(abs(a), abs(b), rare), a, b);
}

INLINE real real_mod_wider(real a, real b, mask *rare)
{
    return mod_from(wider_residue(abs(a), abs(b), rare), a, b);
}

INLINE real real_mod_everyday(real a, real b, mask *known)
{
    return canonical(mod_from(special_residue(abs(a), abs(b), known), a, b));
}

RARE real real_mod_rare(real a, real b)
{
    return canonical(mod_from(any_residue(abs(a), abs(b)), a, b));
}
