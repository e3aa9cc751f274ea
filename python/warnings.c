/* Code that selects computes both sides, so the processor's flags mean nothing after it. The true
   ones follow from the arguments and results. */
#include <fenv.h>
#include <string.h>

#include <lastbit/narrow.h>

#include "loop.h"
#include "runtime/vectorised.h"

static const uint64_t infinities[] = {[BF16] = LB_INFINITY_(16, LB_BF16_DIGITS),
                                      [F16] = LB_INFINITY_(16, LB_F16_DIGITS),
                                      [F32] = 0x7f800000,
                                      [F64] = UINT64_C(0x7ff) << 52};

enum { CHUNK = 64 }; /* of 16-bit pieces */

/* Whether any float in these chunks has its exponent all ones. That lies in its last piece. */
VECTORISED static bool any_special(const char *bytes, size_t chunks, size_t pieces,
                                   uint16_t exponent)
{
    uint16_t most[CHUNK] = {0}, found = 0;
    for (size_t i = 0; i < chunks; i++, bytes += sizeof most) {
        for (size_t k = 0; k < CHUNK; k++) {
            uint16_t piece = 0;
            memcpy(&piece, bytes + 2 * k, 2);
            piece &= exponent;
            most[k] = piece > most[k] ? piece : most[k];
        }
    }
    for (uint16_t k = 0; k < (uint16_t)CHUNK; k++)
        found |= (most[k] == exponent) & ((uint16_t)(~k & (pieces - 1)) == 0);
    return found;
}

struct classes {
    bool nan, infinite, zero; /* in any part, any part, and every part */
};

static struct classes classes_of(const struct operands *kind, const char *array, size_t i)
{
    struct classes c = {false, false, kind->format != INTEGER};
    size_t size = (size_t)(kind->size / kind->parts);
    for (size_t k = i * (size_t)kind->parts;
         kind->format != INTEGER && k < (i + 1) * (size_t)kind->parts; k++) {
        const void *at = array + k * size;
        uint64_t bits = size == 2   ? *(const uint16_t *)at
                        : size == 4 ? *(const uint32_t *)at
                                    : *(const uint64_t *)at;
        bits &= ~(UINT64_C(1) << (8 * size - 1));
        c.nan |= bits > infinities[kind->format];
        c.infinite |= bits == infinities[kind->format];
        c.zero &= bits == 0;
    }
    return c;
}

static int flags_at(const struct loop *loop, char *const arrays[], const char *results, size_t i)
{
    struct classes result = classes_of(&loop->out, results, i);
    if (!result.nan && !result.infinite)
        return 0;
    bool pole = loop->warnings == POLES;
    for (int k = 0; k < loop->in.count; k++) {
        struct classes argument = classes_of(&loop->in, arrays[k], i);
        if (argument.nan)
            return 0;
        result.infinite &= !argument.infinite;
        pole |= argument.zero &&
                (loop->warnings == PROCESSOR || (int)loop->warnings == POLE_AT_FIRST + k);
    }
    return (result.nan ? FE_INVALID : 0) | (!result.infinite ? 0
                                            : pole           ? FE_DIVBYZERO
                                                             : FE_OVERFLOW);
}

int true_flags(const struct loop *loop, size_t n, char *const arrays[])
{
    if (loop->out.format == INTEGER)
        return 0;
    size_t size = (size_t)loop->out.size, pieces = size / (size_t)loop->out.parts / 2;
    size_t each = sizeof(uint16_t[CHUNK]) / size, chunks = n / each;
    uint16_t exponent = (uint16_t)(infinities[loop->out.format] >> 16 * (pieces - 1));
    int flags = 0;
    for (int k = loop->in.count; k < loop->in.count + loop->out.count; k++)
        for (size_t i = any_special(arrays[k], chunks, pieces, exponent) ? 0 : chunks * each; i < n;
             i++)
            flags |= flags_at(loop, arrays, arrays[k], i);
    return flags;
}
