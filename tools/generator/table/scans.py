"""Scans whose steps are rounded. The cumulative sum is among the sums."""

from ..rows import WIDE, Kernel, Operation, Program

SCANS = Program(
    "scans", "scan_launch", ("f32", "f64"), (Kernel("recurrence", "recurrence", "LB_SCAN_GROUP"),)
)

ROWS = (
    Operation(
        20,
        "recurrence",
        "a(n) b?(n) -> y(n) exponent?(n):i64",
        WIDE,
        "y[i] = a[i] y[i - 1] + b[i], from y[-1] = 1",
        SCANS,
        nanoseconds="0.6 * bytes * n + 20",
    ),
)
