/* What the parts of the emulated machine share. Work is done as it is enqueued. */
#pragma once

#include <cuda_runtime_api.h>

#include "machine.h"

/* Memory that nothing has written holds this byte. */
enum { FRESH = 0xfe };

enum { SHARED_WITHOUT_ASKING = 48 << 10, MOST_SHARED = 227 << 10 };

struct kernel {
    const void *image; /* a fat binary, or PTX as text */
    size_t size;
    const char *name;
    const struct ptx_kernel *code; /* once it is translated */
    size_t most_room;
};

struct launch {
    struct kernel *kernel;
    struct ptx_index grid, block;
    size_t room; /* the bytes of dynamic shared memory */
    void *const *arguments;
};

/* memory.c */
bool is_allocated(uintptr_t start, size_t size);

/* shared_memory.c. An epoch is the time between two of a block's barriers. */
void start_shared_memory(const struct launch *l);
void start_epoch(void);

/* threads.c */
extern const struct launch *running;
extern unsigned this_thread;
void run_launch(const struct launch *l);

/* kernels.c */
cudaError_t enqueue(struct launch l);

/* graphs.c. Each returns whether a graph is being captured, and so has taken the work. */
bool captures_launch(const struct launch *l);
bool captures_fill(void *start, int byte, size_t size);
bool captures_free(void *start);
