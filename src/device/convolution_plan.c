/* Each phase of a convolution is one launch of a kernel in convolutions.h. No choice here changes a
   result's bits. */
#include "convolution/phases.h"
#include "device/launcher.h"

/* With no more rows than this, most of a tile would be idle. */
enum { FEW_ROWS = 4 };

lb_status lb_launch_convolution(const struct problem *problem, const struct launcher *l)
{
    const struct convolution *c = &problem->convolution;
    const bool has_tiles = c->o > FEW_ROWS;
    lb_status status = LB_SUCCESS;
    for (int64_t i = 0; i < phases_of(c) && !status; i++) {
        lb_convolution_launch p = {.shape = phase_of(c, i)};
        const int64_t places = points_in(&p.shape.places);
        const struct launch launch = {
            has_tiles ? UNFOLDED_TILE_KERNEL : WINDOW_KERNEL,
            c->x.type,
            {rounded_up(places, has_tiles ? LB_CONVOLUTION_TILE : LB_CONVOLUTION_GROUP),
             rounded_up(c->o, has_tiles ? LB_CONVOLUTION_TILE : 1), c->count},
            {ARGUMENT(p), ARGUMENT(c->x.data), ARGUMENT(c->weight.data), ARGUMENT(c->bias.data),
             ARGUMENT(c->y.data)}};
        status = lb_launch(l, launch, 3, p.first_group);
    }
    return status;
}
