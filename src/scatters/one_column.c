#include "scatters/one_column.h"

#include "scatters/numbers.h"

/* No pass branches on the data. A row that has several terms is set and stored several times.

   Subtracting the larger of two numbers from their rounded sum is exact, so the sum is exact if
   both differences give the other number back. With an infinity or a NaN, one does not. */
INLINE bool add_column(const struct sparse_product *p, lb_i64 member, double sums[], int type)
{
    const lb_i64 *source = start_of(&p->source, member), *target = start_of(&p->target, member);
    const lb_i64 k = p->k, source_step = p->source.step[0], target_step = p->target.step[0];
    const lb_i64 x_step = p->x.step[0], y_step = p->y.step[0];
    const bool accumulates = p->accumulate;
    const void *x = start_of(&p->x, member);
    void *y = start_of(&p->y, member);
    double lost = 0;
    for (lb_i64 j = 0; j < k; j++) {
        const lb_i64 i = target[j * target_step];
        sums[i] = accumulates ? (double)get_single(y, i * y_step, type) : 0;
    }
    for (lb_i64 j = 0; j < k; j++) {
        const lb_i64 i = target[j * target_step];
        const double a = sums[i], b = (double)get_single(x, source[j * source_step] * x_step, type);
        const double sum = sums[i] = a + b;
        lost += __builtin_fabs(sum - a - b) + __builtin_fabs(sum - b - a);
        __builtin_prefetch((char *)y + i * y_step * size_of(type));
    }
    if (lost != 0)
        return false;
    for (lb_i64 j = 0; j < k; j++) {
        const lb_i64 i = target[j * target_step];
        put_rounded(y, i * y_step, sums[i], type);
    }
    return true;
}

bool lb_add_one_column(const struct sparse_product *p, lb_i64 member, double sums[])
{
    return p->x.type == LB_TYPE_F32    ? add_column(p, member, sums, LB_TYPE_F32)
           : p->x.type == LB_TYPE_BF16 ? add_column(p, member, sums, LB_TYPE_BF16)
                                       : add_column(p, member, sums, LB_TYPE_F16);
}
