"""Sums of pandas' and xarray's objects. The labels are aligned and taken off, and then put back."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ._arguments import NO_AXIS, Call, axes_of
from ._integers import refuse_if_large
from ._lines import KEEP_LENGTH
from ._overrides import library_of

Runner = Callable[[Call], Any]
PANDAS_AXES = {"index": 0, "rows": 0, "columns": 1}


def _with_operands(call: Call, operands: list[Any], axis: Any) -> Call:
    return call._replace(arrays=tuple(operands[:-1]), where=operands[-1], axis=axis)


def values_of(x: Any, is_where: bool, verb: str = "sum") -> Any:
    """A missing number becomes NaN, and a missing condition is false."""
    if library_of(x) != "pandas":
        return x
    dtypes = set(x.dtypes) if x.ndim == 2 else {x.dtype}
    if len(dtypes) == 1 and all(isinstance(dtype, np.dtype) for dtype in dtypes):
        return x.to_numpy()
    plain = [getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype)) for dtype in dtypes]
    for dtype, held in zip(dtypes, plain, strict=True):
        if not isinstance(held, np.dtype) or held.kind not in ("b" if is_where else "biufcV"):
            raise TypeError(f"cannot {'select by' if is_where else verb} a column of type {dtype}")
    if is_where:
        return x.to_numpy(bool, na_value=False)
    if verb == "sum":
        if len(plain) == 1 and plain[0].kind in "iu" and not x.isna().any(axis=None):
            return x.to_numpy(plain[0])
        for column in [x] if x.ndim == 1 else [column for _, column in x.items()]:
            refuse_if_large(column.dropna().to_numpy(), "beside missing values or other types")
    floats = [np.float64 if t.kind in "biu" else t for t in plain]
    return x.to_numpy(np.result_type(*floats or [float]), na_value=np.nan)


def aligned(x: Any, axis: int, labels: Any) -> Any:
    if x.axes[axis].equals(labels):
        return x
    if len(x.axes[axis]) != len(labels) or not labels.isin(x.axes[axis]).all():
        raise ValueError("the operands do not have the same labels")
    if not labels.is_unique:
        raise ValueError("the operands' labels are repeated, and are not in the same order")
    return x.reindex(labels, axis=axis)


def _lined_up(pandas: Any, x: Any, first: Any, along: int) -> Any:
    """A Series beside a frame lies along one of its axes."""
    if not isinstance(x, pandas.Series | pandas.DataFrame):
        return x
    for axis, labels in enumerate(first.axes if x.ndim == first.ndim else [first.axes[along]]):
        x = aligned(x, axis, labels)
    return x


def run_on_pandas(call: Call, run: Runner) -> Any:
    pandas, operands = sys.modules["pandas"], [*call.arrays, call.where]
    axis = PANDAS_AXES.get(call.axis, call.axis) if isinstance(call.axis, str) else call.axis
    if isinstance(axis, str):
        raise ValueError(f"{axis!r} is not among the axes {tuple(PANDAS_AXES)}")
    labelled = [x for x in call.arrays if isinstance(x, pandas.Series | pandas.DataFrame)]
    first = max(labelled, key=np.ndim, default=None)
    lacks_axis = axis is NO_AXIS and np.ndim(call.arrays[-1]) != 1
    if first is None or first.ndim < max(map(np.ndim, call.arrays)) or lacks_axis:
        values = [values_of(x, i == len(call.arrays)) for i, x in enumerate(operands)]
        return run(_with_operands(call, values, axis))

    axes = axes_of(-1 if axis is NO_AXIS else axis, first.ndim)
    along = axes[0] if len(axes) == 1 else -1
    operands = [_lined_up(pandas, x, first, along) for x in operands]
    values = [values_of(x, i == len(call.arrays)) for i, x in enumerate(operands)]
    if isinstance(call.where, pandas.Series) and first.ndim == 2 and along == 0:
        values[-1] = values[-1][:, None]
    result = run(_with_operands(call, values, axis))
    if call.out is not None or call.keepdims or not isinstance(result, np.ndarray):
        return result
    if result.shape != first.shape:
        return pandas.Series(result, first.axes[1 - along], copy=False)
    if first.ndim == 1:
        return pandas.Series(result, first.index, name=first.name, copy=False)
    return pandas.DataFrame(result, first.index, first.columns, copy=False)


def _dimensions(axis: Any, dims: tuple[Any, ...]) -> list[Any]:
    """Each axis may be a name or a number."""
    if axis is None:
        return list(dims)
    given = axis if isinstance(axis, tuple | list) else [axis]
    for name in given:
        if isinstance(name, str) and name not in dims:
            raise ValueError(f"{name!r} is not among the dimensions {dims}")
    return [k if k in dims else dims[axes_of(k, len(dims))[0]] for k in given]


def _run_on_dataset(call: Call, run: Runner, dataset: Any) -> Any:
    """A variable that has none of the dimensions stays as it is."""
    given = call.axis if isinstance(call.axis, tuple | list) else [call.axis]
    if call.axis is not None and not all(name in dataset.dims for name in given):
        raise ValueError(f"the axis of a Dataset is one of its dimensions, {tuple(dataset.dims)}")

    def one(variable: Any) -> Any:
        operands = [*call.arrays, call.where]
        operands = [x[variable.name] if type(x) is type(dataset) else x for x in operands]
        dims = [name for name in variable.dims if call.axis is None or name in given]
        return run_on_xarray(_with_operands(call, operands, dims), run) if dims else variable

    return dataset.map(one)


def run_on_xarray(call: Call, run: Runner) -> Any:
    call = call._replace(axis=None) if call.axis is ... else call
    xarray, operands = sys.modules["xarray"], [*call.arrays, call.where]
    if dataset := next((x for x in call.arrays if isinstance(x, xarray.Dataset)), None):
        return _run_on_dataset(call, run, dataset)
    places = [i for i, x in enumerate(operands) if library_of(x) == "xarray"]
    labelled, axis = [xarray.DataArray(operands[i]) for i in places], call.axis
    if axis is NO_AXIS and 1 in places and operands[1].ndim == 1:
        axis = operands[1].dims[0]
    if len(labelled) > 1:
        labelled = xarray.broadcast(*xarray.align(*labelled, join="inner", copy=False))
    for i, x in zip(places, labelled, strict=True):
        operands[i] = x.data

    first = labelled[0]
    if places[0] == len(call.arrays) or first.ndim < max(map(np.ndim, operands[:-1])):
        return run(_with_operands(call, operands, axis))
    dims = _dimensions(-1 if axis is NO_AXIS else axis, first.dims)
    axis = axis if axis is NO_AXIS else first.get_axis_num(dims)
    if call.out is not None:
        return run(_with_operands(call, operands, axis))
    result = run(_with_operands(call, operands, axis)._replace(keepdims=False))
    if call.operation in KEEP_LENGTH:
        return first.copy(deep=False, data=result)
    return first.reduce(lambda *_, **__: result, dims, keepdims=call.keepdims)
