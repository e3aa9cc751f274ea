/* Describes one launch of a sum's kernel. The host and the kernels share this file. */
#pragma once

#include <lastbit/reduction.h>

/* The threads in a work-group, and the most teams that they form in each precision. A team makes
   one real sum, in an exact sum of its own in the group's shared memory. */
enum { LB_SUM_GROUP = 128, LB_MOST_TEAMS_32 = 32, LB_MOST_TEAMS_64 = 16 };

/* A line that is too long for one team is cut into shares. Each share's exact sum is added to the
   line's, in a workspace that starts as zeros, and a second launch rounds that. */
typedef struct {
    lb_reduction r;                     /* spelt out */
    lb_i64 x_first, y_first, out_first; /* the indices of the first elements */
    lb_i64 shares;
    lb_i64 first_group; /* a job with more groups than a grid takes is launched in parts */
    int teams;          /* a power of two */
    int interleaved;    /* whether neighbouring threads are in different teams */
    int rounds;         /* whether this is the second launch */
} lb_sum_launch;
