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
