/* pow's correctly rounded exponents, as loops of one argument. They give pow's bits. */
#pragma once

#include "loop.h"

/* The loop that raises to the f32 or f64 at this address, or NULL if that is not 2, 1/2 or -1. */
const struct loop *simple_power(enum format format, const char *exponent);
