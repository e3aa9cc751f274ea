/* What another library in the process might leave behind: rounding upwards, and flushing to zero.
 */
#pragma once

#include <fenv.h>
#include <stdbool.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#if defined(__wasm__) /* which has no other mode */
static inline void set_unusual_mode(void) {}
static inline bool leave_unusual_mode(void) { return true; }
#else
static inline void set_unusual_mode(void)
{
    fesetround(FE_UPWARD);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
    unsigned long control = 0;
    __asm__ volatile("mrs %0, fpcr; orr %0, %0, 1 << 24; msr fpcr, %0" : "=r"(control));
#endif
}

/* Whether the mode is still that one. It becomes the default. */
static inline bool leave_unusual_mode(void)
{
    volatile float one = 1, tiny = 0x1p-126F;
    volatile bool unusual = one + tiny > one;
#if defined(__x86_64__) || defined(__aarch64__)
    unusual = unusual && tiny / 2 == 0;
#endif
    fesetenv(FE_DFL_ENV);
#if defined(__x86_64__)
    _mm_setcsr(0x1f80); /* which MinGW's default leaves as it is */
#endif
    return unusual;
}
#endif
