/* Brings a line of real numbers into the form in which a CPU kernel works, and back. */
#pragma once

#include "operations/problem.h"

/* Number i is i `step` numbers on from `at`. */
struct line {
    void *at;
    int type;
    lb_i64 step;
};

/* A row of a member's matrix. */
static inline struct line row_in(const struct strided *x, lb_i64 member, lb_i64 row)
{
    char *start = start_of(x, member);
    return (struct line){start ? start + row * x->step[0] * size_of(x->type) : NULL, x->type,
                         x->step[1]};
}

/* A member's vector, or its one number. */
static inline struct line vector_in(const struct strided *x, lb_i64 member)
{
    return (struct line){start_of(x, member), x->type, x->step[0]};
}

/* These take n numbers to or from an array of f32 or f64, which is `wide` and holds each exactly.
   A bool becomes 0 or 1, and a 16-bit number is rounded to nearest even. */
void lb_gather_line(lb_i64 n, struct line from, void *to, int wide);
void lb_scatter_line(lb_i64 n, const void *from, struct line to);
