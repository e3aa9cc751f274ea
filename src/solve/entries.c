/* The public solves. Each checks its arguments, and hands the system to the kernels of its type. */
#include "runtime/fp_mode.h"
#include "solve/arguments.h"
#include "solve/kernels.h"

static void write_zeros(const struct request *r)
{
    for (int64_t member = 0; member < r->batch.count; member++)
        for (int64_t i = 0; i < lines_of(r); i++)
            memset((char *)r->b + (member * r->batch.stride_b + i * r->ldb) * r->element_size, 0,
                   (size_t)(length_of(r) * r->element_size));
}

INLINE lb_status solve(const struct solver *s, const struct request *r)
{
    lb_status status = check_request(r);
    if (status || is_empty(r))
        return status;
    if (r->scaling == BY_ZERO) {
        write_zeros(r);
        return LB_SUCCESS;
    }
    int64_t a_first = 0, b_first = 0;
    struct triangle l = triangle_of(r, &a_first);
    struct rhs b = rhs_of(r, &b_first);
    struct members batch = r->batch;
    l.a = (const char *)r->a + a_first * r->element_size;
    b.b = (char *)r->b + b_first * r->element_size;
    if (!r->is_vector || batch.count > 1)
        return lb_solve_all(s, &l, &b, &batch);
    fp_mode saved = enter_default_mode();
    s->trsv[lb_chosen_build()](&l, b.b, b.inc);
    restore_mode(saved);
    return LB_SUCCESS;
}

#define DECLARE(build, name, bytes, type)        \
    trsv_kernel lb_trsv_kernel_##type##_##build; \
    extern const struct lane_kernels lb_lane_kernels_##type##_##build;
#define LIST_TRSV(build, name, bytes, type) lb_trsv_kernel_##type##_##build,
#define LIST_IN_LANES(build, name, bytes, type) &lb_lane_kernels_##type##_##build,

#define SOLVER(type)                             \
    LB_BUILDS(DECLARE, type)                     \
    static const struct solver solver_##type = { \
        {LB_BUILDS(LIST_TRSV, type)}, {LB_BUILDS(LIST_IN_LANES, type)}, SIZE_##type};

SOLVER(f32)
SOLVER(f64)
SOLVER(cf32)
SOLVER(cf64)

const struct lane_kernels *lb_lane_kernels(int type)
{
    static const struct solver *const solvers[] = {&solver_f32, &solver_f64, &solver_cf32,
                                                   &solver_cf64};
    return solvers[type - LB_TYPE_F32]->in_lanes[lb_chosen_build()];
}

#define DEFINE(routine, type, parameters, arguments)      \
    lb_status lb_##routine##_##type parameters            \
    {                                                     \
        const struct request r = REQUEST_##routine(type); \
        return solve(&solver_##type, &r);                 \
    }

LB_SOLVES_ON_OUR_TYPES(DEFINE)
