/* What places.c needs from a device's library. */
#pragma once

#include "operations/trials.h"
#include "subjects/subject.h"

/* Starts the device, and returns its ways to copy. */
const struct device *open_place(void);

/* The case's arrays are on the device. This returns when its results are ready. */
void compute_there(const struct test_case *c, enum route route);
