#include "operations/specifications/steps.h"

/* The element of an operand with five core axes, as an operand with none. */
static struct strided element_at(struct strided x, lb_i64 i, lb_i64 j, const lb_i64 at[3])
{
    x.first += i * x.step[0] + j * x.step[1];
    for (int axis = 0; axis < 3; axis++)
        x.first += at[axis] * x.step[2 + axis];
    return x;
}

static double value_at(struct strided x, lb_i64 i, lb_i64 j, const lb_i64 at[3])
{
    x = element_at(x, i, j, at);
    return creal(get(&x, 0, 0));
}

/* Lists the factors of one result's terms, and returns how many there are. */
static lb_i64 terms_of(const struct convolution *c, lb_i64 n, lb_i64 o, const lb_i64 place[3],
                       number *a, number *b)
{
    const lb_i64 size[] = {c->d, c->h, c->w}, stride[] = {c->stride_d, c->stride_h, c->stride_w};
    const lb_i64 padding[] = {c->padding_d, c->padding_h, c->padding_w};
    const lb_i64 dilation[] = {c->dilation_d, c->dilation_h, c->dilation_w};
    const lb_i64 taps = c->t * c->r * c->s;
    lb_i64 count = 0;
    for (lb_i64 k = 0; k < c->c * taps; k++) {
        const lb_i64 tap[] = {k / c->s / c->r % c->t, k / c->s % c->r, k % c->s};
        lb_i64 at[3];
        bool is_term = true, is_inside = true;
        for (int i = 0; i < 3; i++) {
            const lb_i64 moved = tap[i] * dilation[i] - padding[i];
            at[i] = c->transposed ? (place[i] - moved) / stride[i] : place[i] * stride[i] + moved;
            is_term &= !c->transposed || (place[i] - moved) % stride[i] == 0;
            is_inside &= at[i] >= 0 && at[i] < size[i];
        }
        if (is_term) {
            a[count] = value_at(c->weight, o, k / taps, tap);
            b[count++] = is_inside ? value_at(c->x, n, k / taps, at) : 0;
        }
    }
    return count;
}

lb_status specify_convolution(const struct problem *p)
{
    const struct convolution *c = &p->convolution;
    const struct type *t = type_of_code(c->x.type);
    const lb_i64 most_terms = c->c * c->t * c->r * c->s, places = c->z * c->p * c->q;
    number *a = allocate(2 * (size_t)most_terms, sizeof *a), *b = a + most_terms;
    for (lb_i64 j = 0; j < c->n * c->o * places; j++) {
        const lb_i64 n = j / places / c->o, o = j / places % c->o;
        const lb_i64 place[] = {j / c->q / c->p % c->z, j / c->q % c->p, j % c->q};
        const lb_i64 k = terms_of(c, n, o, place, a, b);
        const double product = creal(entry_of_product(t, 1, a, b, k, 0, 0));
        const struct strided y = element_at(c->y, n, o, place);
        put(&y, 0, 0, c->bias.type ? in_type(t, product + creal(get(&c->bias, o, 0))) : product);
    }
    free(a);
    return LB_SUCCESS;
}
