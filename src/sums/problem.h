/* An lb_reduction as a problem of the table, and back. */
#pragma once

#include "operations/problem.h"
#include "sums/arguments.h"

static inline const struct strided *y_of(const struct problem *p)
{
    return &p->operand[reads_y(p->operation) ? 1 : 0];
}

static inline const struct strided *out_of(const struct problem *p)
{
    return &p->operand[reads_y(p->operation) ? 2 : 1];
}

static inline lb_reduction reduction_of(const struct problem *p)
{
    const struct strided *x = p->operand, *y = y_of(p), *out = out_of(p);
    const lb_i64 y_element = is_variance(p->operation) ? p->attribute[0].integer : y->step[0];
    return (lb_reduction){p->operation,
                          x->type,
                          out->type,
                          p->count,
                          p->size[0],
                          {x->stride, x->step[0]},
                          {y->stride, y_element},
                          {out->stride, out->step[0]}};
}

/* Returns the first fault among the arguments. `arrays` say where x, y and out start. */
static inline lb_status problem_of_reduction(const lb_reduction *reduction,
                                             const struct strided arrays[3], struct problem *p)
{
    lb_status status = check_reduction(reduction, arrays[0].data, arrays[1].data, arrays[2].data);
    if (status)
        return status;
    const lb_reduction r = spelt_out(*reduction);
    const lb_strides strides[] = {r.x, r.y, r.out};
    static const char *const names[] = {"x", "y", "out"};
    *p = (struct problem){r.operation, .count = r.lines, .size = {r.n},
                          .attribute = {{.integer = ddof_of(&r)}}};
    for (int k = 0, kept = 0; k < 3; k++)
        if (k != 1 || reads_y(r.operation))
            p->operand[kept++] = (struct strided){
                names[k],        arrays[k].data,       k == 2 ? r.result_type : r.type,
                arrays[k].first, {strides[k].element}, strides[k].line};
    return LB_SUCCESS;
}
