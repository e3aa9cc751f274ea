/* Marks a function whose loops should use the widest vectors that the processor has. */
#pragma once

#if defined(__x86_64__) && defined(__gnu_linux__) && __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define VECTORISED
#endif
