/* AVX2's table look-ups, for avx2.h. The gather instruction is several times slower than plain
   loads on many processors, and a permute reaches only eight f32. So each lane loads as much of its
   own row as it can at once, and the rows are then transposed. */
#pragma once

#define LOADS_ROWS

/* 16 times each lane's row number. They go through memory, since moving them to general registers
   would take the ports that the arithmetic needs. */
typedef union {
    reg_word words;
    unsigned char bytes[REG_LANES][sizeof(scalar)];
} row_numbers;

INLINE void keep_row_numbers(row_numbers *numbers, reg_word w)
{
    numbers->words = w << 4;
    __asm__("" : "+m"(*numbers));
}

INLINE const scalar *row_of(const scalar *table, int width, const row_numbers *numbers, int lane)
{
    return (const scalar *)((const char *)table +
                            (size_t)numbers->bytes[lane][0] * (size_t)(width / BLOCK_LANES));
}

INLINE reg reg_load_halves(const scalar *low, const scalar *high)
{
    return (reg)_mm256_loadu2_m128((const void *)high, (const void *)low);
}

/* The first `count` columns, rounded up to a multiple of 16 bytes. */
INLINE void load_columns(const scalar *table, int width, const row_numbers *numbers, int count,
                         reg columns[])
{
    UNROLL
    for (int k = 0; k < count; k += BLOCK_LANES) {
        UNROLL
        for (int i = 0; i < BLOCK_LANES; i++)
            columns[k + i] = reg_load_halves(row_of(table, width, numbers, i) + k,
                                             row_of(table, width, numbers, i + BLOCK_LANES) + k);
        reg_transpose_blocks(columns + k, 1);
    }
}

#if F32
INLINE reg reg_lookup_in_eight(const scalar *table, int width, reg_word w)
{
    return _mm256_permutevar8x32_ps((reg){EIGHT_ROWS(table, width, 0)}, (__m256i)w);
}

INLINE reg reg_lookup(const scalar *table, int width, reg_word w)
{
    reg upper = reg_lookup_in_eight(table + (ptrdiff_t)8 * width, width, w);
    return _mm256_blendv_ps(reg_lookup_in_eight(table, width, w), upper, (reg)(w << 28));
}
#else
INLINE reg reg_lookup(const scalar *table, int width, reg_word w)
{
    w = (w & 15) * (unsigned_scalar)width;
    return (reg){table[w[0]], table[w[1]], table[w[2]], table[w[3]]};
}

/* A register holds the four chains of one lane. */
INLINE void reg_lookup_chains(const scalar *table, reg_word w, reg z, reg sums[4], reg pair[2])
{
    row_numbers numbers;
    keep_row_numbers(&numbers, w);
    reg r[4], zs[4] = {OP(permute4x64)(z, 0x00), OP(permute4x64)(z, 0x55), OP(permute4x64)(z, 0xaa),
                       OP(permute4x64)(z, 0xff)};
    UNROLL
    for (int i = 0; i < 4; i++) {
        const scalar *row = row_of(table, 16, &numbers, i);
        r[i] = reg_load(row + 12);
        UNROLL
        for (int k = 8; k >= 0; k -= 4)
            r[i] = reg_fma(r[i], zs[i], reg_load(row + k));
    }
    UNROLL
    for (int i = 0; i < 2; i++) {
        sums[i] = OP(insertf128)(r[i], _mm256_castpd256_pd128(r[i + 2]), 1);
        sums[i + 2] = OP(permute2f128)(r[i], r[i + 2], 0x31);
    }
    reg_transpose_blocks(sums, 1);
    reg_transpose_blocks(sums + 2, 1);
    load_columns(table + 256, 2, &numbers, 2, pair);
}
#endif

INLINE void reg_lookup_row(const scalar *table, int width, reg_word w, int count, reg row[8])
{
    if (F32 && count < BLOCK_LANES) {
        UNROLL
        for (int k = 0; k < count; k++)
            row[k] = reg_lookup(table + k, width, w);
    } else {
        row_numbers numbers;
        keep_row_numbers(&numbers, w);
        load_columns(table, width, &numbers, count, row);
    }
}
