/* What the CUDA benchmarks share. */
#pragma once

#include <algorithm>
#include <random>

#include "helpers/cuda_support.h"

/* The best of several runs, in microseconds. */
template <class Work, class Reset> static double timed(Work work, Reset reset)
{
    cudaEvent_t start = nullptr, end = nullptr;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&end));
    float best = 1e30F, taken = 0;
    for (int run = 0; run < 10; run++) {
        reset();
        must(cudaEventRecord(start));
        work();
        must(cudaEventRecord(end));
        must(cudaEventSynchronize(end));
        must(cudaEventElapsedTime(&taken, start, end));
        best = std::min(best, taken);
    }
    must(cudaEventDestroy(start));
    must(cudaEventDestroy(end));
    return 1e3 * best;
}

template <class T> struct device_array {
    T *at = nullptr; // NOLINT(misc-non-private-member-variables-in-classes)
    explicit device_array(const std::vector<T> &values)
    {
        must(cudaMalloc(&at, values.size() * sizeof(T)));
        must(cudaMemcpy(at, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
    }
    device_array(const device_array &) = delete;
    ~device_array() { cudaFree(at); }
};

/* Uniform in (-1, 1). A card draws more power on these than on a pattern, and may slow down. */
template <class T> std::vector<T> random_values(size_t count)
{
    std::mt19937_64 random(1); /* NOLINT(cert-msc32-c,cert-msc51-cpp) */
    std::vector<T> values(count);
    for (T &value : values)
        value = T(double(int64_t(random())) * 0x1p-63);
    return values;
}

/* A line that the summary of `make gpu-check` repeats. */
static inline void goal(const char *what, const char *type, double found, double least)
{
    std::printf("=> %s, %s: %.3f, which %s the goal of %g\n", what, type, found,
                found >= least ? "meets" : "MISSES", least);
}
