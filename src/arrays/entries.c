/* The public functions: each passes its call on to the right build. */
#include "arrays/kernel.h"
#include "registry.h"
#include "shapes.h"

#if defined(__x86_64__)
#define VALUE(symbol, shape, in, out, ...)                               \
    LB_VALUE_##shape(symbol##_value_scalar, in, out);                    \
    LB_VALUE_##shape(symbol##_value_scalar_fma, in, out);                \
    LB_VALUE_##shape(symbol, in, out)                                    \
    {                                                                    \
        if (__builtin_expect(lb_scalar_build == LB_BUILD_scalar_fma, 1)) \
            LB_FORWARD_##shape(symbol##_value_scalar_fma);               \
        else                                                             \
            LB_FORWARD_##shape(symbol##_value_scalar);                   \
    }
#else
#define VALUE(symbol, shape, in, out, ...)            \
    LB_VALUE_##shape(symbol##_value_scalar, in, out); \
    LB_VALUE_##shape(symbol, in, out) { LB_FORWARD_##shape(symbol##_value_scalar); }
#endif

LB_LANE_CALLS_32(VALUE)
LB_LANE_CALLS_64(VALUE)

#define DECLARE_LOOP(build, name, bytes, symbol) lb_loop symbol##_loop_##build;
#define LIST_LOOP(build, name, bytes, symbol) symbol##_loop_##build,

#define ARRAY(symbol, shape, in, out, bits, ...)                                         \
    LB_BUILDS(DECLARE_LOOP, symbol)                                                      \
    void symbol##_array(size_t n, LB_ARRAYS_##shape(LB_TYPE_##in, LB_TYPE_##out))        \
    {                                                                                    \
        static const struct lb_kernel kernel = {.loops = {LB_BUILDS(LIST_LOOP, symbol)}, \
                                                .scalar_size = (bits) / 8,               \
                                                .inputs = LB_INPUTS_##shape,             \
                                                .outputs = LB_OUTPUTS_##shape,           \
                                                .input_size = sizeof(LB_TYPE_##in),      \
                                                .output_size = sizeof(LB_TYPE_##out)};   \
        lb_run(&kernel, n, (char *[LB_MAX_ARRAYS]){LB_ARRAY_NAMES_##shape((char *))});   \
    }

LB_REGISTRY(ARRAY)
