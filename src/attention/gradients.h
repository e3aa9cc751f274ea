/* What the host's kernel of attention's gradients shares with the devices' plan. */
#pragma once

#include "attention/strip_size.h"
#include "operations/problem.h"

/* The attention whose weights are made again. It has no result. */
static inline struct attention forward_of(const struct attention_gradients *a)
{
    return (struct attention){a->count,  .m = a->m,         .d = a->d,           .n = a->n,
                              .e = a->e, .scale = a->scale, .causal = a->causal, .q = a->q,
                              .k = a->k, .v = a->v,         .mask = a->mask};
}
