"""The discrete Fourier transforms."""

from ..rows import COMPLEX, Kernel, Operation, Program

TRANSFORMS = Program(
    "transforms",
    "fft_launch",
    ("f32", "f64"),
    tuple(
        Kernel(f"fft_{name}", f"fft_{name}", "LB_FFT_GROUP") for name in ("roots", "stage", "step")
    ),
)


def _transform(
    number: int, name: str, operands: str, types: tuple[str, ...], summary: str
) -> Operation:
    is_real = name != "fft"
    return Operation(
        number,
        name,
        operands,
        types,
        summary,
        TRANSFORMS,
        nanoseconds="0.05 * bytes * n + 20",
        attributes=f"{'conjugate' if is_real else 'inverse'}:flag scale:real",
        requires="n >= 1 && n <= 1 << 30" + " && m == n / 2 + 1" * is_real,
        has_form=True,
    )


ROWS = (
    _transform(28, "fft", "x(n) -> y(n)", COMPLEX, "y[k] = scale sum of x[j] e^(-2 pi i j k / n)"),
    _transform(
        29, "rfft", "x(n) -> y(m):complex", ("f32", "f64"), "the first n / 2 + 1 of those sums"
    ),
    _transform(30, "irfft", "x(m) -> y(n):part", COMPLEX, "n scale times the inverse of rfft"),
)
