/* Describes one launch of the cumulative sum's kernel. The host and the kernel share this file. */
#pragma once

#include <lastbit/reduction.h>

enum { LB_PREFIX_GROUP = 64 };

/* Each part of a line is cut into chunks. If there are several, the first two launches leave in a
   workspace the exact sum of all that comes before each, as its limbs and what it has seen. */
enum {
    LB_TOTAL_CHUNKS, /* a thread adds up a chunk */
    LB_JOIN_CHUNKS,  /* a thread takes one limb through a line's chunks */
    LB_SCAN_CHUNKS   /* a thread makes a chunk's results */
};

typedef struct {
    lb_reduction r;            /* spelt out */
    lb_i64 x_first, out_first; /* the indices of the first elements */
    lb_i64 chunks, chunk_length, first_group;
    int stage;
} lb_prefix_launch;
