"""Convolution. Its transpose has the same row, and its gradients are convolutions too."""

from ..rows import Kernel, Operation, Program

CONVOLUTIONS = Program(
    "convolutions",
    "convolution_launch",
    ("f32", "f64"),
    (
        Kernel("unfolded_tile", "convolutions", "LB_CONVOLUTION_GROUP"),
        Kernel("window", "convolutions", "LB_CONVOLUTION_GROUP"),
    ),
)


def _fits(axis: str, taps: str, results: str) -> str:
    """So that a coordinate has 32 bits."""
    steps = [(f"stride_{axis}", results), (f"dilation_{axis}", taps)]
    tests = [f"{step} > 0 && {step} <= (1 << 30) / ({count} + !{count})" for step, count in steps]
    tests += [f"padding_{axis} >= -(1 << 30) && padding_{axis} <= 1 << 30", f"{axis} <= 1 << 30"]
    return " && ".join(tests)


ROWS = (
    Operation(
        18,
        "convolution",
        "x(n,c,d,h,w) weight(o,c,t,r,s) bias?(o) -> y(n,o,z,p,q)",
        ("f32", "f64"),
        "y = the product of the weights and the unfolded x, plus the bias",
        CONVOLUTIONS,
        nanoseconds="0.006 * bytes * n * z * p * q * (o + 4) * c * t * r * s",
        attributes=" ".join(
            f"{name}_{axis}:integer" for name in ("stride", "padding", "dilation") for axis in "dhw"
        )
        + " transposed:flag",
        requires=" && ".join(_fits(*names) for names in ("dtz", "hrp", "wsq")),
        shares_itself=True,
        any_address=True,
        has_form=True,
    ),
)
