/* Checks a reduction's arguments. The three libraries share this. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "runtime/counts.h"
#include "sums/terms.h"

static inline bool is_type(int type) { return type >= LB_TYPE_BF16 && type <= LB_TYPE_CF64; }

/* Whether neighbouring lines are nearer in memory than neighbouring elements, as columns are. */
static inline bool lines_are_adjacent(const lb_reduction *r)
{
    return r->lines > 1 && __builtin_llabs(r->x.line) < __builtin_llabs(r->x.element);
}

/* The same reduction with nothing left implicit. */
static inline lb_reduction spelt_out(lb_reduction r)
{
    if (!r.result_type)
        r.result_type = has_real_result(r.operation) ? part_type(r.type) : r.type;
    if (!reads_y(r.operation) && !is_variance(r.operation))
        r.y = r.x;
    return r;
}

static inline lb_status check_inputs(const lb_reduction *r, bool has_x, bool has_y)
{
    if (!r || r->operation < LB_SUM || (r->operation > LB_STD && r->operation != LB_CUMSUM))
        return LB_BAD_OPERATION;
    if (!is_type(r->type) || (adds_exponentials(r->operation) && parts_of(r->type) == 2))
        return LB_BAD_TYPE;
    if (r->lines < 0 || r->n < 0)
        return r->lines < 0 ? LB_BAD_LINES : LB_BAD_N;
    if (r->lines == 0 || r->n == 0)
        return LB_SUCCESS;
    return !has_x ? LB_BAD_X : !has_y && reads_y(r->operation) ? LB_BAD_Y : LB_SUCCESS;
}

static inline lb_i64 results_in_line(const lb_reduction *r)
{
    return keeps_length(r->operation) ? r->n : 1;
}

static inline bool has_results(const lb_reduction *r) { return r->lines && results_in_line(r); }

static inline lb_status check_reduction(const lb_reduction *r, bool has_x, bool has_y, bool has_out)
{
    lb_status status = check_inputs(r, has_x, has_y);
    if (status)
        return status;
    int result = spelt_out(*r).result_type;
    if (!is_type(result) || parts_of(result) != result_parts(r->operation, r->type) ||
        (adds_exponentials(r->operation) && result != r->type))
        return LB_BAD_RESULT_TYPE;
    bool collide = (r->lines > 1 && !r->out.line) || (results_in_line(r) > 1 && !r->out.element);
    return has_results(r) && (!has_out || collide) ? LB_BAD_OUT : LB_SUCCESS;
}
