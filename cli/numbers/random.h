/* Seeded random numbers by integer arithmetic: Steele, Lea and Flood's SplitMix64.

   Draw once per statement: C leaves the order of two draws in one expression open. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

/* subjects/device.c has the same steps as kernel source. */
static inline uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static inline uint64_t draw(struct random *r)
{
    return mix(r->state += UINT64_C(0x9e3779b97f4a7c15));
}

/* From 0 to `last`, inclusive. */
static inline uint64_t draw_up_to(struct random *r, uint64_t last)
{
    return (
        uint64_t)(__extension__((unsigned __int128)draw(r) * ((unsigned __int128)last + 1) >> 64));
}

static inline int draw_between(struct random *r, int low, int high)
{
    return low + (int)draw_up_to(r, (uint64_t)(high - low));
}

static inline bool one_in(struct random *r, int n) { return draw_between(r, 1, n) == 1; }

static inline double draw_real(struct random *r, double low, double high)
{
    return low + (high - low) * ((double)(draw(r) >> 11) * 0x1p-53);
}

/* An integer of up to `most` bits, each length as likely as any other. */
static inline uint64_t draw_length(struct random *r, int most)
{
    int length = draw_between(r, 0, most);
    return length ? draw(r) >> (64 - length) : 0;
}
