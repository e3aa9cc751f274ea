"""Conversion with one rounding."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core, _launch, _tensors
from ._arguments import named_type
from ._core import _convert, isnan
from ._frames import has_fixed_types
from ._loops import NARROW
from ._ml_dtypes import FP8, import_if_named
from ._overrides import Elementwise, offer, overrides

WIDE = ("float32", "float64", "complex64", "complex128")


def _exact_source(dtype: np.dtype[Any], name: str) -> np.dtype[Any]:
    """A type that holds every value of this one, and from which the library narrows.

    Going by name makes ulonglong into uint64, which NumPy holds to be another type.
    """
    if name in (*NARROW, "float64", "uint64"):
        return np.dtype(name)
    for source in map(np.dtype, (np.float32, np.int32, np.int64)):
        if np.can_cast(dtype, source):
            return source
    raise TypeError(f"cannot round {dtype} to a float of 16 bits or fewer")


def _by_astype(x: NDArray[Any], to: np.dtype[Any]) -> NDArray[Any]:
    """For casts that are exact or one rounding by the processor, which keeps a NaN's sign."""
    result = x.astype(to)
    plain = np.asarray(result)
    for part in (plain.real, plain.imag) if to.kind == "c" else (plain,):
        nans = isnan(part) if to.itemsize == 2 else np.isnan(part)
        if nans.any():
            part[nans] = np.nan
    return result


def _from_fp8(x: NDArray[Any], to: np.dtype[Any]) -> NDArray[Any]:
    if to.name not in (*NARROW, *WIDE, "int32", "int64"):
        raise TypeError(f"cannot round {x.dtype} to {to}")
    via = np.dtype("float32" if to.kind == "c" else to.name)
    result = np.empty_like(x, dtype=to)
    widen = getattr(_core, f"_from_{FP8[x.dtype.name]}")
    widen(x.view(np.uint8), result, signature=(np.dtypes.UInt8DType, type(via)))
    return result


def _to_fp8(x: NDArray[Any], to: np.dtype[Any], saturate: bool) -> NDArray[Any]:
    if x.dtype.name in FP8:
        x = _from_fp8(x, np.dtype(np.float32))
    narrow = getattr(_core, f"_to_{FP8[to.name]}" + "_saturated" * saturate)
    source, result = _exact_source(x.dtype, x.dtype.name), np.empty_like(x, dtype=np.uint8)
    narrow(x, result, signature=(type(source), np.dtypes.UInt8DType))
    return result.view(to)


def _cast_array(x: NDArray[Any], to: np.dtype[Any], saturate: bool) -> NDArray[Any]:
    source, source_name, name = x.dtype, x.dtype.name, to.name
    if name in FP8:
        return _to_fp8(x, to, saturate)
    if source_name in FP8:
        return _from_fp8(x, to)
    if source_name == name and name in NARROW:
        return _by_astype(x, to)
    if name in NARROW:
        source = _exact_source(source, source_name)
    elif source_name not in NARROW or name not in (*WIDE, "int32", "int64"):
        if name not in WIDE or not np.can_cast(source, to, "same_kind"):
            raise TypeError(f"cannot round {source} to {to}")
        return _by_astype(x, to)
    via = np.dtype("float32" if to.kind == "c" else name)
    result = np.empty_like(x, dtype=to)
    _convert(x, result, signature=(type(source), type(via)))
    return result


def _on_cuda(device: Any, x: Any, dtype: DTypeLike, saturate: bool) -> Any:
    return _launch.cast(device, x, named_type(dtype).name, saturate)


def cast(x: ArrayLike, dtype: DTypeLike, *, saturate: bool = False) -> Any:
    """A new array of x in a floating-point or complex type, rounded once, to nearest even.

    `astype` can round twice on its way to bfloat16. The 16-bit and 8-bit types also convert to
    int32 and int64, truncating and saturating, with 0 for NaN. Other targets, and those that would
    drop an imaginary part, raise TypeError. Every NaN becomes the positive quiet one.

    The 8-bit types are ml_dtypes' float8_e4m3fn, in which a number that is too large becomes NaN,
    and float8_e5m2, in which it becomes infinite. With `saturate`, it becomes the largest number.

    Tensors, masked arrays, Series, data frames, and xarray's and Dask's arrays keep their kind.
    """
    if _tensors.is_tensor(x):
        return _tensors.run(cast, _on_cuda, x, dtype=dtype, saturate=saturate)
    import_if_named(dtype)
    to = np.dtype(dtype)
    if saturate and to.name not in FP8:
        raise ValueError(f"saturate is for {' and '.join(FP8)}, and not for {to}")
    if not overrides(x):
        return _cast_array(np.asanyarray(x), to, saturate)[()]
    if not has_fixed_types(x):
        result = offer(
            Elementwise("cast", 1, partial(cast, dtype=to, saturate=saturate)), "__call__", (x,), {}
        )
        if result is not NotImplemented:
            return result
    return _cast_array(np.asarray(x), to, saturate)[()]
