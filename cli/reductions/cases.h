/* A case is one call of lb_reduce, with its arrays. */
#pragma once

#include "reductions/hostile.h"

/* The first element of the first line is `first` elements into an array of `size` bytes. */
struct span {
    char *start;
    size_t size, first;
};

static inline void *first_element(struct span s, int type)
{
    return s.start ? s.start + s.first * size_of(type_of_code(type)) : NULL;
}

struct sum_case {
    lb_reduction r; /* with its result_type given */
    struct span x, y, out;
    unsigned char *kinds; /* of each line */
};

enum layout { AS_ROWS, AS_COLUMNS, SCATTERED, LAYOUTS }; /* the last has gaps and runs backwards */

/* Arrays for the reduction, whose strides are chosen here. Their gaps hold NaNs. */
struct sum_case empty_case(lb_reduction r, enum layout layout, struct random *random);
void free_case(struct sum_case *c);

void put_line(const struct sum_case *c, lb_i64 line, const struct element elements[]);
struct element get_element(const struct sum_case *c, lb_i64 line, lb_i64 i);
uint64_t get_sum_result(const struct sum_case *c, lb_i64 line, lb_i64 i, int part);

/* Gives each line that kind, or for LINE_KINDS one at random. */
void fill_case(const struct sum_case *c, enum line_kind kind, struct random *random);

/* The function on these lines, with results of its usual type. */
lb_reduction reduction_of(const struct sum_function *f, lb_i64 lines, lb_i64 n);

/* A case whose shape, layout, result type and numbers all follow from the seed. */
struct sum_case drawn_case(const struct sum_function *f, uint64_t seed);

/* By lb_reduce, on the back end in use. */
void run_case_on_host(const struct sum_case *c);

/* A hash of every byte of the results' array, with its gaps. */
uint64_t hash_of_results(const struct sum_case *c);
