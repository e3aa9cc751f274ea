/* Checks a request against its row, and turns it into problems. Every place shares this. It only
   compares the data with null, so they may be on a device. */
#pragma once

#include "operations/row.h"
#include "operations/walk.h"

/* A problem for each call of a walk. They differ only in where their operands start. */
struct problems {
    struct problem first;
    const struct shared_axis *axes; /* the walk's others */
    int axis_count;
    lb_i64 count;        /* 0 if there is nothing to do */
    const char *culprit; /* the operand at fault, or NULL */
};

/* Enough for any request's axes would take much of a small stack from the kernels. */
static inline int room_for_axes(const lb_request *r)
{
    const struct row *row = r ? row_of(r->operation) : NULL;
    const int axes = row ? r->operands[first_result(row)].axes : 0;
    return axes > 0 && axes <= LB_MAX_AXES ? axes : 1;
}

lb_status lb_problems_of(const lb_request *r, struct shared_axis room[], struct problems *all);

static inline struct problem problem_number(const struct problems *all, lb_i64 call)
{
    struct problem p = all->first;
    for (int k = 0; call && k < MOST_OPERANDS; k++)
        p.operand[k].first += index_along(all->axes, all->axis_count, k, call);
    return p;
}
