"""Conversion with one rounding."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._bfloat16 import import_if_named
from ._core import _convert, isnan
from ._frames import has_fixed_types
from ._overrides import Elementwise, offer, overrides

NARROW = ("float16", "bfloat16")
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
    raise TypeError(f"cannot round {dtype} to a 16-bit float")


def _by_astype(x: NDArray[Any], to: np.dtype[Any]) -> NDArray[Any]:
    """For casts that are exact or one rounding by the processor, which keeps a NaN's sign."""
    result = x.astype(to)
    plain = np.asarray(result)
    for part in (plain.real, plain.imag) if to.kind == "c" else (plain,):
        nans = isnan(part) if to.itemsize == 2 else np.isnan(part)
        if nans.any():
            part[nans] = np.nan
    return result


def _cast_array(x: NDArray[Any], to: np.dtype[Any]) -> NDArray[Any]:
    source, source_name, name = x.dtype, x.dtype.name, to.name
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


def cast(x: ArrayLike, dtype: DTypeLike) -> Any:
    """A new array of x in a floating-point or complex type, rounded once, to nearest even.

    `astype` can round twice on its way to bfloat16. float16 and bfloat16 also convert to int32 and
    int64, truncating and saturating, with 0 for NaN. Other targets, and those that would drop an
    imaginary part, raise TypeError. Every NaN becomes the positive quiet one.

    Masked arrays, Series, data frames, and xarray's and Dask's arrays keep their kind.
    """
    import_if_named(dtype)
    to = np.dtype(dtype)
    if not overrides(x):
        return _cast_array(np.asanyarray(x), to)[()]
    if not has_fixed_types(x):
        result = offer(Elementwise("cast", 1, partial(cast, dtype=to)), "__call__", (x,), {})
        if result is not NotImplemented:
            return result
    return _cast_array(np.asarray(x), to)[()]
