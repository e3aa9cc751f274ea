"""Turns the arguments of a sum into a job. NumPy's arrays and Dask's both come through here."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ._lines import NORM, OF_EXPONENTIALS, VARIANCES, Job, code_of
from ._ml_dtypes import import_if_named

NO_AXIS: Any = np._NoValue  # a dot product's default


class Call(NamedTuple):
    operation: int
    arrays: tuple[Any, ...]  # two for a dot product, and otherwise one
    axis: Any
    dtype: Any = None
    out: Any = None
    keepdims: bool = False
    where: Any = True
    ddof: int = 0


def axes_of(axis: Any, ndim: int) -> tuple[int, ...]:
    if axis is None:
        return tuple(range(ndim))
    if isinstance(axis, tuple | list):
        return tuple(sorted(normalize_axis_tuple(axis, ndim)))
    return () if ndim == 0 and axis in (0, -1) else (normalize_axis_index(axis, ndim),)


def lined_up(a: Any, b: Any, axis: Any) -> tuple[Any, Any, Any]:
    """A dot product's factors, with as many axes as each other, and its axis."""
    given = f"shapes {a.shape} and {b.shape}"
    if axis is NO_AXIS and (b.ndim != 1 or not a.ndim):
        raise ValueError(f"dot needs an axis for {given}: it is not a matrix product")
    axis, ndim = -1 if axis is NO_AXIS else axis, max(a.ndim, b.ndim)
    axes = axes_of(axis, ndim)

    def widened(x: Any) -> Any:
        if x.ndim == 1 and len(axes) == 1:
            return x[tuple(slice(None) if k in axes else None for k in range(ndim))]
        if x.ndim < ndim and (axis is None or np.max(axis, initial=-1) >= 0):
            raise ValueError(f"for {given}, count the axis from the end")
        return x[(None,) * (ndim - x.ndim)] if x.ndim < ndim else x

    a, b = widened(a), widened(b)
    if any(abs(a.shape[k] - b.shape[k]) > 0 for k in axes):  # Dask's lengths may be NaN
        raise ValueError(f"{given} have different lengths along the axis")
    return a, b, axes


def working_type(dtypes: Sequence[np.dtype[Any]], verb: str = "sum") -> np.dtype[Any]:
    if len(dtypes) == 1 and dtypes[0].isnative and code_of(dtypes[0]):
        return dtypes[0]
    for dtype in dtypes:
        if not code_of(dtype) and dtype.kind not in "biu":
            raise TypeError(f"cannot {verb} numbers of type {dtype}")
    floats = {np.dtype(t.type if code_of(t) else np.float64) for t in dtypes}
    return floats.pop() if len(floats) == 1 else np.result_type(*floats, np.float32)


def named_type(dtype: Any) -> np.dtype[Any]:
    import_if_named(dtype)
    native: np.dtype[Any] = np.dtype(np.dtype(dtype).type)
    return native


def job_of(call: Call, arrays: Sequence[Any], axis: Any) -> Job:
    working = working_type([x.dtype for x in arrays])
    is_real = call.operation in (NORM, *VARIANCES) and working.kind == "c"
    result = np.finfo(working).dtype if is_real else working
    if call.operation in OF_EXPONENTIALS:
        if working.kind == "c":
            raise TypeError(f"softmax and logsumexp take real numbers, not {working}")
    elif call.dtype is not None or call.out is not None:
        wanted = named_type(getattr(call.out, "dtype", None) if call.dtype is None else call.dtype)
        if not code_of(wanted) or (result.kind == "c") != (wanted.kind == "c"):
            raise TypeError(f"cannot round a sum of {working} to {wanted}")
        result = wanted
    return Job(call.operation, axes_of(axis, arrays[0].ndim), working, result, None, call.ddof)
