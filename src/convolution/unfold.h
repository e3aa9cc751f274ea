/* Copies a block of an unfolded image into lanes, straight from the image.

   The block has two indices, each in a grid. One goes along the lanes. Its points fall into a few
   runs that are evenly spaced in memory, and the other index moves all of them alike. So a run is
   one load, of which the lanes that belong to other runs or to the padding are dropped. The masks
   do not depend on the channel, so they are made once for each tap. */
#pragma once

#include "convolution/kernels.h"
#include "matrix/pack_lanes.h"

/* With more runs than this, single numbers are quicker. */
enum { MOST_RUNS = 4 };

enum { MOST_ACROSS = 2 * PANEL }; /* the points of the other index */

struct image {
    const stored *data;
    int64_t first;
    struct range span; /* the indices that may be read */
    int origin[3], size[3];
};

/* A vector's points. Those that it lacks are in no run. */
struct points {
    unsigned_scalar coordinate[3][LANES], run[LANES];
    int64_t offset[LANES];
    int64_t start[LANES]; /* where each run's lane 0 would be */
    int64_t count, runs, step;
    struct range span; /* of the offsets that the runs' loads read */
};

struct tap {
    int64_t offset;
    unsigned coordinate[3];
};

INLINE struct tap tap_in(const lb_grid *g, numeral n)
{
    return (struct tap){offset_in(g, n),
                        {coordinate_in(g, n, 0), coordinate_in(g, n, 1), coordinate_in(g, n, 2)}};
}

INLINE word load_word(const unsigned_scalar *at) { return bits(load_real((const char *)at)); }

INLINE void start_run(struct points *v, int64_t start)
{
    v->start[v->runs++] = start;
    v->span.first = least(v->span.first, start + least(v->step, 0) * NR);
    v->span.end = most(v->span.end, start + most(v->step, 0) * NR + 1);
}

/* It takes a row of the grid at a time, and returns the next point. */
INLINE numeral find_points(struct points *v, const lb_grid *g, numeral n)
{
    v->runs = 0;
    v->span = (struct range){INT64_MAX, INT64_MIN};
    for (int64_t lane = v->count; lane < NR; lane++)
        v->run[lane] = NR;
    for (int64_t lane = 0; lane < v->count; n = next_in(g, n)) {
        const int64_t end = least(lane + g->length[3] - n.digit[3], v->count);
        struct tap at = tap_in(g, n);
        if (!v->runs || at.offset - lane * v->step != v->start[v->runs - 1])
            start_run(v, at.offset - lane * v->step);
        for (n.digit[3] += end - lane - 1; lane < end; lane++) {
            for (int axis = 0; axis < 3; axis++)
                v->coordinate[axis][lane] = at.coordinate[axis];
            v->offset[lane] = at.offset;
            v->run[lane] = (unsigned_scalar)v->runs - 1;
            at.coordinate[2] += (unsigned)g->move[2];
            at.offset += v->step;
        }
    }
    return n;
}

INLINE mask is_inside(const struct image *x, const struct points *v, const struct tap *tap)
{
    mask inside = below(load_word(v->run), W(NR));
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const word at = (load_word(v->coordinate[axis]) + W(tap->coordinate[axis])) & W(0xffffffff);
        inside = both(inside, below(at, W(x->size[axis])));
    }
    return inside;
}

/* One tap of `count` channels. They are `step` apart in the image, and `pitch` in the copy. */
struct channels {
    int64_t first, step, count, pitch;
};

INLINE void merge(element *to, mask wanted, real x, bool is_first)
{
    store_packed(to, choose(wanted, x, is_first ? K(0.0) : load_real((const char *)to)));
}

/* The points are neighbours, or every other number, or else the channels are neighbours. */
INLINE void copy_run(element *to, const stored *at, int64_t step, struct channels c, mask wanted,
                     bool is_first)
{
    if (step == 1) {
        for (int64_t i = 0; i < c.count; i++, at += c.step, to += c.pitch) {
            prefetch(at, 3 * sizeof(element));
            merge(to, wanted, load_element(at), is_first);
        }
    } else if (step == 2) {
        for (int64_t i = 0; i < c.count; i++, at += c.step, to += c.pitch) {
            real even, odd;
            load_parts((const char *)at, &even, &odd);
            merge(to, wanted, part_order(even), is_first);
        }
    } else {
        for (int64_t next = 0; next < c.count; next += BLOCK_LANES) {
            const int64_t i = least(next, c.count - BLOCK_LANES);
            real columns[BLOCK_LANES];
            load_transposed((const char *)(at + i), step * (int64_t)sizeof *at, columns);
            UNROLL
            for (int k = 0; k < BLOCK_LANES; k++)
                merge(to + (i + k) * c.pitch, wanted, columns[k], is_first);
        }
    }
}

OUT_OF_LINE void copy_singly(element *to, const stored *data, const struct points *v,
                             struct channels c, const scalar is_wanted[])
{
    for (int64_t lane = 0; lane < NR; lane++) {
        scalar *number = (scalar *)to + lane;
        if (is_wanted[lane] == 0)
            for (int64_t i = 0; i < c.count; i++)
                number[i * c.pitch * NR] = 0;
        else
            for (int64_t i = 0, at = c.first + v->offset[lane]; i < c.count; i++, at += c.step)
                number[i * c.pitch * NR] = data[at].part[0];
    }
}

INLINE bool has_loads(int64_t step, int64_t channel_step, int64_t channels)
{
    return NR > 1 && (step == 1 || step == 2 || (channel_step == 1 && channels >= BLOCK_LANES));
}

INLINE void copy_tap(element *to, const struct image *x, const struct points *v, struct channels c,
                     mask inside)
{
    const int64_t last = (c.count - 1) * c.step;
    if (v->runs > MOST_RUNS || !has_loads(v->step, c.step, c.count) ||
        c.first + least(last, 0) + v->span.first < x->span.first ||
        c.first + most(last, 0) + v->span.end > x->span.end) {
        scalar is_wanted[LANES];
        store_real((char *)is_wanted, choose(inside, K(1.0), K(0.0)));
        copy_singly(to, x->data, v, c, is_wanted);
        return;
    }
    const word run = load_word(v->run);
    copy_run(to, x->data + c.first + v->start[0], v->step, c, both(inside, below(run, W(1))), true);
    for (int64_t r = 1; r < v->runs; r++)
        copy_run(to, x->data + c.first + v->start[r], v->step, c,
                 both(inside, below(run ^ W(r), W(1))), false);
}

/* Some of a grid's points, and the elements from one to the next in the copy: from one point, or
   from one vector of them. */
struct side {
    const lb_grid *grid;
    int64_t first, count, pitch;
};

OUT_OF_LINE void unfold(element *to, const struct image *x, struct side along, struct side across)
{
    const lb_grid *g = across.grid;
    const int64_t taps = g->length[1] * g->length[2] * g->length[3];
    const int64_t whole = across.count / taps, rest = across.count % taps;
    struct tap table[MOST_ACROSS];
    numeral n = numeral_in(g, across.first);
    for (int64_t i = 0; i < least(taps, across.count); i++, n = next_in(g, n)) {
        table[i] = tap_in(g, n);
        for (int axis = 0; axis < 3; axis++)
            table[i].coordinate[axis] += (unsigned)x->origin[axis];
    }
    struct points v = {.step = spacing_of(along.grid).step};
    n = numeral_in(along.grid, along.first);
    for (int64_t done = 0; done < along.count; done += NR, to += along.pitch) {
        v.count = least(along.count - done, NR);
        n = find_points(&v, along.grid, n);
        for (int64_t i = 0; i < least(taps, across.count); i++) {
            const struct channels c = {x->first + table[i].offset, g->step[0], whole + (i < rest),
                                       taps * across.pitch};
            copy_tap(to + i * across.pitch, x, &v, c, is_inside(x, &v, &table[i]));
        }
    }
}
