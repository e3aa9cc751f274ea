"""Products, triangular solves and Cholesky."""

from ..rows import COMPLEX, REAL, WIDE, Kernel, Operation, Program, Routine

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

ROWS = (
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
        any_address=True,
        has_threads=True,
        has_form=True,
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
        has_form=True,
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
        has_form=True,
        routines=(
            Routine(
                "potrf",
                "layout uplo n a lda minor",
                "A = L L^H or U^H U, in place of one triangle of A",
            ),
            Routine("potrf_batch", "layout uplo n a lda stride_a count minors", "`count` of potrf"),
        ),
    ),
)
