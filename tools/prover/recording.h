/* The back end for proofs. It defines no primitive, since recording.py has them all. */
#pragma once

#define LB_BITS 64
#define LB_TABLE_SPACE
#define INLINE static
#define RARE static
#define TABLE static const scalar
#define UNROLL
#define ROLLED

typedef unsigned long long lb_u64_;
typedef long long lb_i64;

typedef struct recorded real, word, mask;
