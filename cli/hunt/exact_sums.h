/* The results of a case of a sum against the exact ones, from MPFR. */
#pragma once

#include "cases/hostile.h"
#include "hunt/judge.h"

/* One part of one result. */
struct sum_verdict {
    lb_i64 line;
    const struct element *elements; /* of that line */
    int part;
    uint64_t result;
    mpfr_srcptr exact; /* rounded to odd, and good until the listener returns */
    struct verdict of;
    bool keeps_promise;
};

typedef void verdict_listener(void *context, const struct test_case *c,
                              const struct sum_verdict *v);

/* The softmax family has its bounds, and every other result must be correctly rounded. */
void judge_case(const struct test_case *c, verdict_listener *listen, void *context);
