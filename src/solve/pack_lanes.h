/* Packs vectors from memory into lanes, one vector to each lane, and unpacks them again. The
   vectors are the right-hand sides of one system, or the same line of several systems. */
#pragma once

#include "solve/element.h"

/* The vectors that are packed together, and the entries of each that one transpose moves. */
#define NR ((int64_t)LANES)
#define CHUNK ((int64_t)(BLOCK_LANES / LB_PARTS))

/* Entry i of vector v is at[i inc + v stride], for i < length and v < count. If there are fewer
   than NR vectors, the spare lanes repeat the last one, since zeros would send a complex division
   down its slow path. */
typedef struct {
    int64_t inc, stride, length, count;
} vectors;

INLINE bool is_transposable(vectors v)
{
    return v.count == NR && (v.inc == 1 || v.inc == -1) && v.length >= CHUNK;
}

/* The lowest address in the chunk that begins with entry i. */
INLINE int64_t chunk_start(int64_t inc, int64_t i) { return inc > 0 ? i : 1 - CHUNK - i; }

/* Which of the packed real and imaginary parts is number k in that chunk's memory. */
INLINE int64_t part_number(int64_t inc, int64_t i, int64_t k)
{
    return (i + (inc > 0 ? k / LB_PARTS : CHUNK - 1 - k / LB_PARTS)) * LB_PARTS + k % LB_PARTS;
}

/* For transposable vectors. `inc` repeats theirs, as a constant. The last chunk overlaps the one
   before it if the length is not a multiple of CHUNK. */
INLINE void pack_chunks(real *to, const stored *at, vectors v, int64_t inc)
{
    for (int64_t next = 0; next < v.length; next += CHUNK) {
        int64_t i = least(next, v.length - CHUNK);
        real parts[BLOCK_LANES];
        load_transposed((const char *)(at + chunk_start(inc, i)),
                        v.stride * (int64_t)sizeof(stored), parts);
        UNROLL
        for (int k = 0; k < BLOCK_LANES; k++)
            store_real((char *)(to + part_number(inc, i, k)), parts[k]);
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

/* One element from NR neighbouring entries, and back. */
INLINE void load_element(const stored *at, real *parts)
{
#if LB_PARTS == 1
    parts[0] = load_real((const char *)at);
#else
    real re, im;
    load_parts((const char *)at, &re, &im);
    parts[0] = part_order(re);
    parts[1] = part_order(im);
#endif
}

INLINE void store_element(stored *at, const real *parts)
{
#if LB_PARTS == 1
    store_real((char *)at, canonical(parts[0]));
#else
    store_parts((char *)at, part_order(canonical(parts[0])), part_order(canonical(parts[1])));
#endif
}

/* These two take any vectors, one element at a time. */
OUT_OF_LINE void pack_singly(real *to, const stored *at, vectors v)
{
    for (int64_t i = 0; i < v.length; i++) {
        stored entries[LANES];
        bool adjacent = v.stride == 1 && v.count == NR;
        for (int64_t lane = 0; lane < NR && !adjacent; lane++)
            entries[lane] = at[i * v.inc + least(lane, v.count - 1) * v.stride];
        load_element(adjacent ? at + i * v.inc : entries, to + i * LB_PARTS);
    }
}

OUT_OF_LINE void unpack_singly(const real *from, stored *at, vectors v)
{
    for (int64_t i = 0; i < v.length; i++) {
        stored entries[LANES];
        bool adjacent = v.stride == 1 && v.count == NR;
        store_element(adjacent ? at + i * v.inc : entries, from + i * LB_PARTS);
        for (int64_t lane = 0; lane < v.count && !adjacent; lane++)
            at[i * v.inc + lane * v.stride] = entries[lane];
    }
}

INLINE void pack_vectors(element *to, const stored *at, vectors v)
{
    if (!is_transposable(v))
        pack_singly((real *)to, at, v);
    else if (v.inc > 0)
        pack_chunks((real *)to, at, v, 1);
    else
        pack_chunks((real *)to, at, v, -1);
}

/* Every NaN becomes the canonical one on the way. */
INLINE void unpack_vectors(const element *from, stored *at, vectors v)
{
    if (!is_transposable(v))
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
