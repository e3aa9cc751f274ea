/* Kernels, built on first use and kept for each context and device; and what a call shares. */
#pragma once

#include <stdbool.h>

#include <lastbit/opencl.h>

#include "device/arguments.h"

/* A program of one kernel. Its source is the prelude, <lastbit/device.h>, and one or two texts. A
   recipe is known by its address. */
struct recipe {
    const char *name, *texts[2];
    int bits;
    size_t group;        /* the size of work-group that it wants */
    const char *prelude; /* what comes before the header, or NULL */
};

/* A call's commands. Each waits for the one before, and the first for the caller's list. */
struct chain {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event last;
};

/* Checks the caller's wait list as clEnqueueNDRangeKernel must. Drivers differ in how much of that
   they do, and a call with no work never reaches one. */
lb_status lb_cl_check_wait_list(const struct chain *c);

/* Whether a device gives our bits in this precision. The first call for a device runs the self-test
   there, in the context if it is not NULL, and on a queue of its own. */
lb_status lb_cl_check_device(cl_context context, cl_device_id device, int bits);

/* Builds a recipe's kernel, which the caller must release. */
lb_status lb_cl_build(cl_context context, cl_device_id device, const struct recipe *recipe,
                      cl_kernel *kernel);

/* Runs a kernel on at least this many items along each axis, in whole work-groups, which lie along
   the first. */
lb_status lb_cl_enqueue(struct chain *c, const struct recipe *recipe, const size_t items[GRID_AXES],
                        int count, const struct argument arguments[]);

/* Ends a call. On success, the caller's `event`, if any, gets one that follows all of it. */
lb_status lb_cl_end(struct chain *c, lb_status status, cl_event *event);

/* Whether a buffer has the elements from `first` up to `end`. These are doubles so that no sum of a
   caller's sizes overflows; they are exact as far as any buffer goes. */
lb_status lb_cl_check_buffer(const char *name, cl_mem buffer, double first, double end,
                             size_t element_size);

/* These set the message of lb_cl_error if there is a failure, and return the status. */
__attribute__((format(printf, 2, 3))) lb_status lb_cl_failed(lb_status status, const char *format,
                                                             ...);
lb_status lb_cl_noted(lb_status status);
lb_status lb_cl_checked(cl_int code, const char *call);
#define CHECKED(call, ...) lb_cl_checked(call(__VA_ARGS__), #call)

lb_status lb_cl_build_failed(cl_int code, cl_program program, cl_device_id device);
