"""A sum of NumPy's own arrays, with their masks, and with NumPy's `out` and `keepdims`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arguments import Call, job_of, lined_up
from ._lines import KEEP_LENGTH, LOG_SOFTMAX, SOFTMAX, Array, Job, Terms, reduce_into


def _is_masked(x: object) -> bool:
    return type(x) is not np.ndarray and isinstance(x, np.ma.MaskedArray)


def as_condition(where: Any) -> Array:
    """As in NumPy, a list may hold any truth values, but an array must hold bools."""
    if isinstance(where, np.ndarray):
        return np.ma.filled(where, False).astype(bool, casting="safe", copy=False)
    return np.asarray(where, bool)


def terms_of(arrays: Sequence[Any], where: Any) -> Terms:
    """Masked entries are left out, as those are that `where` rejects."""
    x, *y = np.broadcast_arrays(*map(np.asarray, arrays))
    where = where if where is True else as_condition(where)
    for array in arrays:
        if _is_masked(array) and np.ma.is_masked(array):
            where = ~array.mask & where
    return Terms(x, y[0] if y else x, None if where is True else np.broadcast_to(where, x.shape))


def _can_take_results(out: Array, job: Job, terms: Terms) -> bool:
    if (
        out.dtype != job.result
        or not out.flags.behaved
        or any(n % out.itemsize for n in out.strides)
    ):
        return False
    is_softmax = job.operation in (SOFTMAX, LOG_SOFTMAX)
    in_place = is_softmax and out.__array_interface__ == terms.x.__array_interface__
    others = terms[2:] if in_place else terms
    return not any(x is not None and np.may_share_memory(out, x) for x in others)


def _run_into(job: Job, terms: Terms, out: Any, dropped: tuple[int, ...], casting: Any) -> None:
    shape = job.result_shape(terms.x.shape)
    wanted = tuple(n for axis, n in enumerate(shape) if axis not in dropped)
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.shape != wanted:
        raise ValueError(f"out has the shape {out.shape}, and the result has {wanted}")
    place = np.expand_dims(np.asarray(out), dropped)
    results = place if _can_take_results(place, job, terms) else np.empty(shape, job.result)
    reduce_into(job, terms, results)
    if results is not place:
        np.copyto(place, results, casting)


def dropped_axes(job: Job, keepdims: bool) -> tuple[int, ...]:
    return () if keepdims or job.operation in KEEP_LENGTH else job.axes


def run_job(job: Job, terms: Terms, out: Any, keepdims: bool, casting: str = "same_kind") -> Any:
    """An array, even if it has no axes."""
    if out is not None:
        _run_into(job, terms, out, dropped_axes(job, keepdims), casting)
        return out
    if job.operation in KEEP_LENGTH:
        out = np.empty_like(terms.x, job.result)
    else:
        out = np.empty(job.result_shape(terms.x.shape), job.result)
    reduce_into(job, terms, out)
    return out.squeeze(dropped_axes(job, keepdims))


def _run_masked(call: Call, job: Job, arrays: Sequence[Any]) -> Any:
    """As in numpy.ma, a result is masked if all of its terms are, and its mean gives no warning."""
    with np.errstate(invalid="ignore"):
        result = run_job(job, terms_of(arrays, call.where), call.out, call.keepdims)
    masks = [np.ma.getmaskarray(x) for x in arrays]
    mask: Any = masks[0] | masks[-1]
    if job.operation not in KEEP_LENGTH:
        mask = mask.all(job.axes, keepdims=call.keepdims)
    if call.out is None:
        return np.ma.MaskedArray(result, mask)[()]
    if _is_masked(result):
        result.mask = mask
    return result


def run(call: Call) -> Any:
    arrays, axis = [np.asanyarray(x) for x in call.arrays], call.axis
    if len(arrays) == 2:
        *arrays, axis = lined_up(arrays[0], arrays[1], axis)
    job = job_of(call, arrays, axis)
    if _is_masked(arrays[0]) or _is_masked(arrays[-1]):
        return _run_masked(call, job, arrays)
    result = run_job(job, terms_of(arrays, call.where), call.out, call.keepdims)
    return result if result.ndim or call.out is not None else result[()]
