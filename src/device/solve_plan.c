/* Cuts a solve into launches of the kernels. No choice here changes a result's bits. */
#include "device/matrix_plans.h"
#include "runtime/counts.h"
#include "solve/arguments.h"

enum {
    MANY_RHS = 12,      /* fewer right-hand sides would leave most of a group's threads idle */
    SMALL_ORDER = 256,  /* up to this order, more launches cost more than they save */
    FULL_DEVICE = 2048, /* this many groups keep a GPU busy without sharing rows */
};

struct job {
    lb_solve_launch p;
    struct trsm t;
    const struct launcher *launcher;
    void *relay; /* through which groups that wait for each other do a long solve in one launch */
};

static lb_status launch_rows(struct job j, int64_t first, int64_t end, int64_t each)
{
    j.p.first_row = first;
    j.p.end_row = end;
    j.p.rows_each = each;
    j.p.row_groups = rounded_up(end - first, each);
    const void *a = j.p.clears ? NULL : j.t.a.data;
    const int type = j.t.b.type;
    struct launch launch = {
        j.t.k >= MANY_RHS ? MATRIX_KERNEL : VECTOR_KERNEL,
        type,
        {j.p.system_groups * j.p.row_groups},
        {ARGUMENT(j.p), ARGUMENT(a), ARGUMENT(j.t.b.data), lb_factor_argument(j.t.alpha, type)}};
    if (launch.kernel == VECTOR_KERNEL) {
        launch.arguments[4] = ARGUMENT(j.relay);
        launch.arguments[5] = ROOM(end > LB_GROUP_SIZE ? LB_TILE_ROOM * (size_t)size_of(type) : 0);
    }
    return lb_launch(j.launcher, launch, 1, &j.p.first_group);
}

static lb_solve_launch addressing(const struct trsm *t)
{
    lb_solve_launch p = {.a_first = t->a.first,
                         .row_stride = t->a.step[0],
                         .column_stride = t->a.step[1],
                         .stride_a = t->a.stride,
                         .b_first = t->b.first,
                         .inc = t->b.step[0],
                         .rhs_stride = t->b.step[1],
                         .stride_b = t->b.stride,
                         .nrhs = t->k,
                         .members = t->count,
                         .width = LB_GROUP_SIZE,
                         .by_rows = has_dense_rows(t),
                         .conjugated = t->conjugate != 0,
                         .unit = t->unit != 0,
                         .scales = scaling_of(t) == BY_FACTOR,
                         .clears = scaling_of(t) == BY_ZERO};
    while (p.width / 2 >= t->n)
        p.width /= 2;
    p.system_groups = t->k >= MANY_RHS ? rounded_up(p.nrhs, LB_GROUP_SIZE) * p.members
                                       : rounded_up(p.nrhs * p.members, LB_GROUP_SIZE / p.width);
    return p;
}

/* Each panel is solved by one group, and its products are then subtracted from all later rows at
   once. */
static lb_status launch_panels(struct job j)
{
    lb_status status = LB_SUCCESS;
    for (; j.p.to < j.t.n && !status; j.p.scales = false) {
        j.p.from = j.p.to;
        j.p.to = least(j.p.from + PANEL, j.t.n);
        status = launch_rows(j, j.p.from, j.p.to, PANEL);
        status = status ? status : launch_rows(j, j.p.to, j.t.n, LB_GROUP_SIZE);
    }
    return status;
}

lb_status lb_launch_solve(const struct trsm *t, const struct launcher *l)
{
    const int64_t n = t->n;
    struct job j = {.t = *t, .launcher = l};
    make_lower(&j.t);
    j.p = addressing(&j.t);
    if (j.p.clears)
        return launch_rows(j, 0, n, LB_GROUP_SIZE);
    const bool shares_rows = n > SMALL_ORDER && j.p.system_groups < FULL_DEVICE;
    if (shares_rows && t->k < MANY_RHS && l->driver->spare)
        j.relay = l->driver->spare(
            l->queue, (size_t)((1 + j.p.system_groups * n) * size_of(t->b.type)), 0xff);
    if (shares_rows && !j.relay)
        return launch_panels(j);
    j.p.to = n;
    return l->driver->release(l->queue, j.relay, launch_rows(j, 0, n, j.relay ? LB_GROUP_SIZE : n));
}

lb_status lb_launch_trsm(const struct problem *p, const struct launcher *l)
{
    return lb_launch_solve(&p->trsm, l);
}
