/* lastbit inside a CUDA kernel. */
#include <cstdio>

#include <lastbit/device.h>

#include "gelu.h"

__host__ __device__ float gelu(int i) { return GELU(static_cast<float>(i - 512) / 64); }

__global__ void fill(float *y) { y[threadIdx.x] = gelu(static_cast<int>(threadIdx.x)); }

int main()
{
    const int n = 1024;
    float y[n], *on_device = nullptr;
    cudaError_t status = cudaMalloc(&on_device, sizeof y);
    if (status == cudaSuccess) {
        fill<<<1, n>>>(on_device);
        status = cudaMemcpy(y, on_device, sizeof y, cudaMemcpyDeviceToHost);
    }
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        return 1;
    }
    int same = 0;
    for (int i = 0; i < n; i++)
        same += y[i] == gelu(i);
    std::printf("%d of %d results are the CPU's\n", same, n);
}
