/* Cases that follow from a row and a seed. The recorded digests depend on every draw made here. */
#pragma once

#include "cases/case.h"

/* Its shape, types, attributes, layouts and numbers are all drawn. */
struct test_case drawn_case(const struct function *f, uint64_t seed);

/* The same, but for its shape. */
struct test_case shaped_case(const struct function *f, lb_i64 members, const lb_i64 sizes[],
                             uint64_t seed);

/* Makes the sizes and the attributes of a bare case suit its operation. `random` may be null. */
void shape_case(struct test_case *c, struct random *random);

/* Fills the arrays that are read. Tame numbers are ordinary ones that suit the operation. */
void fill_case(struct test_case *c, bool is_tame, struct random *random);
