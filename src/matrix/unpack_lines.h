/* unpack_vectors for long vectors. Where they are contiguous, it stores a whole register to each in
   turn, since many vectors that are written a little at a time may evict each other from the cache.
 */
#pragma once

#include "matrix/pack_lanes.h"

/* `inc` repeats that of the vectors, as a constant. The last register may overlap the one before
 * it. */
INLINE void unpack_registers(const real *from, stored *at, vectors v, int64_t inc)
{
    for (int64_t lane = 0; lane < v.count; lane += TILE_LANES) {
        for (int64_t next = 0; next < v.length; next += REG_ROWS) {
            const int64_t i = least(next, v.length - REG_ROWS);
            const scalar *rows[REG_LANES];
            reg lines[TILE_LANES];
            UNROLL
            for (int k = 0; k < REG_LANES; k++) {
                const int entry = inc > 0 ? k / LB_PARTS : REG_ROWS - 1 - k / LB_PARTS;
                rows[k] = (const scalar *)(from + (i + entry) * LB_PARTS + k % LB_PARTS);
            }
            reg_load_tile(rows, lane, 1, lines);
            stored *to = at + lane * v.stride + (inc > 0 ? i : 1 - REG_ROWS - i);
            UNROLL
            for (int k = 0; k < TILE_LANES; k++)
                if (lane + k < v.count)
                    reg_store(to + k * v.stride, reg_canonical(lines[k]));
        }
    }
}

OUT_OF_LINE void unpack_lines(const element *from, stored *at, vectors v)
{
    if (!is_transposable(v) || v.length < REG_ROWS)
        unpack_vectors(from, at, v);
    else if (v.inc > 0)
        unpack_registers((const real *)from, at, v, 1);
    else
        unpack_registers((const real *)from, at, v, -1);
}
