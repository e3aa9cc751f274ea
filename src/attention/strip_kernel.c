/* Attention in f32 on the CPU, for a strip of queries at a time. This file is compiled once for
   each build. */
#include LB_LANES

#include "attention/strips.h"
#include "attention/wider_product.h"

#define WIDER(name) BUILT_AS(name, f64, LB_BUILD)

values_widener WIDER(lb_widen_values_);
panel_adder WIDER(lb_add_wide_panel_);
strip_rounder WIDER(lb_round_strip_);

/* A panel of so many queries' weights stays in the first cache, and makes nearly whole tiles. */
enum { ROWS = WIDTH > STRIP / 2 ? STRIP : STRIP / 2 };

struct job {
    const struct attention *a;
    int64_t origin;
    struct strip_room room;
    scalar *weights, *queries, *k, *v, *wide, *panel, *out;
};

/* Turns a panel of one vector of exponentials into weights, and widens those too. Returns whether
   any is not zero, since masks leave long stretches that are. The squares that underflow are
   nothing beside the largest, and a panel's roundings are within what the bound has to spare. */
OUT_OF_LINE bool take_weights(int64_t depth, scalar *x, const scalar *sums, double *wide,
                              double *squares)
{
    const real sum = load_some(sums, WIDTH);
    carried largest = carry(K(0.0)), panel = largest;
    for (int64_t p = 0; p < depth; p++, x += STRIP, wide += ROWS) {
        const real weight = softmax_entry(load_some(x, WIDTH), sum);
        store_some(x, WIDTH, weight);
        store_f64((char *)wide, weight);
        largest = carry(max(carried_value(largest), weight));
        panel = accumulate(panel, weight, weight, false);
    }
    scalar lanes[WIDTH];
    store_some(lanes, WIDTH, carried_value(panel));
    for (int i = 0; i < WIDTH; i++)
        squares[i] += (double)lanes[i];
    return any(invert(is_zero(carried_value(largest))));
}

static lb_status attend(const struct job *j, const struct strip *s, const scalar *keys,
                        struct strided v, const struct wide_values *wide)
{
    const struct attention *a = j->a;
    scalar sums[STRIP];
    double squares[STRIP] = {0};
    find_exps(a, j->origin, s, keys, j->queries, j->room, j->weights, j->weights, sums);
    for (int64_t top = 0; top < s->n; top += PANEL)
        for (int64_t first = 0; first < s->rows; first += ROWS) {
            const struct wide_panel panel = {first, least(ROWS, s->rows - first),
                                             top,   least(PANEL, s->n - top),
                                             ROWS,  (double *)j->panel};
            bool has_weight = false;
            for (int64_t i = first; i < first + panel.rows; i += WIDTH)
                has_weight |= take_weights(panel.depth, j->weights + top * STRIP + i, sums + i,
                                           panel.weights + i - first, squares + i);
            if (has_weight)
                WIDER(lb_add_wide_panel_)(&panel, wide);
        }
    const struct weighted_sum w = {1,
                                   .m = s->rows,
                                   .k = s->n,
                                   .n = a->e,
                                   .a = transposed(matrix_at(j->weights, STRIP)),
                                   .b = v,
                                   .c = place_of_rows(&a->out, s->member, s->first, a->e, j->out)};
    const lb_status status = WIDER(lb_round_strip_)(&w, squares, wide);
    put_rows(&a->out, s->member, s->first, s->rows, a->e, j->out);
    return status;
}

LANE_KERNEL(lb_attention_by_strips)(const struct problem *p)
{
    const struct attention *a = &p->attention;
    struct job j = {a, .origin = p->origin};
    const int64_t n = a->causal ? least(a->n, p->origin + a->m) : a->n;
    const struct array arrays[] = {
        {&j.weights, n, STRIP, true},
        {&j.queries, a->d, STRIP, true},
        {&j.room.rows, STRIP, room_for_strip(a), true},
        {&j.room.packed, KEYS_AT_ONCE, STRIP, true},
        {&j.k, n, a->d, !is_dense(&a->k, n, a->d)},
        {&j.v, n, a->e, !lies_by_rows(&a->v, n, a->e)},
        {&j.wide, 2 * wide_rows(n), rounded_up(a->e, WIDTH) * WIDTH, true},
        {&j.panel, 2 * PANEL, ROWS, true},
        {&j.out, STRIP, a->e, !lies_by_rows(&a->out, a->m, a->e)}};
    void *room = make_room(arrays, sizeof arrays / sizeof *arrays);
    lb_status status = room ? LB_SUCCESS : LB_NO_MEMORY;
    const struct wide_values wide = {n, a->e, j.wide};
    struct strided k = {0}, v = {0};
    for (int64_t member = 0; member < a->count && !status; member++) {
        if (member == 0 || a->k.stride)
            k = rows_of(&a->k, member, 0, n, a->d, j.k);
        if (member == 0 || a->v.stride) {
            v = rows_of(&a->v, member, 0, n, a->e, j.v);
            WIDER(lb_widen_values_)(&v, &wide);
        }
        for (int64_t first = 0; first < a->m && !status; first += STRIP) {
            const struct strip s = strip_of(a, p->origin, member, first);
            status = attend(&j, &s, k.data, v, &wide);
        }
    }
    free_aligned(room);
    return status;
}
