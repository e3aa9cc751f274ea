"""A transform as calls of the library, on any framework's memory.

The order of the axes and the place of the scale are defined here, for NumPy, SciPy and PyTorch.
Each axis is one step, which scales its results by its own length.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._core import _scale_for
from .._launch import NUMPY, Device, Shape
from .._loops import PARTS
from .._operations import run

LONGEST = 1 << 30  # as the library has it
COMPLEX = {part: whole for whole, part in PARTS.items()}


class Kind(NamedTuple):
    row: str  # of the library's table
    flag: bool  # the row's `inverse` or `conjugate`
    is_inverse: bool

    def lengths(self, n: int) -> tuple[int, int]:
        """Of the input and of the result, for n points."""
        half = n // 2 + 1
        return half if self.row == "irfft" else n, half if self.row == "rfft" else n


FFT, IFFT = Kind("fft", False, False), Kind("fft", True, True)
RFFT, IHFFT = Kind("rfft", False, False), Kind("rfft", True, True)
IRFFT, HFFT = Kind("irfft", False, True), Kind("irfft", True, False)


class Step(NamedTuple):
    kind: Kind
    axis: int  # from the start
    n: int


def refuse_if_long(n: int) -> None:
    if n > LONGEST:
        raise ValueError(f"a transform has at most 2^30 points, and not {n}")


def steps_of(kind: Kind, axes: Sequence[int], lengths: Sequence[int]) -> list[Step]:
    """In NumPy's order. The last axis that is listed is the real one, if there is any."""
    whole = IFFT if kind.is_inverse else FFT
    steps = [Step(whole, axis, n) for axis, n in zip(axes, lengths, strict=True)]
    if kind is whole:
        return steps[::-1]
    real = Step(kind, axes[-1], lengths[-1])
    if kind.row == "rfft":
        return [real, *steps[-2::-1]]
    return [*(steps[:-1] if kind is IRFFT else steps[-2::-1]), real]


def shape_after(steps: Sequence[Step], shape: Shape) -> tuple[int, ...]:
    lengths = list(shape)
    for kind, axis, n in steps:
        lengths[axis] = kind.lengths(n)[1]
    return tuple(lengths)


def _like(device: Device, x: Any, axis: int, n: int, dtype: str) -> Any:
    """With another length. NumPy's results have their axes in the order of its input's."""
    shape = list(x.shape)
    shape[axis] = n
    return np.empty_like(x, dtype, shape=shape) if device is NUMPY else device.empty(shape, dtype)


def fitted(device: Device, x: Any, axis: int, n: int, dtype: str) -> Any:
    """Cut short, or padded with zeros."""
    before, length = (slice(None),) * axis, x.shape[axis]
    if length >= n:
        return x[(*before, slice(n))]
    padded = _like(device, x, axis, n, dtype)
    padded[(*before, slice(length))], padded[(*before, slice(length, None))] = x, 0
    return padded


def along(device: Device, step: Step, x: Any, dtype: str, scale: float, out: Any = None) -> Any:
    """x has the type that the row takes. `out` is x itself, or shares no memory with it."""
    kind, axis, n = step
    refuse_if_long(n)
    taken, given = kind.lengths(n)
    if x.shape[axis] != taken:
        x = fitted(device, x, axis, taken, dtype)
    if out is None:
        out = _like(device, x, axis, given, type_after(kind, dtype))
    operands = [x, out] if axis == x.ndim - 1 else [x.swapaxes(axis, -1), out.swapaxes(axis, -1)]
    run(device, kind.row, operands, (kind.flag, scale))
    return out


def type_after(kind: Kind, dtype: str) -> str:
    return PARTS[dtype] if kind.row == "irfft" else COMPLEX.get(dtype, dtype)


def transform(
    device: Device,
    steps: Sequence[Step],
    x: Any,
    dtype: str,
    halves: int,
    out: Any = None,
    overwrite: bool = False,
) -> Any:
    """Each step divides by the root of its length `halves` times. A complex one works in place if
    it can, and `overwrite` lets the first do so too."""
    for step in steps:
        kind, axis, n = step
        to = x if overwrite and kind.row == "fft" and x.shape[axis] == n else None
        to = out if out is not None and step is steps[-1] else to
        x = along(device, step, x, dtype, _scale_for(n, halves), to)
        dtype, overwrite = type_after(kind, dtype), True
    return x
