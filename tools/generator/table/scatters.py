"""The product by a sparse matrix, of which scatters, pooling and resampling are made."""

from ..rows import REAL, Kernel, Operation, Program

SPARSE_PRODUCTS = Program(
    "sparse_products",
    "sparse_launch",
    ("f32", "f64"),
    (Kernel("sparse_product", "sparse_products", "LB_SPARSE_GROUP"),),
)

ROWS = (
    Operation(
        22,
        "sparse_product",
        "x(m,d) source(k):i64 target(k):i64 weight?(k):wide divisor?(n):i64 -> y(n,d) fault?():i64",
        REAL,
        "each row of y that is a target becomes the sum of its terms weight[j] x[source[j]], and "
        "of itself if they accumulate, over its divisor and rounded once",
        SPARSE_PRODUCTS,
        nanoseconds="k * (0.3 * d + 3) + 50",
        attributes="accumulate:flag",
        requires="k < 1 << 30",
        updates="y",
        cuts="d/16",
        bound=0.5,
        has_form=True,
    ),
)
