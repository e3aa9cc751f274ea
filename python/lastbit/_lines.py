"""Sums and softmax on plain arrays. Here a result keeps all of its input's axes.

The library reads most arrays where they lie. The others are copied a block at a time, and a line
that spans several blocks is added up in accumulators.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core import _merge_accumulators, _reduce_lines, _round_accumulators
from ._integers import has_exact_sums, is_large, pieces_of
from ._operation_table import ROWS

Array = NDArray[Any]

# These are numbered as in <lastbit/reduction.h>.
SUM, MEAN, NORM, DOT, DOTC, LOGSUMEXP, SOFTMAX, LOG_SOFTMAX, VAR, STD = range(1, 11)
CUMSUM: int = ROWS["cumsum"][0]
KEEP_LENGTH, OF_EXPONENTIALS = (SOFTMAX, LOG_SOFTMAX, CUMSUM), (LOGSUMEXP, SOFTMAX, LOG_SOFTMAX)
NEED_WHOLE_LINES = (*OF_EXPONENTIALS, CUMSUM)  # which accumulators cannot take in parts
VARIANCES, COUNT_TERMS = (VAR, STD), (MEAN, VAR, STD)
TYPES = {"bfloat16": 1, "float16": 2, "float32": 3, "float64": 4, "complex64": 5, "complex128": 6}

BLOCK = 1 << 17  # elements
FEW_LINES = 1 << 9  # whose accumulators take less memory than a block
SIDE_BY_SIDE = 16  # where so many lines fit a block, they are quicker without accumulators


def code_of(dtype: np.dtype[Any]) -> int:
    """0 for a type that the library lacks."""
    return TYPES.get(dtype.type.__name__, 0)


class Job(NamedTuple):
    operation: int
    axes: tuple[int, ...]
    working: np.dtype[Any]  # to which the inputs are converted
    result: np.dtype[Any]
    initial: Any = None  # one more term
    ddof: int = 0

    @property
    def is_wide(self) -> bool:
        return self.working.char in "dD"

    @property
    def accumulators(self) -> np.dtype[Any]:
        """The type of one result's accumulators."""
        digits = f"V{536 if self.is_wide else 80}"
        one = np.dtype([("head", "V8"), ("terms", "<i8"), ("digits", digits)])
        parts = 2 if self.result.kind == "c" else 1
        if self.operation in VARIANCES:
            parts = 3 if self.working.kind == "c" else 2
        return np.dtype([("parts", one, (parts,))])

    def result_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        if self.operation in KEEP_LENGTH:
            return shape
        return tuple([1 if axis in self.axes else n for axis, n in enumerate(shape)])


class Terms(NamedTuple):
    """Arrays of one shape. Unless this is a dot product, y is x."""

    x: Array
    y: Array
    where: Array | None = None

    def part(self, index: tuple[slice, ...]) -> "Terms":
        x, where = self.x[index], None if self.where is None else self.where[index]
        return Terms(x, x if self.y is self.x else self.y[index], where)


def _halves(x: Array, axes: list[int]) -> Iterator[tuple[slice, ...]]:
    """Cuts across the longest stride, which leaves each half in the fewest pieces of memory."""
    axis = max((k for k in axes if x.shape[k] > 1), key=lambda k: abs(x.strides[k]))
    for half in (slice(x.shape[axis] // 2), slice(x.shape[axis] // 2, None)):
        yield (*[slice(None)] * axis, half)


def _reduce(job: Job, result_code: int, axes: tuple[int, ...], *arrays: Array) -> bool:
    return _reduce_lines(job.operation, job.ddof, code_of(job.working), result_code, axes, *arrays)


def _where_they_lie(job: Job, terms: Terms, out: Array, result_code: int) -> bool:
    x, y, where = terms
    if where is not None or job.initial is not None or not x.dtype == y.dtype == job.working:
        return False
    return _reduce(job, result_code, job.axes, x, y, out)


def _from_copies(job: Job, terms: Terms, dtype: np.dtype[Any], result_code: int) -> Array:
    """Each line becomes a row. What `where` leaves out is replaced by a term that adds nothing."""
    kept = [axis for axis in range(terms.x.ndim) if axis not in job.axes]
    order, lines = [*kept, *job.axes], [terms.x.shape[axis] for axis in kept]
    n, extra = math.prod(terms.x.shape[axis] for axis in job.axes), job.initial is not None
    where = True if terms.where is None else terms.where.transpose(order)

    def rows_of(array: Array) -> Array:
        moved = array.transpose(order)
        if result_code and len(job.axes) == 1 and not extra:
            rows = np.empty_like(
                moved, job.working
            )  # columns are not transposed as they are copied
        else:
            rows = np.empty((*lines, n + extra), job.working)
        if where is not True:
            keeps_sign = extra or job.operation in COUNT_TERMS
            nothing = -np.zeros((), job.working) if keeps_sign else 0
            rows.fill(-np.inf if job.operation in OF_EXPONENTIALS else nothing)
        np.copyto(rows[..., :n].reshape(moved.shape), moved, "unsafe", where)
        if extra:
            rows[..., n] = job.initial
        return rows

    x = rows_of(terms.x)
    y = x if terms.y is terms.x else rows_of(terms.y)
    out = np.empty_like(x, dtype) if job.operation in KEEP_LENGTH else np.empty((*lines, 1), dtype)
    _reduce(job, result_code, (len(kept),), x, y, out)
    shape = job.result_shape(terms.x.shape)
    return out.reshape([shape[axis] for axis in order]).transpose(np.argsort(order))


def merge(job: Job, partials: Iterator[Array]) -> Array:
    total = np.array(next(partials), order="C")
    for partial in partials:
        _merge_accumulators(job.is_wide, total, np.ascontiguousarray(partial))
    return total


def accumulate(job: Job, terms: Terms) -> Array:
    x = terms.x
    total = np.empty(job.result_shape(x.shape), job.accumulators)
    if _where_they_lie(job, terms, total, 0):
        return total
    if x.size > BLOCK:
        first, second = _halves(x, list(range(x.ndim)))
        if len(first) - 1 in job.axes:
            halves = (job, first), (job._replace(initial=None), second)
            return merge(job, (accumulate(j, terms.part(half)) for j, half in halves))
        for half in (first, second):
            total[half] = accumulate(job, terms.part(half))
        return total
    if _loses_digits(job, terms):
        return _accumulate_in_pieces(job, terms)
    total = _from_copies(job, terms, job.accumulators, 0)
    if terms.where is not None and job.operation in COUNT_TERMS:
        counts = total["parts"]["terms"][..., job.operation in VARIANCES :]
        counts -= np.sum(~terms.where, job.axes, keepdims=True)[..., None]
    return total


def _loses_digits(job: Job, terms: Terms) -> bool:
    return job.is_wide and job.operation not in OF_EXPONENTIALS and any(map(is_large, terms[:2]))


def _accumulate_in_pieces(job: Job, terms: Terms) -> Array:
    """Each large integer is the sum of two floats, so a product of two has four terms."""
    xs, ys = pieces_of(terms.x), pieces_of(terms.y)

    def total_of(operation: int, pairs: Iterable[tuple[Array, Array]]) -> Array:
        one = job._replace(operation=operation)
        jobs = itertools.chain([one], itertools.repeat(one._replace(initial=None)))
        return merge(one, map(accumulate, jobs, (Terms(x, y, terms.where) for x, y in pairs)))

    if job.operation in (DOT, DOTC, NORM):
        return total_of(max(job.operation, DOT), itertools.product(xs, ys))
    total = total_of(SUM if job.operation == SUM else MEAN, zip(xs, xs, strict=True))
    if job.operation != SUM:
        total["parts"]["terms"] //= 2
    if job.operation in VARIANCES:
        both = [total_of(DOT, itertools.product(xs, xs))["parts"], total["parts"]]
        total = np.concatenate(both, -1).view(job.accumulators)[..., 0]
    return total


def _prefixes_in_pieces(job: Job, terms: Terms) -> Array:
    """Each large integer becomes two neighbouring terms, and every second prefix is a result."""
    (axis,), x = job.axes, terms.x
    shape = [*x.shape[:axis], 2 * x.shape[axis], *x.shape[axis + 1 :]]
    pieces = np.stack(pieces_of(x), axis + 1).reshape(shape)
    where = None if terms.where is None else np.repeat(terms.where, 2, axis)
    sums = _from_copies(job, Terms(pieces, pieces, where), job.result, code_of(job.result))
    return sums[(*[slice(None)] * axis, slice(1, None, 2))]


def rounded(job: Job, total: Array) -> Array:
    out, code = np.empty(total.shape, job.result), code_of(job.result)
    terms = code_of(job.working)
    _round_accumulators(job.operation, job.ddof, terms, code, np.ascontiguousarray(total), out)
    return out


def _as_integers(job: Job, terms: Terms, out: Array) -> bool:
    """NumPy's own sum of small integers is exact, and needs no copies."""
    x, _, where = terms
    if job.operation != SUM or job.initial is not None or not job.working == job.result == "d":
        return False
    if not has_exact_sums(x, math.prod(x.shape[axis] for axis in job.axes)):
        return False
    chosen = True if where is None else where
    out[...] = np.add.reduce(x, job.axes, np.int64, keepdims=True, where=chosen)
    return True


def reduce_into(job: Job, terms: Terms, out: Array) -> None:
    """`out` has the job's type, and overlaps no input unless it is softmax's x."""
    if _where_they_lie(job, terms, out, code_of(job.result)) or _as_integers(job, terms, out):
        return
    x, is_whole = terms.x, job.operation in NEED_WHOLE_LINES
    kept = [axis for axis in range(x.ndim) if axis not in job.axes]
    lines = math.prod(x.shape[axis] for axis in kept)
    counts_terms = terms.where is not None and job.operation in COUNT_TERMS
    fits = x.size <= BLOCK and not counts_terms and not _loses_digits(job, terms)
    has_short_lines = x.size > BLOCK and SIDE_BY_SIDE * x.size <= BLOCK * lines and not counts_terms
    if not fits and (has_short_lines or lines > (1 if is_whole else FEW_LINES)):
        for half in _halves(x, kept):
            reduce_into(job, terms.part(half), out[half])
    elif job.operation == CUMSUM and _loses_digits(job, terms):
        out[...] = _prefixes_in_pieces(job, terms)
    elif fits or is_whole:
        out[...] = _from_copies(job, terms, job.result, code_of(job.result))
    else:
        out[...] = rounded(job, accumulate(job, terms))
