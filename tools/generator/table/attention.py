"""Attention, its weighted sum and its gradients."""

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
    "attention",
    "score_launch",
    ("f32", "f64"),
    (
        Kernel("score", "scores", "LB_SCORE_GROUP"),
        Kernel("score_gradient", "score_gradients", "LB_SCORE_GROUP"),
    ),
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
        cuts="m/32",
        folds=True,
    ),
    Operation(
        23,
        "attention_gradients",
        "q(m,d) k(n,d) v(n,e) mask?(m,n):mask g(m,e)"
        " -> dq(m,d):same_or_wide dk(n,d):same_or_wide dv(n,e):same_or_wide",
        REAL,
        "the gradients of attention's q, k and v, where g is that of its result",
        ATTENTION,
        nanoseconds="bytes * (m + 4) * n * (0.018 * d + 0.012 * e + 0.4) + 1000",
        attributes="scale:real causal:flag",
    ),
)
