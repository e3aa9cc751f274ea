/* Number formats. The command holds every number as its bit pattern, in a uint64_t. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct type {
    const char *name;
    int parts;                          /* 2 if complex */
    int bits, digits, emax;             /* of one part */
    const char *our_name, *device_name; /* in lastbit's headers, and in anyone's kernel */
    bool integer;                       /* in two's complement */
    bool lacks_infinity;                /* so its top binade holds numbers, and one NaN */
};

extern const struct type type_e4m3, type_e5m2, type_bf16, type_f16, type_f32, type_f64, type_cf32,
    type_cf64, type_i32, type_i64;

static inline size_t bytes_in(const struct type *t) { return (size_t)(t->parts * t->bits / 8); }
static inline uint64_t sign_bit(const struct type *t) { return UINT64_C(1) << (t->bits - 1); }
static inline uint64_t all_bits(const struct type *t) { return 2 * sign_bit(t) - 1; }
static inline int emin_of(const struct type *t) { return 1 - t->emax + t->lacks_infinity; }

/* One past the largest number, for integers too. */
static inline uint64_t infinity_bits(const struct type *t)
{
    return t->integer || t->lacks_infinity ? sign_bit(t) - t->lacks_infinity
                                           : (uint64_t)(2 * t->emax + 1) << (t->digits - 1);
}

/* A pattern's place in numerical order: negative NaNs, -inf, ..., -0, +0, ..., +inf, NaNs. */
static inline uint64_t place_of(const struct type *t, uint64_t bits)
{
    return bits & sign_bit(t) && !t->integer ? ~bits & all_bits(t) : bits ^ sign_bit(t);
}

static inline uint64_t at_place(const struct type *t, uint64_t place)
{
    return place & sign_bit(t) || t->integer ? place ^ sign_bit(t) : ~place & all_bits(t);
}

typedef union {
    uint32_t bits;
    float value;
} single_pun;

typedef union {
    uint64_t bits;
    double value;
} double_pun;

static inline int64_t integer_of(const struct type *t, uint64_t bits)
{
    return (int64_t)(bits << (64 - t->bits)) >> (64 - t->bits);
}

double value_of_byte(const struct type *t, uint64_t bits);

/* Exact, but for the largest i64. */
static inline double value_of(const struct type *t, uint64_t bits)
{
    if (t->integer)
        return (double)integer_of(t, bits);
    if (t->bits == 64)
        return (double_pun){bits}.value;
    if (t->bits == 8)
        return value_of_byte(t, bits);
    if (t->emax == 127)
        return (double)(single_pun){(uint32_t)bits << (32 - t->bits)}.value;
    /* f16: as an f32 with the same fields, which is 2^112 times too small if it is finite */
    uint32_t size = (uint32_t)(bits & 0x7fff), sign = (uint32_t)(bits & 0x8000) << 16;
    return (double)(single_pun){sign | size << 13 | (size < 0x7c00 ? 0 : 0x7f800000)}.value *
           0x1p112;
}

/* Halfway from a finite pattern to the next one away from zero. The largest has one too. */
static inline double midpoint_after(const struct type *t, uint64_t bits)
{
    uint64_t first = bits & ~UINT64_C(3); /* of the same binade, and so of the same spacing */
    return value_of(t, bits) + (value_of(t, first + 1) - value_of(t, first)) / 2;
}

/* The pattern nearest to a value, ties to even. An integer type saturates, and has 0 for NaN. */
uint64_t nearest(const struct type *t, double value);

/* Part i of an array, counting real and imaginary parts alike. */
static inline uint64_t get_part(const struct type *t, const void *array, size_t i)
{
    return t->bits == 8    ? ((const uint8_t *)array)[i]
           : t->bits == 16 ? ((const uint16_t *)array)[i]
           : t->bits == 32 ? ((const uint32_t *)array)[i]
                           : ((const uint64_t *)array)[i];
}

static inline void set_part(const struct type *t, void *array, size_t i, uint64_t bits)
{
    if (t->bits == 8)
        ((uint8_t *)array)[i] = (uint8_t)bits;
    else if (t->bits == 16)
        ((uint16_t *)array)[i] = (uint16_t)bits;
    else if (t->bits == 32)
        ((uint32_t *)array)[i] = (uint32_t)bits;
    else
        ((uint64_t *)array)[i] = bits;
}
