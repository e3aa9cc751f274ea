"""Sums of Dask's arrays. Each chunk gives accumulators, which are merged and rounded once."""

import importlib
import math
import operator
from functools import partial, reduce
from typing import Any

import numpy as np

from ._arguments import Call, job_of, lined_up
from ._labels import aligned, values_of
from ._lines import KEEP_LENGTH, NEED_WHOLE_LINES, Array, Job, accumulate, merge, rounded
from ._plain import as_condition, dropped_axes, run_job, terms_of

SHORTEST_LINE = 256  # in a chunk with many lines, whose accumulators would otherwise outweigh it
MANY_LINES = 1 << 12


def _of_chunk(job: Job, factors: int, is_whole: bool, *chunks: Array) -> Any:
    if len({np.shape(chunk) for chunk in chunks}) > 1:
        raise ValueError("the operands' chunks do not line up: call compute_chunk_sizes() on each")
    where = as_condition(chunks[-1]) if len(chunks) > factors else None
    terms = terms_of(chunks[:factors], True if where is None or where.all() else where)
    return run_job(job, terms, None, keepdims=True) if is_whole else accumulate(job, terms)


def _merged(job: Job, partials: Array, **_: Any) -> Array:
    places = np.ndindex(*(n if axis in job.axes else 1 for axis, n in enumerate(partials.shape)))

    def one(place: tuple[int, ...]) -> Array:
        index = (slice(i, i + 1) if k in job.axes else slice(None) for k, i in enumerate(place))
        return partials[tuple(index)]

    return merge(job, map(one, places))


def _finished(job: Job, partials: Array, **_: Any) -> Array:
    return rounded(job, _merged(job, partials))


def _better_chunks(job: Job, x: Any) -> dict[int, Any]:
    """Softmax and cumsum need whole lines. The others only must not have too many accumulators."""
    cut = [axis for axis in job.axes if x.numblocks[axis] > 1]
    kept = [axis for axis in range(x.ndim) if axis not in job.axes]
    if job.operation in NEED_WHOLE_LINES:
        wanted = dict.fromkeys(cut, -1)
    else:
        wanted, length = {}, math.prod(x.chunksize[axis] for axis in job.axes)
        crowded = math.prod(x.chunksize[axis] for axis in kept) > MANY_LINES
        for axis in cut:
            if crowded and 0 < length < SHORTEST_LINE:
                wanted[axis] = min(x.shape[axis], -(-SHORTEST_LINE // length) * x.chunksize[axis])
                length = length // x.chunksize[axis] * wanted[axis]
    return wanted and wanted | {axis: "auto" for axis in kept if x.shape[axis] > 0}


def _is_frame(x: Any) -> bool:
    return hasattr(x, "map_partitions")


def _values_beside(part: Any, first: Any, is_where: bool) -> Any:
    for axis, labels in enumerate(first.axes[: part.ndim]):
        part = aligned(part, axis, labels)
    return values_of(part, is_where)


def _as_arrays(dask: Any, call: Call) -> list[Any]:
    """The factors, and `where` if it is given. Frames that share their rows are aligned."""
    operands = [*call.arrays, *([] if call.where is True else [call.where])]
    first: Any = max(filter(_is_frame, operands), key=lambda x: x.ndim, default=None)

    def as_array(x: Any, is_where: bool) -> Any:
        if not _is_frame(x):
            return dask.asanyarray(x)
        if x is first or (x.ndim < first.ndim and call.axis not in (0, -2)):
            return x.map_partitions(values_of, is_where)
        meta = values_of(x._meta, is_where)
        return x.map_partitions(_values_beside, first, is_where, meta=meta, align_dataframes=False)

    return [as_array(x, i == len(call.arrays)) for i, x in enumerate(operands)]


def _broadcast(dask: Any, factors: list[Any], conditions: list[Any]) -> list[Any]:
    """Dask cannot broadcast lengths that it does not know, and need not if the chunks agree. Its
    broadcasting drops masks, so they become a condition."""
    if all(str(x.chunks) == str(factors[0].chunks) for x in factors + conditions):
        return factors + conditions
    first, *others = dask.broadcast_arrays(*factors)
    for x in conditions:
        if x.dtype != bool:
            raise TypeError(f"where must hold bools, not {x.dtype}")
    kept = [~dask.ma.getmaskarray(x) for x in factors] + [
        dask.ma.filled(x, False) for x in conditions
    ]
    others.append(dask.broadcast_to(reduce(operator.and_, kept), first.shape))
    return [first, *(x.rechunk(first.chunks) for x in others)]


def run(call: Call) -> Any:
    if call.out is not None:
        raise TypeError("a lazy result cannot go to out: use dask.array.store")
    dask = importlib.import_module("dask.array")
    operands, axis = _as_arrays(dask, call), call.axis
    arrays, conditions = operands[: len(call.arrays)], operands[len(call.arrays) :]
    if len(arrays) == 2:
        *arrays, axis = lined_up(arrays[0], arrays[1], axis)
    job = job_of(call, arrays, axis)
    arrays = _broadcast(dask, arrays, conditions)
    if better := _better_chunks(job, arrays[0]):
        chunks = arrays[0].rechunk(better).chunks
        arrays = [x.rechunk(chunks) for x in arrays]

    x, cut = arrays[0], () if job.operation in KEEP_LENGTH else job.axes
    is_whole = all(x.numblocks[axis] == 1 for axis in job.axes)
    meta = np.empty((0,) * x.ndim, job.result)
    result = dask.map_blocks(
        partial(_of_chunk, job, len(call.arrays), is_whole),
        *arrays,
        chunks=tuple((1,) * len(c) if axis in cut else c for axis, c in enumerate(x.chunks)),
        meta=meta if is_whole else np.empty(meta.shape, job.accumulators),
        token="lastbit_lines",
    )
    if not is_whole:
        steps = partial(_merged, job), partial(_finished, job)
        options = {"keepdims": True, "dtype": job.result, "meta": meta, "name": "lastbit_merge"}
        result = dask.reduction(result, *steps, job.axes, combine=steps[0], **options)
    result = result.squeeze(dropped_axes(job, call.keepdims))
    return result if result.ndim else result.map_blocks(operator.getitem, (), meta=result._meta)
