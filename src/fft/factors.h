/* The one factorisation of each length, which every place follows. It decides the bits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LARGEST_RADIX = 1021, MOST_STAGES = 16 /* for any length up to 2^31 */ };

/* Whether a prime factor of n has a butterfly of its own. That is more accurate than Bluestein's
   method up to LARGEST_RADIX, but its time grows like p where the other's grows like log n. The
   limits take in every length for which pocketfft prefers such a butterfly, so that our error is no
   larger than its. It goes twice as far for real numbers. */
static inline bool may_be_radix(int64_t p, int64_t n, bool is_real)
{
    const int digits = 64 - __builtin_clzll((uint64_t)n);
    const int limit = (is_real ? 4 : 2) * digits * (digits < 11 ? digits : 11);
    return p <= LARGEST_RADIX && (p < 128 || p <= limit || p * p <= 2 * n);
}

/* The least number whose powers are all of the residues of an odd prime but 0. */
static inline int generator_of(int prime)
{
    for (int g = 2;; g++) {
        int order = 1;
        for (int power = g; power != 1; power = power * g % prime)
            order++;
        if (order == prime - 1)
            return g;
    }
}

struct radices {
    int count, each[MOST_STAGES];
};

static inline void take_radix(struct radices *r, int64_t *n, int radix)
{
    r->each[r->count++] = radix;
    *n /= radix;
}

/* Eights come first, since the first stage has no twiddles and later ones then fill their vectors.
   Two fours are more accurate than an eight and a two. Returns whether the radices make up n. */
static inline bool factorise(int64_t n, bool is_real, struct radices *r)
{
    const int64_t whole = n;
    r->count = 0;
    while (n % 8 == 0 && n % 32 != 16)
        take_radix(r, &n, 8);
    while (n % 2 == 0)
        take_radix(r, &n, n % 4 ? 2 : 4);
    while (n % 9 == 0)
        take_radix(r, &n, 9);
    for (int p = 3; n > 1 && may_be_radix(p, whole, is_real); p += 2)
        while (n % p == 0)
            take_radix(r, &n, p);
    return n == 1;
}

/* n if its radices make it up. Otherwise the length of Bluestein's convolution,
   which is the least from 2 n - 1 up that is 4, 5, 6 or 7 times a power of two. */
static inline int64_t length_of_stages(int64_t n, bool is_real, struct radices *r)
{
    if (factorise(n, is_real, r))
        return n;
    int64_t unit = 1;
    while (8 * unit < 2 * n - 1)
        unit *= 2;
    const int64_t m = (2 * n - 2) / unit * unit + unit;
    factorise(m, is_real, r);
    return m;
}

/* Whether n real numbers are transformed as n / 2 complex ones. In a short transform, the step that
   this adds would be too large a share of the error. Bluestein's method keeps the whole length on
   its way to real numbers, where half of its error then falls on imaginary parts. */
static inline bool is_halved(int64_t n, bool to_real)
{
    struct radices unused;
    return n % 2 == 0 && n > 64 && (!to_real || factorise(n / 2, true, &unused));
}

/* A scale of 0 stands for 1. The caller's floating-point mode might take a subnormal for 0. */
static inline bool is_unset(double scale)
{
    uint64_t bits = 0;
    memcpy(&bits, &scale, sizeof bits);
    return !(bits << 1);
}
