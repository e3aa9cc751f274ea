"""The routines on matrices alone."""

from .rows import Routine

RESULT = "line_length(layout, LB_NO_TRANS, m, n)"
ON_ITS_SIDE = "(side == LB_LEFT ? m : n)"


def _names(name: str, letters: str = "sdcz") -> str:
    return " ".join(letter + name if letter in letters else "-" for letter in "sdcz")


def _gemmt(name: str) -> Routine:
    return Routine(
        "gemmt",
        _names(name),
        "layout uplo transa transb n k alpha *a lda *b ldb beta &c ldc",
        lda="line_length(layout, transa, n, k)",
        ldb="line_length(layout, transb, k, n)",
        ldc="n",
    )


def _symmetric(name: str, letters: str) -> Routine:
    parameters = "layout side uplo m n alpha *a lda *b ldb beta &c ldc"
    return Routine(name, _names(name, letters), parameters, lda=ON_ITS_SIDE, ldb=RESULT, ldc=RESULT)


def _triangular(name: str) -> Routine:
    parameters = "layout side uplo trans diag m n alpha *a lda &b ldb"
    return Routine(name, _names(name), parameters, lda=ON_ITS_SIDE, ldb=RESULT)


def _update(name: str, letters: str, terms: str, complex_trans: str) -> Routine:
    factor = "line_length(layout, trans, n, k)"
    return Routine(
        name,
        _names(name, letters),
        f"layout uplo trans n k {terms} &c ldc",
        lda=factor,
        ldb=factor,
        ldc="n",
        complex_trans=complex_trans,
    )


ROUTINES = [
    Routine(
        "gemm",
        _names("gemm"),
        "layout transa transb m n k alpha *a lda *b ldb beta &c ldc",
        lda="line_length(layout, transa, m, k)",
        ldb="line_length(layout, transb, k, n)",
        ldc=RESULT,
    ),
    _gemmt("gemmt"),  # OpenBLAS's and MKL's name
    _gemmt("gemmtr"),  # Netlib's
    _symmetric("symm", "sdcz"),
    _symmetric("hemm", "cz"),
    _update("syrk", "sdcz", "alpha *a lda beta", "LB_TRANS"),
    _update("herk", "cz", "alpha:real *a lda beta:real", "LB_CONJ_TRANS"),
    _update("syr2k", "sdcz", "alpha *a lda *b ldb beta", "LB_TRANS"),
    _update("her2k", "cz", "alpha *a lda *b ldb beta:real", "LB_CONJ_TRANS"),
    _triangular("trmm"),
    _triangular("trsm"),
]
