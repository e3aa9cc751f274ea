/* Code that selects computes both sides, so the processor's flags mean nothing after it. The true
   ones follow from the arguments and results, in four steps of rising cost:

   1. A quick scan of the results' exponents passes a block that could only repeat the warnings
      that have been found already, such as a block of normal numbers.
   2. A second scan passes a block whose infinities and NaNs only echo its arguments.
   3. Otherwise the results and arguments are put into classes, which settle nearly every case.
   4. The tiny results that are left are checked one at a time, until one is inexact. */
#include "warnings.h"

#include <fenv.h>
#include <string.h>

#include "runtime/vectorised.h"

_Thread_local bool underflow_is_ignored;

enum {
    CHUNK = 64,         /* the 16-bit pieces that the quick scan takes at once */
    GLANCE = 4,         /* the chunks of a first look */
    SCAN_BYTES = 16384, /* of results, for one quick scan */
    SPAN = 512,         /* the elements that are put into classes at once */
};

/* The top 16 bits of two numbers in each format. */
struct landmarks {
    uint16_t least_normal, infinity;
};
static const struct landmarks landmarks[] = {[BF16] = {0x0080, 0x7f80},
                                             [F16] = {0x0400, 0x7c00},
                                             [F32] = {0x0080, 0x7f80},
                                             [F64] = {0x0010, 0x7ff0}};

static size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

static inline uint16_t piece_at(const char *bytes, size_t k)
{
    uint16_t piece = 0;
    memcpy(&piece, bytes + 2 * k, 2);
    return piece;
}

/* Each float is `pieces` 16-bit pieces, and the last holds its exponent. */
static inline bool is_top(uint16_t k, size_t pieces) { return (uint16_t)(~k & (pieces - 1)) == 0; }

/* The floats that a scan looks for: those whose top piece, once `add` is added or else `flip` is
   turned over, is at most `limit` in the bits of `keep`. */
struct sought {
    uint16_t add, flip, keep, limit;
};

/* Without `add`, this takes two instructions for a register. */
VECTORISED static bool any_sought(const char *bytes, size_t chunks, size_t pieces, struct sought s)
{
    uint16_t least[CHUNK], found = 0;
    for (size_t k = 0; k < CHUNK; k++)
        least[k] = UINT16_MAX;
    for (size_t i = 0; i < chunks; i++, bytes += sizeof least) {
        for (size_t k = 0; k < CHUNK; k++) {
            uint16_t piece = piece_at(bytes, k);
            piece = (uint16_t)(s.add ? piece + s.add : piece ^ s.flip) & s.keep;
            least[k] = piece < least[k] ? piece : least[k];
        }
    }
    for (uint16_t k = 0; k < (uint16_t)CHUNK; k++)
        found |= (least[k] <= s.limit) & is_top(k, pieces);
    return found;
}

/* Whether the top piece of any result, without its sign, is at least `low`, at most `high`, and
   above those of both arguments. In that order, a NaN is above an infinity. */
VECTORISED static bool any_above_arguments(const char *results, const char *first,
                                           const char *second, size_t chunks, size_t pieces,
                                           int16_t low, int16_t high)
{
    int16_t most[CHUNK] = {0}, found = 0;
    for (size_t i = 0; i < chunks * CHUNK; i += CHUNK) {
        for (size_t k = 0; k < CHUNK; k++) {
            int16_t y = (int16_t)(piece_at(results, i + k) & INT16_MAX);
            int16_t a = (int16_t)(piece_at(first, i + k) & INT16_MAX);
            int16_t b = (int16_t)(first == second ? 0 : piece_at(second, i + k) & INT16_MAX);
            y = (int16_t)(((y > (a > b ? a : b)) & (y <= high)) ? y : 0);
            most[k] = (int16_t)(y > most[k] ? y : most[k]);
        }
    }
    for (uint16_t k = 0; k < (uint16_t)CHUNK; k++)
        found = (int16_t)(found | ((most[k] >= low) & is_top(k, pieces)));
    return found;
}

/* The top piece of the larger part of a complex number whose parts are `words` of 32 bits. */
static inline int32_t larger_top(const char *array, size_t i, size_t words)
{
    int32_t re = 0, im = 0;
    memcpy(&re, array + 4 * (2 * i * words + words - 1), 4);
    memcpy(&im, array + 4 * (2 * i * words + 2 * words - 1), 4);
    return ((re & INT32_MAX) > (im & INT32_MAX) ? re & INT32_MAX : im & INT32_MAX) >> 16;
}

/* The same for n complex results, where one part of an argument can explain both of a result's. */
VECTORISED static bool any_complex_above_arguments(const char *results, const char *first,
                                                   const char *second, size_t n, enum format format,
                                                   int16_t low)
{
    int32_t most = 0;
    for (size_t i = 0; format == F32 && i < n; i++) {
        int32_t y = larger_top(results, i, 1);
        int32_t a = larger_top(first, i, 1), b = larger_top(second, i, 1);
        y = y > (a > b ? a : b) ? y : 0;
        most = y > most ? y : most;
    }
    for (size_t i = 0; format == F64 && i < n; i++) {
        int32_t y = larger_top(results, i, 2);
        int32_t a = larger_top(first, i, 2), b = larger_top(second, i, 2);
        y = y > (a > b ? a : b) ? y : 0;
        most = y > most ? y : most;
    }
    return most >= low;
}

/* A number's class says what parts it has, so a complex number's is the union of its two. */
enum {
    HAS_ZERO = 1,
    HAS_NONZERO = 2,
    HAS_NOT_TINY = 4,
    HAS_INFINITY = 8,
    HAS_NAN = 16,
    ORDINARY = HAS_NONZERO | HAS_NOT_TINY,
    NOT_FINITE = HAS_INFINITY | HAS_NAN,
};

/* A float's top 16 bits, with the lowest set if any bit below them is. That keeps its class. */
static inline uint16_t top_of_32(uint32_t x)
{
    const uint32_t below = 0xffff;
    return (uint16_t)((x | ((x & below) + below)) >> 16);
}

static inline uint16_t top_of_64(uint64_t x)
{
    const uint64_t below = 0xffffffffffff;
    return (uint16_t)((x | ((x & below) + below)) >> 48);
}

static inline uint8_t class_of(uint16_t bits, struct landmarks top)
{
    uint16_t size = bits & 0x7fff;
    return (uint8_t)((size == 0 ? HAS_ZERO : HAS_NONZERO) |
                     (size >= top.least_normal ? HAS_NOT_TINY : 0) |
                     (size == top.infinity ? HAS_INFINITY : 0) |
                     (size > top.infinity ? HAS_NAN : 0));
}

/* The analyser cannot follow that classify writes each class that is read afterwards, and clearing
   the arrays first would slow every small call.
   NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult) */

VECTORISED static void classify(const struct operands *kind, const void *restrict array, size_t n,
                                uint8_t *restrict classes)
{
    uint8_t of_parts[2 * SPAN];
    uint8_t *each = kind->parts == 1 ? classes : of_parts;
    const size_t count = n * (size_t)kind->parts;
    const struct landmarks top = landmarks[kind->format];
    const uint16_t *x16 = array;
    const uint32_t *x32 = array;
    const uint64_t *x64 = array;

    if (kind->format == INTEGER)
        memset(each, ORDINARY, count);
    else if (kind->format == F64)
        for (size_t i = 0; i < count; i++)
            each[i] = class_of(top_of_64(x64[i]), top);
    else if (kind->format == F32)
        for (size_t i = 0; i < count; i++)
            each[i] = class_of(top_of_32(x32[i]), top);
    else
        for (size_t i = 0; i < count; i++)
            each[i] = class_of(x16[i], top);

    if (kind->parts == 2)
        for (size_t i = 0; i < n; i++)
            classes[i] = of_parts[2 * i] | of_parts[2 * i + 1];
}

/* Whether any result is infinite, NaN, or tiny with one of the `watched` bits in its class. */
VECTORISED static bool any_in_doubt(const uint8_t results[], size_t n, uint8_t watched)
{
    uint8_t found = 0;
    for (size_t i = 0; i < n; i++)
        found |= results[i] & (results[i] & HAS_NOT_TINY ? NOT_FINITE : watched);
    return found;
}

enum verdict { INVALID = 1, POLE = 2, OVERFLOW = 4, MAY_UNDERFLOW = 8 };

struct span_classes {
    uint8_t result[SPAN], argument[MAX_OPERANDS - 1][SPAN];
};

/* Writes the verdict on each result, and returns their union. */
VECTORISED static uint8_t judge(const struct loop *loop, const struct span_classes *restrict c,
                                size_t n, uint8_t watched, uint8_t *restrict verdicts)
{
    /* A function with fewer arguments repeats its first. */
    const uint8_t *first = c->argument[0], *second = c->argument[loop->in.count > 1 ? 1 : 0];
    const uint8_t *third = c->argument[loop->in.count > 2 ? 2 : 0];
    const uint8_t *pole_argument = loop->warnings == POLE_AT_SECOND ? second : first;
    const uint8_t at_zero = loop->warnings == OVERFLOWS ? OVERFLOW : POLE;
    const uint8_t elsewhere = loop->warnings == POLES ? POLE : OVERFLOW;
    /* A real result of a complex argument, its angle, is exactly zero if one part is. */
    const uint8_t zero_part = loop->out.parts == 1 ? HAS_ZERO : 0;

    uint8_t all = 0;
    for (size_t i = 0; i < n; i++) {
        uint8_t result = c->result[i], arguments = first[i] | second[i] | third[i];
        uint8_t both = first[i] & second[i], either = first[i] | second[i];
        uint8_t infinite = pole_argument[i] & HAS_NONZERO ? elsewhere : at_zero;

        uint8_t doubtful = both & HAS_NONZERO ? watched : watched & HAS_NONZERO;
        doubtful = either & zero_part ? watched & HAS_NONZERO : doubtful;
        uint8_t verdict = result & doubtful ? MAY_UNDERFLOW : 0;
        verdict = result & HAS_NOT_TINY ? 0 : verdict;
        verdict = result & HAS_INFINITY ? infinite : verdict;
        verdict = arguments & HAS_INFINITY ? 0 : verdict;
        verdict |= result & HAS_NAN ? INVALID : 0;
        verdicts[i] = arguments & HAS_NAN ? 0 : verdict;
        all |= verdicts[i];
    }
    return all;
}

/* The union of the verdicts, where an infinity from a negative argument counts as a pole. */
static uint8_t with_negative_poles(const struct operands *kind, const char *arguments, size_t n,
                                   const uint8_t verdicts[])
{
    uint8_t all = 0;
    for (size_t i = 0; i < n; i++) {
        bool negative = piece_at(arguments, (i + 1) * (size_t)kind->size / 2 - 1) >> 15;
        all |= negative && verdicts[i] == OVERFLOW ? POLE : verdicts[i];
    }
    return all;
}

/* NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult) */

/* The class bits that put a tiny result in doubt. There are none if underflow does not matter. */
static uint8_t watched_bits(int flags, const struct loop *loop)
{
    if (underflow_is_ignored || flags & FE_UNDERFLOW || loop->tiny == ALWAYS_EXACT)
        return 0;
    return loop->tiny == EXACT_IF_ZERO ? HAS_NONZERO : HAS_NONZERO | HAS_ZERO;
}

/* Steps 3 and 4, for n results from `first` on. n is at most SPAN. */
static int add_flags_of_span(int flags, const struct loop *loop, char *const arrays[],
                             const char *results, size_t first, size_t n)
{
    struct span_classes c;
    uint8_t verdicts[SPAN], watched = watched_bits(flags, loop);
    classify(&loop->out, results + first * (size_t)loop->out.size, n, c.result);
    if (!any_in_doubt(c.result, n, watched))
        return flags;
    for (int k = 0; k < loop->in.count; k++)
        classify(kind_of(loop, k), arrays[k] + first * (size_t)kind_of(loop, k)->size, n,
                 c.argument[k]);

    uint8_t all = judge(loop, &c, n, watched, verdicts);
    if (loop->warnings == POLES_UP_TO_ZERO && all & OVERFLOW)
        all =
            with_negative_poles(&loop->in, arrays[0] + first * (size_t)loop->in.size, n, verdicts);
    flags |= (all & INVALID ? FE_INVALID : 0) | (all & POLE ? FE_DIVBYZERO : 0) |
             (all & OVERFLOW ? FE_OVERFLOW : 0);
    for (size_t i = 0; all & MAY_UNDERFLOW && i < n; i++)
        if (verdicts[i] & MAY_UNDERFLOW && !matches_formula(loop, arrays, first + i))
            return flags | FE_UNDERFLOW;
    return flags;
}

/* Steps 1 and 2: whether these chunks of results, from element `first` on, may add to the flags. */
static bool may_add_flags(int flags, const struct loop *loop, char *const arrays[],
                          const char *results, size_t first, size_t chunks)
{
    const struct landmarks top = landmarks[loop->out.format];
    const size_t size = (size_t)loop->out.size, pieces = size / (size_t)loop->out.parts / 2;
    const size_t offset = first * size;

    /* Adding one to the exponent turns all ones into 0, and zero into 1. */
    if (watched_bits(flags, loop))
        return any_sought(results + offset, chunks, pieces,
                          (struct sought){top.least_normal, 0, top.infinity, top.least_normal});

    const int of_infinity = (loop->warnings == POLES ? 0 : FE_OVERFLOW) |
                            (loop->warnings == OVERFLOWS ? 0 : FE_DIVBYZERO);
    const int16_t low = (int16_t)(top.infinity + ((flags & of_infinity) == of_infinity));
    const int16_t high = (int16_t)(flags & FE_INVALID ? top.infinity : INT16_MAX);
    if (low > high)
        return false;
    const struct sought from_low_to_high = {0, (uint16_t)high, INT16_MAX, (uint16_t)(high - low)};
    /* Where they are common, a look at the start spares the rest of this scan. */
    if (!any_sought(results + offset, lesser(chunks, GLANCE), pieces, from_low_to_high) &&
        !any_sought(results + offset, chunks, pieces, from_low_to_high))
        return false;
    if (loop->last_in.format != loop->out.format || loop->in.parts != loop->out.parts)
        return true;
    const char *a = arrays[0] + offset, *b = arrays[loop->in.count > 1] + offset;
    if (loop->out.parts == 2)
        return any_complex_above_arguments(results + offset, a, b, chunks * CHUNK / pieces / 2,
                                           loop->out.format, low);
    return any_above_arguments(results + offset, a, b, chunks, pieces, low, high);
}

int add_true_flags(int flags, const struct loop *loop, size_t n, char *const arrays[])
{
    if (loop->out.format == INTEGER)
        return flags;
    const size_t size = (size_t)loop->out.size;
    const size_t per_scan = SCAN_BYTES / size, per_chunk = sizeof(uint16_t[CHUNK]) / size;

    for (int k = loop->in.count;
         k < loop->in.count + loop->out.count && kind_of(loop, k)->format != INTEGER; k++) {
        for (size_t start = 0; start < n; start += per_scan) {
            size_t end = lesser(start + per_scan, n), chunks = (end - start) / per_chunk;
            bool passed =
                chunks > 0 && !may_add_flags(flags, loop, arrays, arrays[k], start, chunks);
            for (size_t i = passed ? start + chunks * per_chunk : start; i < end; i += SPAN)
                flags = add_flags_of_span(flags, loop, arrays, arrays[k], i, lesser(SPAN, end - i));
        }
    }
    return flags;
}
