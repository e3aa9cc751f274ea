"""The back end for scipy.fft, with its arguments and errors.

It never declines a call, since SciPy would then run its own code in silence. Results are in C
order, as SciPy's are, and its own compiled code counts on that.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from operator import index
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .. import _tensors
from .._core import _exchange_local_threads
from .._launch import NUMPY
from .._lines import Array
from . import _cosines, _hankel
from ._arrays import halves_of, is_writable, on_host, plainly, real_type
from ._steps import FFT, HFFT, IFFT, IHFFT, IRFFT, RFFT, Kind, fitted, refuse_if_long, steps_of

MOST_THREADS = 1024  # LB_MAX_THREADS


def _integers(given: Any, name: str) -> list[int]:
    try:
        return [index(n) for n in (given if np.iterable(given) else [given])]
    except TypeError:
        raise ValueError(f"{name} must be a scalar or iterable of integers") from None


def _axes_and_lengths(x: Array, s: Any, axes: Any) -> tuple[list[int], list[int]]:
    s = s if s is None else _integers(s, "shape")
    if axes is None and s is not None and len(s) > x.ndim:
        raise ValueError("shape requires more axes than are present")
    axes = range(-(x.ndim if s is None else len(s)), 0) if axes is None else _integers(axes, "axes")
    if not all(-x.ndim <= axis < x.ndim for axis in axes):
        raise ValueError("axes exceeds dimensionality of input")
    axes = [axis % x.ndim for axis in axes]
    if len(set(axes)) < len(axes):
        raise ValueError("all axes must be unique")
    if s is not None and axes and len(s) != len(axes):
        raise ValueError("when given, axes and shape arguments have to be of the same length")
    given = s or [-1] * len(axes)
    return axes, [x.shape[axis] if n == -1 else n for axis, n in zip(axes, given, strict=False)]


def _axis_and_length(x: Array, n: Any, axis: int) -> tuple[list[int], list[int]]:
    axis = normalize_axis_index(axis, x.ndim)
    return [axis], [x.shape[axis] if n is None else index(n)]


def _check_lengths(lengths: list[int]) -> None:
    if min(lengths, default=1) < 1:
        shown = lengths[0] if len(lengths) == 1 else lengths
        raise ValueError(f"invalid number of data points ({shown}) specified")
    refuse_if_long(max(lengths, default=1))


def _default_workers() -> int | None:
    """Unless SciPy has been asked for several, the library's own setting holds."""
    workers = sys.modules["scipy.fft"].get_workers()
    return workers if workers > 1 else None


def _on_workers(workers: int | None, function: Callable[..., Array], *arguments: Any) -> Array:
    if workers is None and (workers := _default_workers()) is None:
        return function(*arguments)
    workers, processors = index(workers), os.cpu_count() or 1
    if not workers:
        raise ValueError("workers must not be zero")
    if workers < -processors:
        raise ValueError(f"workers value out of range: {workers} is less than {-processors}")
    before = _exchange_local_threads(min(workers + (workers < 0) * (processors + 1), MOST_THREADS))
    try:
        return function(*arguments)
    finally:
        _exchange_local_threads(before)


def _fourier(
    kind: Kind,
    x: Array,
    axes: list[int],
    lengths: list[int],
    is_default: bool,
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: Any = None,
) -> Array:
    if plan is not None:
        raise NotImplementedError("lastbit.fft keeps its own plans, and takes no precomputed plan")
    if not axes:
        if kind.row == "fft":
            return x
        raise ValueError("at least 1 axis must be transformed")
    if is_default and kind.row == "irfft":
        lengths[-1] = 2 * (lengths[-1] - 1)
    _check_lengths(lengths)
    steps, halves = steps_of(kind, axes, lengths), halves_of(norm, kind.is_inverse)
    y = _on_workers(workers, on_host, steps, x, halves, None, overwrite_x and is_writable(x))
    return y if y is x else np.ascontiguousarray(y)


def _fourier_1(
    kind: Kind,
    x: Array,
    n: Any = None,
    axis: int = -1,
    norm: str | None = None,
    *rest: Any,
    **options: Any,
) -> Any:
    if not rest and not options and _default_workers() is None:
        result = plainly(kind, x, n, axis, halves_of(norm, kind.is_inverse), None)
        if result is not None:
            return np.ascontiguousarray(result)
    return _fourier(kind, x, *_axis_and_length(x, n, axis), n is None, norm, *rest, **options)


def _fourier_n(
    kind: Kind, x: Array, s: Any = None, axes: Any = None, *rest: Any, **options: Any
) -> Array:
    return _fourier(kind, x, *_axes_and_lengths(x, s, axes), s is None, *rest, **options)


def _fourier_2(
    kind: Kind, x: Array, s: Any = None, axes: Any = (-2, -1), *rest: Any, **options: Any
) -> Array:
    return _fourier_n(kind, x, s, axes, *rest, **options)


def _cosine(
    name: str,
    x: Array,
    type: int,
    axes: list[int],
    lengths: list[int],
    norm: str | None = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Array:
    """From the last of the axes to the first, on the real and the imaginary parts alike."""
    is_inverse, name = name.startswith("i"), name.removeprefix("i")
    if (name, type) not in _cosines.TRANSFORMS:
        raise ValueError(f"invalid {name.upper()} type {type!r}: it must be 1, 2, 3 or 4")
    _check_lengths(lengths)
    type, halves = 5 - type if is_inverse and type in (2, 3) else type, halves_of(norm, is_inverse)
    is_orthogonal = halves == 1 if orthogonalize is None else orthogonalize

    def of_reals(y: Array) -> Array:
        y = y.astype(real_type(y.dtype), copy=False)
        for axis, n in zip(axes[::-1], lengths[::-1], strict=True):
            lines = fitted(NUMPY, y, axis, n, y.dtype.char).swapaxes(axis, -1)
            y = _cosines.transform(name, type, lines, halves, is_orthogonal).swapaxes(axis, -1)
        return np.ascontiguousarray(y)

    def of_parts(z: Array) -> Array:
        real = of_reals(z.real)
        y = np.empty(real.shape, np.promote_types(real.dtype, np.complex64))
        y.real, y.imag = real, of_reals(z.imag)
        return y

    with np.errstate(all="ignore"):
        return _on_workers(workers, of_parts if x.dtype.kind == "c" else of_reals, x) if axes else x


def _cosine_1(
    name: str, x: Array, type: int = 2, n: Any = None, axis: int = -1, *rest: Any, **options: Any
) -> Array:
    return _cosine(name, x, type, *_axis_and_length(x, n, axis), *rest, **options)


def _cosine_n(
    name: str, x: Array, type: int = 2, s: Any = None, axes: Any = None, *rest: Any, **options: Any
) -> Array:
    return _cosine(name, x, type, *_axes_and_lengths(x, s, axes), *rest, **options)


def _fht(
    is_inverse: bool, x: Array, dln: float, mu: float, offset: float = 0, bias: float = 0
) -> Array:
    return _hankel.transform(is_inverse, x, dln, mu, offset, bias)


KINDS = {"fft": FFT, "ifft": IFFT, "rfft": RFFT, "irfft": IRFFT, "hfft": HFFT, "ihfft": IHFFT}
FUNCTIONS: dict[str, Callable[..., Array]] = {
    "fht": partial(_fht, False),
    "ifht": partial(_fht, True),
}
for _name, _kind in KINDS.items():
    for _suffix, _function in (("", _fourier_1), ("2", _fourier_2), ("n", _fourier_n)):
        FUNCTIONS[_name + _suffix] = partial(_function, _kind)
for _name in ("dct", "idct", "dst", "idst"):
    FUNCTIONS |= {_name: partial(_cosine_1, _name), f"{_name}n": partial(_cosine_n, _name)}


def _refuse_device(*_: Any, **__: Any) -> None:
    raise TypeError("the back end for SciPy runs on the host: call lastbit.fft's own functions")


def serve(method: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    name = method.__name__
    if name not in FUNCTIONS:
        raise NotImplementedError(
            f"lastbit.fft has no {name}, and SciPy's may have other bits on another machine. "
            "To run SciPy's, call it inside scipy.fft.skip_backend(lastbit.fft)"
        )
    if not arguments:
        options = dict(options)
        arguments = (options.pop({"fht": "a", "ifht": "A"}.get(name, "x")),)
    x, *rest = arguments
    if _tensors.is_tensor(x) and os.environ.get("SCIPY_ARRAY_API"):  # SciPy then keeps their kind.
        return _tensors.run(FUNCTIONS[name], _refuse_device, x, *rest, **options)
    return FUNCTIONS[name](np.asarray(x), *rest, **options)
