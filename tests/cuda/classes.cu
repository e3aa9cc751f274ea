/* <lastbit/lastbit.hpp> in kernels, and beside CUDA's own 16-bit types. */
#include "helpers/class_checks.h"
#include "helpers/cuda_support.h"

template <class T, class Theirs> __device__ int failing_device_line(const T *three)
{
    Theirs theirs = __ldg(three);
    T ours = theirs;
    CHECK(ours == 3 && T(__hadd(theirs, ours.cuda())) == 6);
    ours = Theirs(0.5F);
    theirs = ours.cuda();
    CHECK(static_cast<float>(theirs) == 0.5F);
    CHECK(T(__uint_as_float(0xff800001)).bits == std::numeric_limits<T>::quiet_NaN().bits);
    return failing_line(__ldg(three));
}

template <class T, class Theirs> __global__ void run(const T *three, int *line)
{
    *line = failing_device_line<T, Theirs>(three);
}

template <class T, class Theirs> bool passes(const char *name)
{
    const T three = 3;
    int *line = on_device<int>(1);
    run<T, Theirs><<<1, 1>>>(on_device(1, &three), line);
    int there = on_host(1, line)[0], here = failing_line(three);
    std::printf("%s: failing line %d on the device, %d on the host\n", name, there, here);
    return !there && !here;
}

__global__ void run_fp8(int *line)
{
    *line = failing_fp8_line<lastbit::e4m3>(3) + failing_fp8_line<lastbit::e5m2>(3);
}

static bool fp8_passes()
{
    int *line = on_device<int>(1);
    run_fp8<<<1, 1>>>(line);
    int there = on_host(1, line)[0];
    std::printf("e4m3 and e5m2: failing lines add up to %d on the device\n", there);
    return !there;
}

int main()
{
    first_gpu();
    bool bf16 = passes<lastbit::bfloat16, __nv_bfloat16>("bfloat16");
    return !passes<lastbit::float16, __half>("float16") || !fp8_passes() || !bf16;
}
