/* The quick step of a weighted sum for a strip of queries, whose values have been widened once for
   all strips. This file is compiled once for each build. */
#include LB_LANES

#include "attention/wider_steps.h"

/* The room has the columns' norms, a strip's sums, and then each panel's micro-panels. */
struct room {
    int64_t vectors;
    real *norms, *sums, *panels;
};

INLINE struct room room_of(const struct wide_values *v)
{
    const int64_t vectors = rounded_up(v->n, WIDTH);
    real *at = v->room;
    return (struct room){vectors, at, at + vectors, at + (1 + STRIP) * vectors};
}

INLINE real *micro_panel(const struct wide_values *v, struct room room, int64_t top, int64_t j)
{
    return room.panels + top * room.vectors + j * least(PANEL, v->k - top);
}

values_widener BUILT(lb_widen_values_);

void BUILT(lb_widen_values_)(const struct strided *b, const struct wide_values *v)
{
    enum { RUN = 16 }; /* rows that are read together, and so along their length */
    const struct room room = room_of(v);
    const int64_t pitch = b->step[0];
    memset(room.norms, 0, (size_t)((1 + STRIP) * room.vectors) * sizeof(real));
    for (int64_t first = 0; first < v->k; first += RUN) {
        const int64_t rows = least(RUN, v->k - first);
        FOR_LANES(v->n, left, count, {
            const float *from = (const float *)b->data + first * pitch + left;
            real *to = micro_panel(v, room, first - first % PANEL, left / WIDTH) + first % PANEL;
            carried squares = carry(K(0.0));
            for (int64_t p = 0; p < rows; p++) {
                prefetch(from, (p + RUN) * pitch * (int64_t)sizeof *from);
                const real x = widened(from + p * pitch, 1, count);
                store_some((scalar *)(to + p), WIDTH, x);
                squares = accumulate(squares, x, x, false);
            }
            room.norms[left / WIDTH] += carried_value(squares);
        });
    }
    for (int64_t j = 0; j < room.vectors; j++)
        room.norms[j] = sqrt(room.norms[j]);
}

panel_adder BUILT(lb_add_wide_panel_);

void BUILT(lb_add_wide_panel_)(const struct wide_panel *a, const struct wide_values *v)
{
    const struct room room = room_of(v);
    for (int64_t j = 0; j < room.vectors; j++)
        for (int64_t i = 0, rows = 0; i < a->rows; i += rows) {
            rows = height_for(a->rows - i);
            add_tile((strided){(const stored *)(a->weights + i), 1, a->pitch}, rows,
                     micro_panel(v, room, a->top, j), a->depth,
                     room.sums + (a->first + i) * room.vectors + j, room.vectors);
        }
}

strip_rounder BUILT(lb_round_strip_);

lb_status BUILT(lb_round_strip_)(const struct weighted_sum *w, const double squares[STRIP],
                                 const struct wide_values *v)
{
    const struct room room = room_of(v);
    scalar bounds[STRIP];
    for (int64_t i = 0; i < w->m; i += WIDTH)
        store_some(bounds + i, WIDTH, bound_of_row(load_some(squares + i, WIDTH), w->k));
    lb_status status = LB_SUCCESS;
    for (int64_t i = 0; i < w->m && !status; i++)
        if (round_row(w->n, room.sums + i * room.vectors, bounds[i], room.norms,
                      row_in(&w->c, 0, i)))
            status = lb_mend_weighted_row(w, 0, i);
    memset(room.sums, 0, (size_t)(w->m * room.vectors) * sizeof(real));
    return status;
}
