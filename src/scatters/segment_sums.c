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
enum { ROWS = 16, STRIP = 256 };

/* A strip of one row of y. */
struct strip {
    const struct segment_job *job;
    lb_i64 first, end, divisor, offset; /* its terms, and the bytes before it in a row */
    char *y;
    int columns;
};

INLINE const char *row_of_term(const struct strip *s, lb_i64 j)
{
    const struct panel *x = &s->job->x;
    return x->at + (x->is_listed ? j : s->job->segments->terms[j].source) * x->pitch + s->offset;
}

COLD double exact_entry(const struct strip *s, int column)
{
    const int type = s->job->type;
    const bool wide = is_wide(type);
    exact_sum sum;
    exact_clear(&sum, wide);
    exact_add(&sum, s->job->accumulates ? exact_term_at(s->y, column, wide)
                                        : term_of(0, format_of(type)));
    for (lb_i64 j = s->first; j < s->end; j++) {
        const double *weight = &s->job->segments->terms[j].weight;
        const float single = (float)*weight;
        const exact_term w = exact_term_at(wide ? (const void *)weight : &single, 0, wide);
        exact_add(&sum, product_term(w, exact_term_at(row_of_term(s, j), column, wide)));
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

/* The way for any tally. Only doubles can overflow in f64 lanes, so for the other types an infinity
   or a NaN is the result. */
OUT_OF_LINE void settle(const struct strip *s, const tally *sum, int column, int count)
{
    const bool wide = is_wide(s->job->type);
    tally t = normalised_tally(*sum);
    t = s->divisor > 1 ? mean_of(t, WHOLE(s->divisor)) : t;
    const real certain = certain_result(t, format_of(s->job->type));
    double entries[WIDTH], sums[WIDTH];
    store_real((char *)entries, certain);
    if (any(is_nan(certain))) {
        store_real((char *)sums, canonical(sum->hi));
        for (int i = 0; i < count; i++)
            if (entries[i] != entries[i])
                entries[i] = wide || sums[i] - sums[i] == 0 ? exact_entry(s, column + i) : sums[i];
    }
    put_entries(s->y + (ptrdiff_t)column * working_size(wide), entries, count, wide);
}

/* Whether hi may round otherwise than the sum, in a format shorter than f64. If hi is normal there,
   one point at which the rounding changes has hi's leading digits, and is at most half an ulp away.
   Any other is at least a quarter of an ulp away. */
INLINE mask may_differ(tally t, float_format f)
{
    const unsigned_scalar half = BIT(FRACTION - f.precision);
    const real midpoint = from_bits((bits(t.hi) & ~(2 * half - 1)) | half);
    const mask is_far = gt(abs(t.hi - midpoint), t.error * K(4.0));
    return invert(either(is_zero(t.error), both(is_far, ge(abs(t.hi), POW2(1 - f.emax)))));
}

/* An exact sum over a divisor below 2^28 may be rounded to f64 first. A midpoint times the divisor
   is a double, so a sum that is another double is too far from it to be rounded onto it. */
INLINE void finish(const struct strip *s, tally t, int column, int count, int type)
{
    const float_format f = format_of(type);
    const bool is_exact = !any(invert(is_zero(t.error)));
    if (is_wide(type) || (is_exact ? s->divisor >> 28 : s->divisor > 1 || any(may_differ(t, f)))) {
        const tally kept = t; /* so that t stays in registers */
        settle(s, &kept, column, count);
        return;
    }
    const real entry = s->divisor > 1 ? t.hi / WHOLE(s->divisor) : t.hi;
    char *y = s->y + (ptrdiff_t)column * working_size(false);
    double entries[WIDTH];
    store_real((char *)entries, type == LB_TYPE_F32 ? entry : rounded_to(entry, f));
    if (count == WIDTH)
        put_entries(y, entries, WIDTH, false);
    else
        put_entries(y, entries, count, false);
}

/* Adds the terms from `first` to `end`. An entry that is not read is +0, to which a product of
   floats adds exactly; the error then says only whether that is finite. */
INLINE void add_rows(const struct strip *s, lb_i64 first, lb_i64 end, tally waiting[], int type)
{
    const struct terms of = {is_wide(type), true};
    const struct term *terms = s->job->segments->terms + first;
    const bool starts = first == s->first, ends = end == s->end, reads = s->job->accumulates;
    const int count = (int)(end - first);
    const char *rows[ROWS];
    rows[0] = row_of_term(s, first);
    for (int j = 1; j < count; j++)
        rows[j] = row_of_term(s, first + j);
    for (int column = 0; column < s->columns; column += WIDTH) {
        const int lanes = (int)least(WIDTH, s->columns - column);
        const int offset = column * working_size(of.wide);
        tally t = {K(0.0), K(0.0), K(0.0)};
        int j = 0;
        if (!starts) {
            t = waiting[column / WIDTH];
        } else if (reads) {
            t.hi = load_numbers(s->y + offset, lanes, of.wide);
        } else if (!of.wide) {
            t.hi = t.hi + load_numbers(rows[0] + offset, lanes, false) * splat(terms[j++].weight);
            t.error = t.hi - t.hi;
        }
        running_tally sum = running(t);
        for (; j < count; j++)
            sum =
                running(plus_carefully(current(sum), load_numbers(rows[j] + offset, lanes, of.wide),
                                       splat(terms[j].weight), of));
        if (ends)
            finish(s, current(sum), column, lanes, type);
        else
            waiting[column / WIDTH] = current(sum);
    }
}

INLINE void add_segments(const struct segment_job *job, int type)
{
    tally waiting[STRIP / WIDTH];
    struct strip s = {job, .end = 0};
    for (lb_i64 i = 0; i < job->segments->count; i++) {
        const struct segment *segment = &job->segments->list[i];
        char *y = job->y.at + (job->y.is_listed ? i : segment->target) * job->y.pitch;
        s.first = s.end;
        s.end = segment->end;
        s.divisor = segment->divisor;
        for (lb_i64 column = 0; column < job->columns; column += STRIP) {
            s.offset = column * working_size(is_wide(type));
            s.y = y + s.offset;
            s.columns = (int)least(STRIP, job->columns - column);
            for (lb_i64 first = s.first; first < s.end; first += ROWS)
                add_rows(&s, first, least(first + ROWS, s.end), waiting, type);
        }
    }
}

#define SEGMENT_SUMS NAMED_FOR_BUILD(lb_segment_sums_, LB_BUILD)

segment_sums SEGMENT_SUMS;
void SEGMENT_SUMS(const struct segment_job *job)
{
    if (job->type == LB_TYPE_F64)
        add_segments(job, LB_TYPE_F64);
    else if (job->type == LB_TYPE_F32)
        add_segments(job, LB_TYPE_F32);
    else
        add_segments(job, job->type == LB_TYPE_F16 ? LB_TYPE_F16 : LB_TYPE_BF16);
}
