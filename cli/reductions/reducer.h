/* Our sums on one back end, and their digests. */
#pragma once

#include "reductions/cases.h"

struct reducer {
    char *name; /* or why it cannot be had, if `run` is NULL */
    void (*run)(const struct reducer *self, const struct sum_case *c);
    void *state;
};

/* `backend` is as for our_subject. */
struct reducer our_reducer(const struct sum_function *f, const char *backend);

/* The quick digest is the wrapping sum of hash_of_results over the cases whose seeds are below
 * this. */
enum { QUICK_CASES = 96 };

/* For each of several reducers, since drawing the cases takes longer than running them. One that
   cannot be had is passed over. */
void sum_digests(const struct sum_function *f, int count, const struct reducer reducers[],
                 uint64_t digests[]);
