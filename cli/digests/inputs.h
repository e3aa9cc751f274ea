/* The inputs of the digests. They are FROZEN: a change here, or in numbers/random.h, voids every
   record. The hunter's generator builds on them and is free to change. A seed gives the same inputs
   on every machine, since they are made from integers and correctly rounded operations alone. */
#pragma once

#include "catalogue/catalogue.h"
#include "numbers/random.h"

/* Uniform in the function's ordinary range. */
struct point ordinary_point(const struct function *f, struct random *r);

/* Uniform over the finite bit patterns. */
struct point any_point(const struct function *f, struct random *r);

/* From the places where functions go wrong, special values among them. */
struct point hard_point(const struct function *f, struct random *r);

/* The grid of +-0, +-least subnormal, +-1, +-max, +-inf and +-NaN in each coordinate. */
size_t special_points(const struct function *f);
struct point special_point(const struct function *f, size_t index);

/* A pattern up to 2^most places from this one, at any scale of distance. */
uint64_t nudged(const struct type *t, uint64_t bits, int most, struct random *r);
