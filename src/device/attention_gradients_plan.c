/* Cuts attention's gradients into blocks of members and of queries. A block of queries is a whole
   number of panels, so no choice here changes a result's bits. */
#include "attention/gradients.h"
#include "device/score_plan.h"
#include "matrix/options.h"

/* Matrices of the working type in one workspace. `factor` has a block of q or of g, and `parts` has
 * the products of its strips. */
struct room {
    struct strided p, ds, means, factor, k, dq, dk, dv, parts;
};

static lb_status launch_gemm(struct gemm g, const struct launcher *l)
{
    const struct product p = product_of(&g);
    return has_entries(&p.shape) ? lb_launch_product(&p, l) : LB_SUCCESS;
}

static lb_status launch_clearing(lb_i64 count, lb_i64 m, lb_i64 n, struct strided c,
                                 const struct launcher *l)
{
    return launch_gemm((struct gemm){count, .m = m, .n = n, .a = c, .b = c, .c = c}, l);
}

/* The sizes and three of the matrices are those of `g`. */
static lb_status launch_step(int step, const struct gemm *g, struct strided parts, lb_i64 in_part,
                             double scale, const struct launcher *l)
{
    lb_gradient_launch p = {g->m,
                            g->n,
                            g->k,
                            view_of(&g->a, false),
                            view_of(&g->b, false),
                            view_of(&g->c, false),
                            view_of(&parts, false),
                            in_part,
                            rounded_up(g->n, bundle_length(g->c.type)),
                            {0},
                            lb_bits_in(g->c.type, scale),
                            step};
    const struct launch launch = {SCORE_GRADIENT_KERNEL,
                                  g->c.type,
                                  {rounded_up(g->m * p.width, LB_SCORE_GROUP), g->count},
                                  {ARGUMENT(p), ARGUMENT(g->c.data)}};
    return lb_launch(l, launch, 2, p.first_group);
}

/* c += a b, with no term whose factor in a is zero, in parts of so many terms. */
static lb_status launch_addition(struct gemm g, lb_i64 in_part, struct strided parts,
                                 const struct launcher *l)
{
    const lb_i64 count = rounded_up(g.k, in_part);
    const bool is_one_batch = count > 1 && g.k % in_part == 0; /* the members follow each other */
    lb_status status = LB_SUCCESS;
    parts = dense(parts, g.m, g.n);
    for (lb_i64 i = 0; i < (is_one_batch ? 1 : count) && !status; i++) {
        struct gemm part = g;
        part.k = least(in_part, g.k - i * in_part);
        part.a.first += i * in_part * g.a.step[1];
        part.b = part_of(g.b, 0, i * in_part);
        part.c = part_of(parts, i, 0);
        if (is_one_batch) {
            part.count *= count;
            part.a.stride /= count;
            part.b.stride /= count;
        } else {
            part.c.stride *= count;
        }
        status = launch_gemm(part, l);
    }
    return status || g.n == 0 ? status : launch_step(LB_ADDED_PARTS, &g, parts, in_part, 0, l);
}

/* Makes p and ds for a block that has keys. */
static lb_status launch_score_gradients(const struct attention_gradients *a, lb_i64 reach,
                                        const struct room *r, const struct launcher *l)
{
    const struct attention forward = forward_of(a);
    const struct gemm of_scores = {a->count, .m = a->m, .n = a->n, .a = r->ds, .c = r->p};
    const struct gemm of_dp = {a->count,  .m = a->m,     .n = a->n,
                               .a = r->p, .b = r->means, .c = r->ds};
    const struct gemm dp = {a->count,  .m = a->m,         .k = a->e, .n = a->n,
                            .a = a->g, .b = turned(a->v), .c = r->ds};
    const struct problem dots = {LB_DOT, .count = a->count * a->m, .size = {a->n},
                                 .operand = {as_rows(r->p), as_rows(r->ds), as_rows(r->means)}};
    lb_status status = lb_launch_weights(&forward, reach, r->ds, r->p, l);
    status = status ? status : launch_step(LB_SEEN_WEIGHTS, &of_scores, r->parts, 0, 0, l);
    status = status ? status : launch_gemm(dp, l);
    status = status ? status : launch_step(LB_IF_WEIGHTED, &of_dp, r->parts, 0, 0, l);
    status = status ? status : lb_launch_reduction(&dots, l);
    return status ? status : launch_step(LB_SCORE_GRADIENTS, &of_dp, r->parts, 0, a->scale, l);
}

/* Adds weights^T x to a gradient of the keys or of the values. */
static lb_status launch_transposed(const struct attention_gradients *a, struct strided weights,
                                   struct strided x, lb_i64 columns, struct strided gradient,
                                   const struct room *r, const struct launcher *l)
{
    const struct gemm g = {a->count,
                           .m = a->n,
                           .k = a->m,
                           .n = columns,
                           .a = turned(weights),
                           .b = dense(r->factor, a->m, columns),
                           .c = gradient};
    const lb_status status = lb_launch_matrix_copy(a->count, a->m, columns, x, g.b, l);
    return status ? status : launch_addition(g, STRIP, r->parts, l);
}

/* The block's queries start at `origin`. */
static lb_status launch_block(struct attention_gradients a, lb_i64 origin, struct room r,
                              const struct launcher *l)
{
    const lb_i64 reach = a.causal ? origin + 1 : a.n;
    a.n = least(a.n, a.m - 1 + reach);
    r.p = dense(r.p, a.m, a.n);
    r.ds = dense(r.ds, a.m, a.n);
    r.means = dense(r.means, a.m, 1);
    const struct gemm dq = {a.count, .m = a.m, .k = a.n, .n = a.d, .a = r.ds, .b = r.k, .c = r.dq};
    lb_status status = launch_clearing(a.count, a.m, a.d, r.dq, l);
    if (a.n > 0) {
        status = status ? status : launch_score_gradients(&a, reach, &r, l);
        status = status ? status : launch_addition(dq, a.n, r.parts, l);
        status = status ? status : launch_transposed(&a, r.ds, a.q, a.d, r.dk, &r, l);
        status = status ? status : launch_transposed(&a, r.p, a.g, a.e, r.dv, &r, l);
    }
    return status ? status : lb_launch_matrix_copy(a.count, a.m, a.d, r.dq, a.dq, l);
}

static lb_status launch_members(const struct attention_gradients *a, lb_i64 queries,
                                const struct room *r, const struct launcher *l)
{
    lb_status status = lb_launch_matrix_copy(a->count, a->n, a->d, a->k, r->k, l);
    status = status ? status : launch_clearing(a->count, a->n, a->d, r->dk, l);
    status = status ? status : launch_clearing(a->count, a->n, a->e, r->dv, l);
    for (lb_i64 first = 0; first < a->m && !status; first += queries) {
        struct attention_gradients b = *a;
        b.m = least(queries, a->m - first);
        b.q = part_of(a->q, 0, first);
        b.mask = part_of(a->mask, 0, first);
        b.g = part_of(a->g, 0, first);
        b.dq = part_of(a->dq, 0, first);
        status = launch_block(b, first, *r, l);
    }
    status = status ? status : lb_launch_matrix_copy(a->count, a->n, a->d, r->dk, a->dk, l);
    return status ? status : lb_launch_matrix_copy(a->count, a->n, a->e, r->dv, a->dv, l);
}

/* Lays the matrices out for a block in `all`, and returns how many numbers they take. */
static lb_i64 lay_out(const struct attention_gradients *a, struct extent block, struct strided all,
                      struct room *r)
{
    const lb_i64 queries = block.columns, widest = most(a->d, a->e);
    const struct {
        struct strided *x;
        lb_i64 rows, columns;
    } matrices[] = {{&r->p, queries, a->n},
                    {&r->ds, queries, a->n},
                    {&r->means, queries, 1},
                    {&r->factor, queries, widest},
                    {&r->k, a->n, a->d},
                    {&r->dq, queries, a->d},
                    {&r->dk, a->n, a->d},
                    {&r->dv, a->n, a->e},
                    {&r->parts, most(queries, rounded_up(queries, STRIP) * a->n), widest}};
    for (size_t i = 0; i < sizeof matrices / sizeof *matrices; i++) {
        *matrices[i].x = dense(all, matrices[i].rows, matrices[i].columns);
        all.first += block.rows * matrices[i].x->stride;
    }
    return all.first;
}

lb_status lb_launch_attention_gradients(const struct problem *problem, const struct launcher *l)
{
    const struct attention_gradients *a = &problem->attention_gradients;
    if (a->n > LB_LONGEST_DEVICE_ROW)
        return l->driver->noted(LB_ROW_TOO_LONG);
    struct strided all = {.type = product_type(a->q.type)};
    const lb_i64 widest = pitch_for(most(a->d, a->e)), size = size_of(all.type);
    if ((double)widest * (double)(a->n + PANEL) > 0x1p54)
        return l->driver->noted(LB_NO_MEMORY);

    /* A query has some rows as long as the keys, and a member's own matrices count as `widest`
     * queries. */
    const lb_i64 row = (2 + rounded_up(widest, STRIP)) * pitch_for(a->n) + 3 * widest + 4;
    struct extent block = block_for(a->count, a->m, row * size, widest);
    if (block.columns < a->m)
        block.columns = least(a->m, most(1, block.columns / PANEL) * PANEL);
    struct room r;
    lb_status status = l->driver->allocate(
        l->queue, (size_t)((lay_out(a, block, all, &r) + 1) * size), UNFILLED, &all.data);
    lay_out(a, block, all, &r);
    for (lb_i64 member = 0; member < a->count && !status; member += block.rows) {
        struct problem some = *problem;
        some.count = least(block.rows, a->count - member);
        for (int k = 0; k < MOST_OPERANDS; k++)
            some.operand[k] = part_of(some.operand[k], member, 0);
        status = launch_members(&some.attention_gradients, block.columns, &r, l);
    }
    return l->driver->release(l->queue, all.data, status);
}
