/* Tells an exact tiny result, such as 2^-1074, from an underflow. Only algebraic functions have
   such results. Each is evaluated again in long double, where they are normal numbers. */
#include <complex.h>
#include <float.h>
#include <math.h>

#include <lastbit/narrow.h>

#include "warnings.h"

typedef long double complex wide;

static long double part_at(enum format format, const void *array, size_t i)
{
    switch (format) {
    case BF16:
        return (long double)lb_f32_from_bf16(((const lb_bf16 *)array)[i]);
    case F16:
        return (long double)lb_f32_from_f16(((const lb_f16 *)array)[i]);
    case F32:
        return (long double)((const float *)array)[i];
    default:
        return (long double)((const double *)array)[i];
    }
}

static wide value_at(const struct operands *kind, const char *array, size_t i)
{
    if (kind->format == INTEGER)
        return kind->size == 4 ? ((const int32_t *)array)[i]
                               : (long double)((const int64_t *)array)[i];
    if (kind->parts == 1)
        return part_at(kind->format, array, i);
    return part_at(kind->format, array, 2 * i) + part_at(kind->format, array, 2 * i + 1) * (wide)I;
}

/* Whether a result is the formula's value, but for the formula's own relative error. A zero never
   is, since these formulas are zero only at a zero argument, or by underflowing too. */
static bool agrees_within(long double error, wide result, wide formula)
{
    return result != 0 && cabsl(result - formula) <= error * cabsl(formula);
}

static bool agrees(wide result, wide formula)
{
    return agrees_within(16 * LDBL_EPSILON, result, formula);
}

bool matches_formula(const struct loop *loop, char *const arrays[], size_t i)
{
    wide x[MAX_OPERANDS] = {0}, result = value_at(&loop->out, arrays[loop->in.count], i);
    for (int k = 0; k < loop->in.count; k++)
        x[k] = value_at(kind_of(loop, k), arrays[k], i);

    switch (loop->tiny) {
    case CONVERSION:
        return result == x[0];
    case PRODUCT:
        return agrees(result, x[0] * x[1]);
    case PRODUCT_AND_SUM: /* Either test alone misses a term that is lost beside a larger one. */
        return result == x[0] * x[1] + x[2] && result - x[2] == x[0] * x[1];
    case QUOTIENT:
        return agrees(result, x[0] / x[1]);
    case RECIPROCAL:
        return agrees(result, 1 / x[0]);
    case POWER:
        if (loop->in.parts == 1)
            return agrees(result, powl(creall(x[0]), creall(x[1])));
        /* cpowl is exp(b log a), which multiplies a rounding error by as much as 745. */
        return agrees_within(1024 * LDBL_EPSILON, result, cpowl(x[0], x[1]));
    case POWER_OF_TWO:
        return agrees(result, exp2l(creall(x[0])));
    case SCALING:
        return agrees(result, x[0] * exp2l(creall(x[1])));
    case HYPOTENUSE:
        return agrees(result, hypotl(cabsl(x[0]), cabsl(x[1])));
    case POLAR:
        return x[1] == 0;
    default:
        return false;
    }
}
