"""Sums and their relatives."""

from ..rows import COMPLEX, REAL, Kernel, Operation, Program

SUMS = Program(
    "sums",
    "sum_launch",
    ("f32", "f64"),
    (
        Kernel("sum", "sums", "LB_SUM_GROUP"),
        Kernel("dot", "sums", "LB_SUM_GROUP"),
        Kernel("softmax", "softmax", "LB_SUM_GROUP"),
        Kernel("variance", "variance", "LB_SUM_GROUP"),
    ),
)
PREFIXES = Program(
    "prefixes", "prefix_launch", ("f32", "f64"), (Kernel("prefix", "prefixes", "LB_PREFIX_GROUP"),)
)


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


ROWS = (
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
    _sum(19, "cumsum", "x(n) -> out(n):rounded", REAL + COMPLEX, "the sum of each prefix")._replace(
        program=PREFIXES, nanoseconds="0.25 * bytes * n + 10"
    ),
)
