/* Calls per SM per cycle, ours beside CUDA's own, with arguments in registers. */
#include <string>

#include <cuda/std/complex>

#include <lastbit/device.h>

#include "cuda_timing.h"

constexpr int threads = 1024, calls = 4096;

/* One block on each SM. The arguments sweep (0.25, 4.4); making them and summing the results costs
   both contenders the same few instructions. */
template <class T, class Call>
__global__ void __launch_bounds__(threads) spin(Call call, T *sums, long long *cycles)
{
    T x = T(0.25) + T(threadIdx.x) / 512, y = T(2.25) - T(threadIdx.x) / 512, sum = 0;
    __syncthreads();
    long long start = clock64();
#pragma unroll 4
    for (int i = 0; i < calls; i++, x += T(0x1p-11), y += T(0x1p-11))
        sum += call(x, y);
    sums[blockIdx.x * threads + threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x == 0)
        cycles[blockIdx.x] = clock64() - start;
}

template <class T, class Call> double rate(int sms)
{
    T *sums = on_device<T>(size_t(sms) * threads);
    long long *cycles = on_device<long long>(sms);
    double best = 0;
    for (int run = 0; run < 5; run++) {
        spin<<<sms, threads>>>(Call{}, sums, cycles);
        std::vector<long long> taken = on_host(sms, cycles);
        best = std::max(best, double(threads) * calls /
                                  double(*std::min_element(taken.begin(), taken.end())));
    }
    must(cudaFree(sums));
    must(cudaFree(cycles));
    return best;
}

template <class Z> __device__ auto sum_of_parts(Z z) { return z.re + z.im; }
template <class T> __device__ T sum_of_parts(cuda::std::complex<T> z)
{
    return z.real() + z.imag();
}

#define REAL(X, name, ...)                                                  \
    X(name, f32, float, lb_##name##_f32(__VA_ARGS__), name##f(__VA_ARGS__)) \
    X(name, f64, double, lb_##name##_f64(__VA_ARGS__), name(__VA_ARGS__))
#define UNARY(X, name, type, T)                                \
    X(name, type, T, sum_of_parts(lb_##name##_##type({x, y})), \
      sum_of_parts(cuda::std::name(cuda::std::complex<T>(x, y))))
/* clang-format off */
#define COMPLEX(X, type, T)                                                                        \
    UNARY(X, sqrt, type, T) UNARY(X, exp, type, T) UNARY(X, log, type, T) UNARY(X, tanh, type, T)  \
    UNARY(X, asinh, type, T) UNARY(X, acos, type, T) UNARY(X, atanh, type, T)                      \
    X(div, type, T, sum_of_parts(lb_div_##type({x, T(3)}, {y, x})),                                \
      sum_of_parts(cuda::std::complex<T>(x, 3) / cuda::std::complex<T>(y, x)))
#define CONTESTS(X)                                                                                \
    REAL(X, exp, x) REAL(X, log, x) REAL(X, log10, x) REAL(X, log1p, x) REAL(X, sin, x)            \
    REAL(X, tanh, x) REAL(X, asinh, x) REAL(X, atan2, x, y) REAL(X, pow, x, y) REAL(X, erf, x)     \
    COMPLEX(X, cf32, float) COMPLEX(X, cf64, double)
/* clang-format on */

#define CALLS(name, type, T, our_call, their_call)                     \
    struct ours_##name##_##type {                                      \
        __device__ T operator()(T x, T y) const { return our_call; }   \
    };                                                                 \
    struct theirs_##name##_##type {                                    \
        __device__ T operator()(T x, T y) const { return their_call; } \
    };

CONTESTS(CALLS)

static void print_row(const std::string &name, const std::string &type, double ours, double theirs)
{
    std::printf("%-6s %-5s %8.3f %8.3f %7.2f\n", name.c_str(), type.c_str(), ours, theirs,
                ours / theirs);
    bool is_complex = type[0] == 'c';
    if (name == "log10" && type == "f32")
        goal("log10 in a kernel beside CUDA's", "f32", ours / theirs, 0.9);
    if (is_complex && name == "asinh") /* CCCL's published figures */
        goal("asinh in calls per SM per cycle", type.c_str(), ours, type == "cf32" ? 0.63 : 0.255);
    if (is_complex && (name == "div" || name == "sqrt" || name == "log"))
        goal((name + " in a kernel beside cuda::std").c_str(), type.c_str(), ours / theirs, 1);
}

int main()
{
    cudaDeviceProp gpu = first_gpu();
    int sms = gpu.multiProcessorCount;
    std::printf("%s: calls per SM per cycle\n%21s %8s %7s\n", gpu.name, "lastbit", "CUDA", "ratio");
#define ROW(name, type, T, ...)                                 \
    print_row(#name, #type, rate<T, ours_##name##_##type>(sms), \
              rate<T, theirs_##name##_##type>(sms));
    CONTESTS(ROW)
}
