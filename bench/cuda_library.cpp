/* liblastbit_cuda: array calls beside a copy on the device, and solves and products beside cuBLAS.
   A goal is judged by the lesser of the ratios for A and for its transpose. */
#include <cmath>
#include <vector>

#include <cublas_v2.h>

#include "cuda_timing.h"

static void bench_arrays()
{
    constexpr size_t span = size_t{1} << 28; /* bytes in the widest array: far beyond the cache */
    device_array<char> memory(
        std::vector<char>(3 * span, 0x3f)); /* an ordinary number in every type */
    void *a = memory.at, *b = memory.at + span, *c = memory.at + 2 * span;
    double copy =
        2 * span / timed([&] { must(cudaMemcpyAsync(c, a, span, cudaMemcpyDefault)); }, [] {});
    std::printf("\n%-16s %8s %9s\n%-16s %8.0f\n", "arrays", "GB/s", "of copy", "copy", copy / 1e3);
    auto row = [&](const char *name, size_t bytes, auto work) {
        double rate = double(bytes) / timed([&] { succeeds(work()); }, [] {});
        std::printf("%-16s %8.0f %8.0f%%\n", name, rate / 1e3, 100 * rate / copy);
    };
#define UNARY(name, In, Out)                           \
    row(#name, span + span / sizeof(In) * sizeof(Out), \
        [&] { return lb_cuda_##name##_array(nullptr, span / sizeof(In), (In *)a, (Out *)c); })
#define BINARY(name, T)  \
    row(#name, 3 * span, \
        [&] { return lb_cuda_##name##_array(nullptr, span / sizeof(T), (T *)a, (T *)b, (T *)c); })
    UNARY(bf16_from_f32, float, lb_bf16);
    BINARY(add_bf16, lb_bf16);
    BINARY(add_f32, float);
    BINARY(div_cf32, lb_cf32);
    UNARY(exp_bf16, lb_bf16, lb_bf16);
    UNARY(exp_f32, float, float);
    UNARY(log10_f32, float, float);
    UNARY(log10_f64, double, double);
    UNARY(asinh_cf32, lb_cf32, lb_cf32);
    UNARY(asinh_cf64, lb_cf64, lb_cf64);
}

static void must(cublasStatus_t status)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return;
    std::fprintf(stderr, "cuBLAS error %d\n", int(status));
    std::exit(1);
}

/* Lower column-major systems. cuBLAS has no batched trsv, so a batch meets its batched trsm. */
template <class T, class Ours, class Trsv, class Trsm, class Batched>
static void bench_solves(const char *type, Ours ours, Trsv trsv, Trsm trsm, Batched batched)
{
    static const int shapes[][3] = {{4096, 1, 1},    {32, 1, 10000}, {4, 1, 100000}, {8, 1, 100000},
                                    {16, 1, 100000}, {64, 1, 10000}, {256, 1, 1000}, {8, 8, 50000},
                                    {32, 32, 10000}, {64, 64, 4000}, {512, 1, 1},    {2048, 1, 1},
                                    {2048, 2048, 1}};
    cublasHandle_t handle = nullptr;
    must(cublasCreate(&handle));
    std::printf("\n%-4s %5s %6s %7s %6s %10s %10s %6s\n", type, "n", "sides", "systems", "op",
                "ours, us", "cuBLAS, us", "ratio");
    for (const auto &shape : shapes) {
        const int n = shape[0], sides = shape[1], count = shape[2];
        const size_t a_size = size_t(n) * n, b_size = size_t(n) * sides;
        std::vector<T> entries(a_size * count);
        for (size_t i = 0; i < entries.size(); i++)
            entries[i] = i % a_size % (n + 1) ? T(i % 7) / T(7 * n) : T(1.5);
        device_array<T> a(entries), given(std::vector<T>(b_size * count, 1)),
            b(std::vector<T>(b_size * count));
        std::vector<T *> starts(2 * count);
        for (int i = 0; i < 2 * count; i++)
            starts[i] = i < count ? a.at + i * a_size : b.at + (i - count) * b_size;
        device_array<T *> pointers(starts);
        auto reset = [&] {
            must(cudaMemcpyAsync(b.at, given.at, b_size * count * sizeof(T), cudaMemcpyDefault));
        };
        double least = INFINITY;
        for (cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_T}) {
            const T one = 1;
            const auto left = CUBLAS_SIDE_LEFT;
            const auto lower = CUBLAS_FILL_MODE_LOWER;
            const auto diag = CUBLAS_DIAG_NON_UNIT;
            double mine = timed(
                [&] {
                    succeeds(ours(nullptr, LB_COL_MAJOR, LB_LEFT, LB_LOWER,
                                  op == CUBLAS_OP_N ? LB_NO_TRANS : LB_TRANS, LB_NON_UNIT, n, sides,
                                  one, a.at, n, a_size, b.at, n, b_size, count));
                },
                reset);
            double theirs = timed(
                [&] {
                    must(count > 1 ? batched(handle, left, lower, op, diag, n, sides, &one,
                                             pointers.at, n, pointers.at + count, n, count)
                         : sides > 1
                             ? trsm(handle, left, lower, op, diag, n, sides, &one, a.at, n, b.at, n)
                             : trsv(handle, lower, op, diag, n, a.at, n, b.at, 1));
                },
                reset);
            std::printf("%10d %6d %7d %6s %10.1f %10.1f %6.2f\n", n, sides, count,
                        op == CUBLAS_OP_N ? "A" : "A^T", mine, theirs, theirs / mine);
            least = std::min(least, theirs / mine);
        }
        if (n == 4096)
            goal("trsv at n = 4096 beside cuBLAS", type, least, 1);
        if (n == 32 && sides == 1)
            goal("10,000 solves of n = 32 beside cuBLAS", type, least, 1);
    }
    must(cublasDestroy(handle));
}

/* Column-major products, of which the thin ones are a few rows of activations times weights. */
template <class T, class Ours, class Gemm, class Batched>
static void bench_products(const char *type, Ours ours, Gemm gemm, Batched batched)
{
    static const int shapes[][4] = {
        {256, 256, 256, 1}, {1024, 1024, 1024, 1}, {4096, 4096, 4096, 1}, {3072, 1, 768, 1},
        {3072, 8, 768, 1},  {3072, 64, 768, 1},    {16, 16, 16, 10000}};
    cublasHandle_t handle = nullptr;
    must(cublasCreate(&handle));
    std::printf("\n%-4s %5s %5s %5s %8s %4s %10s %10s %6s\n", type, "m", "n", "k", "products", "op",
                "ours, us", "cuBLAS, us", "ratio");
    for (const auto &shape : shapes) {
        const int m = shape[0], n = shape[1], k = shape[2], count = shape[3];
        const int64_t a_size = int64_t(m) * k, b_size = int64_t(k) * n, c_size = int64_t(m) * n;
        device_array<T> memory(random_values<T>((a_size + b_size + c_size) * count));
        T *a = memory.at, *b = a + a_size * count, *c = b + b_size * count;
        double least = INFINITY;
        for (cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_T}) {
            const T one = 1, zero = 0;
            const int lda = op == CUBLAS_OP_N ? m : k,
                      trans = op == CUBLAS_OP_N ? LB_NO_TRANS : LB_TRANS;
            double mine = timed(
                [&] {
                    succeeds(ours(nullptr, LB_COL_MAJOR, trans, LB_NO_TRANS, m, n, k, one, a, lda,
                                  a_size, b, k, b_size, zero, c, m, c_size, count));
                },
                [] {});
            double peer = timed(
                [&] {
                    must(count > 1 ? batched(handle, op, CUBLAS_OP_N, m, n, k, &one, a, lda, a_size,
                                             b, k, b_size, &zero, c, m, c_size, count)
                                   : gemm(handle, op, CUBLAS_OP_N, m, n, k, &one, a, lda, b, k,
                                          &zero, c, m));
                },
                [] {});
            std::printf("%10d %5d %5d %8d %4s %10.1f %10.1f %6.2f\n", m, n, k, count,
                        op == CUBLAS_OP_N ? "A" : "A^T", mine, peer, peer / mine);
            least = std::min(least, peer / mine);
        }
        if (n == 4096 && sizeof(T) == 4)
            goal("gemm at n = 4096 beside cuBLAS without TF32", type, least, 0.7);
    }
    must(cublasDestroy(handle));
}

int main()
{
    setenv("NVIDIA_TF32_OVERRIDE", "0", 1);
    std::puts(first_gpu().name);
    bench_arrays();
    bench_solves<float>("f32", lb_cuda_trsm_batch_f32, cublasStrsv, cublasStrsm,
                        cublasStrsmBatched);
    bench_solves<double>("f64", lb_cuda_trsm_batch_f64, cublasDtrsv, cublasDtrsm,
                         cublasDtrsmBatched);
    bench_products<float>("f32", lb_cuda_gemm_batch_f32, cublasSgemm, cublasSgemmStridedBatched);
    bench_products<double>("f64", lb_cuda_gemm_batch_f64, cublasDgemm, cublasDgemmStridedBatched);
}
