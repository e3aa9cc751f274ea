/* device.h in SYCL kernels: every function's quick digest against its record, and the 16-bit
   classes beside SYCL's own types. `make sycl-check` builds and runs it. */
#include <cstdio>
#include <cstring>

#include <sycl/sycl.hpp>

#include <lastbit/lastbit.hpp>

#include "elements.hpp"

extern "C" int check_digest(const char *symbol, void (*run)(size_t n, char *const arrays[]));

static sycl::queue &queue()
{
    static sycl::queue only;
    return only;
}

template <class Call, class... T, size_t... k>
static void run(size_t n, char *const arrays[], std::index_sequence<k...>)
{
    [&](T *...copies) {
        (std::memcpy(const_cast<std::remove_const_t<T> *>(copies), arrays[k], n * sizeof(T)), ...);
        queue().parallel_for(n, [=](sycl::id<1> i) { Call::run(copies[i]...); }).wait();
        (std::memcpy(arrays[k], copies, n * sizeof(T)), ...);
        (sycl::free(const_cast<std::remove_const_t<T> *>(copies), queue()), ...);
    }(sycl::malloc_shared<std::remove_const_t<T>>(n, queue())...);
}

static int matched, checked;

/* The array call is given only for the types of its operands. */
template <class Call, class... T> static void check(const char *symbol, void (*)(size_t, T *...))
{
    checked++;
    matched += check_digest(symbol, [](size_t n, char *const arrays[]) {
        run<Call, T...>(n, arrays, std::index_sequence_for<T...>{});
    });
}

template <class T, class Theirs> static bool converts()
{
    Theirs theirs = T(3).sycl();
    T ours = theirs;
    Theirs again = ours;
    return static_cast<float>(again) == 3 && exp(ours - 3) + ours == 4;
}

int main()
{
    int *found = sycl::malloc_shared<int>(2, queue());
    queue()
        .single_task([=] {
            float a[] = {2, 1, 0, 4}, x[] = {2, 9};
            lb_trsv_f32(LB_COL_MAJOR, LB_LOWER, LB_NO_TRANS, LB_NON_UNIT, 2, a, 2, x, 1);
            found[0] = lb_selftest();
            found[1] = x[1] == 2 && converts<lastbit::bfloat16, sycl::ext::oneapi::bfloat16>() &&
                       converts<lastbit::float16, sycl::half>();
        })
        .wait();
    std::printf("%s\nlb_selftest gives %d; the solve and the conversions are %s\n",
                queue().get_device().get_info<sycl::info::device::name>().c_str(), found[0],
                found[1] ? "right" : "WRONG");

#include "tests/sycl_checks.inc"
    std::printf("%d of %d digests match the records\n", matched, checked);
    return matched != checked || found[0] || !found[1];
}
