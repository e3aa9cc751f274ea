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
    const unsigned char *entries = x->data;
    int64_t seen = 0;
    for (int64_t i = s->rows - 1; i >= 0; i = x->step[0] ? i - 1 : -1) {
        const int64_t row = x->first + s->member * x->stride + (s->first + i) * x->step[0];
        int64_t n = s->n;
        while (n > seen && !entries[row + (n - 1) * x->step[1]])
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

/* A sum or a dot product of each of so many columns. */
static void reduce_columns(int64_t n, int64_t columns, int operation, const scalar *x,
                           const scalar *y, void *results)
{
    const lb_strides down = {1, STRIP};
    const lb_reduction r = {operation, OWN_TYPE, 0, columns, n, down, down, {1, 1}};
    (void)lb_reduce(&r, x, y, results);
}

/* shifted_exp for a column of vectors, until one has a lane that is masked or tiny. Returns the row
   of that one, or n. With no call in it, the loop keeps its registers. */
INLINE int64_t put_normal_exps(int64_t j, int64_t n, const scalar *scores, real shift, scalar *exps)
{
    for (; j < n; j++) {
        const dword d = two_sum(load_some(scores + j * STRIP, WIDTH), -shift);
        if (any(exceeds(-EXP_NORMAL, d.hi)))
            break;
        const real e = exp_normal(d.hi);
        store_some(exps + j * STRIP, WIDTH, fma(e, d.lo, e));
    }
    return j;
}

OUT_OF_LINE void put_exps(int64_t n, const scalar *scores, const real *largest, scalar *exps)
{
    const real shift = softmax_shift(*largest);
    for (int64_t j = put_normal_exps(0, n, scores, shift, exps); j < n; j++)
        store_some(exps + j * STRIP, WIDTH,
                   shifted_exp(load_some(scores + j * STRIP, WIDTH), shift));
}

/* Adds n rows to their columns' sums, in a way that compilers vectorise. */
OUT_OF_LINE void add_rows(int64_t n, const scalar *x, double totals[WIDTH])
{
    double sums[WIDTH];
    memcpy(sums, totals, sizeof sums);
    for (int64_t j = 0; j < n; j++, x += STRIP) {
        UNROLL
        for (int i = 0; i < WIDTH; i++)
            sums[i] += (double)x[i];
    }
    memcpy(totals, sums, sizeof sums);
}

/* The softmax but for its division. `exps` may be `scores`. In f32, the sums in f64 are within
   n 2^-53 of themselves, since no term is negative, and that decides nearly all. */
OUT_OF_LINE void exponentiate(const struct strip *s, const scalar *scores, const real largest[],
                              scalar *exps, scalar sums[STRIP])
{
    const int64_t columns = s->vectors * WIDTH;
    double totals[STRIP] = {0};
    for (int64_t j = 0; j < s->n; j += KEYS_AT_ONCE)
        for (int64_t i = 0, n = least(KEYS_AT_ONCE, s->n - j); i < columns; i += WIDTH) {
            put_exps(n, scores + j * STRIP + i, largest + i / WIDTH, exps + j * STRIP + i);
            if (F32)
                add_rows(n, exps + j * STRIP + i, totals + i);
        }
    for (int64_t i = 0; F32 && i < columns; i++) {
        const double bound = totals[i] * (double)(s->n + 1) * 0x1p-52;
        sums[i] = (scalar)(totals[i] - bound);
        if (sums[i] < (scalar)(totals[i] + bound))
            reduce_columns(s->n, 1, LB_SUM, exps + i, NULL, sums + i);
    }
    if (!F32)
        reduce_columns(s->n, columns, LB_SUM, exps, NULL, sums);
}

/* `keys` are the member's, as dense rows. */
static void find_exps(const struct attention *a, int64_t origin, const struct strip *s,
                      const scalar *keys, scalar *queries, struct strip_room room, scalar *scores,
                      scalar *exps, scalar sums[STRIP])
{
    real largest[STRIP_VECTORS];
    pack_strip(s, &a->q, 0, a->d, (struct strip_room){room.rows, queries});
    find_scores(a, origin, s, keys, queries, room, scores, largest);
    exponentiate(s, scores, largest, exps, sums);
}
