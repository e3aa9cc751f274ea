/* Packs a block of a matrix into rows, which the microkernel broadcasts. */
#pragma once

#include "matrix/input.h"

/* From one packed row to the next. It is an odd number of cache lines, so that rows fall in
   different sets of the cache. */
INLINE int64_t pitch_for(int64_t columns)
{
    return (rounded_up(columns, CACHE_LINE) | 1) * CACHE_LINE;
}

INLINE void copy_row(stored *to, const input *at, int64_t length, int64_t stride)
{
    prefetch_inputs(at, 4 * stride, length);
    int64_t p = 0;
    for (; p + REG_ROWS <= length; p += REG_ROWS)
        reg_store(to + p, load_inputs(at + p));
    if (p < length)
        reg_store(to + p, load_first_inputs(at + p, length - p));
}

/* Transposes REG_ROWS columns, which have at least `chunk` rows. The last chunk may overlap the one
   before it. */
INLINE void transpose_columns(stored *to, int64_t pitch, const input *at, int64_t stride,
                              int64_t rows, int chunk)
{
    for (int64_t k = 0; k < REG_ROWS; k++)
        prefetch_inputs(at, (STREAMS + k) * stride, rows);
    for (int64_t next = 0; next < rows; next += chunk) {
        int64_t i = least(next, rows - chunk);
        reg parts[BLOCK_LANES];
        reg_load_transposed((const char *)(at + i), stride * (int64_t)sizeof(input), LB_PARTS,
                            parts);
        UNROLL
        for (int k = 0; k < chunk; k++)
            reg_store(to + (i + k) * pitch, unpaired(parts, k));
    }
}

/* A block that is stored by columns is taken a few rows at a time, so that each cache line of the
   packed rows is finished before it is evicted. */
INLINE void transpose_block(stored *to, int64_t pitch, const input *at, int64_t stride,
                            int64_t rows, int64_t columns)
{
    enum { CHUNK_ROWS = BLOCK_LANES * PAIRING / LB_PARTS, RUN = 128 };
    for (int64_t top = 0, run = 0; top < rows; top += run) {
        run = rows - top < 2 * (int64_t)RUN ? rows - top : RUN;
        int64_t whole = run < CHUNK_ROWS ? 0 : columns / REG_ROWS * REG_ROWS;
        for (int64_t p = 0; p < whole; p += REG_ROWS)
            transpose_columns(to + top * pitch + p, pitch, at + p * stride + top, stride, run,
                              CHUNK_ROWS);
        for (int64_t p = whole; p < columns; p++)
            for (int64_t i = top; i < top + run; i++)
                to[i * pitch + p] = widened(at + p * stride + i);
    }
}

/* Entry (i, p) goes from at[i row + p column] to to[i pitch + p]. One of the strides is 1. */
OUT_OF_LINE void pack_rows(stored *to, int64_t pitch, const input *at, int64_t row, int64_t column,
                           int64_t rows, int64_t columns, bool conjugated)
{
    if (column == 1)
        for (int64_t i = 0; i < rows; i++)
            copy_row(to + i * pitch, at + i * row, columns, row);
    else
        transpose_block(to, pitch, at, column, rows, columns);
    for (int64_t i = 0; LB_PARTS == 2 && conjugated && i < rows; i++)
        for (stored *z = to + i * pitch; z < to + i * pitch + columns; z++)
            *z = conjugate(*z);
}
