/* The weights of a strip of queries, which lie in the lanes. A strip's matrix has a row of STRIP
   numbers for each key. So the keys need no transposing, and a softmax goes down the columns. */
#pragma once

#include "attention/rows.h"
#include "attention/score.h"
#include "matrix/microkernel.h"
#include "matrix/pack_lanes.h"
#include "sums/softmax_formulas.h"
#include "sums/whole_vectors.h"

/* So many keys have their products turned into scores while those are in the first cache. */
enum { KEYS_AT_ONCE = 96, STRIP_VECTORS = STRIP / WIDTH };

/* Its queries are a member's from `first` on, and see no key from n on. Spare lanes repeat the
   last query. */
struct strip {
    int64_t member, first, rows, vectors, n;
};

struct strip_room {
    scalar *rows, *packed; /* for a strip of an operand, as it is gathered and then packed */
};

INLINE real *vectors_at(const scalar *x) { return (real *)x; }

INLINE int64_t room_for_strip(const struct attention *a)
{
    return most(KEYS_AT_ONCE, most(a->d, a->e));
}

/* How many of the keys before n it takes to reach all that a boolean mask lets the strip see. */
static int64_t keys_in_mask(const struct strided *x, const struct strip *s)
{
    int64_t seen = 0;
    for (int64_t i = s->rows - 1; i >= 0; i = x->step[0] ? i - 1 : -1) {
        const struct line row = row_in(x, s->member, s->first + i);
        int64_t n = s->n;
        while (n > seen && !((const unsigned char *)row.at)[(n - 1) * row.step])
            n--;
        seen = n;
    }
    return seen;
}

static struct strip strip_of(const struct attention *a, int64_t origin, int64_t member,
                             int64_t first)
{
    const int64_t rows = least(STRIP, a->m - first);
    struct strip s = {member, first, rows, rounded_up(rows, WIDTH),
                      a->causal ? least(a->n, origin + first + rows) : a->n};
    if (a->mask.type == LB_TYPE_BOOL)
        s.n = keys_in_mask(&a->mask, &s);
    return s;
}

/* Makes micro-panels of `depth` rows, each of which has the next WIDTH of `count` vectors. */
OUT_OF_LINE void pack_panels(scalar *to, const scalar *at, int64_t inc, int64_t stride,
                             int64_t depth, int64_t count)
{
    for (int64_t i = 0; i < count; i += WIDTH)
        pack_vectors(vectors_at(to + i * depth), (const input *)(at + i * stride),
                     (vectors){inc, stride, depth, least(WIDTH, count - i)});
}

/* The strip's rows of an operand, from the column `left` on. */
static void pack_strip(const struct strip *s, const struct strided *x, int64_t left, int64_t depth,
                       struct strip_room room)
{
    struct strided some = *x;
    some.first += left * x->step[1];
    const scalar *at = row_in(&some, s->member, s->first).at;
    if (x->type != OWN_TYPE) {
        const int64_t rows = x->step[0] ? s->rows : 1;
        some = rows_of(&some, s->member, s->first, rows, depth, room.rows);
        some.step[0] = x->step[0] ? depth : 0;
        at = room.rows;
    }
    if (depth > 0)
        pack_panels(room.packed, at, some.step[1], some.step[0], depth, s->rows);
}

/* The products of n dense rows with a packed strip. A zero may have the wrong sign. */
OUT_OF_LINE void multiply_strip(const struct strip *s, const scalar *rows, int64_t n, int64_t depth,
                                const scalar *packed, scalar *products)
{
    for (int64_t j = 0; j < n; j += MR) {
        const strided a = {(const stored *)(rows + j * depth), depth, 1};
        const int64_t height = least(MR, n - j);
        for (int64_t u = 0; u < s->vectors; u++) {
            scalar *to = products + j * STRIP + u * WIDTH;
            real tile[MR];
            for (int64_t p = 0; p == 0 || p < depth; p += PANEL) {
                microkernel(from_entry(a, 0, p), height, vectors_at(packed) + u * depth + p,
                            least(PANEL, depth - p), false, tile);
                for (int64_t r = 0; p == 0 && r < height; r++)
                    store_some(to + r * STRIP, WIDTH, load_some((scalar *)(tile + r), WIDTH));
                for (int64_t r = 0; p > 0 && r < height; r++)
                    store_some(to + r * STRIP, WIDTH, tile[r] + load_some(to + r * STRIP, WIDTH));
            }
        }
    }
}

/* One vector of queries, whose lane i sees the first `seen` + i of n keys. Returns the largest of
   its scores that are not NaN. */
INLINE real put_scores(int64_t n, int64_t seen, scalar *x, real scale, const scalar *entries,
                       bool is_boolean, real so_far)
{
    carried largest = carry(so_far);
    for (int64_t j = 0; j < n; j++, x += STRIP) {
        const real entry = entries ? load_some(entries + j * WIDTH, WIDTH) : K(1.0);
        real score = score_of(load_some(x, WIDTH), scale, entry, is_boolean);
        if (UNLIKELY(j >= seen))
            score = choose(leading_lanes((int)(j - seen + 1)), -INF, score);
        store_some(x, WIDTH, score);
        largest = carry(max(score, carried_value(largest)));
    }
    return carried_value(largest);
}

OUT_OF_LINE void find_scores(const struct attention *a, int64_t origin, const struct strip *s,
                             const scalar *keys, const scalar *queries, struct strip_room room,
                             scalar *scores, real largest[])
{
    const real scale = splat((scalar)a->scale);
    for (int64_t u = 0; u < s->vectors; u++)
        largest[u] = -INF;
    for (int64_t j = 0; j < s->n; j += KEYS_AT_ONCE) {
        const int64_t n = least(KEYS_AT_ONCE, s->n - j);
        multiply_strip(s, keys + j * a->d, n, a->d, queries, scores + j * STRIP);
        if (a->mask.type)
            pack_strip(s, &a->mask, j, n, room);
        for (int64_t u = 0; u < s->vectors; u++) {
            const int64_t seen = a->causal ? origin + s->first + u * WIDTH + 1 - j : n;
            const scalar *entries = room.packed + u * n * WIDTH;
            scalar *x = scores + j * STRIP + u * WIDTH;
            largest[u] = !a->mask.type ? put_scores(n, seen, x, scale, NULL, true, largest[u])
                         : a->mask.type == LB_TYPE_BOOL
                             ? put_scores(n, seen, x, scale, entries, true, largest[u])
                             : put_scores(n, seen, x, scale, entries, false, largest[u]);
        }
    }
}

/* Runs a statement on each vector of a strip's matrix. It is vector u of a row, and at index i. */
#define FOR_STRIP(s, u, i)                                                              \
    for (int64_t row_ = 0, end_ = (s)->n * STRIP, vectors_ = (s)->vectors; row_ < end_; \
         row_ += STRIP)                                                                 \
        for (int64_t u = 0, i = row_; (u) < vectors_; (u)++, (i) += WIDTH)

/* A sum or a dot product of each column. */
static void reduce_columns(const struct strip *s, int operation, const scalar *x, const scalar *y,
                           real results[])
{
    const lb_strides down = {1, STRIP};
    const lb_reduction r = {operation, OWN_TYPE, 0, s->vectors * WIDTH, s->n, down, down, {1, 1}};
    (void)lb_reduce(&r, x, y, results);
}

/* The weights may replace the scores. Returns whether some query's are NaN. */
OUT_OF_LINE bool take_softmax(const struct strip *s, const scalar *scores, real largest[],
                              scalar *weights)
{
    real sums[STRIP_VECTORS];
    bool has_nan = false;
    for (int64_t u = 0; u < s->vectors; u++)
        largest[u] = softmax_shift(largest[u]);
    FOR_STRIP(s, u, i)
    store_some(weights + i, WIDTH, shifted_exp(load_some(scores + i, WIDTH), largest[u]));
    reduce_columns(s, LB_SUM, weights, NULL, sums);
    FOR_STRIP(s, u, i)
    store_some(weights + i, WIDTH, softmax_entry(load_some(weights + i, WIDTH), sums[u]));
    for (int64_t u = 0; u < s->vectors; u++)
        has_nan |= any(is_nan(sums[u]));
    return has_nan;
}

/* `keys` are the member's, as dense rows. */
static bool weigh_strip(const struct attention *a, int64_t origin, const struct strip *s,
                        const scalar *keys, scalar *queries, struct strip_room room, scalar *scores,
                        scalar *weights)
{
    real largest[STRIP_VECTORS];
    pack_strip(s, &a->q, 0, a->d, (struct strip_room){room.rows, queries});
    find_scores(a, origin, s, keys, queries, room, scores, largest);
    return take_softmax(s, scores, largest, weights);
}
