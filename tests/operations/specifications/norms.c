#include "operations/specifications/steps.h"

struct spread {
    double mean, scale;
};

/* Of a row that is multiplied by the unit. `d` gets its deviations. */
static struct spread spread_of(const struct strided *x, lb_i64 n, bool is_centred, double epsilon,
                               double unit, number *d)
{
    const struct type *t = result_of(type_of_code(x->type));
    number *squares = allocate((size_t)n, sizeof *squares);
    epsilon = in_type(t, in_type(t, unit * in_type(t, epsilon)) * unit);
    for (lb_i64 i = 0; i < n; i++)
        d[i] = in_type(t, creal(get(x, i, 0)) * unit);
    const double mean = is_centred ? rounded_dot(t, n, d, NULL, n) : 0;
    for (lb_i64 i = 0; i < n; i++) {
        d[i] = in_type(t, creal(d[i]) - mean);
        squares[i] = in_type(t, creal(d[i]) * creal(d[i]));
    }
    const double variance =
        is_centred ? fused(t, rounded_dot(t, n, d, d, 1), 1 / fmax((double)n, 1), epsilon)
                   : in_type(t, rounded_dot(t, n, squares, NULL, n) + epsilon);
    free(squares);
    return (struct spread){mean, t->bits == 64 ? lb_rsqrt_f64(variance)
                                               : (double)lb_rsqrt_f32((float)variance)};
}

/* A row whose squares leave the range is taken again, in other units. */
static void normalise(const struct layer_norm *l, bool is_centred)
{
    const struct type *t = result_of(type_of_code(l->x.type));
    number *d = allocate((size_t)l->n, sizeof *d);
    const struct spread plain = spread_of(&l->x, l->n, is_centred, l->epsilon, 1, d);
    const bool underflows = plain.scale > ldexp(1, -emin_of(t) / 2) && fabs(plain.mean) < 1;
    const double unit = plain.scale == 0 ? (t->bits == 64 ? 0x1p-560 : 0x1p-80)
                        : underflows     ? (t->bits == 64 ? 0x1p600 : 0x1p100)
                                         : 1;
    const double scale =
        unit == 1 ? plain.scale : spread_of(&l->x, l->n, is_centred, l->epsilon, unit, d).scale;
    for (lb_i64 i = 0; i < l->n; i++)
        put(&l->y, i, 0,
            fused(t, in_type(t, creal(d[i]) * scale),
                  l->weight.type ? creal(get(&l->weight, i, 0)) : 1,
                  l->bias.type ? creal(get(&l->bias, i, 0)) : -0.0));
    if (l->mean.type)
        put(&l->mean, 0, 0, plain.mean);
    if (l->scale.type)
        put(&l->scale, 0, 0, scale * unit);
    free(d);
}

lb_status specify_layer_norm(const struct problem *p)
{
    normalise(&p->layer_norm, true);
    return LB_SUCCESS;
}

lb_status specify_rms_norm(const struct problem *p)
{
    const struct rms_norm *r = &p->rms_norm;
    normalise(
        &(struct layer_norm){
            .n = r->n, .x = r->x, .weight = r->weight, .y = r->y, .epsilon = r->epsilon},
        false);
    return LB_SUCCESS;
}
