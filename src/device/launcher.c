#include "device/launcher.h"

#include "runtime/counts.h"

lb_status lb_launch_groups(const struct launcher *l, enum kernel kernel, int axes,
                           const lb_i64 groups[], lb_i64 first_group[], int count,
                           const struct argument arguments[])
{
    lb_i64 parts = 1;
    for (int k = 0; k < axes; k++)
        parts *= rounded_up(groups[k], MAX_GROUPS);
    lb_status status = LB_SUCCESS;
    for (lb_i64 part = 0; part < parts && !status; part++) {
        unsigned grid[GRID_AXES] = {1, 1, 1};
        for (lb_i64 k = 0, rest = part; k < axes; rest /= rounded_up(groups[k++], MAX_GROUPS)) {
            first_group[k] = rest % rounded_up(groups[k], MAX_GROUPS) * MAX_GROUPS;
            grid[k] = (unsigned)least(groups[k] - first_group[k], MAX_GROUPS);
        }
        status = l->launch(l, kernel, grid, count, arguments);
    }
    return status;
}

struct argument lb_factor_argument(const void *factor, size_t size)
{
    static const lb_cf64 unused;
    return (struct argument){size, factor ? factor : &unused};
}
