/* The results of a case against the exact ones, from MPFR. */
#pragma once

#include "hunt/judge.h"
#include "reductions/cases.h"

/* One part of one result. */
struct sum_verdict {
    lb_i64 line, i;
    int part;
    uint64_t result;
    mpfr_srcptr exact; /* rounded to odd, and good until the listener returns */
    struct verdict of;
    bool keeps_promise;
};

typedef void verdict_listener(void *context, const struct sum_case *c, const struct sum_verdict *v);

/* `bound` is the softmax family's. Every other result must be correctly rounded. */
void judge_case(const struct sum_case *c, double bound, verdict_listener *listen, void *context);
