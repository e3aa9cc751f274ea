/* The products and Cholesky: device/product_plan.h's launches, on a queue. */
#include "device/product_plan.h"
#include "opencl/programs.h"

static lb_status check_buffers(const struct product *p, bool is_vector)
{
    const lb_product *s = &p->shape;
    size_t size = result_size(s->type), input = s->type < LB_TYPE_F32 ? 2 : size;
    lb_status status = lb_cl_check_view("a", p->a, &s->a, s->m, s->k, s->count, input);
    status =
        status ? status
               : lb_cl_check_view(is_vector ? "x" : "b", p->b, &s->b, s->k, s->n, s->count, input);
    return status
               ? status
               : lb_cl_check_view(is_vector ? "y" : "c", p->c, &s->c, s->m, s->n, s->count, size);
}

lb_status lb_cl_multiply(cl_command_queue queue, const struct product_request *r, LB_CL_EVENTS)
{
    struct chain c = {queue, wait_count, wait_list, NULL};
    const struct launcher l = lb_cl_launcher(&c, kernel_type(r->type));
    struct product p = {0};
    lb_status status = lb_cl_noted(product_of(r, &p));
    status = status ? status : lb_cl_check_wait_list(&c);
    if (!status && has_entries(&p.shape)) {
        status = check_buffers(&p, r->is_vector);
        status = status ? status : lb_launch_product(&p, &l);
    }
    return lb_cl_end(&c, status, event);
}

lb_status lb_cl_factor(cl_command_queue queue, const struct factor_request *r, LB_CL_EVENTS)
{
    struct chain c = {queue, wait_count, wait_list, NULL};
    const struct launcher l = lb_cl_launcher(&c, r->type);
    const lb_view a = factor_from(r, 0, 0), minors = {.first = r->minor_offset, .stride = 1};
    lb_status status = lb_cl_noted(check_factor_request(r));
    status = status ? status : lb_cl_check_wait_list(&c);
    status = status ? status
                    : lb_cl_check_view("a", r->a, &a, r->n, r->n, r->count, result_size(r->type));
    if (!status && r->minor)
        status = lb_cl_check_view("minor", r->minor, &minors, 1, 1, r->count, sizeof(int64_t));
    return lb_cl_end(&c, status ? status : lb_launch_factor(r, &l), event);
}
