/* Cuts a solve into launches of the kernels. No choice here changes a result's bits. */
#include "device/plan.h"

#include "runtime/counts.h"

enum {
    MANY_RHS = 12,      /* fewer right-hand sides would leave most of a group's threads idle */
    SMALL_ORDER = 256,  /* up to this order, more launches cost more than they save */
    FULL_DEVICE = 2048, /* this many groups keep a GPU busy without sharing rows */
};

struct job {
    lb_launch p;
    const struct request *r;
    const struct launcher *launcher;
};

static bool wants_matrix_kernel(const struct request *r)
{
    return (r->o.side == LB_LEFT ? r->n : r->m) >= MANY_RHS;
}

static lb_status launch_rows(struct job j, int64_t first, int64_t end, int64_t each)
{
    j.p.first_row = first;
    j.p.end_row = end;
    j.p.rows_each = each;
    j.p.row_groups = rounded_up(end - first, each);
    const void *a = j.p.clears ? NULL : j.r->a;
    const size_t size = (size_t)j.r->element_size;
    const struct argument arguments[] = {ARGUMENT(j.p),
                                         ARGUMENT(a),
                                         ARGUMENT(j.r->b),
                                         lb_factor_argument(j.r->alpha, size),
                                         ARGUMENT(j.launcher->relay),
                                         ROOM(end > LB_GROUP_SIZE ? LB_TILE_ROOM * size : 0)};
    const bool many = wants_matrix_kernel(j.r);
    const lb_i64 groups = j.p.system_groups * j.p.row_groups;
    return lb_launch_groups(j.launcher, many ? MATRIX_KERNEL : VECTOR_KERNEL, 1, &groups,
                            &j.p.first_group, many ? 4 : 6, arguments);
}

static lb_launch addressing(const struct request *r, int64_t a_offset, int64_t b_offset)
{
    int64_t a_first = 0, b_first = 0;
    struct triangle l = triangle_of(r, &a_first);
    struct rhs b = rhs_of(r, &b_first);
    lb_launch p = {.a_first = a_offset + a_first,
                   .row_stride = l.by_rows ? l.step : l.direction,
                   .column_stride = l.by_rows ? l.direction : l.step,
                   .stride_a = r->batch.stride_a,
                   .b_first = b_offset + b_first,
                   .inc = b.inc,
                   .rhs_stride = b.stride,
                   .stride_b = r->batch.stride_b,
                   .nrhs = b.count,
                   .members = r->batch.count,
                   .width = LB_GROUP_SIZE,
                   .by_rows = l.by_rows,
                   .conjugated = l.conjugated,
                   .unit = l.unit,
                   .scales = r->scaling == BY_FACTOR,
                   .clears = r->scaling == BY_ZERO};
    while (p.width / 2 >= l.n)
        p.width /= 2;
    p.system_groups = wants_matrix_kernel(r)
                          ? rounded_up(p.nrhs, LB_GROUP_SIZE) * p.members
                          : rounded_up(p.nrhs * p.members, LB_GROUP_SIZE / p.width);
    return p;
}

static bool shares_rows(const lb_launch *p, int64_t n)
{
    return !p->clears && n > SMALL_ORDER && p->system_groups < FULL_DEVICE;
}

size_t lb_relay_size(const struct request *r)
{
    const lb_launch p = addressing(r, 0, 0);
    const int64_t n = order_of(r);
    return shares_rows(&p, n) && !wants_matrix_kernel(r)
               ? (size_t)((1 + p.system_groups * n) * r->element_size)
               : 0;
}

lb_status lb_launch_all(const struct request *r, int64_t a_offset, int64_t b_offset,
                        const struct launcher *l)
{
    int64_t n = order_of(r);
    struct job j = {addressing(r, a_offset, b_offset), r, l};
    if (j.p.clears)
        return launch_rows(j, 0, n, LB_GROUP_SIZE);
    if (l->relay || !shares_rows(&j.p, n)) {
        j.p.to = n;
        return launch_rows(j, 0, n, l->relay ? LB_GROUP_SIZE : n);
    }

    /* Each panel is solved by one group, and its products are then subtracted from all later rows
     * at once. */
    lb_status status = LB_SUCCESS;
    for (; j.p.to < n && !status; j.p.scales = false) {
        j.p.from = j.p.to;
        j.p.to = j.p.from + PANEL < n ? j.p.from + PANEL : n;
        status = launch_rows(j, j.p.from, j.p.to, PANEL);
        status = status ? status : launch_rows(j, j.p.to, n, LB_GROUP_SIZE);
    }
    return status;
}
