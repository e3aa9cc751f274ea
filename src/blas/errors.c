/* A bad argument goes to a handler of the program's or of its BLAS's. This library defines none,
   since that would take over the errors of every other BLAS and LAPACK routine.

   A bad size in a CBLAS call reaches xerbla_ in Netlib's BLAS, OpenBLAS and BLIS alike, and a
   program may have replaced that handler in order to recover. All three also export a cblas_xerbla
   that ends the process, although OpenBLAS never calls its own. So a CBLAS error goes to
   cblas_xerbla only if the program has defined it, or if there is no xerbla_. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT

#include "blas/errors.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define OPTIONAL __attribute__((weak, visibility("default")))

OPTIONAL void xerbla_(char *name, const int *position, size_t name_length);
OPTIONAL void cblas_xerbla(int position, const char *name, const char *format, ...);

/* These are Netlib's. While the first is set, its cblas_xerbla exchanges the positions of m and n.
   While the second is set, its xerbla_ passes the error on to cblas_xerbla. */
OPTIONAL extern int RowMajorStrg, CBLAS_CallFromC;

/* The bad argument's position in the CBLAS call, from 1. Fortran's calls lack the first. */
static int position_of(enum routine routine, lb_status status)
{
    enum { MOST = 14 };
    static const lb_status arguments[][MOST] = {
        [TRSV] = {LB_BAD_LAYOUT, LB_BAD_UPLO, LB_BAD_TRANS, LB_BAD_DIAG, LB_BAD_N, LB_BAD_A,
                  LB_BAD_LDA, LB_BAD_X, LB_BAD_INCX},
        [TPSV] = {LB_BAD_LAYOUT, LB_BAD_UPLO, LB_BAD_TRANS, LB_BAD_DIAG, LB_BAD_N, LB_BAD_A,
                  LB_BAD_X, LB_BAD_INCX},
        [TBSV] = {LB_BAD_LAYOUT, LB_BAD_UPLO, LB_BAD_TRANS, LB_BAD_DIAG, LB_BAD_N, LB_BAD_K,
                  LB_BAD_A, LB_BAD_LDA, LB_BAD_X, LB_BAD_INCX},
        [TRSM] = {LB_BAD_LAYOUT, LB_BAD_SIDE, LB_BAD_UPLO, LB_BAD_TRANS, LB_BAD_DIAG, LB_BAD_M,
                  LB_BAD_N, /* alpha */ LB_SUCCESS, LB_BAD_A, LB_BAD_LDA, LB_BAD_B, LB_BAD_LDB},
        [GEMM] = {LB_BAD_LAYOUT, LB_BAD_TRANS, LB_BAD_TRANSB, LB_BAD_M, LB_BAD_N, LB_BAD_K,
                  /* alpha */ LB_SUCCESS, LB_BAD_A, LB_BAD_LDA, LB_BAD_B, LB_BAD_LDB,
                  /* beta */ LB_SUCCESS, LB_BAD_C, LB_BAD_LDC},
        [GEMV] = {LB_BAD_LAYOUT, LB_BAD_TRANS, LB_BAD_M, LB_BAD_N, /* alpha */ LB_SUCCESS, LB_BAD_A,
                  LB_BAD_LDA, LB_BAD_X, LB_BAD_INCX, /* beta */ LB_SUCCESS, LB_BAD_Y, LB_BAD_INCY},
        [POTRF] = {LB_BAD_LAYOUT, LB_BAD_UPLO, LB_BAD_N, LB_BAD_A, LB_BAD_LDA}};
    int i = 0;
    while (i < MOST - 1 && arguments[routine][i] != status)
        i++;
    return i + 1;
}

static void print(const char *name, int position)
{
    fprintf(stderr, "lastbit: argument %d of %.*s has an illegal value\n", position,
            (int)strcspn(name, " "), name);
}

/* xerbla_ takes a name such as "DTRSV ", in six characters. OpenBLAS's ignores the length and reads
   up to a null, and BLIS's writes to the name, so a string literal will not do. */
static void call_xerbla(const char *lower_case, int position)
{
    char name[] = "      ";
    for (int i = 0; i < 6 && lower_case[i] >= 'a'; i++)
        name[i] = (char)(lower_case[i] - 'a' + 'A');
    if (xerbla_)
        xerbla_(name, &position, strlen(name));
    else
        print(name, position);
}

/* The program comes before this library in the search for a symbol, and its BLAS comes after. */
static bool wants_cblas_xerbla(void)
{
    return cblas_xerbla && (!xerbla_ || (void *)cblas_xerbla != dlsym(RTLD_NEXT, "cblas_xerbla"));
}

static void set_if_present(int *flag, int value)
{
    if (flag)
        *flag = value;
}

void report_to_cblas(const char *name, enum routine routine, lb_status status)
{
    if (status == LB_SUCCESS)
        return;
    int position = position_of(routine, status);
    set_if_present(&RowMajorStrg, 0);
    if (wants_cblas_xerbla()) {
        cblas_xerbla(position, name, "");
    } else if (xerbla_) {
        set_if_present(&CBLAS_CallFromC, 1);
        call_xerbla(name + strlen("cblas_"), position - 1);
        set_if_present(&CBLAS_CallFromC, 0);
    } else {
        print(name, position);
    }
}

int report_to_fortran(const char *name, enum routine routine, lb_status status)
{
    if (status == LB_SUCCESS)
        return 0;
    int position = position_of(routine, status) - 1;
    call_xerbla(name, position);
    return position;
}
