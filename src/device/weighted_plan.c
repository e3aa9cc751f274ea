/* Cuts a weighted sum into launches of the kernels. No choice here changes a result's bits. */
#include "device/matrix_plans.h"
#include "runtime/counts.h"

/* A weighted sum with so few rows has no quick step, and this many groups keep a GPU busy. */
enum { FEW_ROWS = 3, FULL_DEVICE = 1024 };

lb_status lb_launch_weighted_within(const struct weighted_sum *w, lb_i64 reach,
                                    const struct launcher *l)
{
    const struct product product = product_of(
        &(struct gemm){w->count, .m = w->m, .k = w->k, .n = w->n, .a = w->a, .b = w->b, .c = w->c});
    const lb_product *s = &product.shape;
    const struct extent tile = large_tile(sizeof(double));
    const bool all =
        s->type == LB_TYPE_F64 || s->m <= FEW_ROWS || s->k == 0 || !l->driver->has_f64(l->queue);
    const lb_i64 each = least(rounded_up(s->m * s->n * s->count, FULL_DEVICE), LB_SUM_GROUP);
    lb_weighted_launch p = {{*s, {0}, (int)tile.columns}, reach, (int)each, all};
    struct launch launch = {
        WEIGHTED_TILE_KERNEL,
        LB_TYPE_F64,
        {rounded_up(s->n, tile.columns), rounded_up(s->m, tile.rows), s->count},
        {ARGUMENT(p), ARGUMENT(w->a.data), ARGUMENT(w->b.data), ARGUMENT(w->c.data)}};
    const lb_status status = all ? LB_SUCCESS : lb_launch(l, launch, 3, p.product.first_group);
    launch.kernel = WEIGHTED_SUM_KERNEL;
    launch.type = s->type;
    launch.groups[0] = rounded_up(s->m * s->n, each);
    launch.groups[1] = s->count;
    return status ? status : lb_launch(l, launch, 2, p.product.first_group);
}

lb_status lb_launch_weighted_sum(const struct problem *p, const struct launcher *l)
{
    return lb_launch_weighted_within(&p->weighted_sum, p->weighted_sum.k, l);
}
