/* Cuts a product or a factorisation into launches of the kernels in products.h. No choice here
   changes a result's bits. */
#include "device/product_plan.h"

#include "device/plan.h"
#include "runtime/counts.h"

/* Large tiles are about this many times as quick as small ones, so they may leave units idle. */
enum { LARGE_GAIN = 8 };

static int64_t tiles_of(const lb_product *s, int64_t rows, int64_t columns)
{
    return rounded_up(s->m, rows) * rounded_up(s->n, columns) * s->count;
}

lb_status lb_launch_product(const struct product *product, const struct launcher *l)
{
    struct product p = *product;
    if (p.shape.swapped)
        transpose_product(&p);
    if (p.shape.k == 0)
        p.a = p.b = NULL;
    const lb_product *s = &p.shape;
    size_t size = result_size(s->type);
    lb_product_launch launch = {*s, 0, LB_TILE_SIDE};
    int64_t rows = (int64_t)LB_TILE_SIDE * LB_THREAD_ROWS(size);
    int64_t columns = (int64_t)LB_TILE_SIDE * LB_THREAD_COLUMNS(size);
    bool large = 2 * s->m > rows && 2 * s->n > columns &&
                 tiles_of(s, rows, columns) >= l->units / LARGE_GAIN;
    if (!large) {
        launch.width = s->n <= 8 && s->m > s->n ? 8 : s->m <= 8 ? 32 : LB_TILE_SIDE;
        rows = LB_PRODUCT_GROUP / launch.width;
        columns = launch.width;
    }
    const struct argument arguments[] = {ARGUMENT(launch),
                                         ARGUMENT(p.a),
                                         ARGUMENT(p.b),
                                         ARGUMENT(p.c),
                                         lb_factor_argument(p.alpha, size),
                                         lb_factor_argument(p.beta, size)};
    return lb_launch_groups(l, large ? LARGE_TILE_KERNEL : SMALL_TILE_KERNEL,
                            tiles_of(s, rows, columns), &launch.first_group, 6, arguments);
}

static lb_status launch_block(const struct factor_request *r, int64_t j, const struct launcher *l)
{
    lb_factor_launch launch = {factor_from(r, j, j), 0, j, r->minor_offset,
                               (int)least(r->n - j, PANEL)};
    const struct argument arguments[] = {ARGUMENT(launch), ARGUMENT(r->a), ARGUMENT(r->minor)};
    return lb_launch_groups(l, FACTOR_KERNEL, r->count, &launch.first_group, 3, arguments);
}

/* The host cannot know of a failure, so the steps go on, and its NaN spreads. */
lb_status lb_launch_factor(const struct factor_request *r, const struct launcher *l)
{
    lb_status status = r->n > 0 || r->minor ? launch_block(r, 0, l) : LB_SUCCESS;
    for (int64_t j = 0, next = PANEL; next < r->n && r->count && !status; j = next, next += PANEL) {
        const struct request solve = solve_below(r, r->n - next);
        const struct product update = update_after(r, j);
        status =
            lb_launch_all(&solve, factor_from(r, j, j).first, factor_from(r, next, j).first, l);
        status = status ? status : lb_launch_product(&update, l);
        status = status ? status : launch_block(r, next, l);
    }
    return status;
}
