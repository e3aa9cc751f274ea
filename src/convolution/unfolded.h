/* A convolution by Goto's loops around the products' microkernel.

   A block of the unfolded image, of KC terms and NC places, is packed into micro-panels and lives
   in the second cache. The weights are read where they lie if their terms are neighbours. The sums
   of up to MC rows stay in a workspace until the last block of terms has been added. */
#pragma once

#include "convolution/unfold.h"
#include "matrix/workspace.h"
#include "product/macrokernel.h"

enum {
    KC = MOST_ACROSS,
    NC = (256 << 10) / (KC * sizeof(stored)),
    MC = 1032,
    STRIP = 48,  /* the rows that are packed and finished together: a multiple of MR */
    TURNED = 128 /* the places that are transposed together */
};

struct job {
    const lb_convolution *s;
    struct image x, weight;
    stored *y;
    const stored *bias;
    bool is_turned;
    element *packed, *rows; /* a block of x, and some rows of either factor */
    stored *sums;
    int64_t pitch; /* of the sums */
};

/* The elements from one row to the next in j->rows, or from one column of a strip to the next. */
#define ROW_PITCH ((KC + most(CACHE_LINE, NR)) / NR)
#define COLUMN_PITCH rounded_up(STRIP, NR)

/* How many lanes a load fills, if the lanes go along the first grid. */
INLINE int64_t lanes_loaded(const lb_grid *along, const lb_grid *across)
{
    const struct spacing line = spacing_of(along);
    return has_loads(line.step, across->step[0], across->length[0]) ? least(line.length, NR) : 0;
}

/* In a weight's gradient, and for patches, the image's rows go along the terms. */
INLINE void pack_image(const struct job *j, struct side places, struct side terms)
{
    const int64_t panel = panel_step(terms.count);
    if (NR == 1 || !j->is_turned) {
        places.pitch = panel;
        unfold(j->packed, &j->x, places, terms);
        return;
    }
    for (int64_t done = 0; done < places.count; done += TURNED) {
        const int64_t count = least(places.count - done, TURNED);
        unfold(j->rows, &j->x, terms,
               (struct side){places.grid, places.first + done, count, ROW_PITCH});
        for (int64_t i = 0; i < count; i += NR)
            pack_vectors(j->packed + (done + i) / NR * panel,
                         (const stored *)(j->rows + i * ROW_PITCH),
                         (vectors){1, ROW_PITCH * NR, terms.count, least(count - i, NR)});
    }
}

INLINE strided weights_of(const struct job *j, int64_t top, int64_t rows, struct side terms)
{
    const lb_grid_rows *w = &j->s->weight;
    const struct spacing line = spacing_of(&w->columns);
    if (line.step == 1 && terms.first % line.length + terms.count <= line.length) {
        const int64_t offset = offset_in(&w->columns, numeral_in(&w->columns, terms.first));
        return (strided){j->weight.data + j->weight.first + top * w->row + offset, w->row, 1};
    }
    const lb_grid down = {{j->s->rows, 1, 1, 1}, {w->row}, {0}};
    const bool by_rows = lanes_loaded(&w->columns, &down) > lanes_loaded(&down, &w->columns);
    const struct side strip = {&down, top, rows, by_rows ? ROW_PITCH : 1};
    terms = (struct side){&w->columns, terms.first, terms.count, by_rows ? 1 : COLUMN_PITCH};
    unfold(j->rows, &j->weight, by_rows ? terms : strip, by_rows ? strip : terms);
    return (strided){(const stored *)j->rows, strip.pitch * (by_rows ? NR : 1),
                     terms.pitch * (by_rows ? 1 : NR)};
}

/* While some rows meet the micro-panels, the next ones are fetched. */
INLINE void multiply_strip(const struct job *j, const block *b, strided a, int64_t height,
                           int64_t columns, stored *c)
{
    const int64_t lines = rounded_up(b->depth, CACHE_LINE);
    const int64_t each = rounded_up(lines, rounded_up(columns, NR));
    for (int64_t i = 0, rows = 0; i < height; i += rows) {
        rows = height_for(height - i);
        const strided some = from_entry(a, i, 0);
        const element *x = j->packed;
        for (int64_t k = 0, line = 0; k < columns; k += NR, x += panel_step(b->depth)) {
            for (const int64_t end = least(line + each, lines); line < end; line++)
                for (int64_t r = rows; r < rows + MR; r++)
                    prefetch(some.at, (r * a.row + line * CACHE_LINE) * (int64_t)sizeof(stored));
            multiply_tile(b, some, x, rows, c + i * j->pitch + k, j->pitch);
        }
    }
}

/* Some rows of sums along one line of y. */
struct results {
    const stored *sums;
    stored *y;
    int64_t rows, length, pitch, row, step;
};

INLINE void store_rows(struct results r, const scalar bias[])
{
    for (int64_t i = 0; i < r.rows; i++, r.sums += r.pitch, r.y += r.row) {
        for (int64_t k = 0; k < r.length; k += NR) {
            const real y = finished(load_element(r.sums + k) + splat(bias[i]));
            stored numbers[LANES];
            const bool is_whole = r.step == 1 && k + NR <= r.length;
            store_element(is_whole ? r.y + k : numbers, y);
            for (int64_t lane = 0; !is_whole && lane < least(r.length - k, NR); lane++)
                r.y[(k + lane) * r.step] = numbers[lane];
        }
    }
}

/* For channels that are neighbours. The last vector and the last block of rows may overlap the ones
   before them. */
INLINE void store_columns(struct results r, const scalar bias[])
{
    for (int64_t along = 0; along < r.length; along += NR)
        for (int64_t down = 0; down < r.rows; down += BLOCK_LANES) {
            const int64_t k = least(along, r.length - NR), i = least(down, r.rows - BLOCK_LANES);
            real rows[BLOCK_LANES];
            UNROLL
            for (int64_t e = i; e < i + BLOCK_LANES; e++)
                rows[e - i] = finished(load_element(r.sums + e * r.pitch + k) + splat(bias[e]));
            store_transposed((char *)(r.y + k * r.step + i), r.step * (int64_t)sizeof(stored),
                             rows);
        }
}

OUT_OF_LINE void finish_strip(const struct job *j, const stored *sums, int64_t top, int64_t rows,
                              struct side places)
{
    const lb_grid_rows *y = &j->s->y;
    const struct spacing line = spacing_of(&y->columns);
    scalar bias[STRIP];
    for (int64_t i = 0; i < rows; i++)
        bias[i] = j->bias ? j->bias[(top + i) * j->s->bias_step].part[0] : -(scalar)0;
    struct results r = {.rows = rows, .pitch = j->pitch, .row = y->row, .step = line.step};
    for (int64_t done = 0; done < places.count; done += r.length) {
        const int64_t place = places.first + done;
        r.sums = sums + done;
        r.y = j->y + top * y->row + offset_in(&y->columns, numeral_in(&y->columns, place));
        r.length = least(places.count - done, line.length - place % line.length);
        if (NR > 1 && r.row == 1 && rows >= BLOCK_LANES && r.length >= NR)
            store_columns(r, bias);
        else
            store_rows(r, bias);
    }
}

OUT_OF_LINE void convolve_block(const struct job *j, struct range rows, struct side places)
{
    const int64_t k = points_in(&j->s->terms);
    for (int64_t p = 0; p == 0 || p < k; p += KC) {
        const struct side terms = {&j->s->terms, p, least(k - p, KC), 1};
        const block b = {.alpha = {{1}}, .depth = terms.count, .clears = p == 0};
        if (k)
            pack_image(j, places, terms);
        for (int64_t top = rows.first; top < rows.end; top += STRIP) {
            const int64_t height = least(rows.end - top, STRIP);
            stored *sums = j->sums + (k > KC ? top - rows.first : 0) * j->pitch;
            if (k)
                multiply_strip(j, &b, weights_of(j, top, height, terms), height, places.count,
                               sums);
            if (p + KC >= k)
                finish_strip(j, sums, top, height, places);
        }
    }
}

/* The indices from a member's lowest element to its highest. */
INLINE struct range span_of(const struct strided *x, int64_t member, const int64_t lengths[5])
{
    struct range span = {x->first + member * x->stride, x->first + member * x->stride + 1};
    for (int i = 0; i < 5; i++) {
        if (lengths[i] == 0)
            return (struct range){0, 0};
        *(x->step[i] < 0 ? &span.first : &span.end) += (lengths[i] - 1) * x->step[i];
    }
    return span;
}

INLINE void start_member(struct job *j, const struct convolution *c, int64_t member)
{
    const lb_convolution *s = j->s;
    j->x = (struct image){c->x.data, s->first + member * s->stride,
                          span_of(&c->x, member, (int64_t[]){c->n, c->c, c->d, c->h, c->w}),
                          .size = {0}};
    memcpy(j->x.origin, s->origin, sizeof s->origin);
    memcpy(j->x.size, s->size, sizeof s->size);
    j->weight = (struct image){
        c->weight.data, s->weight.first + member * s->weight.stride,
        span_of(&c->weight, member, (int64_t[]){c->o, c->c, c->t, c->r, c->s}), .size = {1, 1, 1}};
    j->y = (stored *)c->y.data + s->y.first + member * s->y.stride;
    j->bias = start_of(&c->bias, member);
}

static lb_status convolve_unfolded(const struct part *p)
{
    const lb_convolution *s = p->shape;
    const int64_t k = points_in(&s->terms), columns = p->columns.end - p->columns.first;
    /* The blocks of places are of one size, since a short one would read the weights for little. */
    const int64_t panels = rounded_up(rounded_up(columns, rounded_up(columns, NC)), NR);
    const int64_t height = least(p->rows.end - p->rows.first, k > KC ? MC : STRIP);
    struct job j = {s, .pitch = panels * NR + most(CACHE_LINE, NR)};
    j.is_turned = 2 * lanes_loaded(&s->terms, &s->places) > 3 * lanes_loaded(&s->places, &s->terms);
    const int64_t packed = panels * panel_step(least(k, KC));
    const int64_t elements =
        packed + most((j.is_turned ? TURNED : STRIP) * ROW_PITCH, KC * COLUMN_PITCH);
    j.packed =
        allocate_aligned(WORKSPACE_ALIGNMENT, aligned_size((elements * NR + height * j.pitch) *
                                                           (int64_t)sizeof(stored)));
    if (!j.packed)
        return LB_NO_MEMORY;
    j.rows = j.packed + packed;
    j.sums = (stored *)(j.packed + elements);
    if (k == 0)
        memset(j.sums, 0, (size_t)(height * j.pitch) * sizeof(stored));
    for (int64_t member = p->members.first; member < p->members.end; member++) {
        start_member(&j, p->problem, member);
        for (int64_t left = p->columns.first; left < p->columns.end; left += panels * NR)
            for (int64_t top = p->rows.first; top < p->rows.end; top += MC)
                convolve_block(
                    &j, (struct range){top, least(top + MC, p->rows.end)},
                    (struct side){&s->places, left, least(p->columns.end - left, panels * NR), 0});
    }
    free_aligned(j.packed);
    return LB_SUCCESS;
}
