"""Transforms of NumPy's arrays and of tensors: their types, `out`, norms and warnings."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from .. import _cuda, _tensors
from .._core import _give_warnings, _take_flags, _transform_plainly
from .._devices import Cuda
from .._launch import NUMPY
from .._lines import Array
from .._operation_table import ROWS
from . import _long_double
from ._steps import Kind, Step, shape_after, transform, type_after

OVERFLOW, INVALID = 2, 8  # NumPy's NPY_FPE_OVERFLOW and NPY_FPE_INVALID

HALVES = {None: 0, "backward": 0, "ortho": 1, "forward": 2}


def halves_of(norm: str | None, is_inverse: bool) -> int:
    """The result is divided so many times by the root of the length."""
    if norm not in HALVES:
        raise ValueError(
            f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward".'
        )
    return 2 - HALVES[norm] if is_inverse else HALVES[norm]


@cache
def real_type(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The precision in which such numbers are transformed."""
    if dtype.kind in "biu":
        return np.dtype(np.float64)
    if not np.can_cast(dtype, np.clongdouble):
        raise TypeError(f"cannot transform numbers of type {dtype}")
    return np.finfo(np.promote_types(dtype, np.complex64)).dtype


@cache
def input_type(kind: Kind, dtype: np.dtype[Any]) -> tuple[np.dtype[Any], str | None]:
    """With its name, which takes NumPy long to find, or None if it is wider than f64."""
    real = real_type(dtype)
    if kind.row == "rfft" and dtype.kind == "c":
        raise TypeError(f"x must be a real sequence for this transform, and not {dtype}")
    taken = real if kind.row == "rfft" else np.promote_types(real, np.complex64)
    return taken, taken.name if real.itemsize <= 8 else None


def _check_out(out: Any, steps: Sequence[Step], shape: tuple[int, ...], dtype: Any) -> None:
    """As in NumPy, the axes that are not transformed may broadcast."""
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be of ArrayType, and not {type(out).__name__}")
    if out.shape != shape:
        axes = {step.axis for step in steps}
        lengths = enumerate(zip(out.shape, shape, strict=False))
        if out.ndim != len(shape) or any(m != n and (n != 1 or k in axes) for k, (m, n) in lengths):
            raise ValueError(f"output array has wrong shape: {out.shape}, for a result of {shape}")
    if not np.can_cast(dtype, out.dtype, "same_kind"):
        raise TypeError(f"Cannot cast a result of type {dtype} to an out of {out.dtype}")


def is_writable(x: Array) -> bool:
    """Whether the library can write to it."""
    steps = (step for step, n in zip(x.strides, x.shape, strict=True) if n > 1)
    return x.flags.behaved and all(step and not step % x.itemsize for step in steps)


def _into(out: Any, steps: Sequence[Step], x: Array, dtype: str, halves: int) -> Any:
    """The result, which is in `out` if that can take it as it is."""
    shape, result = shape_after(steps, x.shape), dtype
    for step in steps:
        result = type_after(step.kind, result)
    _check_out(out, steps, shape, result)
    is_in_place = out is x and all(n == shape[axis] for _, axis, n in steps)
    is_direct = out.shape == shape and out.dtype == result and is_writable(out)
    if is_direct and (is_in_place or not np.may_share_memory(out, x)):
        return transform(NUMPY, steps, x, dtype, halves, out, is_in_place)
    return transform(NUMPY, steps, x, dtype, halves)


def _warn(kind: Kind, flags: int, result: Array) -> None:
    """Spare lanes may have raised a flag, so the result must bear it out."""
    seen = OVERFLOW * (not np.isfinite(result).all()) | INVALID * bool(np.isnan(result).any())
    _give_warnings(kind.row, flags & seen)


def plainly(kind: Kind, a: Any, n: Any, axis: Any, halves: int, out: Any) -> Any:
    """The short way along one axis, which gives None for all but the commonest calls."""
    result = _transform_plainly(ROWS[kind.row][0], kind.flag, a, n, axis, halves, out)
    if result is not None and (flags := _take_flags()) & (OVERFLOW | INVALID):
        _warn(kind, flags, result)
    return result


def _in_steps(
    steps: Sequence[Step], x: Array, dtype: str, halves: int, out: Any, overwrite: bool
) -> Any:
    _take_flags()
    if out is None:
        result = transform(NUMPY, steps, x, dtype, halves, None, overwrite)
    else:
        result = _into(out, steps, x, dtype, halves)
    if (flags := _take_flags()) & (OVERFLOW | INVALID):
        _warn(steps[0].kind, flags, result)
    return result


def on_host(
    steps: Sequence[Step], a: Array, halves: int, out: Any = None, overwrite: bool = False
) -> Any:
    kind, axis, n = steps[0]
    dtype, name = input_type(kind, a.dtype)
    x = a if a.dtype == dtype else a.astype(dtype)
    if name is None:
        result = _long_double.transform(steps, x, halves)
    elif len(steps) > 1 or (result := plainly(kind, x, n, axis, halves, None)) is None:
        result = _in_steps(steps, x, name, halves, out, overwrite or x is not a)
    if out is None or result is out:
        return result
    _check_out(out, steps, result.shape, result.dtype)
    out[...] = result
    return out


def on_cuda(device: Cuda, steps: Sequence[Step], a: Any, halves: int, out: Any = None) -> Any:
    name = input_type(steps[0].kind, _cuda.dtype_of(a))[0].name
    result = transform(device, steps, _cuda.converted(device, a, name), name, halves)
    return _cuda.written(device, result, out)


def on_tensor(steps: Sequence[Step], a: Any, halves: int, out: Any = None) -> Any:
    return _tensors.run(on_host, on_cuda, steps, a, halves, out=out)
