/* The patterns of bf16 and f16, for kernels that learn their type as they run. Only those of f32
   take such types. */
#pragma once

typedef unsigned short narrow_bits;

#if F32
INLINE real from_narrow(narrow_bits pattern, int type)
{
    const lb_bf16 brain = {pattern};
    const lb_f16 binary = {pattern};
    return type == LB_TYPE_BF16 ? enter_bf16(brain) : enter_f16(binary);
}

INLINE narrow_bits to_narrow(real x, int type)
{
    return type == LB_TYPE_BF16 ? leave_bf16(x).bits : leave_f16(x).bits;
}
#else
INLINE real from_narrow(narrow_bits pattern, int type) { return QUIET_NAN; }
INLINE narrow_bits to_narrow(real x, int type) { return 0; }
#endif
