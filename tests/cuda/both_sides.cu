/* A user's __host__ __device__ code, built with the flags that would change a formula's bits on
   either side. With the argument "host" it checks what needs no GPU. */
#include <cstring>
#include <vector>

#include <cuComplex.h>
#include <cuda/std/complex>
#include <thrust/complex.h>

#include <lastbit/device.h>
#include <lastbit/lastbit.h>

#include "helpers/cuda_support.h"

#define EXPECT(condition)                                        \
    do {                                                         \
        if (!(condition)) {                                      \
            printf("line %d fails: %s\n", __LINE__, #condition); \
            exit(1);                                             \
        }                                                        \
    } while (0)

constexpr int count = 4096;

__host__ __device__ lb_cf32 formula(int i)
{
    float x = lb_div_f32(static_cast<float>(i), 97), y = lb_add_f32(lb_mul_f32(x, x), -3);
    auto a = lb_complex_cast<thrust::complex<float>>(lb_asinh_cf32({x, y}));
    auto b = lb_complex_cast<cuda::std::complex<float>>(a);
    cuComplex c = lb_float2_from_cf32(lb_complex_cast<lb_cf32>(b));
    lb_cf64 wide = lb_cf64_from_double2(lb_complex_cast<cuDoubleComplex>(lb_cf64{1, 2}));
    lb_cf32 l[] = {{3, 1}, lb_complex_cast<lb_cf32>(c), {}, {1, 5}}, z[] = {{x, y}, {1, 0x1p-140F}};
    lb_status status =
        lb_trsv_cf32(LB_COL_MAJOR, LB_LOWER, LB_CONJ_NO_TRANS, LB_NON_UNIT, 2, l, 2, z, 1);
    return status || wide.im != 2 || lb_selftest() ? lb_cf32{} : z[1];
}

/* The same by array calls and a batch, none of which this file's flags can reach. */
static lb_cf32 expected(int i)
{
    float x = static_cast<float>(i), y = 0, divisor = 97, addend = -3;
    lb_div_f32_array(1, &x, &divisor, &x);
    lb_mul_f32_array(1, &x, &x, &y);
    lb_add_f32_array(1, &y, &addend, &y);
    lb_cf32 l[] = {{3, 1}, {x, y}, {}, {1, 5}}, z[] = {{x, y}, {1, 0x1p-140F}};
    lb_asinh_cf32_array(1, l + 1, l + 1);
    lb_trsv_batch_cf32(LB_COL_MAJOR, LB_LOWER, LB_CONJ_NO_TRANS, LB_NON_UNIT, 2, l, 2, 0, z, 1, 2,
                       1);
    return z[1];
}

__global__ void run(lb_cf32 *out) { out[blockIdx.x] = formula(static_cast<int>(blockIdx.x)); }

static void check_host()
{
    float x = 1;
    EXPECT(lb_cuda_exp_f32_array(nullptr, 0, nullptr, nullptr) == LB_SUCCESS);
    EXPECT(lb_cuda_add_f32_array(nullptr, 1, &x, nullptr, &x) == LB_BAD_BUFFER);
    EXPECT(lb_cuda_trsv_f32(nullptr, LB_COL_MAJOR, LB_LOWER, LB_TRANS, LB_UNIT, 2, &x, 1, &x, 1) ==
           LB_BAD_LDA);
    EXPECT(strstr(lb_cuda_error(), "lda"));
    EXPECT(lb_cuda_exp_f32_array(nullptr, SIZE_MAX, &x, &x) ==
           LB_DRIVER_ERROR); /* no grid is so large */
    EXPECT(*lb_cuda_error() && !strstr(lb_cuda_error(), "lda"));
}

int main(int words, char **)
{
    std::vector<lb_cf32> found(count), right(count);
    for (int i = 0; i < count; i++) {
        found[i] = formula(i);
        right[i] = expected(i);
    }
    if (words > 1) {
        check_host();
    } else {
        first_gpu();
        lb_cf32 *out = on_device<lb_cf32>(count);
        run<<<count, 1>>>(out);
        found = on_host(count, out);
    }
    EXPECT(memcmp(found.data(), right.data(), count * sizeof(lb_cf32)) == 0);
}
