/* A step of Adam is one launch of the kernel in adam.h. */
#include "device/launcher.h"
#include "optimisers/problem.h"
#include "runtime/counts.h"
#include "runtime/fp_mode.h"

static lb_rows_view view_of(const struct strided *x)
{
    return (lb_rows_view){x->first, x->step[0], x->stride, x->type};
}

lb_status lb_launch_adam(const struct problem *problem, const struct launcher *l)
{
    const struct adam *a = &problem->adam;
    const int type = a->factors.type;
    const fp_mode saved = enter_default_mode();
    const volatile struct adam_setting setting = setting_of(a);
    restore_mode(saved);

    lb_adam_launch p = {a->n,
                        {0},
                        view_of(&a->gradient),
                        view_of(&a->factors),
                        view_of(&a->weights),
                        view_of(&a->mean),
                        view_of(&a->square),
                        view_of(&a->peak),
                        lb_bits_in(type, a->decay),
                        lb_bits_in(type, setting.pull),
                        lb_bits_in(type, a->beta2),
                        lb_bits_in(type, setting.share),
                        setting.options};
    const struct launch launch = {ADAM_KERNEL,
                                  type,
                                  {rounded_up(a->n, LB_ADAM_GROUP * bundle_length(type)), a->count},
                                  {ARGUMENT(p), ARGUMENT(a->gradient.data),
                                   ARGUMENT(a->factors.data), ARGUMENT(a->weights.data),
                                   ARGUMENT(a->mean.data), ARGUMENT(a->square.data),
                                   ARGUMENT(a->peak.data)}};
    return lb_launch(l, launch, 2, p.first_group);
}
