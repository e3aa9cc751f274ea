#include "operations/specifications.h"

#include "operations/specifications/steps.h"

#define LIST(constant, name) [constant] = specify_##name,
static specification *const specifications[OPERATION_COUNT] = {FOR_EACH_OPERATION(LIST)};

static void require_promise(void *context, const struct test_case *c, const struct sum_verdict *v)
{
    (void)context;
    if (!v->keeps_promise)
        refuse("%s %s: line %ld of %ld elements is %g ulp off (%s)", c->f->name, c->f->type,
               (long)v->line, (long)c->p.size[0], v->of.ulp, fault_names[v->of.fault]);
}

/* A sum is specified by its exact value, so ours stands if MPFR's judge passes it. */
static void specify_sum(const struct test_case *c)
{
    struct test_case ours = copy_of_case(c);
    compute_on_host(&ours);
    judge_case(&ours, require_promise, NULL);
    const int k = 1 + reads_y(c->p.operation);
    for (lb_i64 i = 0; i < lines_in(c, k); i++) {
        const struct tensor_line from = line_of(&ours, k, i), to = line_of(c, k, i);
        for (lb_i64 j = 0; j < to.n; j++)
            memcpy(to.first + j * to.step, from.first + j * from.step, bytes_in(to.t));
    }
    free_case(&ours);
}

lb_status specify_case(const struct test_case *c)
{
    lb_status status = LB_SUCCESS;
    if (c->f->kind == A_SUM) {
        specify_sum(c);
        return status;
    }
    for (lb_i64 member = 0; member < c->runs * c->p.count; member++) {
        struct problem p = c->p;
        FOR_OPERANDS (k, c)
            p.operand[k].first +=
                member / p.count * c->run_stride[k] + member % p.count * p.operand[k].stride;
        const lb_status its = specifications[p.operation](&p);
        status = status ? status : its;
    }
    return status;
}
