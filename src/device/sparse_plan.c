/* A sparse product is two launches of the kernel in sparse_products.h. No choice here changes a
   result's bits. */
#include <stdlib.h>

#include "device/launcher.h"
#include "runtime/counts.h"
#include "scatters/segments.h"

static lb_view view_from(const struct strided *x)
{
    return (lb_view){x->first, x->step[0], x->step[1], x->stride, 0};
}

lb_status lb_launch_sparse_product(const struct problem *problem, const struct launcher *l)
{
    const struct sparse_product *s = &problem->sparse_product;
    const lb_i64 lists = least(s->n, s->k), words = 1 + lists + s->k;
    const lb_i64 parts = shares_terms(s) ? 1 : s->count;
    if ((double)parts * (double)words * sizeof(unsigned) > (double)(SIZE_MAX / 2))
        return l->driver->noted(LB_NO_MEMORY);
    lb_sparse_launch p = {s->m,
                          s->d,
                          s->k,
                          s->n,
                          lists,
                          shares_terms(s) ? 0 : words,
                          view_from(&s->x),
                          view_from(&s->source),
                          view_from(&s->target),
                          view_from(&s->weight),
                          view_from(&s->divisor),
                          view_from(&s->y),
                          view_from(&s->fault),
                          .type = s->x.type,
                          .links = true,
                          .accumulates = s->accumulate != 0,
                          .has_weight = s->weight.type != 0,
                          .has_divisor = s->divisor.type != 0,
                          .has_fault = s->fault.type != 0,
                          .by_columns = llabs(s->y.step[0]) < llabs(s->y.step[1])};
    void *workspace = NULL;
    lb_status status =
        l->driver->allocate(l->queue, (size_t)(parts * words) * sizeof(unsigned), 0, &workspace);
    struct launch launch = {SPARSE_PRODUCT_KERNEL,
                            s->x.type == LB_TYPE_F64 ? LB_TYPE_F64 : LB_TYPE_F32,
                            {rounded_up(s->k, LB_SPARSE_GROUP), parts},
                            {ARGUMENT(p), ARGUMENT(s->x.data), ARGUMENT(s->source.data),
                             ARGUMENT(s->target.data), ARGUMENT(s->weight.data),
                             ARGUMENT(s->divisor.data), ARGUMENT(s->y.data),
                             ARGUMENT(s->fault.data), ARGUMENT(workspace)}};
    status = status ? status : lb_launch(l, launch, 2, p.first_group);
    p.links = false;
    launch.groups[0] = rounded_up(most(lists * s->d, 1), LB_SPARSE_GROUP);
    launch.groups[1] = s->count;
    status = status ? status : lb_launch(l, launch, 2, p.first_group);
    return l->driver->release(l->queue, workspace, status);
}
