/* What the CPU's kernels share. An `element` is a real or complex number in each lane, and `stored`
   is one such number in memory. */
#pragma once

#include "solve/kernels.h"

#include "runtime/counts.h"
#include "solve/arithmetic.h"

/* A name with the unit's type and build appended. */
#define JOIN(a, b, c, d) a##b##c##d
#define BUILT_AS(name, type, build) JOIN(name, type, _, build)
#define BUILT(name) BUILT_AS(name, LB_ELEMENT, LB_BUILD)

typedef struct {
    scalar part[LB_PARTS];
} stored;

enum { CACHE_LINE = 64 / sizeof(stored) };

INLINE int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

/* Where entry 0 of line k is, or would be if it were stored. */
INLINE const stored *line_of(const struct triangle *l, int64_t k)
{
    return (const stored *)l->a + k * l->step + l->growth * (k * (k - 1) >> 1);
}

/* What L's imaginary parts are multiplied by. */
INLINE scalar conjugation(const struct triangle *l) { return l->conjugated ? -1 : 1; }

/* A running sum is an element in the form that a loop keeps in registers. */
#if LB_PARTS == 1
typedef carried running_sum;

INLINE running_sum running(element sum) { return carry(sum); }
INLINE element total(running_sum sum) { return carried_value(sum); }
INLINE element broadcast(const stored *x) { return splat(x->part[0]); }
#else
typedef struct {
    carried re, im;
} running_sum;

INLINE running_sum running(element sum) { return (running_sum){carry(sum.re), carry(sum.im)}; }
INLINE element total(running_sum sum)
{
    return make_cplx(carried_value(sum.re), carried_value(sum.im));
}
INLINE element broadcast(const stored *x)
{
    return make_cplx(splat(x->part[0]), splat(x->part[1]));
}
#endif
