"""The matrix product, with NumPy's rules for shapes."""

import importlib
import sys
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _cuda, _tensors
from ._arguments import named_type, working_type
from ._cast import cast
from ._core import _multiply_plainly
from ._labels import aligned, values_of
from ._launch import NUMPY
from ._lines import Array, code_of
from ._operations import result_shapes, run, without_repeats
from ._overrides import library_of, overrides
from ._solve import unmasked

FLOAT32 = np.dtype(np.float32)


def _result_type(a: np.dtype[Any], b: np.dtype[Any], wanted: DTypeLike | None) -> np.dtype[Any]:
    """NumPy's choice where it is one of ours. Integers alone become float64."""
    result = a if a == b and a.isnative and code_of(a) else None
    if result is None:
        result = working_type([a, b], "multiply")
        with suppress(TypeError):
            result = common if code_of(common := np.result_type(a, b)) else result
    if wanted is None:
        return result
    wanted = named_type(wanted)
    if not code_of(wanted) or (result.kind == "c" and wanted.kind != "c"):
        raise TypeError(f"cannot multiply matrices of {result} in {wanted}")
    return wanted


def check_shapes(a: Any, b: Any) -> None:
    if a.ndim == 0 or b.ndim == 0:
        raise ValueError("matmul does not take scalars: use multiply")
    if abs(a.shape[-1] - b.shape[-min(b.ndim, 2)]) > 0:  # Dask's lengths may be NaN
        raise ValueError(f"matmul: shapes {a.shape} and {b.shape} differ in their core dimension")


def as_stacks(a: Any, b: Any) -> tuple[Any, Any, tuple[Any, ...]]:
    """Both with as many axes as each other, and the index that drops a vector's new axis again."""
    kept = (..., 0 if a.ndim == 1 else slice(None), 0 if b.ndim == 1 else slice(None))
    a, b = a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b
    extra = (None,) * abs(a.ndim - b.ndim)
    return a[extra] if a.ndim < b.ndim else a, b[extra] if b.ndim < a.ndim else b, kept


def _converted(x: Array, dtype: np.dtype[Any]) -> Array:
    """Our cast rounds once to a 16-bit type, which ml_dtypes' does not."""
    if x.dtype == dtype:
        return x
    x = without_repeats(x)
    return cast(x, dtype) if dtype.itemsize == 2 else x.astype(dtype)


def _multiply(a: Array, b: Array, dtype: np.dtype[Any], out: Array | None = None) -> Array:
    """The product of two stacks. It is written straight to `out` if that is possible."""
    (shape,), summed = (
        result_shapes("gemm", a.shape, b.shape),
        FLOAT32 if dtype.itemsize == 2 else dtype,
    )
    fits = out is not None and out.shape == shape and out.dtype == dtype == summed
    if out is None or not fits or np.may_share_memory(out, a) or np.may_share_memory(out, b):
        out = np.empty(shape, summed)
    is_narrow = a.itemsize == 2 and a.dtype == b.dtype and a.dtype.isnative
    read = a.dtype if is_narrow and dtype == FLOAT32 and code_of(a.dtype) else dtype
    run(NUMPY, "gemm", [_converted(a, read), _converted(b, read), out])
    return out if summed == dtype else cast(out, dtype)


def _on_arrays(a: Array, b: Array, out: Array | None, dtype: DTypeLike | None) -> Any:
    result_type = _result_type(a.dtype, b.dtype, dtype)
    check_shapes(a, b)
    a, b, kept = as_stacks(a, b)
    if out is None:
        return _multiply(a, b, result_type)[kept][()]
    if not isinstance(out, np.ndarray) or np.ma.isMaskedArray(out):
        raise TypeError(f"out must be a plain array, not a {type(out).__name__}")
    added = tuple(None if index == 0 else index for index in kept)
    whole = (
        np.asarray(out)[added] if out.flags.carray and out.ndim >= kept.count(slice(None)) else None
    )
    result = _multiply(a, b, result_type, whole)
    if result is not whole:
        if result[kept].shape != out.shape:
            raise ValueError(f"matmul: out has shape {out.shape}, not {result[kept].shape}")
        np.copyto(out, result[kept])
    return out


def _on_dask(a: Any, b: Any, dtype: DTypeLike | None) -> Any:
    """Each task gets whole rows of a and whole columns of b, so the chunks cannot matter."""
    dask = importlib.import_module("dask.array")
    a, b = dask.asarray(a), dask.asarray(b)
    result_type = _result_type(a.dtype, b.dtype, dtype)
    check_shapes(a, b)
    a, b, kept = as_stacks(a, b)
    lead, (i, j, k) = list(range(a.ndim - 2)), range(a.ndim - 2, a.ndim + 1)
    options = {
        "concatenate": True,
        "meta": np.empty((0,) * a.ndim, result_type),
        "token": "lastbit_matmul",
    }
    task = partial(matmul, dtype=result_type)
    return dask.blockwise(task, [*lead, i, j], a, [*lead, i, k], b, [*lead, k, j], **options)[kept]


def _on_pandas(a: Any, b: Any, out: Array | None, dtype: DTypeLike | None) -> Any:
    """As in DataFrame.dot, b's rows are matched with a's columns by their labels."""
    pandas = sys.modules["pandas"]
    left, right = (
        x.axes if isinstance(x, pandas.Series | pandas.DataFrame) else None for x in (a, b)
    )
    if left and right:
        b = aligned(b, 0, left[-1])
    a, b = (unmasked(values_of(x, False, "multiply")) for x in (a, b))
    result = _on_arrays(a, b, out, dtype)
    if out is not None or max(a.ndim, b.ndim) > 2 or result.ndim == 0:
        return result
    labels = [left[0] if left else None] * (a.ndim - 1) + [right[-1] if right else None] * (
        b.ndim - 1
    )
    return (pandas.Series if result.ndim == 1 else pandas.DataFrame)(result, *labels, copy=False)


def _on_cuda(device: Any, a: Any, b: Any, out: Any, dtype: DTypeLike | None) -> Any:
    result_type = _result_type(_cuda.dtype_of(a), _cuda.dtype_of(b), dtype)
    check_shapes(a, b)
    a, b, kept = as_stacks(a, b)
    return _cuda.written(device, _cuda.product(device, a, b, result_type)[kept], out)


def matmul(a: Any, b: Any, /, out: Any = None, *, dtype: DTypeLike | None = None) -> Any:
    """The matrix product, as numpy.matmul gives it. Each entry depends on its own row and column
    alone, and not on the other rows, the stack, the strides, the threads or the processor.

    The 16-bit types are summed in float32 and then rounded, unless `dtype` is float32. Integers are
    converted to floats. pandas' labels are matched and kept, and Dask's arrays stay lazy.
    """
    if dtype is None and (product := _multiply_plainly(a, b, out)) is not None:
        return product
    if _tensors.has_tensors(a, b, out):
        return _tensors.run(matmul, _on_cuda, a, b, out=out, dtype=dtype)
    foreign = {library_of(x): x for x in (a, b) if overrides(x)}
    for library, x in foreign.items():
        if library not in ("dask", "pandas") or hasattr(x, "map_partitions"):
            raise TypeError(f"cannot multiply a {type(x).__name__}: convert it to an array")
    if "dask" in foreign:
        if out is not None:
            raise TypeError("a lazy result cannot go to out: use dask.array.store")
        return _on_dask(values_of(a, False, "multiply"), values_of(b, False, "multiply"), dtype)
    if foreign:
        return _on_pandas(a, b, out, dtype)
    return _on_arrays(unmasked(a), unmasked(b), out, dtype)
