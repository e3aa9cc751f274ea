"""Sums and their relatives, each rounded once; and softmax."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _cuda, _labels, _lazy, _lines, _plain, _tensors
from ._arguments import NO_AXIS, Call
from ._core import _reduce_plainly
from ._overrides import library_of, overrides


def _run_on_tensors(call: Call) -> Any:
    def on_cuda(device: Any, **parts: Any) -> Any:
        return _cuda.reduction(device, Call(**parts))

    return _tensors.run(lambda **parts: run(Call(**parts)), on_cuda, **call._asdict())


def _has_small_condition(call: Call) -> bool:
    """Whether a sum can take a copy at once, with zeros for the terms that `where` leaves out."""
    x, where = call.arrays[0], call.where
    if call.operation != _lines.SUM or not type(x) is type(where) is np.ndarray:
        return False
    is_small = x.ndim and x.size <= _lines.BLOCK and where.shape == x.shape
    return bool(is_small and where.dtype.kind == "b" and x.dtype.char in "fdFD")


def run(call: Call) -> Any:
    if call.where is not True and _has_small_condition(call):
        call = Call(call.operation, (np.where(call.where, call.arrays[0], 0),), *call[2:6])
    if call.where is True and call.out is None and not call.ddof:
        x, y = call.arrays[0], call.arrays[-1]
        axis = 0 if call.axis is NO_AXIS and getattr(y, "ndim", None) == 1 else call.axis
        result = _reduce_plainly(call.operation, x, y, axis, call.keepdims, call.dtype)
        if result is not None:
            return result
    if _tensors.has_tensors(call.arrays, call.where, call.out):
        return _run_on_tensors(call)
    foreign = {library_of(x): x for x in (*call.arrays, call.where) if overrides(x)}
    if "xarray" in foreign:
        return _labels.run_on_xarray(call, run)
    if "pandas" in foreign:
        return _labels.run_on_pandas(call, run)
    if "dask" in foreign:
        return _lazy.run(call)
    for x in foreign.values():
        raise TypeError(f"cannot sum a {type(x).__name__}: convert it with numpy.asarray")
    return _plain.run(call)


def sum(
    a: Any,
    axis: Any = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    """The exact sum, rounded once. It depends on the numbers alone, and not on their order.

    The arguments are numpy.sum's, except that `dtype` is only the type that the result is rounded
    to. Integers give float64. A NaN is not skipped, unless `where` leaves it out.

    Masked entries are left out. pandas and xarray keep their labels, and take names for `axis`. On
    Dask's arrays the result is lazy, and the chunks make no difference to it.
    """
    return run(Call(_lines.SUM, (a,), axis, dtype, out, keepdims, where))


def mean(
    a: Any,
    axis: Any = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    """The exact mean, rounded once, or NaN if there are no terms. See `sum` for the arguments."""
    return run(Call(_lines.MEAN, (a,), axis, dtype, out, keepdims, where))


def cumsum(a: Any, axis: Any = None, dtype: DTypeLike | None = None, out: Any = None) -> Any:
    """The exact sum of each prefix along an axis, rounded once. See `sum` for the arguments.

    As in numpy.cumsum, an array is flattened if there is no axis. A data frame, or one of xarray's
    objects that has several dimensions, needs one.
    """
    if isinstance(axis, tuple | list):
        raise TypeError(f"cumsum goes along one axis, and not along {axis}")
    if type(a) is np.ndarray and dtype is None and out is None:
        x = a.ravel() if axis is None else a
        if (result := _reduce_plainly(_lines.CUMSUM, x, x, axis, False)) is not None:
            return result
    a = a if overrides(a) or _tensors.is_tensor(a) else np.asanyarray(a)
    ndim = len(a.dims) if library_of(a) == "xarray" else getattr(a, "ndim", 1)
    if ndim == 0 or (ndim > 1 and axis in (None, ...)):
        if hasattr(a, "columns") or library_of(a) == "xarray":
            raise ValueError(f"cumsum needs an axis for this {type(a).__name__}")
        a = np.ravel(a) if isinstance(a, np.ndarray) else a.reshape(-1)
    return run(Call(_lines.CUMSUM, (a,), axis, dtype, out))


def _whole(ddof: Any) -> int:
    if not abs(ddof) < 1 << 63 or ddof != int(ddof):
        raise ValueError(f"ddof must be a whole number of at most 63 bits, not {ddof!r}")
    return int(ddof)


def var(
    a: Any,
    axis: Any = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    ddof: int = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    """The exact variance, rounded once. See `sum` for the other arguments.

    It is the sum of the squared distances from the exact mean, over n - ddof. As in NumPy, that is
    a division by zero if n is not above `ddof`.
    """
    return run(Call(_lines.VAR, (a,), axis, dtype, out, keepdims, where, _whole(ddof)))


def std(
    a: Any,
    axis: Any = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    ddof: int = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    """The square root of the exact variance, rounded once. See `var`."""
    return run(Call(_lines.STD, (a,), axis, dtype, out, keepdims, where, _whole(ddof)))


def norm(
    x: Any,
    *,
    axis: Any = None,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    where: Any = True,
) -> Any:
    """The exact Euclidean norm, rounded once. See `sum` for the arguments."""
    return run(Call(_lines.NORM, (x,), axis, dtype, out, keepdims, where))


def dot(
    a: Any,
    b: Any,
    *,
    axis: Any = NO_AXIS,
    conjugate: bool = False,
    dtype: DTypeLike | None = None,
    out: Any = None,
    keepdims: bool = False,
    where: Any = True,
) -> Any:
    """The exact sum of a * b along an axis, rounded once. See `sum` for the other arguments.

    If b is a vector, the axis is the last unless it is given, as in numpy.dot. Otherwise it must be
    given, and the other axes broadcast, as in numpy.vecdot. `conjugate` conjugates a.
    """
    operation = _lines.DOTC if conjugate else _lines.DOT
    return run(Call(operation, (a, b), axis, dtype, out, keepdims, where))


def softmax(x: Any, axis: Any = -1, *, out: Any = None, where: Any = True) -> Any:
    """Each exp(x) over the sum of them along an axis, within 7.5 ulp. `out` may be x.

    An entry that is -inf, masked, or left out by `where` gives 0, even if its whole row is such.
    """
    return run(Call(_lines.SOFTMAX, (x,), axis, None, out, False, where))


def log_softmax(x: Any, axis: Any = -1, *, out: Any = None, where: Any = True) -> Any:
    """The logarithm of `softmax`, within 6.5 ulp."""
    return run(Call(_lines.LOG_SOFTMAX, (x,), axis, None, out, False, where))


def logsumexp(
    a: Any, axis: Any = None, *, out: Any = None, keepdims: bool = False, where: Any = True
) -> Any:
    """log(sum(exp(a))), with no overflow on the way. It is -inf if there are no terms.

    The error is within 6.5 ulp of the result, or of its distance from the largest entry if that is
    larger.
    """
    return run(Call(_lines.LOGSUMEXP, (a,), axis, None, out, keepdims, where))
