/* The softmax family, which the host and the device kernels share. With m the row's largest entry,

       e_i           = exp(x_i - m)
       softmax_i     = e_i / sum(e)
       L             = log1p(sum(e) - 1)
       log_softmax_i = (x_i - m) - L
       logsumexp     = m + L

   where each sum, with its -1, is rounded once. One e_i is exactly 1, so L keeps its precision when
   that entry dominates the row.

   Error, with u half an ulp of 1: exp would magnify the rounding of x_i - m, so the difference is
   kept in two words, and e_i is within 3 u. A sum is then within 4 u. softmax has those two and the
   final half, which makes 7.5 ulp. L is within 6 u, since log1p does not magnify, and that is also
   the worst of log_softmax's two negative terms. That makes 6.5 ulp for it, and the same for
   logsumexp in ulps of the larger of L and the result. An e_i that underflows adds 1.3 least
   subnormals to L. */
#pragma once

#include "real/exp.h"
#include "real/log1p.h"

INLINE real larger_or_nan(real a, real b) { return choose(is_nan(a), a, max(a, b)); }

/* m is the row's largest entry, or 0 if every one is -infinity. Such a row has a sum of 0, and an L
   of -infinity. A NaN or +infinity in a row makes an e_i NaN, and so the sum. */
INLINE real softmax_shift(real largest) { return zero_where(eq(largest, -INF), largest); }

/* A masked entry goes through exp as 0, so that it costs no more than another. */
INLINE real shifted_exp(real x, real m)
{
    dword d = two_sum(x, -m);
    mask masked = lt(d.hi, -EXP_SATURATED), rare;
    real argument = zero_where(masked, d.hi), e = real_exp(argument, &rare);
    if (any(rare))
        e = choose(rare, real_exp_rare(argument), e);
    return zero_where(masked, fma(e, d.lo, e));
}

INLINE real softmax_entry(real e, real sum) { return canonical(e / max(K(1.0), sum)); }

INLINE real softmax_log(real sum_less_one)
{
    mask rare;
    real y = real_log1p(sum_less_one, &rare);
    return any(rare) ? choose(rare, real_log1p_rare(sum_less_one), y) : y;
}

INLINE real log_softmax_entry(real x, real m, real l)
{
    return canonical((x - m) - max(K(0.0), l));
}

/* `largest` is NaN if any entry is. */
INLINE real logsumexp_of(real largest, real l)
{
    return canonical(choose(is_finite(largest), largest + l, largest));
}
