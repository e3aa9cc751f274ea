/* Cuts a product or a factorisation into launches of the kernels. No choice here changes a result's
 * bits. */
#include "device/product_plan.h"

#include "device/plan.h"
#include "runtime/counts.h"

/* Large tiles are about this many times as quick as small ones, so they may leave units idle. */
enum { LARGE_GAIN = 8 };

/* A weighted sum with so few rows has no quick step, and this many groups keep a GPU busy. */
enum { FEW_ROWS = 3, FULL_DEVICE = 1024 };

struct extent {
    int64_t rows, columns;
};

/* For sums of `size` bytes. */
static struct extent large_tile(size_t size)
{
    return (struct extent){(int64_t)LB_LARGE_GROUP / LB_TILE_WIDTH * LB_THREAD_ROWS(size),
                           (int64_t)LB_TILE_WIDTH * LB_THREAD_COLUMNS(size)};
}

static bool fills_tiles(const lb_product *s, struct extent tile, int units)
{
    int64_t tiles = rounded_up(s->m, tile.rows) * rounded_up(s->n, tile.columns) * s->count;
    return 4 * s->m > tile.rows && 4 * s->n > tile.columns && tiles >= units / LARGE_GAIN;
}

/* With `count` 4, the kernel has no factors. */
static lb_status launch_tiles(const struct product *p, enum kernel kernel, struct extent tile,
                              int count, const struct launcher *l)
{
    const lb_product *s = &p->shape;
    const size_t size = result_size(s->type);
    const lb_i64 groups[] = {rounded_up(s->n, tile.columns), rounded_up(s->m, tile.rows), s->count};
    lb_product_launch launch = {*s, {0}, (int)tile.columns};
    const struct argument arguments[] = {ARGUMENT(launch),
                                         ARGUMENT(p->a),
                                         ARGUMENT(p->b),
                                         ARGUMENT(p->c),
                                         lb_factor_argument(p->alpha, size),
                                         lb_factor_argument(p->beta, size)};
    return lb_launch_groups(l, kernel, 3, groups, launch.first_group, count, arguments);
}

lb_status lb_launch_product(const struct product *product, const struct launcher *l)
{
    struct product p = *product;
    const lb_product *s = &p.shape;
    /* A real product can be turned, so that C is stored along its rows. */
    if (s->type >= LB_TYPE_CF32 ? s->swapped : s->n > 1 && s->c.column != 1)
        transpose_product(&p);
    if (s->k == 0)
        p.a = p.b = NULL;
    const struct extent large = large_tile(result_size(s->type));
    if (fills_tiles(s, large, l->units))
        return launch_tiles(&p, LARGE_TILE_KERNEL, large, 6, l);
    const int64_t width = s->n <= 8 && s->m > s->n ? 8 : s->m <= 8 ? 32 : 16;
    return launch_tiles(&p, SMALL_TILE_KERNEL, (struct extent){LB_SMALL_GROUP / width, width}, 6,
                        l);
}

lb_status lb_launch_weighted(const struct product *p, const struct launcher *l)
{
    const lb_product *s = &p->shape;
    const bool all = s->type == LB_TYPE_F64 || s->m <= FEW_ROWS;
    const lb_i64 each = least(rounded_up(s->m * s->n * s->count, FULL_DEVICE), LB_SUM_GROUP);
    const lb_i64 groups[] = {rounded_up(s->m * s->n, each), s->count};
    lb_weighted_launch launch = {*s, {0}, (int)each, all};
    const struct argument arguments[] = {ARGUMENT(launch), ARGUMENT(p->a), ARGUMENT(p->b),
                                         ARGUMENT(p->c)};
    lb_status status =
        all ? LB_SUCCESS : launch_tiles(p, WEIGHTED_TILE_KERNEL, large_tile(sizeof(double)), 4, l);
    return status ? status
                  : lb_launch_groups(l, WEIGHTED_SUM_KERNEL, 2, groups, launch.first_group, 4,
                                     arguments);
}

static lb_status launch_block(const struct factor_request *r, int64_t j, const struct launcher *l)
{
    lb_factor_launch launch = {factor_from(r, j, j), 0, j, r->minor_offset,
                               (int)least(r->n - j, PANEL)};
    const struct argument arguments[] = {ARGUMENT(launch), ARGUMENT(r->a), ARGUMENT(r->minor)};
    return lb_launch_groups(l, FACTOR_KERNEL, 1, &(lb_i64){r->count}, &launch.first_group, 3,
                            arguments);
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
