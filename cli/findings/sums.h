/* The search for a sum's worst result, over drawn cases. */
#pragma once

#include <jansson.h>

#include "hunt/exact_sums.h"
#include "subjects/subject.h"

struct sum_example {
    uint64_t count; /* of the results like it; 0 if there is no example */
    double ulp;
    enum fault fault;
    uint64_t seed; /* of its case */
    lb_i64 line, n;
    const char *kind;
    char input[512], result[48], exact[64]; /* `input` is empty for a long line */
};

struct sum_findings {
    const struct subject *subject;
    uint64_t seed, budget; /* the budget is in results, and 0 is none */
    double seconds;        /* the same */
    uint64_t evaluations, elements, ties;
    struct sum_example worst, broken;
    bool complete;
};

/* Fills in all that follows the budgets. With no limit on seconds, the seed fixes the run. */
void hunt_sum(struct sum_findings *found);

void print_sum_findings(const struct sum_findings *found);
json_t *sum_findings_to_json(const struct sum_findings *found);

/* An exact value in decimal, in a text of that size. */
void write_exact(char *text, size_t size, mpfr_srcptr exact);
