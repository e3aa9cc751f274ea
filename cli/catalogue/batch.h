/* Many calls' arguments and results, as arrays of the function's types. */
#pragma once

#include "catalogue/catalogue.h"

struct batch {
    char *arrays[MAX_ARRAYS];
};

struct batch new_batch(const struct function *f, size_t n);
void free_batch(struct batch *b);
void put_point(const struct function *f, const struct batch *b, size_t i, const struct point *p);
struct point get_point(const struct function *f, const struct batch *b, size_t i);
struct result get_result(const struct function *f, const struct batch *b, size_t i);

/* Numbers the inputs whose coordinates take `span` places from `low` on, and fills the arrays with
   n of them from number `first` on. The function must be one that can be exhausted. */
void put_places(const struct function *f, const struct batch *b, uint64_t low, uint64_t span,
                uint64_t first, size_t n);
