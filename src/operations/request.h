/* Checks a request against its row, and turns it into problems. Every place shares this. It only
   compares the data with null, so they may be on a device. */
#pragma once

#include "operations/row.h"
#include "operations/walk.h"

/* A problem for each call of the walk. They differ only in where their operands start. */
struct problems {
    struct problem first;
    struct walk walk;
    lb_i64 count;        /* 0 if there is nothing to do */
    const char *culprit; /* the operand at fault, or NULL */
};

lb_status lb_problems_of(const lb_request *r, struct problems *all);

static inline struct problem problem_number(const struct problems *all, lb_i64 call)
{
    struct problem p = all->first;
    for (int k = 0; call && k < MOST_OPERANDS; k++)
        p.operand[k].first += index_of_call(&all->walk, k, call);
    return p;
}
