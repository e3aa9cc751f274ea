/* NumPy takes its warnings from the flags that the BLAS raises, and an exact sum raises none. So a
   dot product of NumPy's that is not finite is added up again, plainly, for its flags alone. */
#include <math.h>
#include <stdint.h>

#include <lastbit/types.h>

#define VECTORS(real) int64_t n, const real *x, int64_t x_step, const real *y, int64_t y_step

#define REAL_DOT(letter, real)                                            \
    static void raise_flags_##letter(VECTORS(real))                       \
    {                                                                     \
        volatile real sum = 0;                                            \
        for (int64_t i = 0; i < n && x_step >= 0 && y_step >= 0; i++)     \
            sum = sum + x[i * x_step] * y[i * y_step];                    \
    }                                                                     \
                                                                          \
    real cblas_##letter##dot64_(VECTORS(real));                           \
    LB_API real scipy_cblas_##letter##dot64_(VECTORS(real))               \
    {                                                                     \
        const real sum = cblas_##letter##dot64_(n, x, x_step, y, y_step); \
        if (!isfinite(sum))                                               \
            raise_flags_##letter(n, x, x_step, y, y_step);                \
        return sum;                                                       \
    }

#define COMPLEX_DOT(name, part, real)                                            \
    void cblas_##name##_sub64_(VECTORS(real), real sum[2]);                      \
    LB_API void scipy_cblas_##name##_sub64_(VECTORS(real), real sum[2])          \
    {                                                                            \
        cblas_##name##_sub64_(n, x, x_step, y, y_step, sum);                     \
        for (int k = 0; k < 4 && !(isfinite(sum[0]) && isfinite(sum[1])); k++)   \
            raise_flags_##part(n, x + k / 2, 2 * x_step, y + k % 2, 2 * y_step); \
    }

REAL_DOT(s, float)
REAL_DOT(d, double)
COMPLEX_DOT(cdotu, s, float)
COMPLEX_DOT(cdotc, s, float)
COMPLEX_DOT(zdotu, d, double)
COMPLEX_DOT(zdotc, d, double)
