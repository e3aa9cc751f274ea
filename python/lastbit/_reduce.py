"""Reductions of plain arrays, whose order of operations never depends on the strides."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from . import _core
from ._arguments import axes_of
from ._lines import SUM, Job
from ._overrides import Options
from ._plain import as_condition, run_job, terms_of

SUM_OPTIONS = {"axis", "dtype", "out", "keepdims", "initial", "where"}


def with_float_type(ufunc: np.ufunc, array: Any, options: Options) -> Options:
    """NumPy would reduce integers in an integer loop, in any ufunc named add or multiply."""
    free = options.get("dtype") is None and options.get("out", ...) is ...
    if free and ufunc.__name__ in ("add", "multiply") and np.asarray(array).dtype.kind in "biu":
        return options | {"dtype": np.float64}
    return options


def _over_several_axes(
    ufunc: np.ufunc, x: np.ndarray[Any, Any], axes: list[int], options: Options
) -> Any:
    """NumPy would go through the axes in the order of memory. Here they become one, in C order."""
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    shape = [x.shape[axis] for axis in kept]

    def merged(y: Any) -> Any:
        moved = np.broadcast_to(y, x.shape).transpose(kept + axes)
        return moved.reshape(*shape, math.prod(x.shape[axis] for axis in axes))

    options, keepdims = options | {"axis": -1, "keepdims": False}, options.get("keepdims")
    if options.get("where", True) is not True:
        options["where"] = merged(as_condition(options["where"]))
    out = options["out"][0] if isinstance(options.get("out"), tuple) else None
    if keepdims and out is not None:
        options["out"] = np.squeeze(out, tuple(axes))
    result = np.ufunc.reduce(ufunc, merged(x), **options)
    if out is not None:
        return out
    return np.expand_dims(result, axes) if keepdims else result


def _sum(array: Any, x: np.ndarray[Any, Any], options: Options) -> Any:
    """As in any ufunc, the terms are first converted to the type of the loop that NumPy chooses."""
    out = options["out"][0] if isinstance(options.get("out"), tuple) else None
    working, _, _ = _core.add.resolve_dtypes(
        (getattr(out, "dtype", None), x.dtype, None),
        signature=(options.get("dtype"), None, None),
        casting="unsafe",
        reduction=True,
    )
    job = Job(
        SUM, axes_of(options.get("axis", 0), x.ndim), working, working, options.get("initial")
    )
    terms = terms_of([x], options.get("where", True))
    result = run_job(job, terms, out, bool(options.get("keepdims")), "unsafe")
    if out is not None:
        return out
    wrap = (array if isinstance(array, np.ndarray) else x).__array_wrap__
    return wrap(result, None, result.ndim == 0 and "out" not in options)


def reduce(ufunc: np.ufunc, array: Any, options: Options) -> Any:
    x, axis = np.asarray(array), options.get("axis", 0)
    options = with_float_type(ufunc, x, options)
    if ufunc is _core.add and options.keys() <= SUM_OPTIONS:
        return _sum(array, x, options)
    if x.size and options.get("where", True) is True:
        # Starting from the first element, and not from the identity, keeps the sign of a zero.
        options = {"initial": None} | options
    if axis is None or isinstance(axis, tuple):
        axes = sorted(range(x.ndim) if axis is None else normalize_axis_tuple(axis, x.ndim))
        if len(axes) > 1:
            return _over_several_axes(ufunc, x, axes, options)
    return np.ufunc.reduce(ufunc, array if hasattr(array, "__array_wrap__") else x, **options)
