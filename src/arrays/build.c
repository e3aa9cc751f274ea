/* One build of every algorithm. This file is compiled once for each precision (LB_BITS) and each
   build in kernel.h (LB_BUILD), with that build's lane header (LB_LANES) and instruction set. */
#include LB_LANES

#include "algorithms.h"
#include "arrays/kernel.h"
#include "registry.h"
#include "shapes.h"

INLINE cplx load_complex(const char *from)
{
    cplx z;
    load_parts(from, &z.re, &z.im);
    return z;
}

INLINE real load_part(const char *from) { return part_order(load_real(from)); }
INLINE void store_complex(char *to, cplx z) { store_parts(to, z.re, z.im); }
INLINE void store_part(char *to, real x) { store_real(to, part_order(x)); }

/* One step of a loop, at element i. */
#define INPUT(k, type, from) load_##from(arrays.at[k] + i * sizeof(LB_TYPE_##type))
#define LOAD_UNARY(type, from) INPUT(0, type, from)
#define LOAD_BINARY(type, from) INPUT(0, type, from), INPUT(1, type, from)
#define LOAD_TERNARY(type, from) LOAD_BINARY(type, from), INPUT(2, type, from)
#define LOAD_TWO_RESULTS LOAD_UNARY

#define OUTPUT(k, type) (arrays.at[k] + i * sizeof(LB_TYPE_##type))
#define STORE_UNARY(type, to, y) store_##to(OUTPUT(1, type), y)
#define STORE_BINARY(type, to, y) store_##to(OUTPUT(2, type), y)
#define STORE_TERNARY(type, to, y) store_##to(OUTPUT(3, type), y)
#define STORE_TWO_RESULTS(type, to, y) \
    (STORE_UNARY(type, to, (y).re), STORE_BINARY(type, to, (y).im))

#define CHOOSE_real choose
#define CHOOSE_cplx cplx_choose

#define LOOP_PLAIN(name, shape, input, output, f, from, result, to) \
    void name(size_t n, char *const pointers[])                     \
    {                                                               \
        struct lb_arrays arrays = lb_copy_of(pointers);             \
        for (size_t i = 0; i < n; i += LANES) {                     \
            result y = f(LOAD_##shape(input, from));                \
            STORE_##shape(output, to, y);                           \
        }                                                           \
    }

/* A step with a rare lane starts again out of line, from memory, so that no lane value has to live
   across a call or a join in the hot loop. There each lane takes its own path's result, which is
   why an element's bits cannot depend on its neighbours. */
#define LOOP_WITH_RARE(name, shape, input, output, f, from, result, to)                            \
    __attribute__((noinline)) static void LB_JOIN(name, _rare, )(size_t i, char *const pointers[]) \
    {                                                                                              \
        struct lb_arrays arrays = lb_copy_of(pointers);                                            \
        mask rare;                                                                                 \
        result y = f(LOAD_##shape(input, from), &rare);                                            \
        y = CHOOSE_##result(rare, f##_rare(LOAD_##shape(input, from)), y);                         \
        STORE_##shape(output, to, y);                                                              \
    }                                                                                              \
    void name(size_t n, char *const pointers[])                                                    \
    {                                                                                              \
        struct lb_arrays arrays = lb_copy_of(pointers);                                            \
        for (size_t i = 0; i < n; i += LANES) {                                                    \
            mask rare;                                                                             \
            result y = f(LOAD_##shape(input, from), &rare);                                        \
            if (any(rare))                                                                         \
                LB_JOIN(name, _rare, )(i, pointers);                                               \
            else                                                                                   \
                STORE_##shape(output, to, y);                                                      \
        }                                                                                          \
    }

#define LOOP(symbol, shape, input, output, bits, f, paths, from, result, to) \
    lb_loop LB_BUILT(symbol, _loop_);                                        \
    LOOP_##paths(LB_BUILT(symbol, _loop_), shape, input, output, f, from, result, to)

#define LANE_LOOPS PICK(LB_LANE_LOOPS_32, LB_LANE_LOOPS_64)
#define LANE_CALLS PICK(LB_LANE_CALLS_32, LB_LANE_CALLS_64)

LANE_LOOPS(LOOP)

#ifdef LB_ONE_VALUE_CALLS
#include "lanes/values.h"

#define VALUE(symbol, shape, input, output, bits, f, paths, from, result, to)            \
    LB_VALUE_##shape(LB_BUILT(symbol, _value_), input, output);                          \
    LB_VALUE_##shape(LB_BUILT(symbol, _value_), input, output)                           \
    {                                                                                    \
        BODY_##paths(f, f##_rare, ARGUMENTS_##shape(enter_##from), result, GIVE_##shape, \
                     leave_##to);                                                        \
    }

LANE_CALLS(VALUE)
#endif
