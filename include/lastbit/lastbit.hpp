/* lastbit::bfloat16, float16, e4m3 and e5m2: the 16-bit and 8-bit types as C++11 numbers, on the
   host and in CUDA, HIP and SYCL kernels. They derive from lb_bf16, lb_f16, lb_e4m3 and lb_e5m2, so
   every C call takes them, and arrays of them.

   With its own type or an integer, which is converted first, a number stays narrow. With anything
   else it acts as the float that it equals: a sum with a float is a float, and with a double, a
   double. */
#ifndef LASTBIT_LASTBIT_HPP
#define LASTBIT_LASTBIT_HPP

#include <cmath>
#include <functional>
#include <iosfwd>
#include <limits>
#include <type_traits>

#include <lastbit/lastbit.h>

#if defined(__CUDACC__)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#elif defined(SYCL_LANGUAGE_VERSION)
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/half_type.hpp>
#endif

#if defined(__CUDACC__) || defined(__HIP__) || defined(SYCL_LANGUAGE_VERSION)
#include <lastbit/device.h>
#endif

#define LB_BOTH_ LB_BOTH_SIDES_

namespace lastbit
{
namespace detail
{

template <class I>
using if_integer = typename std::enable_if<std::is_integral<I>::value && sizeof(I) <= 8, int>::type;

template <class I> struct range {
    static constexpr I least = std::numeric_limits<I>::min(), most = std::numeric_limits<I>::max();
};

/* The C calls of one format, under the same names for all. */
template <class Raw> struct calls;

#define LB_CALL_(T, name)                                                          \
    static LB_BOTH_ auto name(lb_##T a, lb_##T b)->decltype(lb_##name##_##T(a, b)) \
    {                                                                              \
        return lb_##name##_##T(a, b);                                              \
    }

#define LB_CALLS_(T, digits)                                                   \
    template <> struct calls<lb_##T> {                                         \
        static LB_BOTH_ lb_##T from(float x) { return lb_##T##_from_f32(x); }  \
        static LB_BOTH_ lb_##T from(double x) { return lb_##T##_from_f64(x); } \
        static LB_BOTH_ float widened(lb_##T x) { return lb_f32_from_##T(x); } \
        static LB_BOTH_ lb_##T neg(lb_##T x) { return lb_neg_##T(x); }         \
        LB_CALL_(T, add)                                                       \
        LB_CALL_(T, sub)                                                       \
        LB_CALL_(T, mul)                                                       \
        LB_CALL_(T, div)                                                       \
        LB_CALL_(T, eq)                                                        \
        LB_CALL_(T, ne)                                                        \
        LB_CALL_(T, lt)                                                        \
        LB_CALL_(T, le)                                                        \
        LB_CALL_(T, gt)                                                        \
        LB_CALL_(T, ge)                                                        \
    };

LB_FORMATS_(LB_CALLS_)

/* The 8-bit types have no arithmetic in C. A wider result has enough digits to be rounded again,
   and f16 holds both types, to compare them. */
#if LB_DEVICE_PASS_
#define LB_WIDER_(T, name) lb_##name##_f32(lb_f32_from_##T(a), lb_f32_from_##T(b))
#else
#define LB_WIDER_(T, name) lb_##name##_(lb_f64_from_##T(a), lb_f64_from_##T(b))
#endif
#define LB_FP8_OPERATION_(T, name) \
    static LB_BOTH_ lb_##T name(lb_##T a, lb_##T b) { return from(LB_WIDER_(T, name)); }
#define LB_FP8_RELATION_(T, name)                                       \
    static LB_BOTH_ int name(lb_##T a, lb_##T b)                        \
    {                                                                   \
        return lb_##name##_f16(lb_f16_from_##T(a), lb_f16_from_##T(b)); \
    }

#define LB_FP8_CALLS_(T, digits)                                                              \
    template <> struct calls<lb_##T> {                                                        \
        static LB_BOTH_ lb_##T from(float x) { return lb_##T##_from_f32(x); }                 \
        static LB_BOTH_ lb_##T from(double x) { return lb_##T##_from_f64(x); }                \
        static LB_BOTH_ lb_##T saturated(float x) { return lb_##T##_from_f32_saturated(x); }  \
        static LB_BOTH_ lb_##T saturated(double x) { return lb_##T##_from_f64_saturated(x); } \
        static LB_BOTH_ float widened(lb_##T x) { return lb_f32_from_##T(x); }                \
        static LB_BOTH_ lb_##T neg(lb_##T x) { return LB_BYTE_(lb_##T, x.bits ^ 0x80); }      \
        LB_FP8_OPERATION_(T, add)                                                             \
        LB_FP8_OPERATION_(T, sub)                                                             \
        LB_FP8_OPERATION_(T, mul)                                                             \
        LB_FP8_OPERATION_(T, div)                                                             \
        LB_FP8_RELATION_(T, eq)                                                               \
        LB_FP8_RELATION_(T, ne)                                                               \
        LB_FP8_RELATION_(T, lt)                                                               \
        LB_FP8_RELATION_(T, le)                                                               \
        LB_FP8_RELATION_(T, gt)                                                               \
        LB_FP8_RELATION_(T, ge)                                                               \
    };

LB_FP8_FORMATS_(LB_FP8_CALLS_)

/* The types of CUDA and SYCL that hold the same bits as a 16-bit one. An 8-bit one has no twin. */
struct no_twin {
};
template <class Raw, class Bf16, class F16>
using twin = typename std::conditional<
    sizeof(Raw) == 1, no_twin,
    typename std::conditional<std::is_same<Raw, lb_bf16>::value, Bf16, F16>::type>::type;

/* A float that rounds as the integer does. */
template <class I> LB_BOTH_ float odd_from(I x)
{
    return std::is_unsigned<I>::value ? lb_odd_from_u64_(static_cast<lb_u64_>(x))
                                      : lb_odd_from_i64_(static_cast<lb_i64>(x));
}

} // namespace detail

template <class Raw> class narrow : public Raw
{
    using calls = detail::calls<Raw>;

  public:
    narrow() = default;
    constexpr LB_BOTH_ narrow(Raw x) : Raw(x) {}
    LB_BOTH_ narrow(float x) : Raw(calls::from(x)) {}
    LB_BOTH_ narrow(double x) : Raw(calls::from(x)) {}
    template <class I, detail::if_integer<I> = 0> LB_BOTH_ narrow(I x) : narrow(detail::odd_from(x))
    {
    }

    static constexpr LB_BOTH_ narrow from_bits(decltype(Raw::bits) pattern) { return Raw{pattern}; }

    /* For the 8-bit types: the largest number of its sign stands for whatever is beyond it. */
    template <class C = calls> static LB_BOTH_ narrow saturated(float x) { return C::saturated(x); }
    template <class C = calls> static LB_BOTH_ narrow saturated(double x)
    {
        return C::saturated(x);
    }
    template <class I, detail::if_integer<I> = 0> static LB_BOTH_ narrow saturated(I x)
    {
        return saturated(detail::odd_from(x));
    }

    LB_BOTH_ operator float() const { return calls::widened(*this); }
    explicit LB_BOTH_ operator bool() const
    {
        return (this->bits & (sizeof(Raw) == 1 ? 0x7f : 0x7fff)) != 0;
    }

    /* Truncates and saturates, and gives 0 for NaN. */
    template <class I, detail::if_integer<I> = 0,
              class = typename std::enable_if<!std::is_same<I, bool>::value>::type>
    explicit LB_BOTH_ operator I() const
    {
        constexpr I least = detail::range<I>::least, most = detail::range<I>::most;
        float x = calls::widened(*this);
        if (calls::ne(*this, *this))
            return 0;
        return x <= static_cast<float>(least)  ? least
               : x >= static_cast<float>(most) ? most
                                               : static_cast<I>(x);
    }

#ifdef __CUDACC__
    using cuda_type = detail::twin<Raw, __nv_bfloat16, __half>;
    using cuda_bits = detail::twin<Raw, __nv_bfloat16_raw, __half_raw>;

    template <class C,
              typename std::enable_if<std::is_same<C, cuda_type>::value, bool>::type = true>
    LB_BOTH_ narrow(C x) : Raw{static_cast<cuda_bits>(x).x}
    {
    }

    LB_BOTH_ operator cuda_type() const { return cuda(); }

    LB_BOTH_ cuda_type cuda() const
    {
        cuda_bits pattern;
        pattern.x = this->bits;
        return pattern;
    }
#elif defined(SYCL_LANGUAGE_VERSION)
    using sycl_type = detail::twin<Raw, ::sycl::ext::oneapi::bfloat16, ::sycl::half>;

    template <class S, std::enable_if_t<std::is_same_v<S, sycl_type>, bool> = true>
    narrow(S x) : Raw{__builtin_bit_cast(unsigned short, x)}
    {
    }

    operator sycl_type() const { return sycl(); }
    sycl_type sycl() const { return __builtin_bit_cast(sycl_type, this->bits); }
#endif

    LB_BOTH_ narrow operator+() const { return *this; }
    LB_BOTH_ narrow operator-() const { return calls::neg(*this); }
    LB_BOTH_ narrow &operator++() { return *this += 1; }
    LB_BOTH_ narrow &operator--() { return *this -= 1; }

    LB_BOTH_ narrow operator++(int)
    {
        narrow before = *this;
        ++*this;
        return before;
    }

    LB_BOTH_ narrow operator--(int)
    {
        narrow before = *this;
        --*this;
        return before;
    }

#define LB_COMPOUND_(sign)                                    \
    template <class U> LB_BOTH_ narrow &operator sign##=(U b) \
    {                                                         \
        return *this = narrow(*this sign b);                  \
    }

    LB_COMPOUND_(+)
    LB_COMPOUND_(-)
    LB_COMPOUND_(*)
    LB_COMPOUND_(/)
    LB_COMPOUND_(&)
    LB_COMPOUND_(|)
    LB_COMPOUND_(^)
};

using bfloat16 = narrow<lb_bf16>;
using float16 = narrow<lb_f16>;
using e4m3 = narrow<lb_e4m3>;
using e5m2 = narrow<lb_e5m2>;

/* Templates take no converted operands, which leaves those to the language's own operators. */
#define LB_OPERATOR_(sign, name)                                                          \
    template <class Raw> LB_BOTH_ narrow<Raw> operator sign(narrow<Raw> a, narrow<Raw> b) \
    {                                                                                     \
        return detail::calls<Raw>::name(a, b);                                            \
    }                                                                                     \
    template <class Raw, class I, detail::if_integer<I> = 0>                              \
    LB_BOTH_ narrow<Raw> operator sign(narrow<Raw> a, I b)                                \
    {                                                                                     \
        return a sign narrow<Raw>(b);                                                     \
    }                                                                                     \
    template <class Raw, class I, detail::if_integer<I> = 0>                              \
    LB_BOTH_ narrow<Raw> operator sign(I a, narrow<Raw> b)                                \
    {                                                                                     \
        return narrow<Raw>(a) sign b;                                                     \
    }
#define LB_COMPARISON_(sign, name)                                                 \
    template <class Raw> LB_BOTH_ bool operator sign(narrow<Raw> a, narrow<Raw> b) \
    {                                                                              \
        return detail::calls<Raw>::name(a, b) != 0;                                \
    }
#define LB_BITWISE_(sign)                                                                 \
    template <class Raw>                                                                  \
    constexpr LB_BOTH_ narrow<Raw> operator sign(narrow<Raw> a, narrow<Raw> b)            \
    {                                                                                     \
        return narrow<Raw>::from_bits(static_cast<decltype(a.bits)>(a.bits sign b.bits)); \
    }

/* The functions, under <cmath>'s names, for argument-dependent look-up. */
#define LB_OVERLOAD_1_(type, result, name, call) \
    inline LB_BOTH_ result name(type x) { return call(x); }
#define LB_OVERLOAD_2_(type, result, name, call) \
    inline LB_BOTH_ result name(type a, type b) { return call(a, b); }
#define LB_OVERLOAD_3_(type, result, name, call) \
    inline LB_BOTH_ result name(type a, type b, type c) { return call(a, b, c); }
#define LB_RENAMED_(arguments, name, ours)                                 \
    LB_OVERLOAD_##arguments##_(bfloat16, bfloat16, name, lb_##ours##_bf16) \
        LB_OVERLOAD_##arguments##_(float16, float16, name, lb_##ours##_f16)
#define LB_FUNCTION_(arguments, name) LB_RENAMED_(arguments, name, name)
#define LB_CLASS_(name)                                    \
    LB_OVERLOAD_1_(bfloat16, bool, name, lb_##name##_bf16) \
    LB_OVERLOAD_1_(float16, bool, name, lb_##name##_f16)   \
    LB_OVERLOAD_1_(e4m3, bool, name, lb_##name##_e4m3)     \
    LB_OVERLOAD_1_(e5m2, bool, name, lb_##name##_e5m2)

/* clang-format off */
LB_OPERATOR_(+, add) LB_OPERATOR_(-, sub) LB_OPERATOR_(*, mul) LB_OPERATOR_(/, div)
LB_COMPARISON_(==, eq) LB_COMPARISON_(<, lt) LB_COMPARISON_(>, gt)
LB_COMPARISON_(!=, ne) LB_COMPARISON_(<=, le) LB_COMPARISON_(>=, ge)
LB_BITWISE_(&) LB_BITWISE_(|) LB_BITWISE_(^)

#include <lastbit/class_functions.inc>
LB_FUNCTION_(1, sqrt) LB_FUNCTION_(3, fma) LB_FUNCTION_(2, copysign) LB_FUNCTION_(2, nextafter)
LB_FUNCTION_(1, abs) LB_RENAMED_(1, fabs, abs) LB_RENAMED_(2, fmin, min) LB_RENAMED_(2, fmax, max)
LB_CLASS_(signbit) LB_CLASS_(isnan) LB_CLASS_(isinf) LB_CLASS_(isfinite) LB_CLASS_(isnormal)
/* clang-format on */

template <class Char, class Traits, class Raw>
std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &to, narrow<Raw> x)
{
    return to << static_cast<float>(x);
}

} // namespace lastbit

#ifdef __CUDACC__
template <class Raw> __device__ lastbit::narrow<Raw> __ldg(const lastbit::narrow<Raw> *from)
{
    return lastbit::narrow<Raw>::from_bits(__ldg(&from->bits));
}
#endif

#define LB_BY_FORMAT_(of_bf16, of_f16, of_e4m3, of_e5m2) \
    (bf16 ? (of_bf16) : sizeof(Raw) == 2 ? (of_f16) : e4m3 ? (of_e4m3) : (of_e5m2))
#define LB_INTEGER_LIMIT_(name, NAME) \
    static constexpr int name =       \
        LB_BY_FORMAT_(LB_BF16_##NAME, LB_F16_##NAME, LB_E4M3_##NAME, LB_E5M2_##NAME);
#define LB_LIMIT_OR_(name, NAME, of_e4m3)                                             \
    static constexpr LB_BOTH_ lastbit::narrow<Raw> name() noexcept                    \
    {                                                                                 \
        return Raw{static_cast<decltype(Raw::bits)>(LB_BY_FORMAT_(                    \
            LB_BF16_##NAME.bits, LB_F16_##NAME.bits, of_e4m3, LB_E5M2_##NAME.bits))}; \
    }
#define LB_LIMIT_(name, NAME) LB_LIMIT_OR_(name, NAME, LB_E4M3_##NAME.bits)

namespace std
{

/* The rest, such as radix and round_style, is as for float. What e4m3 lacks is zero, as it is for
   an integer type. */
template <class Raw> class numeric_limits<lastbit::narrow<Raw>> : public numeric_limits<float>
{
    static constexpr bool bf16 = is_same<Raw, lb_bf16>::value, e4m3 = is_same<Raw, lb_e4m3>::value;

  public:
    static constexpr bool is_iec559 = is_same<Raw, lb_f16>::value;
    static constexpr bool has_infinity = !e4m3, has_signaling_NaN = !e4m3;
    LB_INTEGER_LIMIT_(digits, DIGITS)
    LB_INTEGER_LIMIT_(digits10, DIGITS10)
    LB_INTEGER_LIMIT_(max_digits10, MAX_DIGITS10)
    LB_INTEGER_LIMIT_(min_exponent, MIN_EXPONENT)
    LB_INTEGER_LIMIT_(max_exponent, MAX_EXPONENT)
    LB_INTEGER_LIMIT_(min_exponent10, MIN_EXPONENT10)
    LB_INTEGER_LIMIT_(max_exponent10, MAX_EXPONENT10)
    LB_LIMIT_(min, MIN)
    LB_LIMIT_(max, MAX)
    LB_LIMIT_(lowest, LOWEST)
    LB_LIMIT_(epsilon, EPSILON)
    LB_LIMIT_(round_error, ROUND_ERROR)
    LB_LIMIT_(denorm_min, DENORM_MIN)
    LB_LIMIT_OR_(infinity, INFINITY, 0)
    LB_LIMIT_(quiet_NaN, QUIET_NAN)
    LB_LIMIT_OR_(signaling_NaN, SIGNALING_NAN, 0)
};

#if __cplusplus < 201703L /* where a reference to a constant needs its definition */
#define LB_DEFINED_(type, name) \
    template <class Raw> constexpr type numeric_limits<lastbit::narrow<Raw>>::name;
LB_DEFINED_(bool, is_iec559)
LB_DEFINED_(bool, has_infinity)
LB_DEFINED_(bool, has_signaling_NaN)
LB_DEFINED_(int, digits)
LB_DEFINED_(int, digits10)
LB_DEFINED_(int, max_digits10)
LB_DEFINED_(int, min_exponent)
LB_DEFINED_(int, max_exponent)
LB_DEFINED_(int, min_exponent10)
LB_DEFINED_(int, max_exponent10)
#endif

/* The two zeros are equal, and so have one hash. */
template <class Raw> struct hash<lastbit::narrow<Raw>> {
    size_t operator()(lastbit::narrow<Raw> x) const noexcept { return hash<int>()(x ? x.bits : 0); }
};

} // namespace std

#endif
