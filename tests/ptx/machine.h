/* An emulated GPU, which runs nvcc's PTX on one thread of the host. translate.py turns each kernel
   into C at its first launch. This file is what the machine and such a kernel know of each other.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_THREADS = 1024, WARP = 32, MOST_PARAMETERS = 16 };

/* Each variable in shared memory has a window of addresses to itself, so that an index past its end
   is seen. The first window is not used, and the second is for dynamic shared memory. */
enum { WINDOWS = 16, WINDOW_SIZE = 1 << 18, DYNAMIC_WINDOW = 1 };

struct ptx_kernel {
    void (*run)(void *const arguments[]);
    bool waits; /* for other threads */
    unsigned most_threads;
    size_t parameters[MOST_PARAMETERS]; /* their sizes, and then zeros */
    size_t windows[WINDOWS];            /* the sizes of their variables */
    const char *tables, *end_of_tables; /* its variables in global memory */
};

struct ptx_index {
    unsigned x, y, z;
};

extern struct ptx_index ptx_tid, ptx_ntid, ptx_ctaid, ptx_nctaid;
extern char ptx_windows[WINDOWS * WINDOW_SIZE];

enum access { READS, WRITES, UPDATES };

/* Each checks an access in one state space, and returns where it is on the host. */
void *ptx_global(uint64_t address, size_t size, enum access access);
void *ptx_shared(uint64_t address, size_t size, enum access access);
void *ptx_local(uint64_t address, size_t size, enum access access);
void *ptx_generic(uint64_t address, size_t size, enum access access);

void ptx_barrier(void);

/* Waits for the rest of the warp, and returns the value that each of its threads brought. */
const uint32_t *ptx_exchange(uint32_t value, uint32_t members);

/* Counts a volatile load. Blocks run one at a time, so a thread that keeps polling would hang. */
void ptx_poll(void);

_Noreturn void ptx_fail(const char *why);
