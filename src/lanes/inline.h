/* The mark of a function that must be inlined for speed. An unoptimised build keeps it a function,
   which is far quicker to compile, and can be stepped through. */
#pragma once

#ifdef __OPTIMIZE__
#define INLINE static inline __attribute__((always_inline, unused))
#else
#define INLINE static inline __attribute__((unused))
#pragma GCC diagnostic ignored \
    "-Wsign-conversion" /* GCC's intrinsics are then macros that fail it */
#endif
