/* Arithmetic on one element after another, for reduce, accumulate and at. Each step may need
   the one before, so an array call could take only one, at thirty times the step's own cost. */
#pragma once

#include "loop.h"

/* For a loop that has an `arithmetic`. Step i takes element i of each operand. Where there are
   `places`, it takes element places[i] of the first and of the result, and a negative place counts
   back from `length`. */
struct steps {
    intptr_t n;
    char *const *arguments;
    const intptr_t *strides, *places;
    intptr_t length;
};

void run_in_order(const struct loop *loop, const struct steps *s);
