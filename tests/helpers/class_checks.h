/* What lastbit::bfloat16 and lastbit::float16 must do on both host and device. */
#pragma once

#include <lastbit/lastbit.hpp>

#define CHECK(condition)     \
    do {                     \
        if (!(condition))    \
            return __LINE__; \
    } while (0)
#define IS(type, x, expected) CHECK((std::is_same<decltype(x), type>::value) && (x) == (expected))

/* The line of the first check that fails, or 0. */
template <class T> LB_BOTH_ int failing_line(T three)
{
    using limits = std::numeric_limits<T>;
    const T half = 0.5F, nan = limits::quiet_NaN(), infinity = limits::infinity();
    IS(T, three + half, 3.5F);
    IS(T, three - half, 2.5F);
    IS(T, three * half, 1.5F);
    IS(T, three / half, 6.0F);
    IS(T, -three, -3.0F);
    IS(T, +three, 3.0F);
    IS(T, three * 2, 6.0F);
    IS(T, lb_i64{6} / three, 2.0F);
    IS(float, three + 0.001F, 3.001F);
    IS(double, 0.001 + three, 3.001);
    IS(float, lastbit::bfloat16(three) + lastbit::float16(half), 3.5F);

    T x = three;
    CHECK((x += half) == 3.5F && (x *= 2) == 7.0F && (x -= 1.0F) == 6.0F && (x /= 4.0) == 1.5F);
    CHECK(x++ == 1.5F && ++x == 3.5F && x-- == 3.5F && --x == 1.5F);
    float sum = 0.25F;
    sum += three;
    CHECK(sum == 3.25F);

    const T sign = T::from_bits(0x8000);
    IS(T, three | sign, -three);
    IS(T, -three ^ sign, three);
    CHECK((x &= sign).bits == 0 && (x |= three) == three && (x ^= sign) == -three);

    CHECK(half < three && half <= half && three > half && three >= three && half != three);
    CHECK(!(nan == nan) && nan != nan && !(nan < three) && !(nan >= three) && sign == T(0));
    CHECK(three < 4 && 2.5 < three && three && !sign);

    /* Through a float, the first two would land on a midpoint and round down. */
    const double epsilon = limits::epsilon();
    CHECK(T(1 + epsilon / 2 + 1e-12) == 1 + epsilon);
    CHECK(lastbit::bfloat16((lb_i64{257} << 40) + 1).bits ==
          lastbit::bfloat16(lb_i64{258} << 40).bits);
    CHECK(lastbit::bfloat16((257ULL << 55) + 1).bits == 0x5f01 && T(true) == 1);
    CHECK(static_cast<int>(T(-2.75F)) == -2 && static_cast<int>(nan) == 0);
    CHECK(static_cast<int>(infinity) == 0x7fffffff && static_cast<unsigned>(-three) == 0);
    CHECK(static_cast<short>(-infinity) == -0x8000 &&
          static_cast<lb_u64_>(infinity) == ~lb_u64_{0});

    IS(T, exp2(three), 8.0F);
    IS(T, hypot(three, T(4)), 5.0F);
    IS(T, fma(three, three, half), 9.5F);
    IS(T, sqrt(T(9)), three);
    IS(T, fmin(nan, fabs(-three)), three);
    IS(T, nextafter(T(0), three), limits::denorm_min());
    CHECK(isnan(limits::signaling_NaN()) && isinf(limits::max() * 2) && signbit(limits::lowest()));
    CHECK(isnormal(limits::min()) && !isnormal(limits::min() / 2) && limits::round_error() == half);
    return 0;
}

/* The same for lastbit::e4m3 and lastbit::e5m2. */
template <class T> LB_BOTH_ int failing_fp8_line(T three)
{
    using limits = std::numeric_limits<T>;
    const T half = 0.5F, nan = limits::quiet_NaN(), most = limits::max();
    IS(T, three + half, 3.5F);
    IS(T, three - half, 2.5F);
    IS(T, three * half, 1.5F);
    IS(T, 6 / three, 2.0F);
    IS(T, three + limits::denorm_min(), 3.0F);
    IS(T, three | T::from_bits(0x80), -three);
    IS(float, three + 0.001F, 3.001F);
    IS(float, lastbit::e4m3(three) + lastbit::float16(half), 3.5F);
    T x = three;
    CHECK((x *= 2) == 6 && ++x == 7 && half < three && nan != nan && !T::from_bits(0x80));

    const double epsilon = limits::epsilon();
    CHECK(T(1 + epsilon / 2 + 1e-12) == 1 + epsilon && static_cast<int>(T(-2.5F)) == -2);
    CHECK(limits::has_infinity ? isinf(most * 2) && isinf(limits::infinity()) : isnan(most * 2));
    CHECK(T::saturated(1e9F) == most && T::saturated(-1e300) == limits::lowest());
    CHECK(T::saturated(100000) == most && isnan(T::saturated(nan)) && isfinite(most));
    CHECK(isnormal(limits::min()) && !isnormal(limits::min() / 2) && signbit(-half));
    return 0;
}
