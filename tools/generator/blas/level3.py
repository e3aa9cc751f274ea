"""The routines on matrices alone."""

from .rows import Routine

ROUTINES = [
    Routine(
        "gemm",
        "sgemm dgemm cgemm zgemm",
        "layout transa transb m n k alpha *a lda *b ldb beta &c ldc",
        lda="line_length(layout, transa, m, k)",
        ldb="line_length(layout, transb, k, n)",
        ldc="line_length(layout, LB_NO_TRANS, m, n)",
    ),
    Routine(
        "trsm",
        "strsm dtrsm ctrsm ztrsm",
        "layout side uplo trans diag m n alpha *a lda &b ldb",
        lda="(side == LB_LEFT ? m : n)",
        ldb="line_length(layout, LB_NO_TRANS, m, n)",
    ),
]
