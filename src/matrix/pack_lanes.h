/* Packs vectors from memory into lanes, one vector to each lane, and unpacks them again. The
   vectors are the columns of a micro-panel, or the same line of several small systems. */
#pragma once

#include "matrix/input.h"

/* The vectors that are packed together, and the entries of each that one transpose moves. */
#define NR ((int64_t)LANES)
#define CHUNK ((int64_t)(BLOCK_LANES * PAIRING / LB_PARTS))

/* Entry i of vector v is at[i inc + v stride], for i < length and v < count. If there are fewer
   than NR vectors, the spare lanes repeat the last one, since zeros would send a complex division
   down its slow path. */
typedef struct {
    int64_t inc, stride, length, count;
} vectors;

INLINE bool is_transposable(vectors v)
{
    return NR > 1 && (v.inc == 1 || v.inc == -1) && v.length >= CHUNK;
}

/* The lowest address in the chunk that begins with entry i. */
INLINE int64_t chunk_start(int64_t inc, int64_t i) { return inc > 0 ? i : 1 - CHUNK - i; }

/* Which of the packed real and imaginary parts is number k in that chunk's memory. */
INLINE int64_t part_number(int64_t inc, int64_t i, int64_t k)
{
    return (i + (inc > 0 ? k / LB_PARTS : CHUNK - 1 - k / LB_PARTS)) * LB_PARTS + k % LB_PARTS;
}

/* Packs `count` registers of some transposable vectors, from `lane` on. `inc` repeats theirs, as a
   constant. The last chunk overlaps the one before it if the length is not a multiple of CHUNK. */
INLINE void pack_chunks(real *to, const input *at, vectors v, int64_t inc, int64_t lane,
                        int64_t count)
{
    for (int64_t next = 0; next < v.length; next += CHUNK) {
        int64_t i = least(next, v.length - CHUNK);
        UNROLL
        for (int64_t r = 0; r < count; r++) {
            int64_t first = lane + r * REG_LANES;
            reg parts[BLOCK_LANES];
            reg_load_transposed((const char *)(at + first * v.stride + chunk_start(inc, i)),
                                v.stride * (int64_t)sizeof(input), 1, parts);
            UNROLL
            for (int k = 0; k < BLOCK_LANES * PAIRING; k++)
                reg_store((scalar *)(to + part_number(inc, i, k)) + first, unpaired(parts, k));
        }
    }
}

INLINE void unpack_chunks(const real *from, stored *at, vectors v, int64_t inc)
{
    for (int64_t next = 0; next < v.length; next += CHUNK) {
        int64_t i = least(next, v.length - CHUNK);
        real parts[BLOCK_LANES];
        UNROLL
        for (int k = 0; k < BLOCK_LANES; k++)
            parts[k] = canonical(load_real((const char *)(from + part_number(inc, i, k))));
        store_transposed((char *)(at + chunk_start(inc, i)), v.stride * (int64_t)sizeof(stored),
                         parts);
    }
}

/* GCC would copy a plain assignment through the stack. */
INLINE void store_packed(element *to, element x)
{
    store_real((char *)to, real_part(x));
    if (LB_PARTS == 2)
        store_real((char *)((real *)to + 1), imaginary_part(x));
}

/* One element from NR neighbouring entries, and back. */
#if LB_PARTS == 1
INLINE element load_element(const stored *at) { return load_real((const char *)at); }
INLINE void store_element(stored *at, element x) { store_real((char *)at, x); }
#else
INLINE element load_element(const stored *at)
{
    real re, im;
    load_parts((const char *)at, &re, &im);
    return make_cplx(part_order(re), part_order(im));
}

INLINE void store_element(stored *at, element x)
{
    store_parts((char *)at, part_order(x.re), part_order(x.im));
}
#endif

INLINE void pack_adjacent(real *to, const input *at, vectors v)
{
    for (int64_t i = 0; i < v.length; i++, to += LB_PARTS, at += v.inc) {
#ifdef LB_NARROW
        store_real((char *)to, NARROW(load_)((const char *)at));
#else
        store_packed((element *)to, load_element(at));
#endif
    }
}

/* These two take any vectors, one entry at a time. The first packs the lanes from `first` on. */
OUT_OF_LINE void pack_singly(real *to, const input *at, vectors v, int64_t first)
{
    for (int64_t i = 0; i < v.length; i++, to += LB_PARTS, at += v.inc) {
        UNROLL
        for (int64_t lane = 0; lane < NR; lane++) {
            if (lane < first)
                continue;
            stored entry = widened(at + least(lane, v.count - 1) * v.stride);
            for (int k = 0; k < LB_PARTS; k++)
                ((scalar *)(to + k))[lane] = entry.part[k];
        }
    }
}

OUT_OF_LINE __attribute__((unused)) void unpack_singly(const real *from, stored *at, vectors v)
{
    for (int64_t i = 0; i < v.length; i++) {
        stored entries[LANES];
        store_element(entries, finished(((const element *)from)[i]));
        for (int64_t lane = 0; lane < v.count; lane++)
            at[i * v.inc + lane * v.stride] = entries[lane];
    }
}

/* Each register is finished before the next is begun, since more vectors at once might evict each
   other from the cache. */
INLINE void pack_vectors(element *to, const input *at, vectors v)
{
    if (v.stride == 1 && v.count == NR) {
        pack_adjacent((real *)to, at, v);
        return;
    }
    int64_t lane = 0;
    for (; is_transposable(v) && lane + REG_LANES <= v.count; lane += REG_LANES) {
        if (v.inc > 0)
            pack_chunks((real *)to, at, v, 1, lane, 1);
        else
            pack_chunks((real *)to, at, v, -1, lane, 1);
    }
    if (lane < NR)
        pack_singly((real *)to, at, v, lane);
}

/* Every NaN becomes the canonical one on the way. */
INLINE void unpack_vectors(const element *from, stored *at, vectors v)
{
    if (v.stride == 1 && v.count == NR)
        for (int64_t i = 0; i < v.length; i++)
            store_element(at + i * v.inc, finished(from[i]));
    else if (!is_transposable(v) || v.count < NR)
        unpack_singly((const real *)from, at, v);
    else if (v.inc > 0)
        unpack_chunks((const real *)from, at, v, 1);
    else
        unpack_chunks((const real *)from, at, v, -1);
}

INLINE void scale_elements(element *b, int64_t count, const void *alpha)
{
    for (int64_t i = 0; alpha && i < count; i++)
        b[i] = multiply(broadcast(alpha), b[i]);
}
