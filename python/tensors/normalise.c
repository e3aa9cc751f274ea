/* A layer norm, a row at a time. These are the steps that a device takes one after another, in
   lastbit/torch/_sums.py. */
#include "operations.h"

#include <string.h>

#include "runtime/fp_mode.h"
#include "runtime/vectorised.h"

struct job {
    const struct tensor *t;
    size_t n;
    double epsilon;
};

/* The last array call makes every NaN the canonical one. */
#define NORMALISE(type, T)                                                                      \
    VECTORISED static void normalise_##type(const struct job *j, int64_t row)                   \
    {                                                                                           \
        const size_t n = j->n;                                                                  \
        const struct tensor *t = j->t;                                                          \
        T *y = (T *)t[NORM_Y].data + (size_t)row * n;                                           \
        memcpy(y, t[NORM_X].data + (size_t)row * n * sizeof(T), n * sizeof(T));                 \
        const T mean = ((T *)t[NORM_MEANS].data)[row] = lb_mean_##type(n, y);                   \
        for (size_t i = 0; i < n; i++)                                                          \
            y[i] -= mean;                                                                       \
        const T variance =                                                                      \
            lb_fma_##type(lb_dot_##type(n, y, y), (T)(1 / (double)n), (T)j->epsilon);           \
        const T scale = ((T *)t[NORM_SCALES].data)[row] = lb_rsqrt_##type(variance);            \
        for (size_t i = 0; i < n; i++)                                                          \
            y[i] *= scale;                                                                      \
        lb_fma_##type##_array(n, y, (void *)t[NORM_WEIGHT].data, (void *)t[NORM_BIAS].data, y); \
    }

NORMALISE(f32, float)
NORMALISE(f64, double)

static lb_status run_part(const void *job, int64_t call, int64_t first, int64_t end)
{
    const struct job *j = job;
    (void)call;
    fp_mode saved = enter_default_mode();
    for (int64_t row = first; row < end; row++)
        if (j->t->type == LB_TYPE_F32)
            normalise_f32(j, row);
        else
            normalise_f64(j, row);
    restore_mode(saved);
    return LB_SUCCESS;
}

/* The number of elements, or -1 if they are not in C order. */
static int64_t dense_count(const struct tensor *t)
{
    int64_t count = 1;
    for (int i = t->axes - 1; i >= 0; count *= t->shape[i--])
        if (t->shape[i] != 1 && t->stride[i] != count)
            return -1;
    return count;
}

lb_status normalise_tensors(const struct place *place, double epsilon,
                            const struct tensor t[NORM_ARRAYS])
{
    const int64_t n = dense_count(&t[NORM_WEIGHT]), rows = dense_count(&t[NORM_MEANS]);
    const int64_t counts[NORM_ARRAYS] = {rows * n, n, n, rows * n, rows, rows};
    for (int k = 0; k < NORM_ARRAYS; k++) {
        if (t[k].type != t->type || (t->type != LB_TYPE_F32 && t->type != LB_TYPE_F64) ||
            place->cuda)
            return LB_BAD_TYPE;
        if (counts[k] < 1 || dense_count(&t[k]) != counts[k])
            return LB_BAD_OUT;
    }
    const struct job j = {t, (size_t)n, epsilon};
    return lb_share_(place->pool, run_part, &j,
                     (struct work){1, rows, 0.15 * t->size * (double)n + 300});
}
