#include "operations/specifications/steps.h"

/* A member's numbers are taken row after row. */
static double entry(const struct strided *x, lb_i64 k, lb_i64 n, double absent)
{
    return x->type ? creal(get(x, k / n, k % n)) : absent;
}

static const struct type *working_type(const struct strided *x)
{
    return result_of(type_of_code(x->type));
}

static void report(const struct strided *to, double x)
{
    if (to->type)
        put(to, 0, 0, x);
}

static double scale_for(const struct type *t, double variance)
{
    return t->bits == 64 ? lb_rsqrt_f64(variance) : (double)lb_rsqrt_f32((float)variance);
}

struct spread {
    double mean, variance, scale;
};

/* Of a member that is multiplied by the unit. `d` gets its deviations. */
static struct spread spread_of(const struct group_norm *g, bool is_centred, double unit, number *d)
{
    const struct type *t = working_type(&g->x);
    const lb_i64 n = g->m * g->n;
    const double epsilon = in_type(t, in_type(t, unit * in_type(t, g->epsilon)) * unit);
    number *squares = allocate((size_t)n, sizeof *squares);
    for (lb_i64 k = 0; k < n; k++)
        d[k] = in_type(t, entry(&g->x, k, g->n, 0) * unit);
    const double mean = is_centred ? rounded_dot(t, n, d, NULL, n) : 0;
    for (lb_i64 k = 0; k < n; k++) {
        d[k] = in_type(t, creal(d[k]) - mean);
        squares[k] = in_type(t, creal(d[k]) * creal(d[k]));
    }
    const double dot = rounded_dot(t, n, d, d, 1), share = in_type(t, 1 / fmax((double)n, 1));
    const double widened = is_centred ? fused(t, dot, share, epsilon)
                                      : in_type(t, rounded_dot(t, n, squares, NULL, n) + epsilon);
    free(squares);
    return (struct spread){mean, in_type(t, dot * share), scale_for(t, widened)};
}

/* A member whose squares leave the range is taken again, in other units. */
static lb_status normalise(const struct group_norm *g, bool is_centred)
{
    const struct type *t = working_type(&g->x);
    number *d = allocate((size_t)(g->m * g->n), sizeof *d);
    const struct spread plain = spread_of(g, is_centred, 1, d);
    const bool underflows = plain.scale > ldexp(1, -emin_of(t) / 2) && fabs(plain.mean) < 1;
    const double unit = plain.scale == 0 ? (t->bits == 64 ? 0x1p-560 : 0x1p-80)
                        : underflows     ? (t->bits == 64 ? 0x1p600 : 0x1p100)
                                         : 1;
    const struct spread s = unit == 1 ? plain : spread_of(g, is_centred, unit, d);
    for (lb_i64 k = 0; k < g->m * g->n; k++)
        put(&g->y, k / g->n, k % g->n,
            fused(t, in_type(t, creal(d[k]) * s.scale), entry(&g->weight, k, g->n, 1),
                  entry(&g->bias, k, g->n, -0.0)));
    report(&g->mean, plain.mean);
    report(&g->scale, s.scale * unit);
    report(&g->variance, in_type(t, s.variance / unit) / unit);
    free(d);
    return LB_SUCCESS;
}

lb_status specify_group_norm(const struct problem *p) { return normalise(&p->group_norm, true); }

/* These two have rows of one number. */
lb_status specify_layer_norm(const struct problem *p)
{
    const struct layer_norm *l = &p->layer_norm;
    return normalise(&(struct group_norm){.m = l->n,
                                          .n = 1,
                                          .epsilon = l->epsilon,
                                          .x = l->x,
                                          .weight = l->weight,
                                          .bias = l->bias,
                                          .y = l->y,
                                          .mean = l->mean,
                                          .scale = l->scale},
                     true);
}

lb_status specify_rms_norm(const struct problem *p)
{
    const struct rms_norm *r = &p->rms_norm;
    return normalise(
        &(struct group_norm){
            .m = r->n, .n = 1, .epsilon = r->epsilon, .x = r->x, .weight = r->weight, .y = r->y},
        false);
}

static double standardised(const struct type *t, double x, double mean, double scale)
{
    return in_type(t, in_type(t, x - mean) * scale);
}

lb_status specify_batch_norm(const struct problem *p)
{
    const struct batch_norm *b = &p->batch_norm;
    const struct type *t = working_type(&b->x);
    const double scale =
        scale_for(t, in_type(t, entry(&b->variance, 0, 1, 0) + in_type(t, b->epsilon)));
    for (lb_i64 i = 0; i < b->n; i++)
        put(&b->y, i, 0,
            fused(t, standardised(t, entry(&b->x, i, 1, 0), entry(&b->mean, 0, 1, 0), scale),
                  entry(&b->weight, 0, 1, 1), entry(&b->bias, 0, 1, -0.0)));
    return LB_SUCCESS;
}

/* The factors and the products of a gradient, in one allocation. */
struct factors {
    number *z, *h, *hz;
};

static struct factors factors_for(const struct group_norm_gradient *g)
{
    const struct type *t = working_type(&g->x);
    const lb_i64 size = g->m * g->n;
    number *room = allocate(3 * (size_t)size, sizeof *room);
    const struct factors f = {room, room + size, room + 2 * size};
    for (lb_i64 k = 0; k < size; k++) {
        f.z[k] = standardised(t, entry(&g->x, k, g->n, 0), entry(&g->mean, k, g->n, 0),
                              entry(&g->scale, k, g->n, 0));
        f.h[k] = in_type(t, entry(&g->dy, k, g->n, 0) * entry(&g->weight, k, g->n, 1));
        f.hz[k] = in_type(t, creal(f.h[k]) * creal(f.z[k]));
    }
    return f;
}

lb_status specify_group_norm_gradient(const struct problem *p)
{
    struct group_norm_gradient alike = p->group_norm_gradient, *g = &alike;
    g->mean.step[0] = g->scale.step[0] = 0; /* Every row has the same. */
    const struct type *t = working_type(&g->x);
    const lb_i64 size = g->m * g->n;
    const struct factors f = factors_for(g);
    const double of_h = g->mean.type ? rounded_dot(t, size, f.h, NULL, size) : 0;
    const double of_hz = rounded_dot(t, size, f.hz, NULL, size);
    for (lb_i64 k = 0; k < size; k++) {
        const double centred = in_type(t, creal(f.h[k]) - of_h);
        const double rest = in_type(t, centred - in_type(t, creal(f.z[k]) * of_hz));
        put(&g->dx, k / g->n, k % g->n, in_type(t, rest * entry(&g->scale, 0, 1, 0)));
    }
    free(f.z);
    return LB_SUCCESS;
}

lb_status specify_group_norm_weight_gradient(const struct problem *p)
{
    const struct group_norm_weight_gradient *w = &p->group_norm_weight_gradient;
    const struct type *t = working_type(&w->x);
    const struct factors f = factors_for(&(struct group_norm_gradient){
        .m = w->m, .n = w->n, .x = w->x, .dy = w->dy, .mean = w->mean, .scale = w->scale});
    report(&w->dweight, rounded_dot(t, w->m * w->n, f.hz, NULL, 1));
    report(&w->dbias, rounded_dot(t, w->m * w->n, f.h, NULL, 1));
    free(f.z);
    return LB_SUCCESS;
}
