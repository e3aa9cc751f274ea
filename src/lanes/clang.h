/* HIP and SYCL, by Clang's builtins. The header's assembly turns contraction off inside each
   function. */
#pragma once

#include "lanes/precision.h"

#define INLINE static inline LB_DEVICE_SIDE __attribute__((always_inline, unused))
#define RARE static LB_DEVICE_SIDE __attribute__((noinline, unused))
#define TABLE static LB_DEVICE_SIDE const __attribute__((unused)) scalar
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define UNLIKELY(condition) __builtin_expect((condition), 0)

#include "lanes/builtins.h"
