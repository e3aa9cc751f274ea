"""The routines on a matrix and vectors."""

from .rows import Routine

TRIANGLE = "layout uplo trans diag n"

ROUTINES = [
    Routine(
        "gemv",
        "sgemv dgemv cgemv zgemv",
        "layout trans m n alpha *a lda *x incx beta &y incy",
        lda="line_length(layout, LB_NO_TRANS, m, n)",
    ),
    Routine("trsv", "strsv dtrsv ctrsv ztrsv", f"{TRIANGLE} *a lda &x incx", lda="n"),
    Routine("tbsv", "stbsv dtbsv ctbsv ztbsv", f"{TRIANGLE} k *a lda &x incx", lda="band(k, 0)"),
    Routine("tpsv", "stpsv dtpsv ctpsv ztpsv", f"{TRIANGLE} *a &x incx"),
]
