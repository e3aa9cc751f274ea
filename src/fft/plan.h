/* What a plan is to the code that serves every build: its key, its memory and its kernel. */
#pragma once

#include <stdatomic.h>

#include <lastbit/fft.h>

#include "operations/problem.h"

/* Element i of line l is i `step` + l `stride` elements on from `at`. */
struct fft_lines {
    void *at;
    lb_i64 step, stride;
};

struct fft_job {
    struct fft_lines x, y;
    lb_i64 count;
    bool flag;
    double scale;
};

/* Each allocation of a plan's starts with one. What it holds follows, on a line of the cache. */
struct fft_block {
    _Alignas(64) struct fft_block *next;
    size_t bytes;
};

struct lb_fft_plan {
    int operation;
    lb_i64 n;
    const void *tables; /* in the form that the kernel gave them */
    lb_status (*run)(const lb_fft_plan *plan, const struct fft_job *job);
    struct fft_block *blocks;
    size_t bytes;                      /* in those */
    _Atomic(struct fft_block *) spare; /* a workspace that no call is using, or null */
};

/* A kernel fills in a plan's tables and its `run`, in the default floating-point mode. It returns
   whether there was room. */
typedef bool fft_planner(lb_fft_plan *plan);

/* Memory that lasts as long as the plan, or null. */
void *lb_fft_table(lb_fft_plan *plan, lb_i64 count, size_t size);

/* Memory for one call, or null. A plan keeps one workspace, since the pages of a new one would cost
   as much as the transform. */
void *lb_fft_borrow(const lb_fft_plan *plan, lb_i64 count, size_t size);
void lb_fft_hand_back(const lb_fft_plan *plan, void *workspace);

lb_status lb_fft_run_job(const lb_fft_plan *plan, const struct fft_job *job);
