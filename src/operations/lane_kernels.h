/* For a CPU kernel that is written over lanes, and compiled once for each precision and build.

   Its unit defines it with LANE_KERNEL(name), and starts in the default floating-point mode. The
   unit that defines lb_cpu_NAME lists them with LANE_KERNELS(name), and calls run_lane_kernel. */
#pragma once

#include "operations/copy.h"
#include "runtime/builds.h"
#include "runtime/fp_mode.h"

#ifndef LB_LANES
#define DECLARE_LANE_KERNELS_(build, title, bytes, name) \
    cpu_kernel name##_f32_##build, name##_f64_##build;
#define LIST_LANE_KERNELS_(build, title, bytes, name) {name##_f32_##build, name##_f64_##build},
#define LANE_KERNELS(name)                 \
    LB_BUILDS(DECLARE_LANE_KERNELS_, name) \
    static cpu_kernel *const name[][2] = {LB_BUILDS(LIST_LANE_KERNELS_, name)}

static inline lb_status run_lane_kernel(cpu_kernel *const kernels[][2], const struct problem *p)
{
    const fp_mode saved = enter_default_mode();
    const lb_status status = kernels[lb_chosen_build()][p->operand[0].type == LB_TYPE_F64](p);
    restore_mode(saved);
    return status;
}
#else
#define JOINED_(name, bits, build) name##_f##bits##_##build
#define FOR_UNIT_(name, bits, build) JOINED_(name, bits, build)
#define LANE_KERNEL(name)                          \
    cpu_kernel FOR_UNIT_(name, LB_BITS, LB_BUILD); \
    lb_status FOR_UNIT_(name, LB_BITS, LB_BUILD)

#define OWN_TYPE PICK(LB_TYPE_F32, LB_TYPE_F64)

/* Whether the lanes can read or write a line where it lies. */
INLINE bool is_ready(struct line x) { return x.type == OWN_TYPE && x.step == 1; }

/* Runs a statement on each vector of a line of n numbers. It has the `count` from number i on. */
#define FOR_LANES(n, i, count, ...)                                                      \
    do {                                                                                 \
        int64_t i = 0;                                                                   \
        for (const int count = (int)LANES; i + (int)LANES <= (n); i += (int)LANES)       \
            __VA_ARGS__;                                                                 \
        for (const int count = (int)((n)-i); (int)LANES > 1 && i < (n); i += (int)LANES) \
            __VA_ARGS__;                                                                 \
    } while (0)

INLINE real load_some(const scalar *x, int count)
{
    return count == (int)LANES ? load_real((const char *)x) : load_first((const char *)x, count);
}

INLINE void store_some(scalar *to, int count, real x)
{
    if (count == (int)LANES)
        store_real((char *)to, x);
    else
        store_first((char *)to, count, x);
}
#endif
