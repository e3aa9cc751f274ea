/* The inline bf16 and f16 calls, built with a user's flags, give the bits of the library's arrays.
   With an argument it tries all 2^32 pairs. It prints each call that differs. */
#include <stdio.h>
#include <string.h>

#include <lastbit/lastbit.h>

enum { N = 1 << 16 };

static int failures;

/* The calls sit in a loop, where the compiler is free to vectorise and to hoist. */
#define COMPARE(type, call, values, ...)                                                \
    do {                                                                                \
        static type ours[N], library[N];                                                \
        for (int i = 0; i < N; i++)                                                     \
            ours[i] = call values;                                                      \
        call##_array(N, __VA_ARGS__, library);                                          \
        if (memcmp((char *)ours, (char *)library, sizeof ours) != 0 && failures++ < 10) \
            puts(#call);                                                                \
    } while (0)

#define FORMAT(T, digits)                                                               \
    static lb_##T T##_every[N], T##_same[N], T##_addend[N];                             \
    static void T##_pairs(lb_##T b)                                                     \
    {                                                                                   \
        const lb_##T *a = T##_every;                                                    \
        for (int i = 0; i < N; i++)                                                     \
            T##_same[i] = b;                                                            \
        COMPARE(lb_##T, lb_add_##T, (a[i], b), a, T##_same);                            \
        COMPARE(lb_##T, lb_sub_##T, (a[i], b), a, T##_same);                            \
        COMPARE(lb_##T, lb_mul_##T, (a[i], b), a, T##_same);                            \
        COMPARE(lb_##T, lb_div_##T, (a[i], b), a, T##_same);                            \
        COMPARE(lb_##T, lb_min_##T, (a[i], b), a, T##_same);                            \
        COMPARE(int, lb_lt_##T, (a[i], b), a, T##_same);                                \
        COMPARE(lb_##T, lb_fma_##T, (a[i], b, T##_addend[i]), a, T##_same, T##_addend); \
        for (int i = 0; i < N; i++)                                                     \
            T##_addend[i].bits =                                                        \
                (unsigned short)scrambled(T##_addend[i].bits * 65537U + (unsigned)i);   \
    }                                                                                   \
    static void T##_all(unsigned step)                                                  \
    {                                                                                   \
        const lb_##T *a = T##_every;                                                    \
        for (int i = 0; i < N; i++)                                                     \
            T##_every[i].bits = (unsigned short)i;                                      \
        COMPARE(lb_##T, lb_sqrt_##T, (a[i]), a);                                        \
        COMPARE(int, lb_isnan_##T, (a[i]), a);                                          \
        COMPARE(float, lb_f32_from_##T, (a[i]), a);                                     \
        COMPARE(double, lb_f64_from_##T, (a[i]), a);                                    \
        COMPARE(int, lb_i32_from_##T, (a[i]), a);                                       \
        COMPARE(lb_i64, lb_i64_from_##T, (a[i]), a);                                    \
        COMPARE(lb_##T, lb_##T##_from_f32, (any.f32[i]), any.f32);                      \
        COMPARE(lb_##T, lb_##T##_from_f64, (any.f64[i]), any.f64);                      \
        COMPARE(lb_##T, lb_##T##_from_i32, (any.i32[i]), any.i32);                      \
        COMPARE(lb_##T, lb_##T##_from_i64, (any.i64[i]), any.i64);                      \
        for (unsigned b = 0; b < N; b += step)                                          \
            T##_pairs(a[b]);                                                            \
        static const unsigned short special[] = {                                       \
            1, 0x7c00, 0x7f80, 0x7fff, 0x8000, 0xfbff, 0xff7f};                         \
        for (size_t i = 0; i < sizeof special / sizeof *special; i++)                   \
            T##_pairs(a[special[i]]);                                                   \
    }

static unsigned scrambled(unsigned x)
{
    x = (x ^ x >> 15) * 2654435761U;
    return x ^ x >> 16;
}

static union {
    unsigned bits[2 * N];
    float f32[N];
    double f64[N];
    int i32[N];
    lb_i64 i64[N];
} any;

LB_FORMATS_(FORMAT)

int main(int argc, char **argv)
{
    (void)argv;
    for (unsigned i = 0; i < 2 * N; i++)
        any.bits[i] = scrambled(i);
    bf16_all(argc > 1 ? 1 : 2731);
    f16_all(argc > 1 ? 1 : 2731);
    return failures != 0;
}
