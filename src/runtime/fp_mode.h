/* Sets the default floating-point mode for the length of a call, whatever the caller or another
   library in the process has chosen. Writing the control register is slow, so it is left alone
   when it already holds the default.

   raised_flags and add_flags carry the exception flags from one thread to another. */
#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>

typedef unsigned fp_mode, fp_flags;
enum { MXCSR_DEFAULT = 0x1f80, MXCSR_FLAGS = 0x3f };

static inline fp_mode enter_default_mode(void)
{
    fp_mode saved = _mm_getcsr();
    if ((saved & ~(unsigned)MXCSR_FLAGS) != MXCSR_DEFAULT)
        _mm_setcsr(MXCSR_DEFAULT);
    return saved;
}

static inline void restore_mode(fp_mode saved)
{
    if ((saved & ~(unsigned)MXCSR_FLAGS) != MXCSR_DEFAULT)
        _mm_setcsr(saved);
}

static inline fp_flags raised_flags(void) { return _mm_getcsr() & MXCSR_FLAGS; }
static inline void add_flags(fp_flags flags) { _mm_setcsr(_mm_getcsr() | flags); }
#elif defined(__aarch64__)
typedef unsigned long fp_mode;  /* the FPCR, which is 0 by default */
typedef unsigned long fp_flags; /* the FPSR */

static inline fp_mode enter_default_mode(void)
{
    fp_mode saved = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved));
    if (saved)
        __asm__ volatile("msr fpcr, xzr" : : : "memory");
    return saved;
}

static inline void restore_mode(fp_mode saved)
{
    if (saved)
        __asm__ volatile("msr fpcr, %0" : : "r"(saved) : "memory");
}

static inline fp_flags raised_flags(void)
{
    fp_flags flags = 0;
    __asm__ volatile("mrs %0, fpsr" : "=r"(flags) : : "memory");
    return flags;
}

static inline void add_flags(fp_flags flags)
{
    __asm__ volatile("msr fpsr, %0" : : "r"(raised_flags() | flags) : "memory");
}
#else
#include <fenv.h>

typedef fenv_t fp_mode;
typedef int fp_flags;

static inline fp_mode enter_default_mode(void)
{
    fp_mode saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void restore_mode(fp_mode saved) { fesetenv(&saved); }
static inline fp_flags raised_flags(void) { return fetestexcept(FE_ALL_EXCEPT); }
static inline void add_flags(fp_flags flags) { feraiseexcept(flags); }
#endif
