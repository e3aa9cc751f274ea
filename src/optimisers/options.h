/* What a step of Adam does, apart from its numbers. The host and the device kernels share this. */
#pragma once

/* The places in the operand `factors`. */
enum { LB_SHRINK, LB_RATE, LB_CORRECTION, LB_EPSILON, LB_SKIP };

typedef struct {
    int type; /* in which the weights are stored */
    int maximises, decays, has_peak;
    int starts_at_mean; /* rather than at the gradient, on the way to the new mean */
} lb_adam_options;
