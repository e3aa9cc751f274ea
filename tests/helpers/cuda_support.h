/* What the CUDA tests and benchmarks share, in C and C++. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include <cstdio>
#include <vector>

#include <cuda_runtime.h>
#else
#include <cuda_runtime_api.h>
#endif

#include <lastbit/cuda.h>

static inline void must(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    exit(1);
}

static inline void succeeds(lb_status status)
{
    if (status == LB_SUCCESS)
        return;
    fprintf(stderr, "lastbit: %s\n", lb_cuda_error());
    exit(1);
}

/* Exits with CTest's code for a skipped test if there is no GPU. */
static inline struct cudaDeviceProp first_gpu(void)
{
    struct cudaDeviceProp gpu;
    cudaError_t status = cudaGetDeviceProperties(&gpu, 0);
    if (status != cudaSuccess) {
        printf("skipped: there is no usable NVIDIA GPU (%s)\n", cudaGetErrorString(status));
        exit(77);
    }
    return gpu;
}

/* Whether a name is among a program's arguments, or there are none. */
static inline bool is_chosen(const char *name, int count, char *const words[])
{
    bool is_named = count < 2;
    for (int i = 1; i < count; i++)
        is_named |= strcmp(name, words[i]) == 0;
    return is_named;
}

static inline void *copy_on_device(const void *from, size_t size)
{
    void *copy = NULL;
    must(cudaMalloc(&copy, size));
    must(cudaMemcpy(copy, from, size, cudaMemcpyHostToDevice));
    return copy;
}

static inline void start_graph(cudaStream_t stream)
{
    must(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

/* Runs what the stream has been given since start_graph, and waits for it. */
static inline void run_graph(cudaStream_t stream)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t ready = NULL;
    must(cudaStreamEndCapture(stream, &graph));
    must(cudaGraphInstantiateWithFlags(&ready, graph, 0));
    must(cudaGraphLaunch(ready, stream));
    must(cudaStreamSynchronize(stream));
    must(cudaGraphExecDestroy(ready));
    must(cudaGraphDestroy(graph));
}

#ifdef __cplusplus
/* Device memory, which starts as a copy of `from` if that is given. */
template <class T> T *on_device(size_t count, const T *from = nullptr)
{
    T *memory = nullptr;
    must(cudaMalloc(&memory, count * sizeof(T)));
    if (from)
        must(cudaMemcpy(memory, from, count * sizeof(T), cudaMemcpyHostToDevice));
    return memory;
}

/* Waits for the kernels that have been launched, and copies what they wrote. */
template <class T> std::vector<T> on_host(size_t count, const T *from)
{
    std::vector<T> copy(count);
    must(cudaGetLastError());
    must(cudaMemcpy(copy.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
}
#endif
