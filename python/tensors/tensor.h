/* An array with any strides, whether it came from NumPy, DLPack or XLA. The files of this folder
   work on these, and need neither Python nor its lock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <lastbit/request.h>

enum { MAX_AXES = LB_MAX_AXES };

struct tensor {
    char *data;
    int type;       /* such as LB_TYPE_F32, or 0 for any other */
    int size;       /* of an element */
    bool is_number; /* one element on the host, wherever the call runs. Only map.c looks */
    int axes;
    int64_t shape[MAX_AXES];
    int64_t stride[MAX_AXES]; /* in elements, and 0 along an axis of length 1 */
};

/* With no strides, the tensor is in C order. */
static inline void set_shape(struct tensor *t, int axes, const int64_t shape[],
                             const int64_t strides[])
{
    t->axes = axes;
    for (int64_t i = axes - 1, dense = 1; i >= 0; dense *= shape[i--]) {
        t->shape[i] = shape[i];
        t->stride[i] = shape[i] == 1 ? 0 : strides ? strides[i] : dense;
    }
}

/* Puts axes of length 1 in front, as broadcasting does. */
static inline void pad_axes(struct tensor *t, int axes)
{
    for (int i = axes - 1, added = axes - t->axes; added > 0 && i >= 0; i--) {
        t->shape[i] = i < added ? 1 : t->shape[i - added];
        t->stride[i] = i < added ? 0 : t->stride[i - added];
    }
    t->axes = axes > t->axes ? axes : t->axes;
}

/* Whether the first `axes` axes of t broadcast to those of `whole`. */
static inline bool broadcasts(const struct tensor *t, const struct tensor *whole, int axes)
{
    bool fits = t->axes == whole->axes;
    for (int i = 0; fits && i < axes; i++)
        fits = t->shape[i] == whole->shape[i] || t->shape[i] == 1;
    return fits;
}
