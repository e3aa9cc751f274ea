/* The one form in which the CPU and the devices' plans take the problem of any norm. */
#pragma once

#include <stdlib.h>

#include "operations/problem.h"

/* OF_OUT is y, or a gradient's dx. */
enum role {
    OF_X,
    OF_DY,
    OF_WEIGHT,
    OF_BIAS,
    OF_MEAN,
    OF_SCALE,
    OF_VARIANCE,
    OF_OUT,
    OF_DWEIGHT,
    OF_DBIAS,
    ROLES
};

/* Each operand has m rows of n numbers for every member, with steps of 0 where it repeats. */
struct norm {
    int operation;
    lb_i64 count, m, n;
    double epsilon;
    struct strided operand[ROLES];
};

static inline bool is_gradient(const struct norm *p) { return p->operand[OF_DY].type; }

static inline bool is_centred(const struct norm *p)
{
    return is_gradient(p) ? p->operand[OF_MEAN].type : p->operation != LB_RMS_NORM;
}

/* The `share` of formulas.h, in f64. It needs the default floating-point mode. */
static inline double share_of_squares(bool is_centred, double n)
{
    return is_centred && n > 0 ? 1 / n : 1;
}

/* The roles of an operation's operands, in its row's order. */
static inline const unsigned char *roles_of(int operation)
{
    static const unsigned char roles[][MOST_OPERANDS] = {
        [LB_LAYER_NORM] = {OF_X, OF_WEIGHT, OF_BIAS, OF_OUT, OF_MEAN, OF_SCALE},
        [LB_RMS_NORM] = {OF_X, OF_WEIGHT, OF_OUT},
        [LB_GROUP_NORM] = {OF_X, OF_WEIGHT, OF_BIAS, OF_OUT, OF_MEAN, OF_SCALE, OF_VARIANCE},
        [LB_BATCH_NORM] = {OF_X, OF_MEAN, OF_VARIANCE, OF_WEIGHT, OF_BIAS, OF_OUT},
        [LB_GROUP_NORM_GRADIENT] = {OF_X, OF_DY, OF_MEAN, OF_SCALE, OF_WEIGHT, OF_OUT},
        [LB_GROUP_NORM_WEIGHT_GRADIENT] = {OF_X, OF_DY, OF_MEAN, OF_SCALE, OF_DWEIGHT, OF_DBIAS}};
    return roles[operation];
}

static inline void exchange_axes(struct norm *p)
{
    const lb_i64 m = p->m;
    p->m = p->n;
    p->n = m;
    for (struct strided *x = p->operand; x < p->operand + ROLES; x++) {
        const lb_i64 step = x->step[0];
        x->step[0] = x->step[1];
        x->step[1] = step;
    }
}

/* Every sum is exact, so the order of a member's numbers is free. The rows are made to run where
   x's numbers are nearest each other, unless they would be very short, and are joined if they can
   be. */
static inline void arrange(struct norm *p)
{
    enum { SHORT = 4 };
    const lb_i64 *step = p->operand[OF_X].step;
    if (p->m < SHORT || p->n < SHORT ? p->m > p->n : llabs(step[0]) < llabs(step[1]))
        exchange_axes(p);
    for (struct strided *x = p->operand; x < p->operand + ROLES; x++)
        if (x->step[0] != x->step[1] * p->n)
            return;
    p->n *= p->m;
    p->m = 1;
}

/* A member that is a vector has rows of one number, until it is arranged. */
static inline struct norm norm_of(const struct problem *problem)
{
    const int operation = problem->operation;
    const bool is_vector =
        operation == LB_LAYER_NORM || operation == LB_RMS_NORM || operation == LB_BATCH_NORM;
    struct norm p = {operation, problem->count, problem->size[0], is_vector ? 1 : problem->size[1],
                     .epsilon = 0};
    for (int k = 0; k < MOST_OPERANDS; k++)
        if (problem->operand[k].type)
            p.operand[roles_of(operation)[k]] = problem->operand[k];
    p.epsilon = is_gradient(&p) ? 0 : problem->attribute[0].real;
    arrange(&p);
    return p;
}
