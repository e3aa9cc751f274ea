/* A convolution of many small groups, with a group in each lane.

   One sample of the groups' images is packed, inside a border of zeros. A term is then one offset
   from a place, so a few neighbouring results are summed side by side with no tests. */
#pragma once

#include "convolution/kernels.h"
#include "matrix/pack_lanes.h"
#include "matrix/workspace.h"

enum { TOGETHER = 5 }; /* results, whose sums leave room for a weight in the registers */

struct lanes_job {
    const lb_convolution *s;
    struct range reach[3];
    lb_grid terms, places;   /* in the packed image */
    int64_t step[4], origin; /* of that image */
    element *image, *weights, *sums;
    int64_t *offsets; /* of the terms */
    int64_t groups;
};

/* All `count` of a grid's points, of which v has one line. */
INLINE void pack_grid(element *to, const stored *at, const lb_grid *g, int64_t count, vectors v)
{
    for (int64_t i = 0; i < count; i += v.length)
        pack_vectors(to + i, at + offset_in(g, numeral_in(g, i)), v);
}

/* The part of a sample that the windows reach. */
OUT_OF_LINE void pack_sample(const struct lanes_job *j, const struct strided *x, const stored *at)
{
    struct range inside[3];
    for (int i = 0; i < 3; i++)
        inside[i] =
            (struct range){most(j->reach[i].first, 0), least(j->reach[i].end, j->s->size[i])};
    const vectors row = {x->step[4], x->stride, inside[2].end - inside[2].first, j->groups};
    for (int64_t c = 0; c < j->terms.length[0] && row.length > 0; c++)
        for (int64_t d = inside[0].first; d < inside[0].end; d++)
            for (int64_t h = inside[1].first, w = inside[2].first; h < inside[1].end; h++)
                pack_vectors(
                    j->image + (j->origin + c * j->step[0] + d * j->step[1] + h * j->step[2] + w),
                    at + c * x->step[1] + d * x->step[2] + h * x->step[3] + w * x->step[4], row);
}

INLINE void sum_windows(const struct lanes_job *j, const element *weights, int64_t k,
                        const element *const windows[TOGETHER], element value[TOGETHER])
{
    for (int64_t panel = 0; panel < k; panel += PANEL) {
        carried sum[TOGETHER];
        UNROLL
        for (int e = 0; e < TOGETHER; e++)
            sum[e] = carry(K(0.0));
        for (int64_t p = panel; p < least(panel + PANEL, k); p++) {
            const real weight = load_real((const char *)(weights + p));
            UNROLL
            for (int e = 0; e < TOGETHER; e++)
                sum[e] = carry(fma(weight, load_real((const char *)(windows[e] + j->offsets[p])),
                                   carried_value(sum[e])));
        }
        UNROLL
        for (int e = 0; e < TOGETHER; e++)
            store_packed(value + e, (panel ? load_real((const char *)(value + e)) : K(0.0)) +
                                        carried_value(sum[e]));
    }
}

/* One row of one sample, a line of y at a time. */
OUT_OF_LINE void convolve_row(const struct lanes_job *j, const element *weights,
                              const element *bias, stored *y)
{
    const lb_grid_rows *results = &j->s->y;
    lb_grid sample = results->columns;
    sample.length[0] = 1;
    const struct spacing line = spacing_of(&sample);
    const int64_t k = points_in(&j->terms);
    numeral place = {{0}};
    for (int64_t done = 0, length = 0; done < points_in(&sample); done += length) {
        length = least(line.length - done % line.length, PANEL);
        stored *to = y + offset_in(&sample, place);
        for (int64_t i = 0; i < length; i += TOGETHER) {
            const element *windows[TOGETHER];
            for (int e = 0; e < TOGETHER; e++) {
                windows[e] = i + e < length ? j->image + offset_in(&j->places, place) : windows[0];
                place = i + e < length ? next_in(&sample, place) : place;
            }
            sum_windows(j, weights, k, windows, j->sums + i);
        }
        for (int64_t i = 0; bias && i < length; i++)
            store_packed(j->sums + i, j->sums[i] + *bias);
        unpack_vectors(j->sums, to, (vectors){line.step, results->stride, length, j->groups});
    }
}

INLINE void convolve_groups(const struct lanes_job *j, const struct convolution *c, int64_t member)
{
    const lb_convolution *s = j->s;
    const lb_grid_rows *w = &s->weight;
    const struct spacing line = spacing_of(&w->columns);
    const int64_t k = points_in(&s->terms);
    element *biases = j->weights + s->rows * k;
    for (int64_t i = 0; i < s->rows; i++)
        pack_grid(j->weights + i * k,
                  (const stored *)c->weight.data + w->first + member * w->stride + i * w->row,
                  &w->columns, k, (vectors){line.step, w->stride, line.length, j->groups});
    if (s->has_bias)
        pack_singly(biases, start_of(&c->bias, member),
                    (vectors){s->bias_step, s->bias_stride, s->rows, j->groups}, 0);
    stored *y = (stored *)c->y.data + s->y.first + member * s->y.stride;
    for (int64_t n = 0; n < c->n; n++, y += s->y.columns.step[0]) {
        pack_sample(j, &c->x, (const stored *)start_of(&c->x, member) + n * c->x.step[0]);
        for (int64_t i = 0; i < s->rows; i++)
            convolve_row(j, j->weights + i * k, s->has_bias ? biases + i : NULL, y + i * s->y.row);
    }
}

static lb_status convolve_depthwise(const struct part *p)
{
    const lb_convolution *s = p->shape;
    struct lanes_job j = {s, .terms = s->terms, .places = s->places, .step[3] = 1};
    int64_t first = 0; /* of the first term at the first place */
    for (int i = 2; i >= 0; i--) {
        j.reach[i] = reach_of(s, i);
        j.step[i] = j.step[i + 1] * (j.reach[i].end - j.reach[i].first);
        j.terms.step[i + 1] = s->terms.move[i] * j.step[i + 1];
        j.places.step[i + 1] = s->places.move[i] * j.step[i + 1];
        j.origin -= j.reach[i].first * j.step[i + 1];
        first += (s->origin[i] - j.reach[i].first) * j.step[i + 1];
    }
    j.terms.step[0] = j.step[0];
    const int64_t k = points_in(&s->terms), image = s->terms.length[0] * j.step[0];
    const int64_t elements = image + s->rows * (k + 1) + PANEL + TOGETHER;
    j.offsets = allocate_bytes((double)k * sizeof *j.offsets);
    j.image =
        allocate_aligned(WORKSPACE_ALIGNMENT, aligned_size(elements * (int64_t)sizeof(element)));
    const lb_status status = j.offsets && j.image ? LB_SUCCESS : LB_NO_MEMORY;
    if (!status) {
        j.sums = j.image + image;
        j.weights = j.sums + PANEL + TOGETHER;
        memset(j.image, 0, (size_t)image * sizeof(element));
        numeral term = {{0}};
        for (int64_t i = 0; i < k; i++, term = next_in(&j.terms, term))
            j.offsets[i] = first + offset_in(&j.terms, term);
        for (int64_t member = p->members.first; member < p->members.end; member += NR) {
            j.groups = least(p->members.end - member, NR);
            convolve_groups(&j, p->problem, member);
        }
    }
    free_aligned(j.offsets);
    free_aligned(j.image);
    return status;
}
