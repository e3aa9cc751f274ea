/* The eigenvalues of a Hilbert matrix from LAPACK, and the bits of the smallest, which is all
 * noise. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Fortran takes each argument by its address, and then the length of each string. */
void dsyev_(const char *job, const char *uplo, const int *n, double *a, const int *lda, double *w,
            double *work, const int *lwork, int *info, size_t job_length, size_t uplo_length);

enum { N = 100 };
static double a[N][N], w[N], work[64 * N];

int main(void)
{
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            a[j][i] = 1.0 / (i + j + 1);

    const int n = N, lwork = 64 * N;
    int info;
    dsyev_("N", "L", &n, &a[0][0], &n, w, work, &lwork, &info, 1, 1);

    uint64_t bits;
    memcpy(&bits, &w[0], sizeof bits);
    printf("largest %.6f, smallest %" PRIX64 "\n", w[N - 1], bits);
    return info != 0;
}
