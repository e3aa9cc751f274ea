"""The norms of neural networks."""

from ..rows import REAL, Kernel, Operation, Program

NORMS = Program("norms", "norm_launch", ("f32", "f64"), (Kernel("norm", "norms", "LB_SUM_GROUP"),))
GRADIENTS = Program(
    "norm_gradients",
    "norm_launch",
    ("f32", "f64"),
    (Kernel("norm_gradient", "norm_gradients", "LB_SUM_GROUP"),),
)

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
    Operation(
        24,
        "group_norm",
        "x(m,n) weight?(m):same_or_wide bias?(m):same_or_wide"
        " -> y(m,n) mean?():wide scale?():wide variance?():wide",
        REAL,
        "the layer norm of all of x, with a weight and a bias for each row",
        NORMS,
        nanoseconds="0.6 * m * n + 20",
        attributes="epsilon:real",
    ),
    Operation(
        25,
        "batch_norm",
        "x(n) mean?():same_or_wide variance():same_or_wide weight?():same_or_wide"
        " bias?():same_or_wide -> y(n)",
        REAL,
        "the layer norm's y, for a mean and a variance that are given",
        NORMS,
        nanoseconds="0.2 * n + 5",
        attributes="epsilon:real",
        has_form=True,
    ),
    Operation(
        26,
        "group_norm_gradient",
        "x(m,n) dy(m,n) mean?():wide scale():wide weight?(m):same_or_wide -> dx(m,n)",
        REAL,
        "the gradient in x of a group or layer norm, or with no mean of an RMS norm",
        GRADIENTS,
        nanoseconds="0.8 * m * n + 20",
    ),
    Operation(
        27,
        "group_norm_weight_gradient",
        "x(m,n) dy(m,n) mean?(m):wide scale(m):wide -> dweight():wide dbias?():wide",
        REAL,
        "the sums of dy (x - mean) scale and of dy, which are the gradients in a weight and a bias",
        GRADIENTS,
        nanoseconds="0.5 * m * n + 20",
    ),
)
