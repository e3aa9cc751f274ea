/* The sums of a sparse product, with a vector's lanes across the columns. This file is compiled
   once for each build, in f64.

   Short sums are often ties, so each is a tally that measures what it loses. Where that leaves the
   rounding open, the entry is made again in fixed point. */
#include LB_LANES

#include "scatters/segment_sums.h"

#include "operations/copy.h"
#include "runtime/counts.h"
#include "scatters/entry.h"
#include "sums/certain.h"

/* A long segment is read so many rows at a time, and a strip's tallies wait in between. */
enum { ROWS = 32, STRIP = 256 };

/* One segment's row of y. */
struct row_sum {
    const struct segment_job *job;
    lb_i64 first, end, divisor;
    char *y;
};

/* Some of its terms. */
struct some_terms {
    const char *rows[ROWS];
    const struct term *terms;
};

INLINE const char *row_of_term(const struct row_sum *s, lb_i64 j)
{
    const struct panel *x = &s->job->x;
    return x->at + (x->is_listed ? j : s->job->segments->terms[j].source) * x->pitch;
}

COLD double exact_entry(const struct row_sum *s, lb_i64 column)
{
    const int type = s->job->type;
    const bool wide = is_wide(type);
    const lb_i64 offset = column * working_size(wide);
    exact_sum sum;
    exact_clear(&sum, wide);
    exact_add(&sum, s->job->accumulates ? exact_term_at(s->y + offset, 0, wide)
                                        : term_of(0, format_of(type)));
    for (lb_i64 j = s->first; j < s->end; j++) {
        const double *weight = &s->job->segments->terms[j].weight;
        const float single = (float)*weight;
        const exact_term w = exact_term_at(wide ? (const void *)weight : &single, 0, wide);
        exact_add(&sum, product_term(w, exact_term_at(row_of_term(s, j) + offset, 0, wide)));
    }
    union {
        double f64;
        char bytes[sizeof(double)];
    } entry;
    store_pattern(entry.bytes, entry_pattern(&sum, s->divisor, type), part_size(type));
    double value = 0;
    lb_gather_line(1, (struct line){&entry, type, 0}, &value, LB_TYPE_F64);
    return value;
}

INLINE void put_entries(char *to, const double entries[], int count, bool wide)
{
    for (int i = 0; i < count; i++)
        if (wide)
            ((double *)to)[i] = entries[i];
        else
            ((float *)to)[i] = (float)entries[i];
}

/* Only doubles can overflow in f64 lanes. For the other types, a sum that is not finite stands. */
INLINE void settle(const struct row_sum *s, tally sum, lb_i64 column, int lanes, bool wide)
{
    tally t = normalised_tally(sum);
    t = s->divisor > 1 ? mean_of(t, WHOLE(s->divisor)) : t;
    const real certain = certain_result(t, format_of(wide ? LB_TYPE_F64 : s->job->type));
    double entries[WIDTH], sums[WIDTH];
    store_real((char *)entries, certain);
    if (any(is_nan(certain))) {
        store_real((char *)sums, canonical(sum.hi));
        for (int i = 0; i < lanes; i++)
            if (__builtin_isnan(entries[i]))
                entries[i] =
                    wide || __builtin_isfinite(sums[i]) ? exact_entry(s, column + i) : sums[i];
    }
    put_entries(s->y + column * working_size(wide), entries, lanes, wide);
}

INLINE void find_terms(const struct row_sum *s, lb_i64 first, int count, struct some_terms *some)
{
    some->terms = s->job->segments->terms + first;
    some->rows[0] = row_of_term(s, first);
    for (int j = 1; j < count; j++)
        some->rows[j] = row_of_term(s, first + j);
}

INLINE tally plus_terms(tally t, const struct some_terms *some, int first, int end, lb_i64 offset,
                        int lanes, bool wide)
{
    running_tally sum = running(t);
    for (int j = first; j < end; j++) {
        const real x = load_numbers(some->rows[j] + offset, lanes, wide);
        sum = running(plus_carefully(current(sum), x, splat(some->terms[j].weight),
                                     (struct terms){wide, true}));
    }
    return current(sum);
}

INLINE void add_strip(const struct row_sum *s, lb_i64 start, int columns, bool wide)
{
    const int size = working_size(wide), whole = columns / WIDTH, rest = columns % WIDTH;
    const lb_i64 offset = start * size, step = (lb_i64)WIDTH * size;
    tally sums[STRIP / WIDTH];
    for (int i = 0; i * WIDTH < columns; i++) {
        sums[i] = (tally){K(0.0), K(0.0), K(0.0)};
        if (s->job->accumulates)
            sums[i].hi = load_numbers(s->y + offset + i * step, i < whole ? WIDTH : rest, wide);
    }
    for (lb_i64 first = s->first; first < s->end; first += ROWS) {
        const int count = (int)least(ROWS, s->end - first);
        struct some_terms some;
        find_terms(s, first, count, &some);
        for (int i = 0; i < whole; i++)
            sums[i] = plus_terms(sums[i], &some, 0, count, offset + i * step, WIDTH, wide);
        if (rest)
            sums[whole] =
                plus_terms(sums[whole], &some, 0, count, offset + whole * step, rest, wide);
    }
    for (int i = 0; i * WIDTH < columns; i++)
        settle(s, sums[i], start + (lb_i64)i * WIDTH, i < whole ? WIDTH : rest, wide);
}

/* The way for any segment, and for at most a strip of columns. */
OUT_OF_LINE void add_any(const struct row_sum *s, lb_i64 start, int columns)
{
    if (s->job->type == LB_TYPE_F64)
        add_strip(s, start, columns, true);
    else
        add_strip(s, start, columns, false);
}

/* Whether hi may round otherwise than the sum, in a format shorter than f64. If hi is normal there,
   one point at which the rounding changes has hi's leading digits, and is at most half an ulp away.
   Any other is at least a quarter of an ulp away. */
INLINE mask may_differ(tally t, float_format f)
{
    const unsigned_scalar half = BIT(FRACTION - f.precision);
    const real midpoint = from_bits((bits(t.hi) & ~(2 * half - 1)) | half);
    const real room = zero_where(lt(abs(t.hi), POW2(1 - f.emax)), abs(t.hi - midpoint));
    return exceeds(t.error * K(4.0), room);
}

/* The way for a short segment of a type that f32 holds, whose divisor is below 2^28. Its results
   are rounded from hi, and any vector for which that could be wrong is left to `add_any`.

   An exact sum's quotient may be rounded to f64 first. A midpoint times such a divisor is a double,
   so a sum that is another double is too far from it to be rounded onto the midpoint.

   An entry that is not read is +0, to which a product adds exactly. The error then says only
   whether that is finite. */
INLINE void add_vector(const struct row_sum *s, const struct some_terms *some, int count,
                       bool reads, bool divides, lb_i64 column, int lanes, int type)
{
    const float_format f = format_of(type);
    const lb_i64 offset = column * working_size(false);
    char *y = s->y + offset;
    tally t = {load_numbers(reads ? y : some->rows[0] + offset, lanes, false), K(0.0), K(0.0)};
    if (!reads) {
        t.hi = t.hi * splat(some->terms[0].weight) + K(0.0);
        t.error = t.hi * K(0.0);
    }
    t = plus_terms(t, some, !reads, count, offset, lanes, false);
    if (any(exceeds(t.error, K(0.0))) && (divides || any(may_differ(t, f)))) {
        add_any(s, column, lanes);
        return;
    }
    carried entry = carry(t.hi);
    if (divides)
        entry = carry(t.hi / WHOLE(s->divisor));
    if (type != LB_TYPE_F32)
        entry = carry(rounded_to(carried_value(entry), f));
    double entries[WIDTH];
    store_real((char *)entries, carried_value(entry));
    put_entries(y, entries, lanes, false);
}

INLINE void add_vectors(const struct row_sum *s, int count, bool reads, bool divides, int type)
{
    struct some_terms some;
    find_terms(s, s->first, count, &some);
    for (lb_i64 column = 0, last = s->job->columns - WIDTH; column <= last; column += WIDTH)
        add_vector(s, &some, count, reads, divides, column, WIDTH, type);
}

INLINE int narrow_type(const struct row_sum *s)
{
    return s->job->type == LB_TYPE_F16 ? LB_TYPE_F16 : LB_TYPE_BF16;
}

OUT_OF_LINE void add_last_columns(const struct row_sum *s, int count, int lanes)
{
    const bool is_narrow = s->job->type != LB_TYPE_F32;
    struct some_terms some;
    find_terms(s, s->first, count, &some);
    add_vector(s, &some, count, s->job->accumulates, s->divisor > 1, s->job->columns - lanes, lanes,
               is_narrow ? narrow_type(s) : LB_TYPE_F32);
}

/* Linear resampling has two terms, and a loop of its own. */
INLINE void add_short(const struct row_sum *s, int count)
{
    const bool reads = s->job->accumulates, divides = s->divisor > 1;
    if (s->job->type != LB_TYPE_F32)
        add_vectors(s, count, reads, divides, narrow_type(s));
    else if (count == 2 && !reads && !divides)
        add_vectors(s, 2, false, false, LB_TYPE_F32);
    else if (reads)
        add_vectors(s, count, true, divides, LB_TYPE_F32);
    else
        add_vectors(s, count, false, divides, LB_TYPE_F32);
    if (s->job->columns % WIDTH)
        add_last_columns(s, count, (int)(s->job->columns % WIDTH));
}

/* One addition is rounded once as it is. That of 16-bit numbers is rounded again as it leaves its
   panel, which is harmless, since f32 has two more than twice their digits. */
INLINE void add_one_row(const struct row_sum *s, bool reads)
{
    const float *x = (const float *)row_of_term(s, s->first);
    float *y = (float *)s->y;
    for (lb_i64 i = 0, columns = s->job->columns; i < columns; i++) {
        const float sum = x[i] + (reads ? y[i] : 0);
        y[i] = __builtin_isnan(sum) ? __builtin_nanf("") : sum;
    }
}

INLINE void add_segment(const struct row_sum *s)
{
    const struct segment_job *job = s->job;
    const lb_i64 count = s->end - s->first;
    if (job->type == LB_TYPE_F64 || count > ROWS || s->divisor >= 1 << 28)
        for (lb_i64 column = 0; column < job->columns; column += STRIP)
            add_any(s, column, (int)least(STRIP, job->columns - column));
    else if (count > 1 || s->divisor > 1 || job->segments->terms[s->first].weight != 1)
        add_short(s, (int)count);
    else if (job->accumulates)
        add_one_row(s, true);
    else
        add_one_row(s, false);
}

#define SEGMENT_SUMS NAMED_FOR_BUILD(lb_segment_sums_, LB_BUILD)

segment_sums SEGMENT_SUMS;
void SEGMENT_SUMS(const struct segment_job *job)
{
    for (lb_i64 i = 0, first = 0; i < job->segments->count; i++) {
        const struct segment *segment = &job->segments->list[i];
        char *y = job->y.at + (job->y.is_listed ? i : segment->target) * job->y.pitch;
        add_segment(&(struct row_sum){job, first, segment->end, segment->divisor, y});
        first = segment->end;
    }
}
