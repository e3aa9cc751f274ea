"""The routines on a matrix and vectors. A real Hermitian matrix is a symmetric one."""

from .rows import Routine

TRIANGLE, HERMITIAN = "layout uplo trans diag n", "layout uplo n"
PRODUCT, PAIR = "*x incx beta &y incy", "alpha *x incx *y incy"
GENERAL, BAND = "line_length(layout, LB_NO_TRANS, m, n)", "band(k, 0)"

ROUTINES = [
    Routine(
        "gemv", "sgemv dgemv cgemv zgemv", f"layout trans m n alpha *a lda {PRODUCT}", lda=GENERAL
    ),
    Routine(
        "gbmv",
        "sgbmv dgbmv cgbmv zgbmv",
        f"layout trans m n kl ku alpha *a lda {PRODUCT}",
        lda="band(kl, ku)",
    ),
    Routine("hemv", "ssymv dsymv chemv zhemv", f"{HERMITIAN} alpha *a lda {PRODUCT}", lda="n"),
    Routine("hbmv", "ssbmv dsbmv chbmv zhbmv", f"{HERMITIAN} k alpha *a lda {PRODUCT}", lda=BAND),
    Routine("hpmv", "sspmv dspmv chpmv zhpmv", f"{HERMITIAN} alpha *a {PRODUCT}"),
    Routine("trmv", "strmv dtrmv ctrmv ztrmv", f"{TRIANGLE} *a lda &x incx", lda="n"),
    Routine("tbmv", "stbmv dtbmv ctbmv ztbmv", f"{TRIANGLE} k *a lda &x incx", lda=BAND),
    Routine("tpmv", "stpmv dtpmv ctpmv ztpmv", f"{TRIANGLE} *a &x incx"),
    Routine("trsv", "strsv dtrsv ctrsv ztrsv", f"{TRIANGLE} *a lda &x incx", lda="n"),
    Routine("tbsv", "stbsv dtbsv ctbsv ztbsv", f"{TRIANGLE} k *a lda &x incx", lda=BAND),
    Routine("tpsv", "stpsv dtpsv ctpsv ztpsv", f"{TRIANGLE} *a &x incx"),
    Routine("geru", "sger dger cgeru zgeru", f"layout m n {PAIR} &a lda", lda=GENERAL),
    Routine("gerc", "- - cgerc zgerc", f"layout m n {PAIR} &a lda", lda=GENERAL),
    Routine("her", "ssyr dsyr cher zher", f"{HERMITIAN} alpha:real *x incx &a lda", lda="n"),
    Routine("hpr", "sspr dspr chpr zhpr", f"{HERMITIAN} alpha:real *x incx &a"),
    Routine("her2", "ssyr2 dsyr2 cher2 zher2", f"{HERMITIAN} {PAIR} &a lda", lda="n"),
    Routine("hpr2", "sspr2 dspr2 chpr2 zhpr2", f"{HERMITIAN} {PAIR} &a"),
]
