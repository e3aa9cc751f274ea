"""Calls on pandas objects, where pandas would give a ufunc less than it gives an operator.

For a ufunc that it does not know, pandas turns each frame into one array of one type. That would
compute a float32 column in float64, fail on a nullable column, and drop a reduction's labels.
"""

import functools
import sys
from typing import Any

import numpy as np

from ._overrides import Options, library_of


def has_fixed_types(x: object) -> bool:
    """Whether x is a pandas Index or extension array, which cannot hold every NumPy type."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(x, pandas.Index | pandas.api.extensions.ExtensionArray)


def with_plain_arrays(inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """Converts lists, and xarray's and Dask's arrays, which pandas takes only beside operators."""

    def is_array(x: Any) -> bool:
        from_neighbour = library_of(x) in ("dask", "xarray") and hasattr(x, "chunks")
        return isinstance(x, list | tuple) or (from_neighbour and hasattr(x, "dtype"))

    if not any(library_of(x) == "pandas" for x in inputs):
        return inputs
    return tuple(np.asarray(x) if is_array(x) else x for x in inputs)


def _is_one_array(frame: Any) -> bool:
    dtypes = set(frame.dtypes)
    return len(dtypes) <= 1 and all(isinstance(dtype, np.dtype) for dtype in dtypes)


def _by_column(pandas: Any, ufunc: np.ufunc, inputs: tuple[Any, ...], options: Options) -> Any:
    """A Series stands for a row, as it does beside an operator. pandas aligns the frames' rows."""
    labelled = [x for x in inputs if isinstance(x, pandas.DataFrame | pandas.Series)]
    frame = next(x for x in labelled if x.ndim == 2)
    labels = functools.reduce(
        lambda a, b: a if a.equals(b) else a.union(b), (x.axes[-1] for x in labelled)
    )

    def columns_of(x: Any) -> list[Any]:
        if isinstance(x, pandas.DataFrame):
            return [column for _, column in x.reindex(columns=labels).items()]
        if isinstance(x, pandas.Series):
            return list(x.reindex(labels).array)
        if np.ndim(x) == 0:
            return [x] * len(labels)
        return list(np.broadcast_to(x, (len(frame), len(labels))).T)

    if labels.empty:
        return frame.copy()
    results = [ufunc(*columns, **options) for columns in zip(*map(columns_of, inputs), strict=True)]
    return pandas.concat(results, axis=1).set_axis(labels, axis=1)


def _beside_rows(pandas: Any, ufunc: np.ufunc, inputs: tuple[Any, ...], options: Options) -> Any:
    """One call for a frame of one type, beside Series that line up with its columns as they are."""
    labelled = [x for x in inputs if isinstance(x, pandas.DataFrame | pandas.Series)]
    frame, *others = sorted(labelled, key=lambda x: -x.ndim)
    numbers = [x for x in inputs if not isinstance(x, pandas.DataFrame | pandas.Series)]
    if (
        not frame.size
        or not frame.columns.is_unique
        or not _is_one_array(frame)
        or not all(x.ndim == 1 and isinstance(x.dtype, np.dtype) for x in others)
        or not all(x.index.equals(frame.columns) for x in others)
        or not all(isinstance(x, int | float | complex | np.number) for x in numbers)
    ):
        return NotImplemented
    arrays = [
        x.to_numpy() if isinstance(x, pandas.DataFrame | pandas.Series) else x for x in inputs
    ]
    if any(np.asarray(x).dtype.kind not in "biufc" for x in arrays):
        return NotImplemented
    values = ufunc(*arrays, **options)
    return pandas.DataFrame(values, frame.index, labelled[0].axes[-1], copy=False).__finalize__(
        frame
    )


def _reduce(pandas: Any, ufunc: np.ufunc, frame: Any, /, axis: Any = 0, **options: Any) -> Any:
    if axis not in (0, 1, -1, -2) or options.get("keepdims"):
        return NotImplemented
    if _is_one_array(frame):
        totals = ufunc.reduce(frame.to_numpy(), axis, **options)
        return pandas.Series(totals, frame.axes[1 - axis % 2])
    return frame.apply(lambda line: ufunc.reduce(line, **options), axis=axis % 2)


def apply(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: Options) -> Any:
    """The result, or NotImplemented if pandas can be left to make the call."""
    pandas = sys.modules["pandas"]
    frames = [x for x in inputs if isinstance(x, pandas.DataFrame)]
    if frames and method == "reduce":
        return _reduce(pandas, ufunc, frames[0], **options)
    if method == "reduce" and isinstance(getattr(inputs[0], "dtype", None), pandas.ArrowDtype):
        missing = inputs[0].isna().any()
        return pandas.NA if missing else ufunc.reduce(inputs[0].to_numpy(), **options)
    if frames and method == "__call__" and (len(inputs) > 1 or options):
        same_columns = all(frame.columns.equals(frames[0].columns) for frame in frames)
        has_row = any(isinstance(x, pandas.Series) for x in inputs)
        if (
            has_row
            and (result := _beside_rows(pandas, ufunc, inputs, options)) is not NotImplemented
        ):
            return result
        if has_row or not same_columns or not all(map(_is_one_array, frames)):
            return _by_column(pandas, ufunc, inputs, options)
    return NotImplemented
