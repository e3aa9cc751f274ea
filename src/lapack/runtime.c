/* What LAPACK's Fortran would take from libm, libgcc and libgfortran, whose bits vary.
   tools/netlib/objects.py leads its calls here, or straight to liblastbit. */
#include <time.h>

#include <lastbit/generic.h>

#include "blas/errors.h"

#define MATHEMATICS(T, type)                                                                      \
    T lb_lapack_pown_##type(T x, int n) { return lb_pown_##type(x, n); }                          \
    T lb_lapack_abs_c##type(T _Complex z) { return lb_abs_c##type(lb_c##type##_from_native(z)); } \
    T _Complex lb_lapack_sqrt_c##type(T _Complex z)                                               \
    {                                                                                             \
        return lb_native_from_c##type(lb_sqrt_c##type(lb_c##type##_from_native(z)));              \
    }                                                                                             \
    T _Complex lb_lapack_cis_##type(T _Complex z)                                                 \
    {                                                                                             \
        lb_c##type w;                                                                             \
        lb_sincos_##type(lb_c##type##_from_native(z).im, &w.im, &w.re);                           \
        return lb_native_from_c##type(w);                                                         \
    }

/* LAPACK's only complex exponentials are of imaginary numbers. A compiler may make each a sincos
   itself, so that is what they are here too. */
MATHEMATICS(float, f32)
MATHEMATICS(double, f64)

/* Fortran pads the shorter of two strings with spaces. */
static unsigned char padded(const char *text, size_t length, size_t i)
{
    return i < length ? (unsigned char)text[i] : ' ';
}

int lb_lapack_compare_strings(size_t a_length, const char *a, size_t b_length, const char *b)
{
    for (size_t i = 0; i < a_length || i < b_length; i++) {
        const int difference = padded(a, a_length, i) - padded(b, b_length, i);
        if (difference)
            return difference < 0 ? -1 : 1;
    }
    return 0;
}

void lb_lapack_join_strings(size_t length, unsigned char *joined, size_t a_length, const char *a,
                            size_t b_length, const char *b)
{
    for (size_t i = 0; i < length; i++)
        joined[i] = i < a_length ? padded(a, a_length, i) : padded(b, b_length, i - a_length);
}

/* LAPACK's own xerbla would end the process, with the status of success. */
void lb_lapack_xerbla(const char *name, const int *position, size_t length)
{
    lb_blas_xerbla(FORTRAN, name, length, *position);
}

void lb_lapack_xerbla_64(const char *name, const int64_t *position, size_t length)
{
    lb_blas_xerbla(FORTRAN_64, name, length, (int)*position);
}

/* LAPACK's two clocks, which each system has to supply. */
LB_API double dsecnd_(void) { return (double)clock() / CLOCKS_PER_SEC; }
LB_API float second_(void) { return (float)dsecnd_(); }
