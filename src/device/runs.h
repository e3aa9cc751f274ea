/* The entries of a product or a solve move in runs of 16 bytes, where they lie well in memory. */
#pragma once

#define RUN (16 / (int)sizeof(stored))

typedef struct __attribute__((aligned(16))) {
    stored at[RUN];
} run;

/* Whether lines that are `stride` entries apart each start with an aligned run. */
INLINE int starts_runs(LB_GLOBAL const void *start, lb_i64 stride, int entry_bytes)
{
    return ((size_t)start & (size_t)(RUN * entry_bytes - 1)) == 0 && stride % RUN == 0;
}
