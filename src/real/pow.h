/* x^y = e^(y log x).

   Error: the exponent reaches 104 in f32 and 745 in f64, which makes the fine logarithm's error at
   most 0.2 ulp of the result. The exponential adds 0.09 and the final half. Rounding again into the
   subnormals halves that sum and adds a half. */
#pragma once

#include "real/exp_core.h"
#include "real/fine_log.h"

INLINE real real_pow(real x, real y, mask *rare)
{
    dword exponent = dw_times(fine_log(bits(x)), y);
    *rare = either(log_is_rare(x), beyond(exponent.hi, EXP_NORMAL));
    exp_reduced at = exp_reduce(exponent.hi);
    return exp_rounded(at.k, at.r + exponent.lo);
}

/* x^y from |x|^y, by Annex F:
       pow(1, y) = pow(x, 0) = 1, even for NaN      pow(-1, +-inf) = 1
       a finite x < 0 to a finite power that is not whole is NaN
       only an odd power keeps a minus sign, that of -0 and -inf too */
INLINE real pow_from_size(real x, real y, real result)
{
    result = choose(both(eq(x, K(-1.0)), is_infinite(y)), K(1.0), result);
    real parity = abs(modulo_two_to(y, 1));
    mask odd = eq(parity, K(1.0)), whole = either(odd, is_zero(parity));
    result = choose(odd, flip_sign(result, x), result);
    result = choose(both(both(lt(x, K(0.0)), gt(x, -INF)), invert(whole)), QUIET_NAN, result);
    return choose(either(eq(x, K(1.0)), is_zero(y)), K(1.0), canonical(result));
}

/* |x|^y is zero or infinite if |x| or y is, and also where |y log |x|| is surely beyond
   EXP_SATURATED, since |log s| >= |s - 1| / max(s, 1). A negative x to a fraction is NaN. */
INLINE real real_pow_everyday(real x, real y, mask *known)
{
    real size = abs(x), growth = (size - K(1.0)) * y;
    mask far = gt(abs(growth), EXP_SATURATED * max(size, K(1.0)));
    mask no_root = both(lt(x, K(0.0)), invert(is_zero(modulo_two_to(y, 0))));
    *known =
        either(either(is_not_positive_finite(size), invert(is_finite(y))), either(far, no_root));
    return pow_from_size(x, y, max(K(0.0), growth * INF));
}

/* The limits follow from log 0 = -inf and log inf = inf. */
RARE real real_pow_rare(real x, real y)
{
    real size = abs(x);
    dword logarithm = dw_choose(is_not_positive_finite(size), widen(log_special(size, K(0.0))),
                                fine_log(normal_pattern(size)));
    dword exponent = dw_times(logarithm, y);
    exp_reduced at = exp_reduce(saturated(exponent.hi, EXP_SATURATED));
    real low = choose(beyond(exponent.hi, EXP_SATURATED), K(0.0), exponent.lo);
    return pow_from_size(x, y, exp_scaled(at.k, at.r + low));
}
