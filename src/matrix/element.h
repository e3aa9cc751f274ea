/* What the CPU's kernels share. An `element` is a real or complex number in each lane, and `stored`
   is one such number in memory. */
#pragma once

#include <stdbool.h>

#include <lastbit/lastbit.h>

#include "matrix/arithmetic.h"
#include "matrix/options.h"
#include "runtime/counts.h"

/* A name with the unit's type and build appended. */
#define JOIN(a, b, c, d) a##b##c##d
#define BUILT_AS(name, type, build) JOIN(name, type, _, build)
#define BUILT(name) BUILT_AS(name, LB_ELEMENT, LB_BUILD)

/* It needs no alignment, since weights that are mapped from a file often have none. */
typedef struct {
    scalar part[LB_PARTS];
} stored __attribute__((aligned(1)));

/* The stored numbers in a cache line, and in a register. */
enum { CACHE_LINE = 64 / sizeof(stored), REG_ROWS = REG_LANES / LB_PARTS };

/* More lines of a matrix at once than this may evict each other from the cache. */
enum { STREAMS = 8 };

/* Asks for the cache line that is so many bytes from `at`, which need not exist. */
INLINE void prefetch(const void *at, int64_t bytes)
{
    __builtin_prefetch(
        (const void *)((uintptr_t)at + (uintptr_t)bytes)); // NOLINT(performance-no-int-to-ptr)
}

/* What imaginary parts are multiplied by. */
INLINE scalar sign_for(bool conjugated) { return conjugated ? -1 : 1; }

INLINE stored conjugate(stored z)
{
    for (int k = 1; k < LB_PARTS; k++)
        z.part[k] = -z.part[k];
    return z;
}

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
