#include "scatters/one_column.h"

#include <string.h>

#include "scatters/numbers.h"

/* The sums are set and stored row by row if there are so many terms for each. Otherwise that goes
   term by term, so a row that has several is set and stored several times. */
enum { TERMS_PER_ROW = 4 };

/* Whether every number within `lost` of the sum rounds alike. The margin covers its own roundings.
   Numbers that f32 holds cannot overflow in f64, so a sum that is not finite stands. */
INLINE bool is_settled(struct column_sum s, int type)
{
    if (s.lost == 0 || !__builtin_isfinite(s.sum))
        return true;
    const double margin = 2 * s.lost + __builtin_fabs(s.sum) * 0x1p-51;
    union {
        float single;
        lb_bf16 bf16;
        lb_f16 f16;
        char bytes[sizeof(float)];
    } below = {0}, above = {0};
    put_rounded(&below, 0, s.sum - margin, type);
    put_rounded(&above, 0, s.sum + margin, type);
    return memcmp(below.bytes, above.bytes, sizeof below.bytes) == 0;
}

/* Subtracting the larger of two numbers from their rounded sum is exact, so one of the two
   differences here is just what the addition lost. */
INLINE struct column_sum plus_single(struct column_sum s, double x)
{
    const double sum = s.sum + x;
    const double lost = __builtin_fabs(sum - s.sum - x) + __builtin_fabs(sum - x - s.sum);
    return (struct column_sum){sum, s.lost + lost};
}

INLINE bool add_column(const struct sparse_product *p, lb_i64 member, struct column_sum sums[],
                       bool by_rows, int type)
{
    const lb_i64 *source = start_of(&p->source, member), *target = start_of(&p->target, member);
    const lb_i64 k = p->k, source_step = p->source.step[0], target_step = p->target.step[0];
    const lb_i64 x_step = p->x.step[0], y_step = p->y.step[0], visits = by_rows ? p->n : k;
    const lb_u64_ m = (lb_u64_)p->m, n = (lb_u64_)p->n;
    const bool accumulates = p->accumulate;
    const void *x = start_of(&p->x, member);
    void *y = start_of(&p->y, member);
    for (lb_i64 j = 0; j < visits; j++) {
        const lb_i64 i = by_rows ? j : target[j * target_step];
        if ((lb_u64_)i >= n)
            return false;
        sums[i] =
            (struct column_sum){accumulates ? (double)get_single(y, i * y_step, type) : 0, -0.0};
    }
    bool is_exact = true;
    for (lb_i64 j = 0; j < k; j++) {
        const lb_i64 i = target[j * target_step], from = source[j * source_step];
        if ((lb_u64_)i >= n || (lb_u64_)from >= m)
            return false;
        sums[i] = plus_single(sums[i], (double)get_single(x, from * x_step, type));
        if (!by_rows) {
            is_exact &= sums[i].lost == 0;
            __builtin_prefetch((char *)y + i * y_step * size_of(type));
        }
    }
    for (lb_i64 j = 0; (by_rows || !is_exact) && j < visits; j++)
        if (!is_settled(sums[by_rows ? j : target[j * target_step]], type))
            return false;
    for (lb_i64 j = 0; j < visits; j++) {
        const lb_i64 i = by_rows ? j : target[j * target_step];
        const struct column_sum s = sums[i];
        if (!by_rows || s.lost != 0 || !__builtin_signbit(s.lost))
            put_rounded(y, i * y_step, __builtin_isnan(s.sum) ? __builtin_nan("") : s.sum, type);
    }
    return true;
}

INLINE bool add_typed(const struct sparse_product *p, lb_i64 member, struct column_sum sums[],
                      int type)
{
    return p->n <= p->k / TERMS_PER_ROW ? add_column(p, member, sums, true, type)
                                        : add_column(p, member, sums, false, type);
}

bool lb_add_one_column(const struct sparse_product *p, lb_i64 member, struct column_sum sums[])
{
    return p->x.type == LB_TYPE_F32    ? add_typed(p, member, sums, LB_TYPE_F32)
           : p->x.type == LB_TYPE_BF16 ? add_typed(p, member, sums, LB_TYPE_BF16)
                                       : add_typed(p, member, sums, LB_TYPE_F16);
}
