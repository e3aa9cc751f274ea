/* What device_sums.c needs from a device's library. */
#pragma once

#include "reductions/reducer.h"

/* Copies the arrays to the device, runs the case there, and copies all of `out` back. */
void reduce_on_device(const struct sum_case *c);

/* The same through the named call lb_..._dot_f32_columns, which the case must suit. */
void dot_columns_on_device(const struct sum_case *c);
