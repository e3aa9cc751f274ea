/* How the CPU goes through a norm's operands, whatever their types and strides.

   A block is some of the members. A sweep goes over a block a tile at a time, and either writes the
   results, or makes terms and adds them exactly while they are in the cache. A tile has part of
   each member of its block. Its vectors run along the rows, or across the members if those are
   adjacent, as the channels of an image may be. */
#pragma once

#include "norms/problem.h"
#include "sums/kernels.h"

enum { MOST_MEMBERS = PANEL_SUMS, MOST_SUMS = 2, MOST_STATISTICS = 4, SPARE_BYTES = 128 };

/* The inputs of a sweep. The first two are always read as whole vectors. Those from UNIT on have
   one number for each member, in the working type. */
enum input { IN_X, IN_DY, WEIGHT, BIAS, MEAN, SCALE, UNIT, MEAN_OF_H, MEAN_OF_HZ, INPUTS };

/* In a block, the axes are the members, the rows and the numbers of a row. */
struct grid {
    char *at;
    int type;
    lb_i64 step[3];
};

/* Its grids are in the working type, and their last steps are 1, or 0 for a number that repeats. */
struct tile {
    lb_i64 length[3];
    struct grid input[INPUTS], result[MOST_SUMS];
};

struct sweep {
    void (*kernel)(const struct tile *t); /* or null, if the terms are x itself, in one row */
    unsigned inputs;                      /* a bit for each */
    int results;
};

/* What is kept for each member. Beside the sums' own frames, it would not fit a small stack. */
struct ledger {
    struct estimates estimates[MOST_SUMS];
    double statistics[MOST_STATISTICS][MOST_MEMBERS]; /* the caller's, in either precision */
};

struct block {
    lb_i64 members, m, n;
    struct grid input[INPUTS];
    int type; /* in which the work is done */
    const struct sum_kernels *sums;
    struct ledger *ledger;
    char *room; /* which follows it */
    lb_i64 tile_size;
    struct tile tile; /* the latest */
    unsigned kept;    /* the inputs of which that has the whole */
};

/* Gives a block its shape and its ledger, which the caller frees. Returns false if it cannot. */
bool lb_open_blocks(struct block *b, const struct norm *p, int type,
                    const struct sum_kernels *sums);

void lb_write_tiles(struct block *b, const struct sweep *sweep, struct grid out);

/* For each result of the sweep, gives every member's LB_SUM or LB_MEAN of its terms, or their
   LB_DOT with themselves. */
void lb_sum_tiles(struct block *b, const struct sweep *sweep, int operation, void *const out[]);

/* An operand from one member on. */
static inline struct grid grid_of(const struct strided *x, lb_i64 member)
{
    return (struct grid){start_of(x, member), x->type, {x->stride, x->step[0], x->step[1]}};
}
