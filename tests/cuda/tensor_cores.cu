/* Whether each shape of the f64 tensor cores gives the bits of our chain of fmas, over one panel of
   a product. Either answer is a result. It fails only on small integers, whose sums are exact in
   any order, since then this program has put the fragments in the wrong places. */
#include <cmath>
#include <cstring>
#include <random>

#include <lastbit/lastbit.h>

#include "helpers/cuda_support.h"

/* Each tile is C = A B^T, with all three stored by rows. */
constexpr int rows = 16, columns = 8, depth = 128, tiles = 512;
constexpr int a_size = rows * depth, b_size = columns * depth, c_size = rows * columns;

#define MMA(shape) "mma.sync.aligned." shape ".row.col.f64.f64.f64.f64 "
#define SUMS "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
#define FOUR(x, i) "d"(x[i]), "d"(x[(i) + 1]), "d"(x[(i) + 2]), "d"(x[(i) + 3])

template <int m, int k> __device__ void mma(const double *a, const double *b, double *c)
{
#if __CUDA_ARCH__ >= 800
    for (int i = 0; m == 8 && i < 2; i++)
        asm volatile(MMA("m8n8k4") "{%0,%1}, {%2}, {%3}, {%0,%1};"
                     : "+d"(c[2 * i]), "+d"(c[2 * i + 1])
                     : "d"(a[i]), "d"(b[0]));
#endif
#if __CUDA_ARCH__ >= 900
    if constexpr (m == 16 && k == 4)
        asm volatile(MMA("m16n8k4") "{%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
                     : SUMS
                     : "d"(a[0]), "d"(a[1]), "d"(b[0]));
    if constexpr (k == 8)
        asm volatile(MMA("m16n8k8") "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                     : SUMS
                     : FOUR(a, 0), "d"(b[0]), "d"(b[1]));
    if constexpr (k == 16)
        asm volatile(MMA("m16n8k16") "{%0,%1,%2,%3}, {%4,%5,%6,%7,%8,%9,%10,%11}, "
                                     "{%12,%13,%14,%15}, {%0,%1,%2,%3};"
                     : SUMS
                     : FOUR(a, 0), FOUR(a, 4), FOUR(b, 0));
#endif
}

/* A warp takes a tile, in the fragments of the PTX manual. */
template <int m, int k> __global__ void multiply(const double *a, const double *b, double *c)
{
    const unsigned group = threadIdx.x / 4, member = threadIdx.x % 4;
    a += blockIdx.x * a_size + group * depth + member;
    b += blockIdx.x * b_size + group * depth + member;
    c += blockIdx.x * c_size + group * columns + 2 * member;
    double x[k / 2], y[k / 4], sums[4] = {};
    for (int p = 0; p < depth; p += k) {
        for (int i = 0; i < k / 2; i++)
            x[i] = a[i % 2 * 8 * depth + p + i / 2 * 4];
        for (int i = 0; i < k / 4; i++)
            y[i] = b[p + 4 * i];
        mma<m, k>(x, y, sums);
    }
    for (int i = 0; i < 4; i++) /* a product adds each panel's sum to C, which starts as +0 */
        c[i / 2 * 8 * columns + i % 2] = __dadd_rn(sums[i], 0);
}

enum kind { INTEGERS, ORDINARY, SPREAD, SUBNORMAL, UNDERFLOWING, OVERFLOWING, SPECIAL, KINDS };
static const char *const kind_names[] = {"integers",     "ordinary",    "spread", "subnormal",
                                         "underflowing", "overflowing", "special"};

static std::vector<double> factors(int kind, size_t count, bool is_a)
{
    static const double special[] = {0, -0.0, INFINITY, -INFINITY, NAN};
    std::mt19937_64 random(2 * kind + is_a);
    std::vector<double> values(count);
    for (double &x : values) {
        x = double(int64_t(random())) * 0x1p-63;
        x = kind == INTEGERS                         ? std::round(100 * x)
            : kind == SPREAD                         ? std::ldexp(x, int(random() % 60))
            : kind == SUBNORMAL                      ? std::ldexp(x, is_a ? -1030 : 100)
            : kind == UNDERFLOWING                   ? std::ldexp(x, -515)
            : kind == OVERFLOWING                    ? std::ldexp(x, 511)
            : kind == SPECIAL && random() % 200 == 0 ? special[random() % 5]
                                                     : x;
    }
    return values;
}

/* The number of entries that differ from the CPU's. A kernel can cheaply make all NaNs the same. */
static int differing(void (*kernel)(const double *, const double *, double *), int kind)
{
    std::vector<double> a = factors(kind, tiles * a_size, true),
                        b = factors(kind, tiles * b_size, false), right(tiles * c_size);
    succeeds(lb_gemm_batch_f64(LB_ROW_MAJOR, LB_NO_TRANS, LB_TRANS, rows, columns, depth, 1,
                               a.data(), depth, a_size, b.data(), depth, b_size, 0, right.data(),
                               columns, c_size, tiles));
    double *on_a = on_device(a.size(), a.data()), *on_b = on_device(b.size(), b.data()),
           *on_c = on_device<double>(right.size());
    must(cudaMemset(on_c, 0x55, right.size() * sizeof(double)));
    kernel<<<tiles, 32>>>(on_a, on_b, on_c);
    std::vector<double> found = on_host(right.size(), on_c);
    for (double *memory : {on_a, on_b, on_c})
        must(cudaFree(memory));
    int count = 0;
    for (size_t i = 0; i < right.size(); i++)
        count += std::isnan(right[i]) ? !std::isnan(found[i])
                                      : std::memcmp(&found[i], &right[i], sizeof(double)) != 0;
    return count;
}

template <int m, int k> static void compare()
{
    cudaFuncAttributes built;
    must(cudaFuncGetAttributes(&built, multiply<m, k>));
    if (built.ptxVersion < (m == 8 ? 80 : 90)) {
        std::printf("=> f64 tensor cores, m%dn8k%d: skipped, since sm_%d has none\n", m, k,
                    built.ptxVersion);
        return;
    }
    int total = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        int count = differing(multiply<m, k>, kind);
        std::printf("m%dn8k%d, %s: %d differ\n", m, k, kind_names[kind], count);
        if (kind == INTEGERS && count)
            std::exit(1);
        total += count;
    }
    std::printf(
        "=> f64 tensor cores, m%dn8k%d: %d of %d sampled entries differ from our chain of fmas\n",
        m, k, total, KINDS * tiles * c_size);
}

int main()
{
    std::puts(first_gpu().name);
    compare<8, 4>();
    compare<16, 4>();
    compare<16, 8>();
    compare<16, 16>();
}
