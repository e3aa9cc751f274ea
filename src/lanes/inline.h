/* INLINE marks a function that must be inlined for speed. Two kinds of build leave that to the
   compiler, which is much quicker: an unoptimised one, so that it can be stepped through, and one
   that defines LB_COMPACT because its time goes elsewhere. */
#pragma once

#if defined(__OPTIMIZE__) && !defined(LB_COMPACT)
#define INLINE static inline __attribute__((always_inline, unused))
#else
#define INLINE static inline __attribute__((unused))
#endif

#define OUT_OF_LINE static __attribute__((noinline))
#define COLD static __attribute__((noinline, cold))

/* Without optimisation, GCC's intrinsics are macros that fail this check. */
#ifndef __OPTIMIZE__
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif
