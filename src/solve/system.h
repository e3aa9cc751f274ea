/* A triangular system as the kernels see it. Every option has been folded into the addressing, so
   that it is L x = b with L lower triangular, and unknown i is the i-th to be solved. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lanes/inline.h"
#include "runtime/builds.h"
#include "solve/options.h"

/* L is stored in lines, which are its rows or its columns. Entry e of line k is the element
   a[k step + growth k (k - 1) / 2 + direction e]: growth is 0, or +-1 when the lines are packed. */
struct triangle {
    const void *a;
    int64_t n;
    int64_t band; /* L(i, j) exists for 0 <= i - j <= band */
    int64_t step, growth;
    int direction;
    bool by_rows, conjugated, unit;
};

/* Entry i of right-hand side r is the element b[i inc + r next]. */
struct right_sides {
    void *b;
    int64_t inc, next, count;
    const void *alpha; /* NULL for 1 */
};

struct members {
    int64_t count, stride_a, stride_b;
};

/* trsv.c: one right-hand side, with no workspace. */
typedef void solve_one(const struct triangle *l, void *x, int64_t inc);

/* What the kernels that work across lanes offer for one type on one build. None takes a packed
   or banded triangle. */
struct lane_solver {
    int64_t lanes;
    /* trsm.h: a right-hand side in each lane. */
    size_t (*workspace_size)(int64_t n, int64_t count);
    void (*solve_many)(const struct triangle *l, const struct right_sides *b, void *workspace);
    /* batch.h: a system in each lane. n is at most SMALL_SYSTEM, and the count a multiple of lanes.
     */
    void (*solve_small)(const struct triangle *l, const struct right_sides *b,
                        const struct members *batch);
    void (*scale)(const struct right_sides *b, int64_t n);
};

enum { SMALL_SYSTEM = 32, WORKSPACE_ALIGNMENT = 128 };

struct solver {
    solve_one *one[LB_BUILD_COUNT];
    const struct lane_solver *across[LB_BUILD_COUNT];
    int64_t element_size;
};

/* Any number of right-hand sides of any number of systems, on the chosen back end and threads. */
lb_status lb_solve_all(const struct solver *s, const struct triangle *l,
                       const struct right_sides *b, const struct members *batch);
