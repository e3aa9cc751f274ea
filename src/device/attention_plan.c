/* Cuts attention into blocks of members and of queries, whose scores share one workspace. A block
   takes a product, the kernel of scores.h, a softmax and a weighted sum. No choice here changes a
   result's bits. */
#include "device/score_plan.h"

struct scoring {
    lb_i64 count, m, n, reach;
    double scale;
    struct strided from, mask, to;
};

static lb_status launch_scores(struct scoring s, const struct launcher *l)
{
    const int type = product_type(s.to.type);
    lb_score_launch p = {s.m,
                         s.n,
                         s.reach,
                         view_of(&s.from, false),
                         view_of(&s.mask, false),
                         view_of(&s.to, false),
                         {0},
                         lb_bits_in(type, s.scale),
                         s.from.type,
                         s.mask.type,
                         s.to.type,
                         !s.mask.type || s.mask.type == LB_TYPE_BOOL,
                         1};
    while (p.width < least(rounded_up(s.n, bundle_length(type)), LB_SCORE_GROUP))
        p.width *= 2;
    const struct launch launch = {
        SCORE_KERNEL,
        type,
        {rounded_up(s.n, p.width * bundle_length(type)), rounded_up(s.m, LB_SCORE_GROUP / p.width),
         s.count},
        {ARGUMENT(p), ARGUMENT(s.from.data), ARGUMENT(s.mask.data), ARGUMENT(s.to.data)}};
    return lb_launch(l, launch, 3, p.first_group);
}

lb_status lb_launch_matrix_copy(lb_i64 count, lb_i64 m, lb_i64 n, struct strided from,
                                struct strided to, const struct launcher *l)
{
    const struct scoring s = {count, m, n, n, 1, from, .to = to};
    return m > 0 && n > 0 ? launch_scores(s, l) : LB_SUCCESS;
}

lb_status lb_launch_weights(const struct attention *a, lb_i64 reach, struct strided scores,
                            struct strided weights, const struct launcher *l)
{
    struct product p = product_of(&(struct gemm){a->count, .m = a->m, .k = a->d, .n = a->n,
                                                 .a = a->q, .b = turned(a->k), .c = scores});
    p.shape.highest = reach - 1;
    const struct scoring s = {a->count, a->m, a->n, reach, a->scale, scores, a->mask, scores};
    const struct problem softmax = {LB_SOFTMAX, .count = a->count * a->m, .size = {a->n},
                                    .operand = {as_rows(scores), as_rows(weights)}};
    lb_status status = lb_launch_product(&p, l);
    status = status ? status : launch_scores(s, l);
    return status ? status : lb_launch_reduction(&softmax, l);
}

/* The block's queries start at `origin`, and its values are wide. `sums` is room for results that
   are not. */
static lb_status launch_block(struct attention a, lb_i64 origin, struct strided scores,
                              struct strided sums, const struct launcher *l)
{
    const lb_i64 reach = a.causal ? origin + 1 : a.n;
    const bool is_narrow = a.out.type != scores.type;
    a.n = least(a.n, a.m - 1 + reach);
    scores = dense(scores, a.m, a.n);
    sums = is_narrow ? dense(sums, a.m, a.e) : a.out;
    const struct weighted_sum w = {a.count,     .m = a.m, .k = a.n, .n = a.e,
                                   .a = scores, .b = a.v, .c = sums};
    lb_status status = a.n ? lb_launch_weights(&a, reach, scores, scores, l) : LB_SUCCESS;
    status = status ? status : lb_launch_weighted_within(&w, reach, l);
    return status || !is_narrow ? status : lb_launch_matrix_copy(a.count, a.m, a.e, sums, a.out, l);
}

lb_status lb_launch_attention(const struct problem *problem, const struct launcher *l)
{
    struct attention a = problem->attention;
    a.n = a.causal ? least(a.n, a.m) : a.n;
    if (a.n > LB_LONGEST_DEVICE_ROW)
        return l->driver->noted(LB_ROW_TOO_LONG);
    const int type = product_type(a.q.type);
    const lb_i64 widened = type != a.q.type ? pitch_for(a.e) : 0, size = size_of(type);
    /* A member's widened values take about as much room as e rows of scores. */
    const struct extent block =
        block_for(a.count, a.m, most(1, pitch_for(a.n) + widened) * size, widened);
    const lb_i64 members = block.rows, queries = block.columns;
    if ((double)widened * (double)(a.n + queries) > 0x1p56)
        return l->driver->noted(LB_NO_MEMORY);

    struct strided scores = {.type = type}, sums = scores, values = scores;
    sums.first = members * queries * pitch_for(a.n);
    values.first = sums.first + members * queries * widened;
    const lb_i64 all = values.first + members * a.n * widened;
    lb_status status =
        l->driver->allocate(l->queue, (size_t)((all + 1) * size), UNFILLED, &scores.data);
    sums.data = values.data = scores.data;
    values = dense(values, a.v.stride ? a.n : 0, a.e);

    for (lb_i64 member = 0; member < a.count && !status; member += members) {
        struct attention b = a;
        b.count = least(members, a.count - member);
        b.k = part_of(a.k, member, 0);
        b.v = widened ? values : part_of(a.v, member, 0);
        if (widened && (member == 0 || a.v.stride))
            status = lb_launch_matrix_copy(a.v.stride ? b.count : 1, a.n, a.e,
                                           part_of(a.v, member, 0), values, l);
        for (lb_i64 first = 0; first < a.m && !status; first += queries) {
            b.m = least(queries, a.m - first);
            b.q = part_of(a.q, member, first);
            b.mask = part_of(a.mask, member, first);
            b.out = part_of(a.out, member, first);
            status = launch_block(b, first, scores, sums, l);
        }
    }
    return l->driver->release(l->queue, scores.data, status);
}
