#include "powers.h"

#include <string.h>

#include <lastbit/lastbit.h>

#include "reciprocals.h"
#include "runtime/vectorised.h"

enum { ROOT_BLOCK = 2048 }; /* the elements that stay in cache between a root's two passes */

static void square_f32(size_t n, char *const arrays[])
{
    lb_mul_f32_array(n, (float *)arrays[0], (float *)arrays[0], (float *)arrays[1]);
}

static void square_f64(size_t n, char *const arrays[])
{
    lb_mul_f64_array(n, (double *)arrays[0], (double *)arrays[0], (double *)arrays[1]);
}

static void reciprocal_f32(size_t n, char *const arrays[])
{
    lb_recip_f32_array(n, (float *)arrays[0], (float *)arrays[1]);
}

static void reciprocal_f64(size_t n, char *const arrays[])
{
    lb_recip_f64_array(n, (double *)arrays[0], (double *)arrays[1]);
}

/* Unlike sqrt, pow drops the sign of -0 and of -inf. */

VECTORISED static void root_f32(size_t n, char *const arrays[])
{
    const uint32_t *x = (uint32_t *)arrays[0], sign = 0x80000000, minus_infinity = 0xff800000;
    uint32_t *y = (uint32_t *)arrays[1];
    for (size_t first = 0, end = 0; first < n; first = end) {
        end = n - first < ROOT_BLOCK ? n : first + ROOT_BLOCK;
        for (size_t i = first; i < end; i++)
            y[i] = x[i] == sign || x[i] == minus_infinity ? x[i] ^ sign : x[i];
        lb_sqrt_f32_array(end - first, (float *)(y + first), (float *)(y + first));
    }
}

VECTORISED static void root_f64(size_t n, char *const arrays[])
{
    const uint64_t *x = (uint64_t *)arrays[0], sign = 0x8000000000000000,
                   minus_infinity = 0xfff0000000000000;
    uint64_t *y = (uint64_t *)arrays[1];
    for (size_t first = 0, end = 0; first < n; first = end) {
        end = n - first < ROOT_BLOCK ? n : first + ROOT_BLOCK;
        for (size_t i = first; i < end; i++)
            y[i] = x[i] == sign || x[i] == minus_infinity ? x[i] ^ sign : x[i];
        lb_sqrt_f64_array(end - first, (double *)(y + first), (double *)(y + first));
    }
}

#define ONE_OPERATION(call, size, format)                                       \
    {                                                                           \
        call, {1, size, 1, format}, {1, size, 1, format}, {1, size, 1, format}, \
            {1, size, 1, format}, .warnings = PROCESSOR                         \
    }

const struct loop *simple_power(enum format format, const char *exponent)
{
    static const struct {
        float in_f32;
        double in_f64;
        struct loop f32, f64;
    } powers[] = {
        {2, 2, ONE_OPERATION(square_f32, 4, F32), ONE_OPERATION(square_f64, 8, F64)},
        {0.5F, 0.5, ONE_OPERATION(root_f32, 4, F32), ONE_OPERATION(root_f64, 8, F64)},
        {-1, -1, ONE_OPERATION(reciprocal_f32, 4, F32), ONE_OPERATION(reciprocal_f64, 8, F64)},
    };
    /* The bytes are compared, since comparing a signalling NaN would raise a flag. */
    for (size_t i = 0; i < sizeof powers / sizeof *powers; i++) {
        if (format == F32 && memcmp(exponent, (const char *)&powers[i].in_f32, 4) == 0)
            return &powers[i].f32;
        if (format == F64 && memcmp(exponent, (const char *)&powers[i].in_f64, 8) == 0)
            return &powers[i].f64;
    }
    return NULL;
}
