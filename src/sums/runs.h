/* How both steps read the terms of a run into f64 lanes. */
#pragma once

#include "arith/dword.h"
#include "sums/gather.h"
#include "sums/whole_vectors.h"

/* What a loop adds. Each is a constant there. */
struct terms {
    bool wide, products;
};

/* Calls f(arguments, terms) with constant terms. */
#define WITH_TERMS(of, f, ...)                                                     \
    ((of).wide       ? (of).products ? f(__VA_ARGS__, (struct terms){true, true})  \
                                     : f(__VA_ARGS__, (struct terms){true, false}) \
           : (of).products ? f(__VA_ARGS__, (struct terms){false, true})           \
                     : f(__VA_ARGS__, (struct terms){false, false}))

/* The numbers in the first `count` lanes, and zeros in the others. */
INLINE real load_numbers(const char *from, int count, bool wide)
{
    if (count == LANES)
        return wide ? load_real(from) : load_f32(from);
    return wide ? load_first(from, count) : load_first_f32(from, count);
}

INLINE exact_term exact_term_at(const char *from, int i, bool wide)
{
    uint32_t single = 0;
    uint64_t pattern = 0;
    memcpy(wide ? (void *)&pattern : &single, from + (ptrdiff_t)i * working_size(wide),
           (size_t)working_size(wide));
    return term_of(wide ? pattern : single, format_of(working_type(wide)));
}

INLINE dword term_in_words(real x, real y, struct terms of)
{
    return !of.products ? widen(x) : of.wide ? two_product(x, y) : widen(x * y);
}

INLINE dword term_at(struct operands at, int64_t i, int count, struct terms of)
{
    int64_t offset = i * working_size(of.wide);
    return term_in_words(load_numbers(at.x + offset, count, of.wide),
                         load_numbers(at.y + offset, count, of.wide), of);
}

/* The product of two floats is exact in f64. That of two doubles is exact in two words from
   SMALL_PRODUCT up, and below that loses less than UNDERFLOW_LOSS. */
#define SMALL_PRODUCT POW2(-960)
#define UNDERFLOW_LOSS POW2(EMIN)

INLINE mask may_underflow(real x, real y, real product)
{
    return both(lt(abs(product), SMALL_PRODUCT), invert(either(is_zero(x), is_zero(y))));
}

/* These loops have too many operations for a processor to run far ahead of them by itself. */
INLINE void prefetch_past(struct operands at, int64_t offset, int bytes, struct terms of)
{
    for (int k = 0; WIDTH > 1 && k < bytes; k += 64) {
        __builtin_prefetch(at.x + offset + k);
        if (of.products)
            __builtin_prefetch(at.y + offset + k);
    }
}

INLINE void prefetch_ahead(struct operands at, int64_t i, struct terms of)
{
    prefetch_past(at, i * working_size(of.wide) + BUFFER_BYTES, WIDTH * working_size(of.wide), of);
}

/* a + b and a - b. AMD's processors add and multiply in separate units, and a sum would leave the
   second kind idle. */
INLINE real add_aside(real a, real b) { return WIDTH > 1 ? fma(b, K(1.0), a) : a + b; }
INLINE real subtract_aside(real a, real b) { return WIDTH > 1 ? fma(b, K(-1.0), a) : a - b; }
