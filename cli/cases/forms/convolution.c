#include "cases/form.h"

/* One to three axes, and either a few wide groups or many narrow ones. */
static void draw_convolution(struct test_case *c, struct random *random)
{
    struct convolution *v = &c->p.convolution;
    const int axes = draw_between(random, 1, 3);
    const bool is_depthwise = one_in(random, 3);
    v->count = draw_between(random, 1, is_depthwise ? 35 : 2);
    v->n = draw_between(random, 1, 2);
    v->c = draw_between(random, 1, is_depthwise ? 2 : 48 / axes);
    v->o = draw_between(random, 1, is_depthwise ? 2 : 14);
    lb_i64 *sizes[][3] = {{&v->w, &v->s, &v->q}, {&v->h, &v->r, &v->p}, {&v->d, &v->t, &v->z}};
    for (int i = 0; i < 3; i++) {
        const lb_i64 size = *sizes[i][0] =
            i < axes ? draw_between(random, 1, i ? 3 : 60 / axes) : 1;
        *sizes[i][1] = i < axes ? draw_between(random, 1, 6 - axes) : 1;
        *sizes[i][2] =
            i >= axes || one_in(random, 2) ? size : draw_between(random, 1, (int)size + 2);
    }
}

/* The benchmark has a layer of ResNet. Any sizes of y are allowed, so the others keep theirs. */
static void shape_convolution(struct test_case *c, struct random *random)
{
    static const lb_i64 layer[] = {1, 64, 1, 56, 56, 64, 1, 3, 3, 1, 56, 56};
    struct convolution *v = &c->p.convolution;
    if (!random)
        memcpy(c->p.size, layer, sizeof layer);
    const lb_i64 taps[] = {v->t, v->r, v->s};
    union attribute *stride = c->p.attribute, *padding = stride + 3, *dilation = stride + 6;
    for (int i = 0; i < 3; i++) {
        const bool is_usual = !random || one_in(random, 2);
        stride[i].integer = is_usual ? 1 : draw_between(random, 1, 3);
        dilation[i].integer = is_usual ? 1 : draw_between(random, 1, 3);
        padding[i].integer = is_usual || taps[i] == 1 ? taps[i] / 2 : draw_between(random, -1, 3);
    }
}

const struct form convolution_form = {.draw = draw_convolution, .shape = shape_convolution};
