/* The warnings that sums deserve: of a result that is further from finite than all of its terms. */
#pragma once

#include "sums/arguments.h"
#include "sums/layers.h"
#include "sums/rounding.h"

enum { X, Y, OUT, ARRAYS };
enum kind { FINITE, INFINITE, NOT_A_NUMBER };

static inline enum kind kind_of_seen(unsigned seen)
{
    return seen & SEEN_NAN ? NOT_A_NUMBER : seen & SEEN_INFINITIES ? INFINITE : FINITE;
}

/* The bits of number i. Its type is real. */
INLINE uint64_t pattern_at(const char *x, lb_i64 i, int type)
{
    return part_size(type) == 2   ? ((const uint16_t *)x)[i]
           : part_size(type) == 4 ? ((const uint32_t *)x)[i]
                                  : ((const uint64_t *)x)[i];
}

/* The worse of an element's parts. */
INLINE enum kind kind_at(const char *element, int type)
{
    unsigned seen = 0;
    for (int part = 0; part < parts_of(type); part++)
        seen |= term_of(pattern_at(element, part, type), format_of(type)).seen;
    return kind_of_seen(seen);
}

/* NumPy's flags for a call that has been made. A result_type of 0 stands for accumulators. */
int warnings_of_sums(const lb_reduction *r, const struct layers *layers, char *const at[ARRAYS]);
