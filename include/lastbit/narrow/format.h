/* The two 16-bit formats. Each limit means what its namesake in std::numeric_limits does. */
#ifndef LASTBIT_NARROW_FORMAT_H
#define LASTBIT_NARROW_FORMAT_H

#include <lastbit/types.h>

#define LB_BF16_DIGITS 8
#define LB_BF16_DIGITS10 2
#define LB_BF16_MAX_DIGITS10 4
#define LB_BF16_MIN_EXPONENT (-125)
#define LB_BF16_MAX_EXPONENT 128
#define LB_BF16_MIN_EXPONENT10 (-37)
#define LB_BF16_MAX_EXPONENT10 38
#define LB_BF16_DENORM_MIN LB_PATTERN_(lb_bf16, 0x0001)  /* 2^-133 */
#define LB_BF16_MIN LB_PATTERN_(lb_bf16, 0x0080)         /* 2^-126 */
#define LB_BF16_EPSILON LB_PATTERN_(lb_bf16, 0x3c00)     /* 2^-7 */
#define LB_BF16_ROUND_ERROR LB_PATTERN_(lb_bf16, 0x3f00) /* 0.5 */
#define LB_BF16_MAX LB_PATTERN_(lb_bf16, 0x7f7f)         /* 2^128 - 2^120 */
#define LB_BF16_LOWEST LB_PATTERN_(lb_bf16, 0xff7f)
#define LB_BF16_INFINITY LB_PATTERN_(lb_bf16, 0x7f80)
#define LB_BF16_QUIET_NAN LB_PATTERN_(lb_bf16, 0x7fc0)
#define LB_BF16_SIGNALING_NAN LB_PATTERN_(lb_bf16, 0x7fa0)

#define LB_F16_DIGITS 11
#define LB_F16_DIGITS10 3
#define LB_F16_MAX_DIGITS10 5
#define LB_F16_MIN_EXPONENT (-13)
#define LB_F16_MAX_EXPONENT 16
#define LB_F16_MIN_EXPONENT10 (-4)
#define LB_F16_MAX_EXPONENT10 4
#define LB_F16_DENORM_MIN LB_PATTERN_(lb_f16, 0x0001)  /* 2^-24 */
#define LB_F16_MIN LB_PATTERN_(lb_f16, 0x0400)         /* 2^-14 */
#define LB_F16_EPSILON LB_PATTERN_(lb_f16, 0x1400)     /* 2^-10 */
#define LB_F16_ROUND_ERROR LB_PATTERN_(lb_f16, 0x3800) /* 0.5 */
#define LB_F16_MAX LB_PATTERN_(lb_f16, 0x7bff)         /* 65504 */
#define LB_F16_LOWEST LB_PATTERN_(lb_f16, 0xfbff)
#define LB_F16_INFINITY LB_PATTERN_(lb_f16, 0x7c00)
#define LB_F16_QUIET_NAN LB_PATTERN_(lb_f16, 0x7e00)
#define LB_F16_SIGNALING_NAN LB_PATTERN_(lb_f16, 0x7d00)

#ifdef __cplusplus
#define LB_CAST_(type, x) static_cast<type>(x)
#define LB_PATTERN_(type, bits) (type{LB_CAST_(unsigned short, bits)})
#else
#define LB_CAST_(type, x) ((type)(x))
#define LB_PATTERN_(type, bits) ((type){LB_CAST_(unsigned short, bits)})
#endif

#ifdef __CUDACC__
#define LB_HELPER_ __attribute__((unused)) static __host__ __device__ __forceinline__
#else
#define LB_HELPER_ static inline LB_BOTH_SIDES_ __attribute__((always_inline, unused))
#endif

/* The library defines this otherwise in one unit, to export the same calls to other languages. */
#ifndef LB_INLINE
#define LB_INLINE LB_HELPER_
#endif

/* Expands X(type, digits) for each format. Its width and digits fix all else about it. */
#define LB_FORMATS_(X) X(bf16, LB_BF16_DIGITS) X(f16, LB_F16_DIGITS)
#define LB_UNIT_(digits) (1 << ((digits)-1)) /* of the exponent field; also the least normal */
#define LB_INFINITY_(width, digits) (((1 << ((width) - (digits))) - 1) * LB_UNIT_(digits))
#define LB_NAN_(width, digits) (LB_INFINITY_(width, digits) + LB_UNIT_((digits)-1))

#endif
