/* Ends a sum's first step: stores the results that are certain, and lists the others. */
#pragma once

#include "sums/certain.h"
#include "sums/estimate.h"

static void store_results(char *to, int64_t stride, const double *results, int count, int type)
{
    for (int k = 0; type == LB_TYPE_F64 && k < count; k++)
        memcpy(to + k * stride, &results[k], sizeof(double));
    for (int k = 0; type == LB_TYPE_F32 && k < count; k++)
        memcpy(to + k * stride, &(float){(float)results[k]}, sizeof(float));
    for (int k = 0; type == LB_TYPE_BF16 && k < count; k++)
        store_pattern(to + k * stride, lb_bf16_from_f32((float)results[k]).bits, 2);
    for (int k = 0; type == LB_TYPE_F16 && k < count; k++)
        store_pattern(to + k * stride, lb_f16_from_f32((float)results[k]).bits, 2);
}

/* Only doubles can overflow in f64 lanes. So for the other types, an infinity or NaN in hi is the
   result. An empty sum is left to the second step, which has its rules. */
static int decide(const struct task *t, const struct estimates *e, int undecided[])
{
    const int lines = (int)t->r.lines, operation = t->r.operation, type = t->r.result_type;
    const float_format f = format_of(type);
    _Alignas(64) double results[PANEL_SUMS], doubts[PANEL_SUMS];
    bool has_doubts = t->r.n == 0;
    FOR_ESTIMATES (t, part, first) {
        tally sum = load_tally(e, place_of_part(part) + first), x = normalised_tally(sum);
        x = operation == LB_MEAN   ? mean_of(x, WHOLE(t->r.n))
            : operation == LB_NORM ? root_of(x)
                                   : x;
        real result = certain_result(x, f);
        mask doubt = both(is_nan(result), leading_lanes(lines - first));
        if (!is_wide(t->r.type)) {
            result = choose(is_finite(sum.hi), result, canonical(sum.hi));
            doubt = both(doubt, is_finite(sum.hi));
        }
        has_doubts |= any(doubt);
        store_real((char *)(results + place_of_part(part) + first), result);
        store_real((char *)(doubts + place_of_part(part) + first), choose(doubt, K(1.0), K(0.0)));
    }
    for (int part = 0; part < sums_in_line(t); part++)
        store_results(t->out + part * part_size(type), t->r.out.line * element_size(type),
                      results + place_of_part(part), lines, part_type(type));

    int count = 0;
    const double *last_part = doubts + place_of_part(sums_in_line(t) - 1);
    for (int k = 0; has_doubts && k < lines; k++)
        if (doubts[k] != 0 || last_part[k] != 0 || t->r.n == 0)
            undecided[count++] = k;
    return count;
}
