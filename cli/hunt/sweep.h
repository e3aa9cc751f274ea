/* A cheap look at thousands of neighbouring inputs, to find the one that is worth judging. */
#pragma once

#include "hunt/hunt.h"

enum { SWEEP_LENGTH = 8192 };

/* SWEEP_LENGTH inputs, which differ in one coordinate by `stride` places away from zero. */
struct sweep {
    struct point first;
    int coordinate, component;
    uint64_t stride; /* odd, so that the last bits take every value */
};

/* Whether the function's numbers lie densely enough. */
bool can_sweep(const struct function *f);

/* Runs the subject along each sweep, on all cores, and nominates the input at which the component
   seems worst. A sweep's stride is shortened until it stays within the hunt's range and the
   function is smooth along it. If none will do, or seconds_now() has passed the deadline, its first
   input is the nominee. Returns the number of inputs that were run. */
uint64_t run_sweeps(const struct subject *s, const struct hunt *h, double deadline, size_t n,
                    const struct sweep *sweeps, struct point *nominees);
