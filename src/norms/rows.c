/* The norms on the CPU, a few rows at a time, so that each pass finds them in the cache and their
   sums fill vectors. This file is compiled once for each precision and build. */
#include LB_LANES

#include "norms/formulas.h"
#include "norms/problem.h"
#include "operations/copy.h"
#include "operations/lane_kernels.h"
#include "runtime/counts.h"
#include "sums/whole_vectors.h"

enum { MOST_ROWS = 32, BLOCK = (32 << 10) / sizeof(scalar) };
_Static_assert(MOST_ROWS % WIDTH == 0, "the rows' numbers must fill whole vectors");

/* Row i starts at x + i pitch. */
struct rows {
    const scalar *x;
    int64_t pitch, count;
    scalar means[MOST_ROWS], scales[MOST_ROWS];
};

struct job {
    struct layer_norm norm;
    bool is_centred;
    int64_t n;
    const scalar *weight, *bias;
    scalar *gathered, *terms; /* each has room for a block of rows */
};

INLINE void put_terms(int64_t n, const scalar *x, real mean, bool is_centred, scalar *terms)
{
    FOR_LANES(n, i, count, {
        const real value = load_some(x + i, count);
        store_some(terms + i, count, is_centred ? value - mean : value * value);
    });
}

static void reduce(int operation, int64_t rows, int64_t n, const scalar *x, int64_t pitch,
                   scalar *out)
{
    const lb_reduction r = {operation, OWN_TYPE, 0, rows, n, {pitch, 1}, {pitch, 1}, {1, 1}};
    (void)lb_reduce(&r, x, x, out);
}

static void measure(const struct job *j, struct rows *r, real epsilon)
{
    const int64_t n = j->n;
    const real share = splat((scalar)share_of_squares(j->is_centred, (double)n));
    if (j->is_centred)
        reduce(LB_MEAN, r->count, n, r->x, r->pitch, r->means);
    for (int64_t i = 0; i < r->count; i++)
        if (j->is_centred)
            put_terms(n, r->x + i * r->pitch, splat(r->means[i]), true, j->terms + i * n);
        else
            put_terms(n, r->x + i * r->pitch, K(0.0), false, j->terms + i * n);
    reduce(j->is_centred ? LB_DOT : LB_MEAN, r->count, n, j->terms, n, r->scales);
    for (int64_t i = 0; i < r->count; i += WIDTH)
        store_some(r->scales + i, WIDTH,
                   scale_from(load_some(r->scales + i, WIDTH), share, epsilon));
}

static void put_row(const struct job *j, const struct rows *r, int64_t row, int64_t member)
{
    const struct line out = vector_in(&j->norm.y, member);
    const scalar *x = r->x + row * r->pitch, *weight = j->weight, *bias = j->bias;
    scalar *y = is_ready(out) ? out.at : j->terms;
    const real mean = splat(r->means[row]), scale = splat(r->scales[row]);
    FOR_LANES(j->n, i, count, {
        store_some(y + i, count,
                   norm_entry(load_some(x + i, count) - mean, scale,
                              weight ? load_some(weight + i, count) : NO_WEIGHT,
                              bias ? load_some(bias + i, count) : NO_BIAS));
    });
    if (!is_ready(out))
        lb_scatter_line(j->n, y, out);
}

/* Returns the scale that is reported. */
COLD scalar put_in_units(const struct job *j, const struct rows *r, int64_t row, int64_t member,
                         scalar unit)
{
    scalar *x = j->gathered + row * j->n;
    for (int64_t i = 0; i < j->n; i++)
        x[i] = r->x[row * r->pitch + i] * unit;
    struct rows one = {x, 0, 1, {0}, {0}};
    measure(j, &one, epsilon_in(splat(unit), splat((scalar)j->norm.epsilon)));
    put_row(j, &one, 0, member);
    return one.scales[0] * unit;
}

/* A weight or a bias, which is gathered again only if each member has its own. */
static const scalar *parameter(const struct strided *x, int64_t member, int64_t n, scalar *room)
{
    const struct line line = vector_in(x, member);
    if (!x->type || is_ready(line))
        return x->type ? line.at : NULL;
    if (member == 0 || x->stride)
        lb_gather_line(n, line, room, OWN_TYPE);
    return room;
}

static void normalise_block(struct job *j, int64_t first, int64_t count, scalar *room)
{
    const struct layer_norm *p = &j->norm;
    struct rows r = {j->gathered, j->n, count, {0}, {0}};
    if (j->n && is_ready(vector_in(&p->x, first))) {
        r.x = start_of(&p->x, first);
        r.pitch = p->x.stride;
    }
    for (int64_t i = 0; r.x == j->gathered && i < count; i++)
        lb_gather_line(j->n, vector_in(&p->x, first + i), j->gathered + i * j->n, OWN_TYPE);
    measure(j, &r, splat((scalar)p->epsilon));

    scalar units[MOST_ROWS];
    for (int64_t i = 0; i < count; i += WIDTH)
        store_some(units + i, WIDTH,
                   unit_for(load_some(r.scales + i, WIDTH), load_some(r.means + i, WIDTH)));
    for (int64_t i = 0, member = first; i < count; i++, member++) {
        j->weight = parameter(&p->weight, member, j->n, room);
        j->bias = parameter(&p->bias, member, j->n, room + j->n);
        if (units[i] == 1)
            put_row(j, &r, i, member);
        else
            r.scales[i] = put_in_units(j, &r, i, member, units[i]);
        if (p->mean.type)
            *(scalar *)start_of(&p->mean, member) = r.means[i];
        if (p->scale.type)
            *(scalar *)start_of(&p->scale, member) = r.scales[i];
    }
}

LANE_KERNEL(lb_norm_kernel)(const struct problem *p)
{
    const int64_t n = p->size[0];
    const int64_t rows = least(least(p->count, MOST_ROWS), BLOCK / (n + 1) + 1);
    scalar *room = allocate_bytes((2 + 2 * (double)rows) * (double)n * sizeof(scalar));
    if (!room)
        return LB_NO_MEMORY;
    struct job j = {as_layer_norm(p), p->operation == LB_LAYER_NORM, n, .gathered = room + 2 * n,
                    .terms = room + (2 + rows) * n};
    for (int64_t first = 0; first < p->count; first += rows)
        normalise_block(&j, first, least(rows, p->count - first), room);
    free_aligned(room);
    return LB_SUCCESS;
}
