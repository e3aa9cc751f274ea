/* The part of CUDA's driver that the lastbit command calls. A module is PTX as text, and has one
   kernel. The runtime's codes for errors are the driver's too. */
#include <cuda.h>
#include <stdlib.h>
#include <string.h>

#include "parts.h"

#define POINTER(address) ((void *)(uintptr_t)(address)) /* NOLINT(performance-no-int-to-ptr) */

CUresult cuInit(unsigned flags) { return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS; }

CUresult cuGetErrorString(CUresult code, const char **text)
{
    *text = cudaGetErrorString((cudaError_t)code);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    *count = 1;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int index)
{
    *device = index;
    return index ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    struct cudaDeviceProp gpu;
    cudaError_t code = cudaGetDeviceProperties(&gpu, device);
    const bool is_major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
    *value = is_major ? gpu.major : gpu.minor;
    return is_major || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
               ? (CUresult)code
               : CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    static char only_context;
    *context = (CUcontext)&only_context;
    return device ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    return context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    if (!strstr(image, ".version"))
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    struct kernel *k = malloc(sizeof *k);
    if (!k)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *k = (struct kernel){.image = strdup(image), .size = strlen(image)};
    *module = (CUmodule)k;
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    struct kernel *k = (struct kernel *)module;
    if (k->name)
        return CUDA_ERROR_NOT_SUPPORTED;
    k->name = strdup(name);
    *function = (CUfunction)k;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
    struct kernel *k = (struct kernel *)module;
    free((void *)k->image);
    free((void *)k->name);
    free(k);
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size)
{
    void *memory = NULL;
    cudaError_t code = cudaMalloc(&memory, size);
    *address = (uintptr_t)memory;
    return (CUresult)code;
}

CUresult cuMemFree(CUdeviceptr address) { return (CUresult)cudaFree(POINTER(address)); }

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size)
{
    return (CUresult)cudaMemcpy(POINTER(to), from, size, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size)
{
    return (CUresult)cudaMemcpy(to, POINTER(from), size, cudaMemcpyDeviceToHost);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned room,
                        CUstream stream, void **arguments, void **extra)
{
    (void)stream;
    if (extra)
        return CUDA_ERROR_NOT_SUPPORTED;
    return (CUresult)enqueue((struct launch){(struct kernel *)function,
                                             {grid_x, grid_y, grid_z},
                                             {block_x, block_y, block_z},
                                             room,
                                             arguments});
}
