"""The table of operations: everything that is not an elementwise function has a row here.

CONTRIBUTING.md says how to add one.
"""

from .registry import NARROW
from .rows import Kernel, Operation, Program, Routine

REAL, COMPLEX = (*NARROW, "f32", "f64"), ("cf32", "cf64")
WIDE = ("f32", "f64", *COMPLEX)

SUMS = Program(
    "sums",
    "sum_launch",
    ("f32", "f64"),
    (
        Kernel("sum", "sums", "LB_SUM_GROUP"),
        Kernel("softmax", "softmax", "LB_SUM_GROUP"),
        Kernel("variance", "variance", "LB_SUM_GROUP"),
    ),
)
PRODUCTS = Program(
    "products",
    "product_launch",
    WIDE,
    (
        Kernel("large_tile", "products", "LB_LARGE_GROUP"),
        Kernel("small_tile", "products", "LB_SMALL_GROUP"),
        Kernel("factor", "cholesky", "LB_FACTOR_GROUP"),
    ),
)
SOLVES = Program(
    "solves",
    "solve_launch",
    WIDE,
    (
        Kernel("vector", "vector_solves", "LB_GROUP_SIZE"),
        Kernel("matrix", "matrix_solves", "LB_GROUP_SIZE"),
    ),
)
WEIGHTED_SUMS = Program(
    "weighted_sums",
    "weighted_launch",
    ("f32", "f64"),
    (
        Kernel("weighted_tile", "weighted_tiles", "LB_LARGE_GROUP", only=("f64",)),
        Kernel("weighted_sum", "weighted_sums", "LB_SUM_GROUP"),
    ),
)
ATTENTION = Program(
    "attention", "score_launch", ("f32", "f64"), (Kernel("score", "scores", "LB_SCORE_GROUP"),)
)
NORMS = Program("norms", "norm_launch", ("f32", "f64"), (Kernel("norm", "norms", "LB_SUM_GROUP"),))


def _sum(number: int, name: str, operands: str, types: tuple[str, ...], summary: str) -> Operation:
    return Operation(
        number,
        name,
        operands,
        types,
        summary,
        SUMS,
        nanoseconds="0.04 * bytes * n + 10",
        family="reduction",
        has_threads=True,
        bound=0.5,
    )


def _variance(number: int, name: str, summary: str) -> Operation:
    row = _sum(number, name, "x(n) -> out():real", REAL + COMPLEX, summary)
    return row._replace(attributes="ddof:integer")


def _softmax(number: int, name: str, operands: str, bound: float, summary: str) -> Operation:
    """src/sums/softmax_formulas.h derives the bounds."""
    row = _sum(number, name, operands, REAL, summary)
    return row._replace(nanoseconds="0.25 * bytes * n + 10", bound=bound)


OPERATIONS = (
    _sum(1, "sum", "x(n) -> out():rounded", REAL + COMPLEX, "the sum of x[i]"),
    _sum(2, "mean", "x(n) -> out():rounded", REAL + COMPLEX, "that sum over n"),
    _sum(3, "norm", "x(n) -> out():real", REAL + COMPLEX, "the square root of the sum of |x[i]|^2"),
    _sum(4, "dot", "x(n) y(n) -> out():rounded", REAL + COMPLEX, "the sum of x[i] y[i]"),
    _sum(5, "dotc", "x(n) y(n) -> out():rounded", REAL + COMPLEX, "the sum of conj(x[i]) y[i]"),
    _softmax(6, "logsumexp", "x(n) -> out()", 6.5, "the logarithm of the sum of e^x[i]"),
    _softmax(7, "softmax", "x(n) -> out(n)", 7.5, "each e^x[i] over the sum of them all"),
    _softmax(8, "log_softmax", "x(n) -> out(n)", 6.5, "the logarithm of each softmax entry"),
    _variance(9, "var", "the sum of |x[i] - mean|^2, over n - ddof"),
    _variance(10, "std", "the square root of that variance"),
    Operation(
        11,
        "gemm",
        "a(m,k) b(k,n) -> c(m,n):wide",
        REAL + COMPLEX,
        "c = alpha a b + beta c",
        PRODUCTS,
        nanoseconds="0.006 * bytes * (m * n + 4 * (m + n)) * k",
        attributes="alpha:factor beta:factor conjugate_a:flag conjugate_b:flag",
        matrices="a b c",
        cuts="m/24 n/64",  # which are whole tiles on every back end
        joins="m",
        has_threads=True,
        routines=(
            Routine(
                "gemm",
                "layout transa transb m n k alpha a lda b ldb beta c ldc",
                "C = alpha op(A) op(B) + beta C, where C is m by n and op(A) is m by k",
            ),
            Routine(
                "gemm_batch",
                "layout transa transb m n k alpha a lda stride_a b ldb stride_b beta c ldc "
                "stride_c count",
                "`count` of gemm, each a stride of elements after the one before",
            ),
            Routine(
                "gemv",
                "layout trans m n alpha a lda x incx beta y incy",
                "y = alpha op(A) x + beta y, where A is m by n",
            ),
            Routine(
                "gemv_batch",
                "layout trans m n alpha a lda stride_a x incx stride_x beta y incy stride_y count",
                "`count` of gemv",
            ),
        ),
    ),
    Operation(
        12,
        "trsm",
        "a(n,n) -> b(n,k)",
        WIDE,
        "b = alpha a^-1 b, for a triangular a",
        SOLVES,
        nanoseconds="0.004 * bytes * n * (n + 32) * (k + 4)",
        attributes="alpha:factor upper:flag unit:flag conjugate:flag",
        matrices="a b",
        updates="b",
        cuts="k/64",
        has_threads=True,
        header="solve",
        routines=(
            Routine(
                "trsv",
                "layout uplo trans diag n a lda x incx",
                "x = op(A)^-1 x. With <lastbit/device.h>, one thread of a kernel can call it too",
                in_kernels=True,
            ),
            Routine("tpsv", "layout uplo trans diag n a x incx", "trsv, with A packed", "PACKED"),
            Routine(
                "tbsv",
                "layout uplo trans diag n k a lda x incx",
                "trsv, with A a band of k diagonals beside the main one",
                "BANDED",
            ),
            Routine(
                "trsm",
                "layout side uplo trans diag m n alpha a lda b ldb",
                "B = alpha op(A)^-1 B on the left, or alpha B op(A)^-1 on the right. B is m by n",
            ),
            Routine(
                "trsv_batch",
                "layout uplo trans diag n a lda stride_a x incx stride_x count",
                "`count` of trsv, each a stride of elements after the last. stride_a may be 0",
            ),
            Routine(
                "trsm_batch",
                "layout side uplo trans diag m n alpha a lda stride_a b ldb stride_b count",
                "`count` of trsm",
            ),
        ),
    ),
    Operation(
        13,
        "potrf",
        "-> a(n,n) minor?():i64",
        WIDE,
        "Cholesky's factor, in place of one triangle of a",
        PRODUCTS,
        nanoseconds="0.002 * bytes * n * n * n + 200",
        attributes="upper:flag",
        matrices="a",
        updates="a",
        has_threads=True,
        routines=(
            Routine(
                "potrf",
                "layout uplo n a lda minor",
                "A = L L^H or U^H U, in place of one triangle of A",
            ),
            Routine("potrf_batch", "layout uplo n a lda stride_a count minors", "`count` of potrf"),
        ),
    ),
    Operation(
        14,
        "weighted_sum",
        "a(m,k) b(k,n) -> c(m,n)",
        ("f32", "f64"),
        "c = a b, with each entry rounded once and with no term whose weight in a is zero",
        WEIGHTED_SUMS,
        nanoseconds="0.06 * (m + 4) * n * k",
        bound=0.5,
    ),
    Operation(
        15,
        "attention",
        "q(m,d) k(n,d) v(n,e) mask?(m,n):mask -> out(m,e)",
        REAL,
        "softmax(scale q k^T + mask) v. If it is causal, query i sees no key after key i",
        ATTENTION,
        nanoseconds="bytes * (m + 4) * n * (0.006 * d + 0.012 * e + 0.3) + 300",
        attributes="scale:real causal:flag",
        cuts="m/48",
        folds=True,
    ),
    Operation(
        16,
        "layer_norm",
        "x(n) weight?(n):same_or_wide bias?(n):same_or_wide -> y(n) mean?():wide scale?():wide",
        REAL,
        "y = (x - mean) scale weight + bias, where scale is 1 / sqrt(variance + epsilon)",
        NORMS,
        nanoseconds="0.6 * n + 20",
        attributes="epsilon:real",
    ),
    Operation(
        17,
        "rms_norm",
        "x(n) weight?(n):same_or_wide -> y(n)",
        REAL,
        "y = x weight / sqrt(mean of x^2 + epsilon)",
        NORMS,
        nanoseconds="0.4 * n + 20",
        attributes="epsilon:real",
    ),
)
