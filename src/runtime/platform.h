/* What differs between Linux and its kin, Windows and WebAssembly, apart from threads. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#if defined(_WIN32)
#include <malloc.h>

#define HIDDEN

static inline void *allocate_aligned(size_t alignment, size_t size)
{
    return _aligned_malloc(size, alignment);
}
static inline void free_aligned(void *memory) { _aligned_free(memory); }
#else
/* Marks data of the library's own, so that code reaches it without the table of addresses. */
#define HIDDEN __attribute__((visibility("hidden")))

static inline void *allocate_aligned(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}
static inline void free_aligned(void *memory) { free(memory); }
#endif

/* Null if there is no room. The size is a double so that no product of counts overflows. */
static inline void *allocate_bytes(double size)
{
    enum { LINE = 64 };
    const int is_possible = size < 0x1p53 && size < (double)(SIZE_MAX / 2);
    return is_possible ? allocate_aligned(LINE, ((size_t)size / LINE + 1) * LINE) : NULL;
}
