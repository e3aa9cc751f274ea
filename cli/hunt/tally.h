/* What a run has found. Tallies add up to the same whatever the order. */
#pragma once

#include "hunt/judge.h"
#include "subjects/isolation.h"

struct example {
    uint64_t count; /* of inputs like it; 0 if there is none */
    double ulp;
    struct point input;
    struct result result;
};

struct component_tally {
    uint64_t rounded;
    struct example worst;  /* among the results that have an error in ulps */
    struct example broken; /* the worst of those that break the function's promise */
    struct example faults[FAULT_KINDS];
};

struct tally {
    uint64_t evaluations, outside_domain;
    uint64_t swept; /* further inputs that the subject ran, and the reference never saw */
    struct component_tally of[MAX_COMPONENTS];
};

void count_in(struct tally *t, const struct function *f, const struct point *p,
              const struct result *y, const struct judgement *j);
void add_tally(struct tally *t, const struct tally *more);

static inline uint64_t count_judged(const struct tally *t)
{
    return t->evaluations - t->outside_domain;
}

int worst_component(const struct tally *t);
double max_ulp(const struct tally *t);
uint64_t count_faults(const struct tally *t);
uint64_t count_broken(const struct tally *t); /* faults included */

/* Evaluates and judges points on all cores, and counts them in, unless the subject fails.
   `judgements` may be NULL. */
void examine(const struct subject *s, size_t n, const struct point *points,
             struct judgement *judgements, struct tally *t);
