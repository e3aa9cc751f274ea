#include "device/launcher.h"

#include "operations/request.h"
#include "runtime/counts.h"
#include "runtime/fp_mode.h"

#include "operations/plans.inc"

lb_status lb_launch(const struct launcher *l, struct launch launch, int axes, lb_i64 first_group[])
{
    lb_i64 groups[GRID_AXES], parts = 1;
    for (int k = 0; k < GRID_AXES; k++) {
        groups[k] = k < axes ? launch.groups[k] : 1;
        launch.groups[k] = 1;
        parts *= rounded_up(groups[k], MAX_GROUPS);
    }
    lb_status status = LB_SUCCESS;
    for (lb_i64 part = 0; part < parts && !status; part++) {
        for (lb_i64 k = 0, rest = part; k < least(axes, GRID_AXES); k++) {
            const lb_i64 along = rounded_up(groups[k], MAX_GROUPS);
            first_group[k] = rest % along * MAX_GROUPS;
            launch.groups[k] = least(groups[k] - first_group[k], MAX_GROUPS);
            rest /= along;
        }
        status = l->driver->launch(l->queue, &launch);
    }
    return status;
}

struct argument lb_factor_argument(const void *factor, int type)
{
    static const lb_cf64 unused;
    return (struct argument){(size_t)size_of(type), factor ? factor : &unused};
}

lb_u64_ lb_bits_in(int type, double x)
{
    volatile union {
        double f64;
        float f32;
        lb_u64_ long_bits;
        unsigned bits;
    } number = {x};
    if (type == LB_TYPE_F64)
        return number.long_bits;
    const fp_mode saved = enter_default_mode();
    number.f32 = (float)number.f64;
    restore_mode(saved);
    return number.bits;
}

/* The indices are doubles so that no sum of a caller's sizes overflows. They are exact as far as
   any buffer goes. */
static lb_status check_buffers(const struct problem *p, const struct launcher *l)
{
    const struct row *row = &lb_rows[p->operation];
    lb_status status = LB_SUCCESS;
    for (int k = 0; l->driver->check && k < row->operand_count && !status; k++) {
        const struct strided *x = &p->operand[k];
        double first = (double)x->first, last = first;
        for (int i = -1; i < row->operands[k].core_count; i++) {
            const lb_i64 length = i < 0 ? p->count : p->size[row->operands[k].core[i]];
            const double span = (double)(length - 1) * (double)(i < 0 ? x->stride : x->step[i]);
            *(span < 0 ? &first : &last) += span;
        }
        status = has_elements(p, k) ? l->driver->check(x, first, last) : status;
    }
    return status;
}

lb_status lb_launch_problem(const struct problem *p, const struct launcher *l)
{
    if (!has_work(p))
        return LB_SUCCESS;
    lb_status status = check_buffers(p, l);
    return status ? status : plans[p->operation](p, l);
}

lb_status lb_launch_request(const lb_request *r, const struct launcher *l)
{
    struct problems all;
    struct shared_axis room[LB_MAX_AXES];
    lb_status status = l->driver->noted(lb_problems_of(r, room, &all));
    for (int launches = 0; launches < 2; launches++)
        for (lb_i64 call = 0; call < all.count && !status; call++) {
            const struct problem p = problem_number(&all, call);
            status = launches ? plans[p.operation](&p, l) : check_buffers(&p, l);
        }
    return status;
}
