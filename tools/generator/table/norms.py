"""The norms of neural networks."""

from ..rows import REAL, Kernel, Operation, Program

NORMS = Program("norms", "norm_launch", ("f32", "f64"), (Kernel("norm", "norms", "LB_SUM_GROUP"),))

ROWS = (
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
