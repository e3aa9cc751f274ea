/* A program that knows only LAPACK: it solves by Cholesky's method, and prints its error and a
   digest. With an argument, it prints the same for two calls of lastbit's own on LAPACK's factor.
 */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <lastbit/lastbit.h>

enum { N = 300 };

void dpotrf_(const char *uplo, const int *n, double *a, const int *lda, int *info, size_t length);
void dpotrs_(const char *uplo, const int *n, const int *nrhs, const double *a, const int *lda,
             double *b, const int *ldb, int *info, size_t length);

int main(int argc, __attribute__((unused)) char **argv)
{
    static double a[N * N], b[N];
    for (int i = 0; i < N * N; i++) {
        int row = i % N, column = i / N;
        a[i] = 1.0 / (1 + row + column) + (row == column);
        b[row] += a[i];
    }
    int n = N, one = 1, info = 0;
    dpotrf_("L", &n, a, &n, &info, 1);
    if (argc == 1)
        dpotrs_("L", &n, &one, a, &n, b, &n, &info, 1);
    for (int trans = LB_NO_TRANS; argc > 1 && trans <= LB_TRANS; trans++)
        lb_trsv(LB_COL_MAJOR, LB_LOWER, trans, LB_NON_UNIT, n, a, n, b, 1);

    double error = 0;
    uint64_t digest = 0, bits = 0;
    for (int i = 0; i < N; i++) {
        error = fmax(error, fabs(b[i] - 1));
        memcpy(&bits, &b[i], sizeof bits);
        digest = 31 * digest + bits;
    }
    printf("%g %llx\n", error, (unsigned long long)digest);
    return info;
}
