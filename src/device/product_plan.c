/* Cuts a product or a factorisation into launches of the kernels. No choice here changes a result's
   bits. */
#include "device/matrix_plans.h"
#include "runtime/counts.h"
#include "solve/factor.h"

/* Large tiles are about this many times as quick as small ones, so they may leave units idle. */
enum { LARGE_GAIN = 8 };

static bool fills_tiles(const lb_product *s, struct extent tile, int units)
{
    int64_t tiles = rounded_up(s->m, tile.rows) * rounded_up(s->n, tile.columns) * s->count;
    return 4 * s->m > tile.rows && 4 * s->n > tile.columns && tiles >= units / LARGE_GAIN;
}

static lb_status launch_tiles(const struct product *p, enum kernel kernel, int type,
                              struct extent tile, const struct launcher *l)
{
    const lb_product *s = &p->shape;
    lb_product_launch tiles = {*s, {0}, (int)tile.columns};
    struct launch launch = {kernel,
                            type,
                            {rounded_up(s->n, tile.columns), rounded_up(s->m, tile.rows), s->count},
                            {ARGUMENT(tiles), ARGUMENT(p->a), ARGUMENT(p->b), ARGUMENT(p->c),
                             lb_factor_argument(p->alpha, type),
                             lb_factor_argument(p->beta, type)}};
    return lb_launch(l, launch, 3, tiles.first_group);
}

lb_status lb_launch_product(const struct product *product, const struct launcher *l)
{
    struct product p = *product;
    const lb_product *s = &p.shape;
    const int type = product_type(s->type);
    /* A real product can be turned, so that C is stored along its rows. */
    if (type >= LB_TYPE_CF32 ? s->swapped : s->n > 1 && s->c.column != 1)
        transpose_product(&p);
    if (s->k == 0)
        p.a = p.b = NULL;
    const struct extent large = large_tile(size_of(type));
    if (fills_tiles(s, large, l->driver->units(l->queue)))
        return launch_tiles(&p, LARGE_TILE_KERNEL, type, large, l);
    const int64_t width = s->n <= 8 && s->m > s->n ? 8 : s->m <= 8 ? 32 : 16;
    return launch_tiles(&p, SMALL_TILE_KERNEL, type, (struct extent){LB_SMALL_GROUP / width, width},
                        l);
}

lb_status lb_launch_gemm(const struct problem *p, const struct launcher *l)
{
    const struct product product = product_of(&p->gemm);
    return lb_launch_product(&product, l);
}

static lb_status launch_block(const struct potrf *f, int64_t j, const struct launcher *l)
{
    const struct strided block = factor_from(f, j, j);
    lb_factor_launch p = {view_of(&block, false),     0, j, f->minor.first, f->minor.stride,
                          (int)least(f->n - j, PANEL)};
    const struct launch launch = {FACTOR_KERNEL,
                                  block.type,
                                  {f->count},
                                  {ARGUMENT(p), ARGUMENT(block.data), ARGUMENT(f->minor.data)}};
    return lb_launch(l, launch, 1, &p.first_group);
}

/* The host cannot know of a failure, so the steps go on, and its NaN spreads. */
lb_status lb_launch_potrf(const struct problem *p, const struct launcher *l)
{
    const struct potrf *f = &p->potrf;
    lb_status status = launch_block(f, 0, l);
    for (int64_t j = 0, next = PANEL; next < f->n && !status; j = next, next += PANEL) {
        const struct trsm solve = solve_below(f, j, next, f->n);
        const struct product update = update_after(f, j);
        status = lb_launch_solve(&solve, l);
        status = status ? status : lb_launch_product(&update, l);
        status = status ? status : launch_block(f, next, l);
    }
    return status;
}
