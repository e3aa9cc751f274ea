"""The transforms with numpy.fft's arguments and errors."""

import warnings
from collections.abc import Sequence
from operator import index
from typing import Any, Literal

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike

from .._tensors import is_tensor
from ._arrays import halves_of, on_host, on_tensor, plainly
from ._steps import FFT, HFFT, IFFT, IHFFT, IRFFT, RFFT, Kind, Step, refuse_if_long, steps_of

Norm = Literal["backward", "ortho", "forward"] | None
Lengths = Sequence[int] | None
Axes = Sequence[int] | None


def _points(kind: Kind, n: int | None, length: int) -> int:
    """The number of points, for an axis of this length."""
    n = index(n) if n is not None else 2 * (length - 1) if kind.row == "irfft" else length
    if n < 1:
        raise ValueError(f"Invalid number of FFT data points ({n}) specified.")
    refuse_if_long(n)
    return n


def _run(steps: list[Step], a: Any, halves: int, out: Any) -> Any:
    if type(a) is not np.ndarray:
        return on_tensor(steps, a, halves, out)
    result = on_host(steps, a, halves, out)
    is_narrow = a.itemsize == 2 and a.dtype.kind == "f" and result.dtype.kind == "f"
    return result.astype(np.float16) if is_narrow and out is None and len(steps) == 1 else result


def _one(kind: Kind, a: Any, n: int | None, axis: int, norm: Norm, out: Any) -> Any:
    halves = halves_of(norm, kind.is_inverse)
    if (result := plainly(kind, a, n, axis, halves, out)) is not None:
        return result
    a = a if is_tensor(a) else np.asarray(a)
    axis = normalize_axis_index(axis, a.ndim)
    return _run([Step(kind, axis, _points(kind, n, a.shape[axis]))], a, halves, out)


def _deprecated(what: str, instead: str) -> None:
    warnings.warn(f"{what}, as NumPy 2.0 has it. {instead}.", DeprecationWarning, stacklevel=4)


def _many(kind: Kind, a: Any, s: Any, axes: Axes, norm: Norm, out: Any) -> Any:
    a = a if is_tensor(a) else np.asarray(a)
    if s is not None:
        s = list(s)
        if axes is None:
            _deprecated("`axes` should not be `None` if `s` is not", "Name the axis of each length")
        if None in s:
            _deprecated("An array containing `None` values to `s` is deprecated", "Give -1")
    if axes is None:
        axes = range(-(a.ndim if s is None else len(s)), 0)
    axes = [normalize_axis_index(axis, a.ndim) for axis in axes]
    if s is not None and len(s) != len(axes):
        raise ValueError("Shape and axes have different lengths.")
    if not axes:
        if kind.row == "fft":
            return a
        raise IndexError("a real transform needs at least one axis")
    if s is None:
        s = [-1] * (len(axes) - 1) + [None]
    shape, steps = list(a.shape), []
    lengths = [shape[axis] if n == -1 else n for axis, n in zip(axes, s, strict=True)]
    for each, axis, n in steps_of(kind, axes, lengths):  # An axis may be listed twice.
        steps.append(Step(each, axis, _points(each, n, shape[axis])))
        shape[axis] = each.lengths(steps[-1].n)[1]
    return _run(steps, a, halves_of(norm, kind.is_inverse), out)


def fft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Any = None
) -> Any:
    """The sums of a[j] exp(-2 pi i jk / n) along an axis, which is cut or padded to length n.

    `norm` names the direction that divides by n. With "ortho", both divide by its root.
    """
    return _one(FFT, a, n, axis, norm, out)


def ifft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Any = None
) -> Any:
    """The inverse of `fft`."""
    return _one(IFFT, a, n, axis, norm, out)


def rfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Any = None
) -> Any:
    """The first n // 2 + 1 terms of the `fft` of real numbers."""
    return _one(RFFT, a, n, axis, norm, out)


def irfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Any = None
) -> Any:
    """The n real numbers whose `rfft` is a. By default n is even."""
    return _one(IRFFT, a, n, axis, norm, out)


def hfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Any = None
) -> Any:
    """The real `fft` of n terms with Hermitian symmetry, of which a has the first half."""
    return _one(HFFT, a, n, axis, norm, out)


def ihfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Any = None
) -> Any:
    """The inverse of `hfft`."""
    return _one(IHFFT, a, n, axis, norm, out)


def fftn(
    a: ArrayLike, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Any = None
) -> Any:
    """`fft` along each of the axes, from the last to the first, with the lengths s."""
    return _many(FFT, a, s, axes, norm, out)


def fft2(
    a: ArrayLike, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None, out: Any = None
) -> Any:
    """`fftn`, by default along the last two axes."""
    return _many(FFT, a, s, axes, norm, out)


def ifftn(
    a: ArrayLike, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Any = None
) -> Any:
    """`ifft` along each of the axes, from the last to the first, with the lengths s."""
    return _many(IFFT, a, s, axes, norm, out)


def ifft2(
    a: ArrayLike, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None, out: Any = None
) -> Any:
    """`ifftn`, by default along the last two axes."""
    return _many(IFFT, a, s, axes, norm, out)


def rfftn(
    a: ArrayLike, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Any = None
) -> Any:
    """`rfft` along the last of the axes, and then `fftn` along the others."""
    return _many(RFFT, a, s, axes, norm, out)


def rfft2(
    a: ArrayLike, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None, out: Any = None
) -> Any:
    """`rfftn`, by default along the last two axes."""
    return _many(RFFT, a, s, axes, norm, out)


def irfftn(
    a: ArrayLike, s: Lengths = None, axes: Axes = None, norm: Norm = None, out: Any = None
) -> Any:
    """`ifft` along each of the axes in turn, but `irfft` along the last."""
    return _many(IRFFT, a, s, axes, norm, out)


def irfft2(
    a: ArrayLike, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None, out: Any = None
) -> Any:
    """`irfftn`, by default along the last two axes."""
    return _many(IRFFT, a, s, axes, norm, out)
