/* Cuts a weighted sum into launches of the kernels. No choice here changes a result's bits. */
#include "device/matrix_plans.h"
#include "runtime/counts.h"

/* A weighted sum with so few rows has no quick step, and this many groups keep a GPU busy. */
enum { FEW_ROWS = 3, FULL_DEVICE = 1024 };

lb_status lb_launch_weighted_sum(const struct problem *problem, const struct launcher *l)
{
    const struct weighted_sum *w = &problem->weighted_sum;
    struct product p = product_of(
        &(struct gemm){w->count, .m = w->m, .k = w->k, .n = w->n, .a = w->a, .b = w->b, .c = w->c});
    const lb_product *s = &p.shape;
    const bool all =
        s->type == LB_TYPE_F64 || s->m <= FEW_ROWS || s->k == 0 || !l->driver->has_f64(l->queue);
    const lb_i64 each = least(rounded_up(s->m * s->n * s->count, FULL_DEVICE), LB_SUM_GROUP);
    lb_weighted_launch exact = {*s, {0}, (int)each, all};
    const struct launch launch = {WEIGHTED_SUM_KERNEL,
                                  s->type,
                                  {rounded_up(s->m * s->n, each), s->count},
                                  {ARGUMENT(exact), ARGUMENT(p.a), ARGUMENT(p.b), ARGUMENT(p.c)}};
    p.alpha = NULL;
    lb_status status =
        all ? LB_SUCCESS
            : lb_launch_tiles(&p, WEIGHTED_TILE_KERNEL, LB_TYPE_F64, large_tile(sizeof(double)), l);
    return status ? status : lb_launch(l, launch, 2, exact.first_group);
}
