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


def plainly(kind: Kind, a: Any, n: Any, axis: Any, norm: str | None) -> Any:
    """The short way along one axis, which gives None for all but the commonest calls."""
    row, flag, is_inverse = kind
    return _transform_plainly(ROWS[row][0], flag, a, n, axis, halves_of(norm, is_inverse))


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


def _check_out(out: Any, shape: tuple[int, ...], axes: Sequence[int], dtype: Any) -> None:
    """As in NumPy, the axes that are not transformed may broadcast."""
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be of ArrayType, and not {type(out).__name__}")
    if out.ndim != len(shape) or any(
        m != n and (n != 1 or axis in axes)
        for axis, (m, n) in enumerate(zip(out.shape, shape, strict=True))
    ):
        raise ValueError(f"output array has wrong shape: {out.shape}, for a result of {shape}")
    if not np.can_cast(dtype, out.dtype, "same_kind"):
        raise TypeError(f"Cannot cast a result of type {dtype} to an out of {out.dtype}")


def is_writable(x: Array) -> bool:
    """Whether the library can write to it."""
    steps = (step for step, n in zip(x.strides, x.shape, strict=True) if n > 1)
    return x.flags.behaved and all(step and not step % x.itemsize for step in steps)


def _into(out: Any, steps: Sequence[Step], x: Array, dtype: str, halves: int) -> Array:
    """The result, which is in `out` if that can take it as it is."""
    shape, result = shape_after(steps, x.shape), type_after(steps[-1].kind, dtype)
    result = type_after(steps[0].kind, dtype) if steps[0].kind.row == "rfft" else result
    _check_out(out, shape, [step.axis for step in steps], result)
    is_direct = out.shape == shape and out.dtype == result and is_writable(out)
    if is_direct and out is not x and np.may_share_memory(out, x):
        is_direct = False
    is_in_place = is_direct and out is x and all(n == shape[axis] for _, axis, n in steps)
    to = out if is_direct and (out is not x or is_in_place) else None
    found: Array = transform(NUMPY, steps, x, dtype, halves, to, is_in_place)
    return found


def _warn(name: str, flags: int, result: Array) -> None:
    """Spare lanes may have raised a flag, so the result must bear it out."""
    seen = OVERFLOW * (not np.isfinite(result).all()) | INVALID * bool(np.isnan(result).any())
    _give_warnings(name, flags & seen)


def on_host(
    steps: Sequence[Step], a: Array, halves: int, out: Any = None, overwrite: bool = False
) -> Array:
    dtype, name = input_type(steps[0].kind, a.dtype)
    x = a if a.dtype == dtype else a.astype(dtype)
    if name is None:
        result = _long_double.transform(steps, x, halves)
        if out is not None:
            _check_out(out, result.shape, [step.axis for step in steps], result.dtype)
    else:
        _take_flags()
        if out is None:
            result = transform(NUMPY, steps, x, name, halves, None, overwrite or x is not a)
        else:
            result = _into(out, steps, x, name, halves)
        if (flags := _take_flags()) & (OVERFLOW | INVALID):
            _warn(steps[0].kind.row, flags, result)
    if out is None or result is out:
        return result
    out[...] = result
    return out  # type: ignore[no-any-return]


def on_cuda(device: Cuda, steps: Sequence[Step], a: Any, halves: int, out: Any = None) -> Any:
    name = input_type(steps[0].kind, _cuda.dtype_of(a))[0].name
    result = transform(device, steps, _cuda.converted(device, a, name), name, halves)
    return _cuda.written(device, result, out)


def on_tensor(steps: Sequence[Step], a: Any, halves: int, out: Any = None) -> Any:
    return _tensors.run(on_host, on_cuda, steps, a, halves, out=out)
