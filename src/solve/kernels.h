/* The CPU's kernels, of which there is a set for each type and build. */
#pragma once

#include "matrix/workspace.h"
#include "runtime/builds.h"
#include "solve/system.h"

/* trsv.c solves for one right-hand side, with no workspace. */
typedef void trsv_kernel(const struct triangle *l, void *x, int64_t inc);

/* These kernels give each lane a right-hand side or a system of its own. They take full storage
   only, and neither packed nor banded. */
struct lane_kernels {
    int64_t lanes;
    size_t (*workspace_size)(int64_t n, int64_t nrhs);
    void (*trsm)(const struct triangle *l, const struct rhs *b, void *workspace);
    /* n is at most SMALL_SYSTEM, and the number of members is a multiple of the lanes. It is NULL
       if there is only one lane. */
    void (*small_batch)(const struct triangle *l, const struct rhs *b, const struct members *batch);
    /* Multiplies the right-hand sides by alpha, which trsv does not do for itself. */
    void (*scale)(const struct rhs *b, int64_t n);
    /* Cholesky on one diagonal block, as factor_block.h describes it. */
    size_t (*block_workspace_size)(int64_t n);
    int64_t (*factor_block)(void *a, int64_t row, int64_t column, int64_t n, void *workspace);
};

enum { SMALL_SYSTEM = 32 };

/* All of the kernels for one type. */
struct solver {
    trsv_kernel *trsv[LB_BUILD_COUNT];
    const struct lane_kernels *in_lanes[LB_BUILD_COUNT];
};

/* By type, such as LB_TYPE_F32. */
HIDDEN extern const struct solver lb_solvers[];

/* Solves for any number of right-hand sides and members, on the chosen back end and threads. */
lb_status lb_solve_all(int type, const struct triangle *l, const struct rhs *b,
                       const struct members *batch);
