/* The register operations that are the same on every SIMD back end.

   Quick shuffles stay within a block of 16 bytes. A back end supplies four, each of which fills a
   block with half of the lanes of a's block and then half of b's: reg_even_lanes, reg_odd_lanes,
   reg_low_halves and reg_high_halves. */
#pragma once

#define REG_LANES ((int)(sizeof(reg) / sizeof(scalar)))
#define BLOCK_LANES PICK(4, 2)

INLINE reg reg_splat(scalar c) { return c - (reg){0}; }
INLINE reg reg_sub(reg a, reg b) { return a - b; }
INLINE reg reg_mul(reg a, reg b) { return a * b; }

#ifdef __x86_64__
/* Compilers often give the result to a factor's register instead, and then run out of them. */
INLINE reg reg_accumulate(reg c, reg a, reg b, int negated)
{
    if (negated)
        __asm__ volatile("vfnmadd231" PICK("ps", "pd") " %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
    else
        __asm__ volatile("vfmadd231" PICK("ps", "pd") " %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
    return c;
}
#else
INLINE reg reg_accumulate(reg c, reg a, reg b, int negated)
{
    return reg_fma(negated ? -a : a, b, c);
}
#endif

/* An entry is `width` lanes, so a block holds m = BLOCK_LANES / width of them. The first blocks of
   r[0] to r[m - 1] are the rows of an m by m matrix, and so are the second blocks, and so on. This
   transposes each of those matrices. */
INLINE void reg_transpose_blocks(reg r[], int width)
{
    if (BLOCK_LANES / width == 2) {
        reg first = reg_low_halves(r[0], r[1]);
        r[1] = reg_high_halves(r[0], r[1]);
        r[0] = first;
    } else if (BLOCK_LANES / width == 4) {
        reg a = reg_low_halves(r[0], r[1]), b = reg_low_halves(r[2], r[3]);
        reg c = reg_high_halves(r[0], r[1]), d = reg_high_halves(r[2], r[3]);
        r[0] = reg_even_lanes(a, b);
        r[1] = reg_odd_lanes(a, b);
        r[2] = reg_even_lanes(c, d);
        r[3] = reg_odd_lanes(c, d);
    }
}

INLINE void reg_load_transposed(const char *from, int64_t stride, int width, reg columns[])
{
    const int count = BLOCK_LANES / width;
    UNROLL
    for (int i = 0; i < count; i++)
        columns[i] = reg_load_blocks(from + i * stride, count * stride);
    reg_transpose_blocks(columns, width);
}

#if F32
INLINE reg reg_widen_bf16(reg a, int k)
{
    return (reg)(k ? (reg_word)a & 0xffff0000 : (reg_word)a << 16);
}
#endif
