/* A batch of small systems, one in each lane. L is packed a line at a time, as it is needed, so the
   arrays are small enough for the stack: 16 KiB at most. */
#pragma once

#include "matrix/pack_lanes.h"
#include "solve/kernels.h"

/* The rows whose sums are kept at once when L is stored by columns. */
enum { HEIGHT = sizeof(element) > 128 ? SMALL_SYSTEM / 2 : SMALL_SYSTEM };

OUT_OF_LINE void pack_other(element *to, const stored *at, int64_t inc, int64_t stride,
                            int64_t length)
{
    pack_vectors(to, at, (vectors){inc, stride, length, NR});
}

/* NR short vectors are packed quickest all at once. */
INLINE void pack_short(element *to, const stored *at, vectors v, bool in_chunks)
{
    if (in_chunks && v.inc > 0)
        pack_chunks((real *)to, at, v, 1, 0, NR / REG_LANES);
    else if (in_chunks)
        pack_chunks((real *)to, at, v, -1, 0, NR / REG_LANES);
    else
        pack_other(to, at, v.inc, v.stride, v.length);
}

/* Packs entries `first` up to `end` of line k of NR systems, which are `stride` apart. Entry i goes
   to line[i - offset]. If the entries are fewer than a chunk, it takes more of the line, which full
   storage always has. */
INLINE void pack_line(element *line, int64_t offset, const struct triangle *l, int64_t k,
                      int64_t first, int64_t end, int64_t stride)
{
    first = most(least(first, end - CHUNK), 0);
    end = least(most(end, first + CHUNK), l->n);
    const stored *at = (const stored *)l->a + k * l->step + l->direction * first;
    pack_short(line + (first - offset), at, (vectors){l->direction, stride, end - first, NR},
               l->n >= CHUNK);

    /* The processor does not foresee this pattern, so ask for the same line of the next systems.
       But if they are whole pages apart, it would only evict the line that is in use. */
    for (int64_t done = 0; stride % (4096 / (int64_t)sizeof(stored)) && done < end - first;
         done += CACHE_LINE) {
        UNROLL
        for (int64_t lane = 0; lane < NR; lane++)
            prefetch(at, ((NR + lane) * stride + l->direction * done) * (int64_t)sizeof(stored));
    }
}

/* A small system lies within one panel, so each row has a single sum. */
INLINE void solve_by_rows(const struct triangle *l, element *x, int64_t stride)
{
    element row[SMALL_SYSTEM];
    scalar sign = sign_for(l->conjugated);
    for (int64_t i = 0; i < l->n; i++) {
        pack_line(row, 0, l, i, 0, i + 1, stride);
        running_sum sum = running(zero_element());
        for (int64_t j = 0; j < i; j++)
            sum = running(multiply_add(conjugated_by(row[j], sign), x[j], total(sum)));
        x[i] = UNKNOWN(l, x[i], total(sum), conjugated_by(row[i], sign));
    }
}

/* Solves for the rows from `top` up to `end`, which are at most HEIGHT. Each column adds one
   product to the sum of every row below the diagonal. */
INLINE void solve_by_columns(const struct triangle *l, element *x, int64_t stride, int64_t top,
                             int64_t end)
{
    element column[HEIGHT], sum[HEIGHT];
    int64_t offset = top ? end - HEIGHT : 0; /* row i has place i - offset in both arrays */
    scalar sign = sign_for(l->conjugated);
    for (int64_t j = 0; j < end; j++) {
        pack_line(column, offset, l, j, most(j, top), end, stride);
        element solved = j < top ? x[j]
                                 : UNKNOWN(l, x[j], j ? sum[j - offset] : zero_element(),
                                           conjugated_by(column[j - offset], sign));
        x[j] = solved;
        for (int64_t i = most(j + 1, top) - offset; i < end - offset; i++)
            sum[i] =
                multiply_add(conjugated_by(column[i], sign), solved, j ? sum[i] : zero_element());
    }
}

INLINE void solve_members(const struct triangle *first, bool by_rows, const struct rhs *b,
                          const struct members *batch)
{
    struct triangle l = *first;
    vectors rhs = {b->inc, batch->stride_b, l.n, NR};
    for (int64_t member = 0; member < batch->count; member += NR) {
        l.a = (const stored *)first->a + member * batch->stride_a;
        for (int64_t r = 0; r < b->count; r++) {
            element x[SMALL_SYSTEM];
            stored *at = (stored *)b->b + member * batch->stride_b + r * b->stride;
            pack_short(x, at, rhs, is_transposable(rhs));
            scale_elements(x, l.n, b->alpha);
            if (by_rows)
                solve_by_rows(&l, x, batch->stride_a);
            else if (HEIGHT == (int)SMALL_SYSTEM) /* which is quicker with no loop around it */
                solve_by_columns(&l, x, batch->stride_a, 0, l.n);
            else
                for (int64_t top = 0; top < l.n; top += HEIGHT)
                    solve_by_columns(&l, x, batch->stride_a, top, least(top + HEIGHT, l.n));
            unpack_vectors(x, at, rhs);
        }
    }
}

/* These are two functions so that their temporaries do not add up in one stack frame. */
OUT_OF_LINE void batch_by_rows(const struct triangle *l, const struct rhs *b,
                               const struct members *batch)
{
    solve_members(l, true, b, batch);
}

OUT_OF_LINE void batch_by_columns(const struct triangle *l, const struct rhs *b,
                                  const struct members *batch)
{
    solve_members(l, false, b, batch);
}

static void small_batch(const struct triangle *l, const struct rhs *b, const struct members *batch)
{
    (l->by_rows ? batch_by_rows : batch_by_columns)(l, b, batch);
}
