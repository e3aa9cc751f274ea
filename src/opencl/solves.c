/* The solves: device/plan.h's launches, on a queue. */
#include <math.h>

#include "device/plan.h"
#include "opencl/programs.h"

/* Each member takes `extent` elements, and a stride may be negative. */
static lb_status check_members(const struct request *r, const char *name, cl_mem buffer,
                               size_t offset, double extent, int64_t stride)
{
    double first = (double)offset, last = first + (double)stride * (double)(r->batch.count - 1);
    return lb_cl_check_buffer(name, buffer, stride < 0 ? last : first,
                              (stride < 0 ? first : last) + extent, (size_t)r->element_size);
}

static lb_status check_buffers(const struct request *r, size_t a_offset, size_t b_offset)
{
    double n = (double)order_of(r), ldb = fabs((double)r->ldb);
    double b_extent =
        r->is_vector ? (n - 1) * ldb + 1 : (double)(lines_of(r) - 1) * ldb + (double)length_of(r);
    lb_status status = r->scaling == BY_ZERO
                           ? LB_SUCCESS
                           : check_members(r, "a", (cl_mem)r->a, a_offset,
                                           (n - 1) * (double)r->lda + n, r->batch.stride_a);
    return status ? status
                  : check_members(r, r->is_vector ? "x" : "b", r->b, b_offset, b_extent,
                                  r->batch.stride_b);
}

static lb_status solve(int type, struct chain c, const struct request *r, size_t a_offset,
                       size_t b_offset, cl_event *event)
{
    const struct launcher l = lb_cl_launcher(&c, type);
    lb_status status = lb_cl_noted(check_request(r));
    status = status ? status : lb_cl_check_wait_list(&c);
    if (!status && !is_empty(r)) {
        status = check_buffers(r, a_offset, b_offset);
        status = status ? status : lb_launch_all(r, (int64_t)a_offset, (int64_t)b_offset, &l);
    }
    return lb_cl_end(&c, status, event);
}

#define OFFSET_trsv x_offset
#define OFFSET_trsv_batch x_offset
#define OFFSET_trsm b_offset
#define OFFSET_trsm_batch b_offset

#define DEFINE(routine, type, parameters)                                    \
    lb_status lb_cl_##routine##_##type parameters                            \
    {                                                                        \
        const struct request r = REQUEST_##routine(type);                    \
        struct chain c = {queue, wait_count, wait_list, NULL};               \
        return solve(TYPE_##type, c, &r, a_offset, OFFSET_##routine, event); \
    }

LB_SOLVE_TYPES_(LB_CL_SOLVES_, DEFINE)
