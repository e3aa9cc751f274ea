/* The entries of a product's A and B. They are `stored` numbers, unless LB_NARROW names a 16-bit
   type, which is widened as it is read. */
#pragma once

#include "matrix/element.h"

#ifdef LB_NARROW
#define NARROW_AS(prefix, type) JOIN(prefix, type, , )
#define NARROW(prefix) NARROW_AS(prefix, LB_NARROW)

typedef NARROW(lb_) input __attribute__((aligned(1)));
enum { PAIRING = 2 }; /* the numbers that fit in one lane */

INLINE stored widened(const input *at) { return (stored){{NARROW(lb_f32_from_)(*at)}}; }
INLINE reg load_inputs(const input *at) { return NARROW(reg_load_)((const char *)at); }

INLINE reg load_first_inputs(const input *at, int64_t count)
{
    input some[REG_LANES] = {0};
    memcpy(some, at, (size_t)count * sizeof(input));
    return load_inputs(some);
}

/* A transpose moves 16-bit numbers in pairs, which are taken apart afterwards. */
INLINE reg unpaired(const reg columns[], int k)
{
    return NARROW(reg_widen_)(columns[k / 2], k % 2);
}
#else
typedef stored input;
enum { PAIRING = 1 };

INLINE stored widened(const input *at) { return *at; }
INLINE reg load_inputs(const input *at) { return reg_load(at); }

INLINE reg load_first_inputs(const input *at, int64_t count)
{
    return reg_load_first(at, (int)count * LB_PARTS);
}

INLINE reg unpaired(const reg columns[], int k) { return columns[k]; }
#endif

/* Asks for `count` entries that begin `offset` entries on. The processor foresees a long run, but
   not the jump from one short run to the next. */
INLINE void prefetch_inputs(const input *at, int64_t offset, int64_t count)
{
    for (int64_t byte = 0; byte < count * (int64_t)sizeof(input); byte += 64)
        prefetch(at, offset * (int64_t)sizeof(input) + byte);
}
