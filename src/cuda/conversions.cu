/* Two array calls that only the Python package has a use for, since CuPy's own conversions flush
   subnormals. */
#include "cuda/arrays.cuh"

struct converted {
    static constexpr bool is_short = true;
    static constexpr int blocks = 0;
    static __device__ void run(double x, float &y)
    {
        y = x == x ? float(x) : __int_as_float(0x7fc00000);
    }
    static __device__ void run(float x, double &y)
    {
        y = x == x ? x : __longlong_as_double(0x7ff8LL << 48);
    }
};

const array_call lb_conversions[CONVERSIONS] = {
    {"f32_from_f64",
     reinterpret_cast<const void *>(lb_array_kernel<converted, const double, float>),
     {8, 4},
     false},
    {"f64_from_f32",
     reinterpret_cast<const void *>(lb_array_kernel<converted, const float, double>),
     {4, 8},
     false}};
