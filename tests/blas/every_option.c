/* A program written for OpenBLAS. It prints the answer of every solve with every option, under both
   names. The systems are so simple that nothing is rounded, so any right BLAS prints the same. */
#include <complex.h>
#include <stdbool.h>
#include <stdio.h>

enum { N = 3, ENTRIES = N * N };

/* Fortran's routines take only pointers, so one type of function serves all four letters. */
typedef void cblas_trsv(int, int, int, int, int, const void *, int, void *, int);
typedef void cblas_tpsv(int, int, int, int, int, const void *, void *, int);
typedef void cblas_tbsv(int, int, int, int, int, int, const void *, int, void *, int);
typedef const char *text;
typedef const int *integer;
typedef void trsv(text, text, text, integer, const void *, integer, void *, integer);
typedef void tpsv(text, text, text, integer, const void *, void *, integer);
typedef void tbsv(text, text, text, integer, integer, const void *, integer, void *, integer);
typedef void trsm(text, text, text, text, integer, integer, const void *, const void *, integer,
                  void *, integer);

cblas_trsv cblas_strsv, cblas_dtrsv, cblas_ctrsv, cblas_ztrsv;
cblas_tpsv cblas_stpsv, cblas_dtpsv, cblas_ctpsv, cblas_ztpsv;
cblas_tbsv cblas_stbsv, cblas_dtbsv, cblas_ctbsv, cblas_ztbsv;
trsv strsv_, dtrsv_, ctrsv_, ztrsv_;
tpsv stpsv_, dtpsv_, ctpsv_, ztpsv_;
tbsv stbsv_, dtbsv_, ctbsv_, ztbsv_;
trsm strsm_, dtrsm_, ctrsm_, ztrsm_;
void cblas_strsm(int, int, int, int, int, int, int, float, const void *, int, void *, int);
void cblas_dtrsm(int, int, int, int, int, int, int, double, const void *, int, void *, int);
void cblas_ctrsm(int, int, int, int, int, int, int, const void *, const void *, int, void *, int);
void cblas_ztrsm(int, int, int, int, int, int, int, const void *, const void *, int, void *, int);

enum type { S, D, C, Z };

typedef union {
    float s[ENTRIES];
    double d[ENTRIES];
    float complex c[ENTRIES];
    double complex z[ENTRIES];
} matrix;

/* Every entry is a power of two times 1 + i or 1 - i, so that dividing by it is exact. */
static matrix entries(enum type t, int seed)
{
    matrix m = {0};
    for (int i = 0; i < ENTRIES; i++) {
        double complex z = (1 << (i + seed) % 4) * ((i + seed) % 3 ? 1 + I : I - 1);
        if (t == S)
            m.s[i] = (float)creal(z);
        else if (t == D)
            m.d[i] = creal(z);
        else if (t == C)
            m.c[i] = (float complex)z;
        else
            m.z[i] = z;
    }
    return m;
}

/* Adding zero hides the sign of a zero, which depends on the order of operations. */
static void print(enum type t, const matrix *m)
{
    for (int i = 0; i < ENTRIES; i++) {
        double complex z = t == S ? m->s[i] : t == D ? m->d[i] : t == C ? m->c[i] : m->z[i];
        printf(" %a,%a", creal(z) + 0.0, cimag(z) + 0.0);
    }
    printf("\n");
}

static void call_cblas(enum type t, int layout, int side, int uplo, int trans, int diag)
{
    cblas_trsv *const full[] = {cblas_strsv, cblas_dtrsv, cblas_ctrsv, cblas_ztrsv};
    cblas_tpsv *const packed[] = {cblas_stpsv, cblas_dtpsv, cblas_ctpsv, cblas_ztpsv};
    cblas_tbsv *const banded[] = {cblas_stbsv, cblas_dtbsv, cblas_ctbsv, cblas_ztbsv};
    matrix a = entries(t, 0), b = entries(t, 1), x[] = {b, b, b, b};
    full[t](layout, uplo, trans, diag, N, &a, N, &x[0], 1);
    packed[t](layout, uplo, trans, diag, N, &a, &x[1], 1);
    banded[t](layout, uplo, trans, diag, N, 1, &a, N, &x[2], 1);
    if (t == S)
        cblas_strsm(layout, side, uplo, trans, diag, N, N, b.s[0], &a, N, &x[3], N);
    else if (t == D)
        cblas_dtrsm(layout, side, uplo, trans, diag, N, N, b.d[0], &a, N, &x[3], N);
    else
        (t == C ? cblas_ctrsm : cblas_ztrsm)(layout, side, uplo, trans, diag, N, N, &b, &a, N,
                                             &x[3], N);
    for (int i = 0; i < 4; i++) {
        printf("CBLAS %c %d: %d %d %d %d %d", "sdcz"[t], i, layout, side, uplo, trans, diag);
        print(t, &x[i]);
    }
}

static void call_fortran(enum type t, char side, char uplo, char trans, char diag)
{
    trsv *const full[] = {strsv_, dtrsv_, ctrsv_, ztrsv_};
    tpsv *const packed[] = {stpsv_, dtpsv_, ctpsv_, ztpsv_};
    tbsv *const banded[] = {stbsv_, dtbsv_, ctbsv_, ztbsv_};
    trsm *const many[] = {strsm_, dtrsm_, ctrsm_, ztrsm_};
    matrix a = entries(t, 0), b = entries(t, 1), x[] = {b, b, b, b};
    const int n = N, one = 1;
    full[t](&uplo, &trans, &diag, &n, &a, &n, &x[0], &one);
    packed[t](&uplo, &trans, &diag, &n, &a, &x[1], &one);
    banded[t](&uplo, &trans, &diag, &n, &one, &a, &n, &x[2], &one);
    many[t](&side, &uplo, &trans, &diag, &n, &n, &b, &a, &n, &x[3], &n);
    for (int i = 0; i < 4; i++) {
        printf("Fortran %c %d: %c%c%c%c", "sdcz"[t], i, side, uplo, trans, diag);
        print(t, &x[i]);
    }
}

int main(void)
{
    for (enum type t = S; t <= Z; t++) {
        for (int i = 0; i < 64; i++) {
            int side = i & 1, uplo = i >> 1 & 1, diag = i >> 2 & 1, trans = i >> 3 & 3;
            bool other = i >> 5; /* the other layout, or lower case */
            call_cblas(t, 101 + other, 141 + side, 121 + uplo, 111 + trans, 131 + diag);
            call_fortran(t, (other ? "lr" : "LR")[side], (other ? "ul" : "UL")[uplo],
                         (other ? "ntcr" : "NTCR")[trans], (other ? "nu" : "NU")[diag]);
        }
    }
    return 0;
}
