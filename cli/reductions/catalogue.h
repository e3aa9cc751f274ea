/* The sums that the command knows: each operation in each type, with its record. */
#pragma once

#include <lastbit/reduction.h>

#include "numbers/types.h"

struct sum_function {
    const char *name;
    const struct type *type;
    int operation, type_code; /* as <lastbit/reduction.h> numbers them */
    double bound;             /* in ulps */
    bool has_record;
    uint64_t quick_digest;
};

bool is_sum_name(const char *name);

/* The next sum after `after` (NULL to start) with this name and type, where NULL matches any. A
   type that the named sum lacks is refused. */
const struct sum_function *next_sum(const struct sum_function *after, const char *name,
                                    const char *type);

#define FOR_SUMS(f, name, type) \
    for (const struct sum_function *f = NULL; ((f) = next_sum(f, name, type));)

const struct type *type_of_code(int code);

static inline bool is_dot(int operation) { return operation == LB_DOT || operation == LB_DOTC; }
static inline bool is_softmax_family(int operation) { return operation >= LB_LOGSUMEXP; }

static inline lb_i64 results_of_line(const lb_reduction *r)
{
    return r->operation == LB_SOFTMAX || r->operation == LB_LOG_SOFTMAX ? r->n : 1;
}
