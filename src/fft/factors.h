/* The one factorisation of each length, which every place follows. It decides the bits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Up to this prime, a butterfly of its own is more accurate than Bluestein's method, and about as
   quick. No length up to 2^31 has more stages than that. */
enum { LARGEST_RADIX = 251, MOST_STAGES = 16 };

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
static inline bool factorise(int64_t n, struct radices *r)
{
    r->count = 0;
    while (n % 8 == 0 && n % 32 != 16)
        take_radix(r, &n, 8);
    while (n % 2 == 0)
        take_radix(r, &n, n % 4 ? 2 : 4);
    while (n % 9 == 0)
        take_radix(r, &n, 9);
    for (int p = 3; p <= LARGEST_RADIX && n > 1; p += 2)
        while (n % p == 0)
            take_radix(r, &n, p);
    return n == 1;
}

/* n if it has no larger prime than LARGEST_RADIX. Otherwise the length of Bluestein's convolution,
   which is the least from 2 n - 1 up that is 4, 5, 6 or 7 times a power of two. */
static inline int64_t length_of_stages(int64_t n, struct radices *r)
{
    if (factorise(n, r))
        return n;
    int64_t unit = 1;
    while (8 * unit < 2 * n - 1)
        unit *= 2;
    const int64_t m = (2 * n - 2) / unit * unit + unit;
    factorise(m, r);
    return m;
}

/* A scale of 0 stands for 1. The caller's floating-point mode might take a subnormal for 0. */
static inline bool is_unset(double scale)
{
    uint64_t bits = 0;
    memcpy(&bits, &scale, sizeof bits);
    return !(bits << 1);
}
