/* The quick step of a weighted sum for a strip of queries, whose values have been widened once for
   all strips. This file is compiled once for each build. */
#include LB_LANES

#include "attention/wider_steps.h"

/* A panel of so many rows' weights stays in the first cache, and makes whole or nearly whole tiles.
 */
enum { ROWS = WIDTH > 8 ? STRIP : STRIP / 2, ROW_VECTORS = ROWS / WIDTH };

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
    memset(room.norms, 0, (size_t)room.vectors * sizeof(real));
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

/* Widens a panel of some rows, and returns whether any weight is not zero. Masks leave long
   stretches that are. */
INLINE bool take_weights(const float *a, int64_t rows, int64_t depth, scalar *to, real squares[])
{
    bool has_weight = false;
    for (int64_t i = 0; i < rows; i += WIDTH) {
        carried even = carry(K(0.0)), odd = even;
        for (int64_t p = 0; p < depth; p++) {
            const real x = widened(a + p * STRIP + i, 1, WIDTH);
            const carried next = accumulate(even, x, x, false);
            store_some(to + p * ROWS + i, WIDTH, x);
            even = odd;
            odd = next;
        }
        const real sum = carried_value(even) + carried_value(odd);
        squares[i / WIDTH] += sum;
        has_weight |= any(invert(is_zero(sum)));
    }
    return has_weight;
}

OUT_OF_LINE void add_panel(const struct weighted_sum *w, const struct wide_values *v, int64_t first,
                           int64_t top, real squares[])
{
    const struct room room = room_of(v);
    const int64_t rows = least(ROWS, w->m - first), depth = least(PANEL, w->k - top);
    real a[PANEL * ROW_VECTORS];
    if (!take_weights((const float *)w->a.data + top * STRIP + first, rows, depth, (scalar *)a,
                      squares + first / WIDTH))
        return;
    for (int64_t j = 0; j < room.vectors; j++)
        for (int64_t i = 0; i < rows; i += MR)
            add_tile((strided){(const stored *)a + i, 1, ROWS}, least(MR, rows - i),
                     micro_panel(v, room, top, j), depth,
                     room.sums + (first + i) * room.vectors + j, room.vectors);
}

strip_product BUILT(lb_wider_strip_);

lb_status BUILT(lb_wider_strip_)(const struct weighted_sum *w, const struct wide_values *v)
{
    const struct room room = room_of(v);
    real squares[STRIP / WIDTH];
    memset(squares, 0, sizeof squares);
    memset(room.sums, 0, (size_t)(w->m * room.vectors) * sizeof(real));
    for (int64_t top = 0; top < w->k; top += PANEL)
        for (int64_t first = 0; first < w->m; first += ROWS)
            add_panel(w, v, first, top, squares);

    scalar bounds[STRIP];
    for (int64_t i = 0; i < w->m; i += WIDTH)
        store_some(bounds + i, WIDTH, bound_of_row(squares[i / WIDTH], w->k));
    lb_status status = LB_SUCCESS;
    for (int64_t i = 0; i < w->m && !status; i++)
        if (round_row(w->n, room.sums + i * room.vectors, bounds[i], room.norms,
                      row_in(&w->c, 0, i)))
            status = lb_mend_weighted_row(w, 0, i);
    return status;
}
