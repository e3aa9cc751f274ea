/* How the plans reach a device. liblastbit_opencl and liblastbit_cuda each supply a driver. */
#pragma once

#include "device/arguments.h"
#include "device/kernels.h"
#include "operations/problem.h"

/* A kernel for one of its program's types, with a grid of at least one group along each axis. The
   arguments end before the first whose size is 0. */
struct launch {
    enum kernel kernel;
    int type;
    lb_i64 groups[GRID_AXES];
    struct argument arguments[MAX_ARGUMENTS];
};

/* Each function's work follows that of the calls before it, and none waits for the device. */
struct driver {
    lb_status (*launch)(void *queue, const struct launch *launch);
    /* A workspace, each byte of which starts as `fill` unless that is UNFILLED. */
    lb_status (*allocate)(void *queue, size_t size, int fill, void **memory);
    /* One that a plan can do without, or null. Only where groups can wait for each other. */
    void *(*spare)(void *queue, size_t size, int fill);
    /* It takes null too, and returns `so_far` if that is a failure. */
    lb_status (*release)(void *queue, void *memory, lb_status so_far);
    /* Whether a buffer holds the elements from `first` to `last`. It is null if none can tell. */
    lb_status (*check)(const struct strided *x, double first, double last);
    /* Keeps a status's message for the caller, and returns the status. */
    lb_status (*noted)(lb_status status);
    int (*units)(void *queue); /* roughly how many work-groups the device runs side by side */
    bool (*has_f64)(void *queue);
};

struct launcher {
    const struct driver *driver;
    void *queue;
};

/* Makes a launch in as many parts as its grid takes. `first_group` points into the first argument,
   and has a place for each of the grid's first `axes` axes. */
lb_status lb_launch(const struct launcher *l, struct launch launch, int axes, lb_i64 first_group[]);

/* A factor of a type such as LB_TYPE_F32. It may be null if the kernel will not use it. */
struct argument lb_factor_argument(const void *factor, int type);

/* The bits of the nearest f32 or f64 to an attribute, for a device that may have no f64. */
lb_u64_ lb_bits_in(int type, double x);

/* The numbers in a bundle of numbers.h, in a kernel of this type. */
static inline lb_i64 bundle_length(int type) { return type == LB_TYPE_F64 ? 4 : 8; }

/* How the teams of a reduction are formed. */
lb_sum_launch lb_first_sum_launch(const lb_reduction *r);

/* The part of lb_launch_reduction that has a kernel of its own. */
device_plan lb_launch_cumsum;

/* The one way to a plan: for a valid problem, and for any request. */
lb_status lb_launch_problem(const struct problem *p, const struct launcher *l);
lb_status lb_launch_request(const lb_request *r, const struct launcher *l);
