/* Global memory. Every access must lie within one allocation, or within the kernel's tables. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parts.h"

enum { MOST_RANGES = 1 << 14, ALIGNMENT = 256, WIDEST_ACCESS = 16 };

static struct range {
    uintptr_t start;
    size_t size;
    bool is_lent; /* by cudaHostRegister */
} ranges[MOST_RANGES];
static int range_count;

bool is_allocated(uintptr_t start, size_t size)
{
    for (const struct range *r = ranges + range_count; r-- > ranges;)
        if (start - r->start < r->size && size <= r->size - (start - r->start))
            return true;
    return false;
}

static cudaError_t add_range(void *start, size_t size, bool is_lent)
{
    if (range_count == MOST_RANGES)
        ptx_fail("too many allocations");
    ranges[range_count++] = (struct range){(uintptr_t)start, size, is_lent};
    return cudaSuccess;
}

static cudaError_t remove_range(const void *start, bool is_lent)
{
    for (struct range *r = ranges + range_count; r-- > ranges;) {
        if (r->start == (uintptr_t)start && r->is_lent == is_lent) {
            *r = ranges[--range_count];
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidValue;
}

void *ptx_local(uint64_t address, size_t size, enum access access)
{
    (void)access;
    if (address & (size - 1))
        ptx_fail("a misaligned address");
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* The bytes of allocations that kernels have moved, by the size of each access. */
static size_t traffic[WIDEST_ACCESS + 1];

__attribute__((destructor)) static void report_traffic(void)
{
    for (int size = 1; size <= WIDEST_ACCESS && getenv("PTX_TRAFFIC"); size *= 2)
        printf("%zu bytes moved %d at a time\n", traffic[size], size);
}

static bool is_in_tables(uint64_t address, size_t size)
{
    const struct ptx_kernel *code = running->kernel->code;
    return address >= (uintptr_t)code->tables && address + size <= (uintptr_t)code->end_of_tables;
}

void *ptx_global(uint64_t address, size_t size, enum access access)
{
    if (!is_in_tables(address, size)) {
        if (!is_allocated(address, size))
            ptx_fail("an address outside the device's allocations");
        traffic[size] += size;
    }
    return ptx_local(address, size, access);
}

/* A thread's local memory is its stack, just above this call's frame. */
void *ptx_generic(uint64_t address, size_t size, enum access access)
{
    if (address - (uintptr_t)ptx_windows < sizeof ptx_windows)
        return ptx_shared(address - (uintptr_t)ptx_windows, size, access);
    bool is_local = address - (uintptr_t)__builtin_frame_address(0) < 1 << 16;
    return (is_local ? ptx_local : ptx_global)(address, size, access);
}

cudaError_t cudaMalloc(void **memory, size_t size)
{
    *memory = NULL;
    if (size == 0)
        return cudaSuccess;
    if (posix_memalign(memory, ALIGNMENT, size))
        return cudaErrorMemoryAllocation;
    return add_range(memset(*memory, FRESH, size), size, false);
}

cudaError_t cudaFree(void *memory)
{
    cudaError_t code = memory ? remove_range(memory, false) : cudaSuccess;
    if (!code)
        free(memory);
    return code;
}

cudaError_t cudaHostRegister(void *start, size_t size, unsigned flags)
{
    return flags ? cudaErrorInvalidValue : add_range(start, size, true);
}

cudaError_t cudaHostUnregister(void *start) { return remove_range(start, true); }

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    if (size == 0)
        return cudaSuccess;
    if (!is_allocated((uintptr_t)(kind == cudaMemcpyDeviceToHost ? from : to), size))
        return cudaErrorInvalidValue;
    memcpy(to, from, size);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *start, int byte, size_t size, cudaStream_t stream)
{
    (void)stream;
    if (!is_allocated((uintptr_t)start, size))
        return cudaErrorInvalidValue;
    if (!captures_fill(start, byte, size))
        memset(start, byte, size);
    return cudaSuccess;
}

/* There is no default pool, so code that took from the user's would not link. */
cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    static char only_pool;
    *pool = (cudaMemPool_t)&only_pool;
    return properties->allocType == cudaMemAllocationTypePinned ? cudaSuccess
                                                                : cudaErrorInvalidValue;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    return pool && value && attribute == cudaMemPoolAttrReleaseThreshold ? cudaSuccess
                                                                         : cudaErrorInvalidValue;
}

cudaError_t cudaMallocFromPoolAsync(void **memory, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    (void)stream;
    return pool ? cudaMalloc(memory, size) : cudaErrorInvalidValue;
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream)
{
    (void)stream;
    return captures_free(memory) ? cudaSuccess : cudaFree(memory);
}
