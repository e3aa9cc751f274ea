/* A recurrence is one launch of the kernel in recurrence.h. */
#include "device/launcher.h"
#include "sums/arguments.h"

static lb_scan_view view_of(const struct strided *x)
{
    return (lb_scan_view){x->first, x->step[0], x->stride};
}

lb_status lb_launch_recurrence(const struct problem *problem, const struct launcher *l)
{
    const struct recurrence *r = &problem->recurrence;
    lb_scan_launch p = {.lines = r->count,
                        .n = r->n,
                        .a = view_of(&r->a),
                        .b = view_of(&r->b),
                        .y = view_of(&r->y),
                        .exponent = view_of(&r->exponent),
                        .parts = parts_of(r->a.type),
                        .has_b = r->b.type != 0,
                        .has_exponent = r->exponent.type != 0};
    const struct launch launch = {RECURRENCE_KERNEL,
                                  part_type(r->a.type),
                                  {rounded_up(r->count, LB_SCAN_GROUP)},
                                  {ARGUMENT(p), ARGUMENT(r->a.data), ARGUMENT(r->b.data),
                                   ARGUMENT(r->y.data), ARGUMENT(r->exponent.data)}};
    return lb_launch(l, launch, 1, &p.first_group);
}
