/* What the CPU and the devices' plan make of Adam's attributes. */
#pragma once

#include "operations/problem.h"
#include "optimisers/options.h"

/* `pull` and `share` are those of formulas.h, in f64. */
struct adam_setting {
    lb_adam_options options;
    double pull, share;
};

/* It needs the default floating-point mode. */
static inline struct adam_setting setting_of(const struct adam *a)
{
    const double weight = 1 - a->beta1;
    const lb_adam_options options = {a->weights.type, a->maximise != 0, a->decay != 0,
                                     a->peak.type != 0, weight < 0.5};
    return (struct adam_setting){options, weight < 0.5 ? weight : weight - 1, 1 - a->beta2};
}
