/* Attention in f32 on the CPU, for a strip of queries at a time. This file is compiled once for
   each build. */
#include LB_LANES

#include "attention/strips.h"
#include "attention/wider_product.h"

#define WIDER(name) BUILT_AS(name, f64, LB_BUILD)

values_widener WIDER(lb_widen_values_);
strip_product WIDER(lb_wider_strip_);

struct job {
    const struct attention *a;
    int64_t origin;
    struct strip_room room;
    scalar *weights, *queries, *k, *v, *wide, *out;
};

static lb_status attend(const struct job *j, const struct strip *s, const scalar *keys,
                        struct strided v, const struct wide_values *wide)
{
    const struct attention *a = j->a;
    weigh_strip(a, j->origin, s, keys, j->queries, j->room, j->weights, j->weights);
    const struct weighted_sum w = {1,
                                   .m = s->rows,
                                   .k = s->n,
                                   .n = a->e,
                                   .a = transposed(matrix_at(j->weights, STRIP)),
                                   .b = v,
                                   .c = place_of_rows(&a->out, s->member, s->first, a->e, j->out)};
    const lb_status status = WIDER(lb_wider_strip_)(&w, wide);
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
