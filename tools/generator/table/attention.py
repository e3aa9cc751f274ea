"""Attention, and its weighted sum."""

from ..rows import REAL, Kernel, Operation, Program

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

ROWS = (
    Operation(
        14,
        "weighted_sum",
        "a(m,k) b(k,n) -> c(m,n)",
        ("f32", "f64"),
        "c = a b, with each entry rounded once and with no term whose weight in a is zero",
        WEIGHTED_SUMS,
        nanoseconds="0.06 * (m + 4) * n * k",
        bound=0.5,
        has_form=True,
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
)
