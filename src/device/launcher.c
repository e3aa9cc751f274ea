#include "device/launcher.h"

#include "runtime/counts.h"

lb_status lb_launch_groups(const struct launcher *l, enum kernel kernel, lb_i64 groups,
                           lb_i64 *first_group, int count, const struct argument arguments[])
{
    lb_status status = LB_SUCCESS;
    for (*first_group = 0; *first_group < groups && !status; *first_group += MAX_GROUPS)
        status = l->launch(l, kernel, (unsigned)least(groups - *first_group, MAX_GROUPS), count,
                           arguments);
    return status;
}

struct argument lb_factor_argument(const void *factor, size_t size)
{
    static const lb_cf64 unused;
    return (struct argument){size, factor ? factor : &unused};
}
