#include "operations/specifications/steps.h"

static double stored(const struct strided *x, double value)
{
    const struct type *t = type_of_code(x->type);
    return value_of(t, nearest(t, in_type(result_of(t), value)));
}

static double lerp(const struct type *t, double a, double b, double weight)
{
    const double unit = isinf(in_type(t, b - a)) ? 2 : 1;
    a = in_type(t, a / unit);
    b = in_type(t, b / unit);
    const double distance = in_type(t, b - a);
    return unit *
           (weight < 0.5 ? fused(t, weight, distance, a) : fused(t, weight - 1, distance, b));
}

static double maximum(double a, double b)
{
    return isnan(a) || isnan(b) ? (double)NAN : a > b || (a == b && signbit(b)) ? a : b;
}

lb_status specify_adam(const struct problem *p)
{
    const struct adam *a = &p->adam;
    const struct strided *x = &a->weights;
    const struct type *t = type_of_code(a->factors.type);
    const double shrink = creal(get(&a->factors, 0, 0)), rate = creal(get(&a->factors, 1, 0)),
                 correction = creal(get(&a->factors, 2, 0)),
                 epsilon = creal(get(&a->factors, 3, 0));
    for (lb_i64 i = 0; get(&a->factors, 4, 0) == 0 && i < a->n; i++) {
        const double w = stored(x, creal(get(x, i, 0)) * shrink);
        double g = creal(get(&a->gradient, i, 0)) * (a->maximise ? -1 : 1);
        g = a->decay != 0 ? stored(x, fused(t, w, a->decay, g)) : g;
        const double m = stored(x, lerp(t, creal(get(&a->mean, i, 0)), g, 1 - a->beta1));
        double v = stored(x, creal(get(&a->square, i, 0)) * in_type(t, a->beta2));
        v = stored(x, fused(t, in_type(t, in_type(t, 1 - a->beta2) * g), g, v));
        put(&a->mean, i, 0, m);
        put(&a->square, i, 0, v);
        if (a->peak.type) {
            v = maximum(v, creal(get(&a->peak, i, 0)));
            put(&a->peak, i, 0, v);
        }
        const double d = stored(x, stored(x, stored(x, sqrt(v)) / correction) + epsilon);
        const double product = in_type(t, -rate * m);
        const double change = isinf(product) ? -rate * in_type(t, m / d) : product / d;
        put(x, i, 0, stored(x, w + in_type(t, change)));
    }
    return LB_SUCCESS;
}
