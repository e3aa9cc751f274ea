/* Sums of 2^26 elements beside CUB's, whose workspace is allocated beforehand. */
#include <cub/device/device_reduce.cuh>

#include "cuda_timing.h"

template <class T, class Ours> static void bench_sum(const char *type, Ours ours)
{
    constexpr int n = 1 << 26;
    device_array<T> x(random_values<T>(n)), sums(std::vector<T>(2));
    size_t size = 0;
    must(cub::DeviceReduce::Sum(nullptr, size, x.at, sums.at + 1, n));
    device_array<char> workspace{std::vector<char>(size)};
    double mine = timed([&] { succeeds(ours(nullptr, n, x.at, sums.at)); }, [] {});
    double theirs = timed(
        [&] { must(cub::DeviceReduce::Sum(workspace.at, size, x.at, sums.at + 1, n)); }, [] {});
    std::vector<T> found = on_host(2, sums.at);
    std::printf("%s: ours is %a in %.1f us, and CUB's %a in %.1f us\n", type, double(found[0]),
                mine, double(found[1]), theirs);
    goal("sum of 2^26 elements beside CUB", type, theirs / mine, 0.7);
}

int main()
{
    std::puts(first_gpu().name);
    bench_sum<float>("f32", lb_cuda_sum_f32);
    bench_sum<double>("f64", lb_cuda_sum_f64);
}
