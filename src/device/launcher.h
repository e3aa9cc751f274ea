/* How the plans of the solves and products reach a device. Each library supplies a launcher. */
#pragma once

#include <stddef.h>

#include <lastbit/lastbit.h>

#include "device/launch.h"
#include "device/product_launch.h"
#include "device/sum_launch.h"

/* Only CUDA has the two of the weighted sums. */
enum kernel {
    VECTOR_KERNEL,
    MATRIX_KERNEL,
    LARGE_TILE_KERNEL,
    SMALL_TILE_KERNEL,
    FACTOR_KERNEL,
    WEIGHTED_TILE_KERNEL,
    WEIGHTED_SUM_KERNEL
};

/* The most groups that every device takes along each axis of a launch. */
enum { MAX_GROUPS = 0xffff };

/* An array is passed as the bytes of a pointer, which in OpenCL is a buffer. */
struct argument {
    size_t size;
    const void *value;
};

#define ARGUMENT(x) ((struct argument){sizeof(__typeof__(x)), &(x)})

enum { MAX_ARGUMENTS = 6, GRID_AXES = 3 };

/* The local memory of a kernel that has an LB_ROOM_PARAMETER. OpenCL refuses a size of 0. */
#define ROOM(size) ((struct argument){(size) ? (size) : 16, NULL})

/* Enqueues one launch of a kernel for its type, to run after those before it. */
struct launcher {
    lb_status (*launch)(const struct launcher *self, enum kernel kernel,
                        const unsigned groups[GRID_AXES], int count,
                        const struct argument arguments[]);
    void *queue;
    int type;    /* such as LB_TYPE_F32, which also serves the 16-bit types */
    int units;   /* roughly how many work-groups the device runs side by side */
    void *relay; /* for the solves of plan.h, or null */
};

static inline unsigned threads_of(enum kernel kernel)
{
    if (kernel <= MATRIX_KERNEL)
        return LB_GROUP_SIZE;
    if (kernel == WEIGHTED_SUM_KERNEL)
        return LB_SUM_GROUP;
    if (kernel == FACTOR_KERNEL)
        return LB_FACTOR_GROUP;
    return kernel == SMALL_TILE_KERNEL ? LB_SMALL_GROUP : LB_LARGE_GROUP;
}

/* Launches a grid with any number of groups along each of `axes` axes, in as many parts as that
   takes. `first_group` points into the first argument. */
lb_status lb_launch_groups(const struct launcher *l, enum kernel kernel, int axes,
                           const lb_i64 groups[], lb_i64 first_group[], int count,
                           const struct argument arguments[]);

/* A factor of `size` bytes. It may be null if the kernel will not use it. */
struct argument lb_factor_argument(const void *factor, size_t size);
