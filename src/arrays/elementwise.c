/* Array forms of the inline calls that round nothing in f32 lanes: plain loops, which the compiler
   vectorises for each build (LB_BUILD). */
#include <string.h>

#include "arrays/kernel.h"
#include "registry.h"
#include "shapes.h"

#define LOAD(k, type)                                      \
    ({                                                     \
        LB_TYPE_##type x;                                  \
        memcpy(&x, arrays.at[k] + i * sizeof x, sizeof x); \
        x;                                                 \
    })
#define LOAD_UNARY(type) LOAD(0, type)
#define LOAD_BINARY(type) LOAD(0, type), LOAD(1, type)

#define LOOP(symbol, shape, in, out, ...)                                      \
    lb_loop LB_BUILT(symbol, _loop_);                                          \
    void LB_BUILT(symbol, _loop_)(size_t n, char *const pointers[])            \
    {                                                                          \
        struct lb_arrays arrays = lb_copy_of(pointers);                        \
        for (size_t i = 0; i < n; i++) {                                       \
            LB_TYPE_##out y = symbol(LOAD_##shape(in));                        \
            memcpy(arrays.at[LB_INPUTS_##shape] + i * sizeof y, &y, sizeof y); \
        }                                                                      \
    }

LB_ELEMENTWISE(LOOP)
