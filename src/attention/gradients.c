/* Attention's gradients on the CPU, by the formulas of score.h, for a panel of queries at a time.
   This file is compiled once for each precision and build. */
#include LB_LANES

#include "attention/gradients.h"
#include "attention/strips.h"

enum { STRIPS = PANEL / STRIP };

/* A factor of a product as micro-panels. A term whose other factor is zero can matter only if this
   one is not finite. */
struct factor {
    scalar *panels;
    int64_t depth, vectors;
    bool is_finite;
};

/* The rows of dq, dk and dv are whole vectors, and each strip's p and ds have whole tiles. */
struct job {
    const struct attention_gradients *a;
    struct attention forward;
    struct strip_room room;
    int64_t strip_size;
    scalar *p, *ds, *queries, *k, *v, *dq, *dk, *dv;
    struct factor keys, factors;
    const scalar *key_rows, *value_rows;
};

/* Runs a statement on each vector of a strip's matrix. It is vector u of a row, and at index i. */
#define FOR_STRIP(s, u, i)                                                              \
    for (int64_t row_ = 0, end_ = (s)->n * STRIP, vectors_ = (s)->vectors; row_ < end_; \
         row_ += STRIP)                                                                 \
        for (int64_t u = 0, i = row_; (u) < vectors_; (u)++, (i) += WIDTH)

INLINE int64_t whole_vectors(int64_t n) { return rounded_up(n, WIDTH) * WIDTH; }

/* `x` has `depth` rows. */
static void pack_factor(struct factor *f, struct strided x, int64_t depth, int64_t columns)
{
    f->depth = depth;
    f->vectors = rounded_up(columns, WIDTH);
    pack_panels(f->panels, x.data, x.step[0], 1, depth, columns);
    carried zeros = carry(K(0.0));
    for (int64_t i = 0; i < depth * f->vectors; i++)
        zeros = carry(carried_value(zeros) + load_some(f->panels + i * WIDTH, WIDTH) * K(0.0));
    f->is_finite = !any(is_nan(carried_value(zeros)));
}

OUT_OF_LINE void sum_counted_terms(strided a, int64_t rows, const real *x, int64_t depth,
                                   real tile[])
{
    for (int64_t r = 0; r < rows; r++) {
        carried sum = carry(K(0.0));
        for (int64_t p = 0; p < depth; p++) {
            const scalar weight = from_entry(a, r, p).at->part[0];
            if (weight != 0)
                sum = accumulate(sum, splat(weight), x[p], false);
        }
        tile[r] = carried_value(sum);
    }
}

/* The microkernel, for vector j of a factor from its row `top` on. */
INLINE void sum_tile(strided a, int64_t rows, const struct factor *f, int64_t j, int64_t top,
                     int64_t depth, real tile[])
{
    const real *x = vectors_at(f->panels) + j * f->depth + top;
    if (f->is_finite)
        microkernel(a, rows, x, depth, false, tile);
    else
        sum_counted_terms(a, rows, x, depth, tile);
}

INLINE void add_to(scalar *to, real x) { store_some(to, WIDTH, x + load_some(to, WIDTH)); }

static void put_gradient(const struct strided *to, int64_t member, int64_t first, int64_t rows,
                         int64_t columns, scalar *x)
{
    for (int64_t i = 0; i < rows; i++, x += whole_vectors(columns)) {
        const struct line line = row_in(to, member, first + i);
        scalar *row = is_ready(line) ? line.at : x;
        FOR_LANES(columns, c, count,
                  store_some(row + c, count, canonical(load_some(x + c, WIDTH))));
        if (row == x)
            lb_scatter_line(columns, x, line);
    }
}

OUT_OF_LINE void find_dq(const struct job *j, const struct strip *s, const scalar *ds)
{
    const int64_t pitch = j->keys.vectors * WIDTH;
    memset(j->dq, 0, (size_t)(s->rows * pitch) * sizeof(scalar));
    for (int64_t top = 0; top < s->n; top += PANEL)
        for (int64_t c = 0; c < j->keys.vectors; c++)
            for (int64_t i = 0, rows = 0; i < s->rows; i += rows) {
                real tile[MR];
                rows = height_for(s->rows - i);
                sum_tile((strided){(const stored *)(ds + top * STRIP + i), 1, STRIP}, rows,
                         &j->keys, c, top, least(PANEL, s->n - top), tile);
                for (int64_t r = 0; r < rows; r++)
                    add_to(j->dq + (i + r) * pitch + c * WIDTH, tile[r]);
            }
    put_gradient(&j->a->dq, s->member, s->first, s->rows, j->a->d, j->dq);
}

/* The exponentials become the weights. */
OUT_OF_LINE void find_p(const struct strip *s, const scalar *scores, const scalar *sums, scalar *p)
{
    FOR_STRIP(s, u, i)
    {
        const real sum = load_some(sums + u * WIDTH, WIDTH);
        real weight = softmax_entry(load_some(p + i, WIDTH), sum);
        if (any(is_nan(sum)))
            weight = seen_weight(weight, load_some(scores + i, WIDTH));
        store_some(p + i, WIDTH, weight);
    }
}

/* dp becomes ds. The terms that do not count can only make a mean NaN. */
OUT_OF_LINE void find_ds(const struct strip *s, const scalar *p, scalar *dp, scalar scale)
{
    real means[STRIP_VECTORS];
    bool has_nan = false;
    reduce_columns(s->n, s->vectors * WIDTH, LB_DOT, p, dp, means);
    for (int64_t u = 0; u < s->vectors; u++)
        has_nan |= any(is_nan(means[u]));
    if (has_nan) {
        FOR_STRIP(s, u, i)
        store_some(dp + i, WIDTH, if_weighted(load_some(p + i, WIDTH), load_some(dp + i, WIDTH)));
        reduce_columns(s->n, s->vectors * WIDTH, LB_DOT, p, dp, means);
    }
    FOR_STRIP(s, u, i)
    store_some(
        dp + i, WIDTH,
        score_gradient(load_some(p + i, WIDTH), load_some(dp + i, WIDTH), means[u], splat(scale)));
}

static void differentiate_strip(const struct job *j, const struct strip *s, scalar *p, scalar *ds)
{
    const struct attention_gradients *a = j->a;
    scalar sums[STRIP];
    find_exps(&j->forward, 0, s, j->key_rows, j->queries, j->room, ds, p, sums);
    find_p(s, ds, sums, p);
    pack_strip(s, &a->g, 0, a->e, j->room);
    multiply_strip(s, j->value_rows, s->n, a->e, j->room.packed, ds);
    find_ds(s, p, ds, (scalar)a->scale);
    find_dq(j, s, ds);
    memset(p + s->n * STRIP, 0, sizeof(scalar[MR][STRIP]));
    memset(ds + s->n * STRIP, 0, sizeof(scalar[MR][STRIP]));
}

/* Adds to dk or dv the product of the strips' `weights` with their rows of x. */
OUT_OF_LINE void add_panel(struct job *j, const struct strip strips[], int64_t count,
                           const scalar *weights, const struct strided *x, int64_t columns,
                           scalar *gradient)
{
    const struct factor *f = &j->factors;
    const int64_t depth = least(PANEL, j->a->m - strips->first), pitch = whole_vectors(columns);
    scalar *room = lies_by_rows(x, depth, columns) ? NULL : j->room.rows;
    pack_factor(&j->factors, rows_of(x, strips->member, strips->first, depth, columns, room), depth,
                columns);
    int64_t n = 0;
    for (int64_t k = 0; k < count; k++)
        n = most(n, strips[k].n);
    for (int64_t key = 0; key < n; key += MR)
        for (int64_t c = 0; c < f->vectors; c++) {
            real tiles[STRIPS][MR];
            int64_t found = 0;
            for (int64_t k = 0; k < count; k++)
                if (key < strips[k].n)
                    sum_tile((strided){(const stored *)(weights + k * j->strip_size + key * STRIP),
                                       STRIP, 1},
                             MR, f, c, k * STRIP, strips[k].rows, tiles[found++]);
            UNROLL
            for (int64_t r = 0; r < MR; r++) {
                carried sum = carry(tiles[0][r]);
                for (int64_t k = 1; k < found; k++)
                    sum = carry(carried_value(sum) + tiles[k][r]);
                add_to(gradient + (key + r) * pitch + c * WIDTH, carried_value(sum));
            }
        }
}

static void do_member(struct job *j, int64_t member, int64_t n)
{
    const struct attention_gradients *a = j->a;
    if (member == 0 || a->k.stride) {
        const struct strided k = rows_of(&a->k, member, 0, n, a->d, j->k);
        j->key_rows = k.data;
        pack_factor(&j->keys, k, n, a->d);
    }
    if (member == 0 || a->v.stride)
        j->value_rows = rows_of(&a->v, member, 0, n, a->e, j->v).data;
    memset(j->dk, 0, (size_t)((a->n + MR) * whole_vectors(a->d)) * sizeof(scalar));
    memset(j->dv, 0, (size_t)((a->n + MR) * whole_vectors(a->e)) * sizeof(scalar));
    for (int64_t first = 0; first < a->m; first += PANEL) {
        const int64_t count = least(STRIPS, rounded_up(a->m - first, STRIP));
        struct strip strips[STRIPS] = {0};
        for (int64_t k = 0; k < count; k++) {
            strips[k] = strip_of(&j->forward, 0, member, first + k * STRIP);
            differentiate_strip(j, &strips[k], j->p + k * j->strip_size, j->ds + k * j->strip_size);
        }
        add_panel(j, strips, count, j->ds, &a->q, a->d, j->dk);
        add_panel(j, strips, count, j->p, &a->g, a->e, j->dv);
    }
    put_gradient(&a->dk, member, 0, a->n, a->d, j->dk);
    put_gradient(&a->dv, member, 0, a->n, a->e, j->dv);
}

LANE_KERNEL(lb_attention_gradients_kernel)(const struct problem *p)
{
    const struct attention_gradients *a = &p->attention_gradients;
    const int64_t n = a->causal ? least(a->n, a->m) : a->n, d = a->d, e = a->e;
    const int64_t strips = least(STRIPS, rounded_up(a->m, STRIP));
    struct job j = {a, .forward = forward_of(a)};
    const struct array arrays[] = {{&j.p, n + MR, strips * STRIP, true},
                                   {&j.ds, n + MR, strips * STRIP, true},
                                   {&j.queries, d, STRIP, true},
                                   {&j.room.rows, PANEL, room_for_strip(&j.forward), true},
                                   {&j.room.packed, room_for_strip(&j.forward), STRIP, true},
                                   {&j.factors.panels, PANEL, whole_vectors(most(d, e)), true},
                                   {&j.keys.panels, n, whole_vectors(d), true},
                                   {&j.k, n, d, !is_dense(&a->k, n, d)},
                                   {&j.v, n, e, !is_dense(&a->v, n, e)},
                                   {&j.dq, STRIP, whole_vectors(d), true},
                                   {&j.dk, a->n + MR, whole_vectors(d), true},
                                   {&j.dv, a->n + MR, whole_vectors(e), true}};
    void *room = make_room(arrays, sizeof arrays / sizeof *arrays);
    if (!room)
        return LB_NO_MEMORY;
    j.strip_size = (n + MR) * STRIP;
    for (int64_t member = 0; member < a->count; member++)
        do_member(&j, member, n);
    free_aligned(room);
    return LB_SUCCESS;
}
