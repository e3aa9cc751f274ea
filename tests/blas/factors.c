/* A program that knows only LAPACK. In each type and for each triangle, it factors a matrix and
   solves with the factor. It prints the error in units of roundoff, and what potrf says of a matrix
   that is not positive definite. With an argument, it passes a bad lda instead. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { N = 300 };

void xerbla_(const char *name, const int *position, size_t length)
{
    printf("%.*s %d\n", (int)length, name, *position);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define TRY(letter, T, unit, epsilon)                                                              \
    void letter##potrf_(const char *, const int *, T *, const int *, int *, size_t);               \
    void letter##potrs_(const char *, const int *, const int *, const T *, const int *, T *,       \
                        const int *, int *, size_t);                                               \
    static void try_##letter(const char *uplo, int lda)                                            \
    {                                                                                              \
        static T a[N * N], b[N];                                                                   \
        int n = N, one = 1, info = 0, minor = 0;                                                   \
        for (int i = 0; i < N * N; i++) {                                                          \
            int row = i % N, column = i / N;                                                       \
            a[i] = (T)(1.0 / (1 + row + column) + (row == column) + 1e-6 * (row - column) * unit); \
            b[row] = column ? b[row] + a[i] : a[i];                                                \
        }                                                                                          \
        letter##potrf_(uplo, &n, a, &lda, &info, 1);                                               \
        if (info) {                                                                                \
            printf("info %d\n", info);                                                             \
            return;                                                                                \
        }                                                                                          \
        letter##potrs_(uplo, &n, &one, a, &n, b, &n, &info, 1);                                    \
        double error = 0;                                                                          \
        for (int i = 0; i < N; i++)                                                                \
            error = cabs(b[i] - 1) < error ? error : cabs(b[i] - 1);                               \
        a[200 * (N + 1)] = -1;                                                                     \
        letter##potrf_(uplo, &n, a, &n, &minor, 1);                                                \
        printf("%g %d\n", error / (double)epsilon, minor);                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

TRY(s, float, 0, FLT_EPSILON)
TRY(d, double, 0, DBL_EPSILON)
TRY(c, float complex, I, FLT_EPSILON)
TRY(z, double complex, I, DBL_EPSILON)

int main(int argc, __attribute__((unused)) char **argv)
{
    for (const char *uplo = "Lu"; *uplo; uplo++) {
        try_s(uplo, N + 1 - argc);
        try_d(uplo, N + 1 - argc);
        try_c(uplo, N + 1 - argc);
        try_z(uplo, N + 1 - argc);
    }
}
