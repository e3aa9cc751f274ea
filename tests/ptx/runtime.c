/* The rest of CUDA's runtime: the device, launches, and the calls that nvcc writes for itself. */
#include <stdio.h>

#include "parts.h"

enum { MOST_KERNELS = 1 << 12 };

static struct entry {
    const void *stub; /* the kernel's address on the host */
    struct kernel kernel;
} entries[MOST_KERNELS];
static int entry_count;
static cudaError_t last_error;

static struct kernel *kernel_at(const void *stub)
{
    for (struct entry *e = entries; e < entries + entry_count; e++)
        if (e->stub == stub)
            return &e->kernel;
    ptx_fail("a kernel that was never registered");
}

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments, size_t room,
                             cudaStream_t stream)
{
    (void)stream;
    cudaError_t code = enqueue((struct launch){
        kernel_at(stub), {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, room, arguments});
    last_error = code ? code : last_error;
    return code;
}

cudaError_t cudaFuncSetAttribute(const void *stub, enum cudaFuncAttribute attribute, int value)
{
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize || value < 0 ||
        value > MOST_SHARED)
        return cudaErrorInvalidValue;
    kernel_at(stub)->most_room = (size_t)value;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *gpu, int device)
{
    *gpu = (struct cudaDeviceProp){.name = "emulated PTX", .major = 9, .multiProcessorCount = 132};
    return device ? cudaErrorInvalidDevice : cudaSuccess;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t code = last_error;
    last_error = cudaSuccess;
    return code;
}

const char *cudaGetErrorString(cudaError_t code)
{
    static char text[48];
    snprintf(text, sizeof text, "error %d of the emulated runtime", (int)code);
    return text;
}

/* No header that C can read declares the rest, and their names are nvcc's. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
/* NOLINTBEGIN(bugprone-reserved-identifier) */

struct fat_binary {
    uint64_t header, size; /* of what follows these two */
};

const void *__cudaRegisterFatBinary(const void *const wrapper[]) { return wrapper[1]; }
void __cudaRegisterFatBinaryEnd(void) {}
void __cudaUnregisterFatBinary(void) {}
void __cudaRegisterVar(void) {}

void __cudaRegisterFunction(const struct fat_binary *image, const void *stub, const char *name)
{
    if (entry_count == MOST_KERNELS)
        ptx_fail("too many kernels");
    entries[entry_count++] =
        (struct entry){stub, {.image = image, .size = sizeof *image + image->size, .name = name}};
}

/* What <<< >>> becomes. */
static struct configuration {
    dim3 grid, block;
    size_t room;
} pushed;

cudaError_t __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t room)
{
    pushed = (struct configuration){grid, block, room};
    return cudaSuccess;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *room)
{
    *grid = pushed.grid;
    *block = pushed.block;
    *room = pushed.room;
    return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *stub)
{
    *kernel = stub;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                               size_t room, cudaStream_t stream)
{
    return cudaLaunchKernel(stub, grid, block, arguments, room, stream);
}

/* NOLINTEND(bugprone-reserved-identifier) */
