"""Rules that add, multiply or compare terms at indices, which may be repeated.

In place, their cost follows the terms. So they check their own arguments, where a trial of
PyTorch's kernel would copy the destination.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from .._kernels import axes_of, convert, is_inexact, wide, with_one_nan
from .._refusals import check_apart
from .._rules import amended, overload_named
from .elementwise import pointwise
from .scans import last_products
from .sparse import INDEX_TYPES, multiply_into, require_within

Fold = Callable[[Tensor], Tensor]


def apart_from(y: Tensor, x: Tensor) -> Tensor:
    """x, or a copy if writing to y could change it."""
    strides = y.stride()
    if 0 in strides and any(n > 1 and not s for n, s in zip(y.shape, strides, strict=True)):
        raise RuntimeError(
            "unsupported operation: more than one element of the written-to tensor refers to a "
            "single memory location, so clone() it first"
        )
    if x.untyped_storage().data_ptr() != y.untyped_storage().data_ptr():
        return x
    check_apart(y, (x,), False)
    return x.clone()


def joined_axes(y: Tensor, axes: Sequence[int], indices: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """A view of y whose first axis spans these, and the places along it of indices into them."""
    if len(axes) == 1:
        return y.movedim(axes[0], 0), indices[0].long()
    others = [i for i in range(y.ndim) if i not in axes]
    unit = math.gcd(*(y.stride(i) for i in axes if y.shape[i] > 1)) or 1
    places, span = indices[0].new_zeros((), dtype=torch.int64), 1
    for axis, index in zip(axes, indices, strict=True):
        places = places + index.long() * (y.stride(axis) // unit)
        span += (y.shape[axis] - 1) * (y.stride(axis) // unit)
    sizes, strides = [y.shape[i] for i in others], [y.stride(i) for i in others]
    return y.as_strided([span * bool(y.numel()), *sizes], [unit, *strides]), places


def in_groups(index: Tensor) -> list[tuple[Tensor, Tensor]]:
    """The places that have equally many terms, and each one's terms in order."""
    ordered, order = index.sort(stable=True)
    places, counts = ordered.unique_consecutive(return_counts=True)
    starts, groups = counts.cumsum(0) - counts, []
    for count in counts.unique().tolist():
        chosen = counts == count
        terms = starts[chosen, None] + torch.arange(count, device=index.device)
        groups.append((places[chosen], order[terms]))
    return groups


FOLDS: dict[str, Fold] = {
    "prod": lambda lines: last_products(lines, 1)[..., 0],
    "amax": lambda lines: with_one_nan(lines.max(1).values),
    "amin": lambda lines: with_one_nan(lines.min(1).values),
}


def _fold(y: Tensor, dim: int, index: Tensor, terms: Tensor, fold: Fold, has_self: bool) -> None:
    """An axis along which the index does not change stays whole."""
    require_within(index, y.shape[dim])
    axes = [i for i, n in enumerate(index.shape) if n > 1 or i == dim]
    lengths = [index.shape[i] for i in axes]
    indices = list(
        torch.meshgrid([torch.arange(n, device=y.device) for n in lengths], indexing="ij")
    )
    indices[axes.index(dim)] = index.reshape(lengths)
    rows, places = joined_axes(y, axes, indices)
    terms = terms.movedim(axes, list(range(len(axes)))).flatten(0, len(axes) - 1)
    for chosen, some in in_groups(places.flatten()):
        rows[chosen] = fold(
            torch.cat([rows[chosen, None], terms[some]], 1) if has_self else terms[some]
        )


def reduce_at(y: Tensor, dim: int, index: Tensor, terms: Tensor, how: str, has_self: bool) -> None:
    """The three have one shape but along `dim`. The index may have a length of 1 on other axes."""
    if how in FOLDS:
        _fold(y, dim, index, terms, FOLDS[how], has_self)
        return
    counts = None
    if how == "mean":  # Only the entries that have terms are written and read.
        require_within(index, y.shape[dim])
        counts = index.new_empty(*index.shape[:dim], y.shape[dim], *index.shape[dim + 1 :])
        counts.scatter_(dim, index, int(has_self))
        counts.scatter_add_(dim, index, index.new_ones(()).expand(index.shape))
    multiply_into(y, terms, dim, index, divisor=counts, accumulate=has_self)


def _check(y: Tensor, index: Tensor, terms: Tensor, is_shaped: bool, how: str = "sum") -> None:
    if index.dtype not in INDEX_TYPES or terms.dtype != y.dtype:
        raise RuntimeError(f"{terms.dtype} cannot go to {y.dtype} at indices of {index.dtype}")
    if not is_shaped:
        shapes = (tuple(z.shape) for z in (terms, y, index))
        raise RuntimeError("terms of shape {} cannot go to {} at indices of {}".format(*shapes))
    if how not in ("sum", "mean", *FOLDS) or (y.is_complex() and how in ("amax", "amin")):
        raise RuntimeError(f"a scatter of {y.dtype} cannot reduce by {how}")


def _along(y: Tensor, dim: int, index: Tensor, terms: Tensor, how: str) -> tuple[Any, ...]:
    """The checked arguments of index_add or index_reduce, as `reduce_at` takes them."""
    [dim] = axes_of(y, dim) or [0]
    shape = (*y.shape[:dim], index.numel(), *y.shape[dim + 1 :])
    is_shaped = index.ndim < 2 and terms.ndim == y.ndim and (terms.shape or (1,)) == shape
    _check(y, index, terms, is_shaped, how)
    index = apart_from(y, index).long().reshape([n if i == dim else 1 for i, n in enumerate(shape)])
    terms = apart_from(y, terms)
    return (y, dim, index, terms) if y.ndim else (y[None], dim, index, terms[None])


def _index_add(y: Tensor, dim: int, index: Tensor, terms: Tensor, alpha: Any = 1) -> None:
    y, dim, index, terms = _along(y, dim, index, terms, "sum")
    if alpha != 1:
        if isinstance(alpha, complex) and not y.is_complex():
            raise RuntimeError(f"terms of {y.dtype} cannot have a complex factor")
        terms = pointwise("mul", terms.to(wide(y.dtype)), alpha)
    if terms.dtype == y.dtype:
        multiply_into(y, terms, dim, index, accumulate=True)
        return
    places, index = index.flatten().unique(return_inverse=True)
    rows = y.index_select(dim, places).to(terms.dtype)
    multiply_into(rows, terms, dim, index, accumulate=True)
    y.index_copy_(dim, places, convert(rows, y.dtype))


def _index_reduce(
    y: Tensor, dim: int, index: Tensor, terms: Tensor, how: str, include_self: bool = True
) -> None:
    if how == "sum" or y.is_complex():
        raise RuntimeError(f"index_reduce cannot reduce {y.dtype} by {how}")
    given = _along(y, dim, index, terms, how)
    if terms.numel():
        reduce_at(*given, how, include_self)  # type: ignore[call-arg]


def _scatter_reduce(
    y: Tensor, dim: int, index: Tensor, terms: Tensor, how: str = "sum", include_self: bool = True
) -> None:
    [dim] = axes_of(y, dim) or [0]
    if not index.numel():
        _check(y, index.long(), terms, True, how)
        return
    y, index, terms = torch.atleast_1d(y, apart_from(y, index), apart_from(y, terms))
    limits = [*y.shape[:dim], index.shape[min(dim, index.ndim - 1)], *y.shape[dim + 1 :]]
    sizes = zip(index.shape, limits, terms.shape, strict=False)
    is_shaped = y.ndim == index.ndim == terms.ndim and all(k <= min(n, m) for k, n, m in sizes)
    _check(y, index, terms, is_shaped, how)
    used = [slice(n) for n in index.shape]
    distinct = [slice(None if s or i == dim else 1) for i, s in enumerate(index.stride())]
    y = y[(*used[:dim], slice(None), *used[dim + 1 :])]
    reduce_at(y, dim, index[tuple(distinct)].long(), terms[tuple(used)], how, include_self)


def _scatter(y: Tensor, dim: int, index: Tensor, terms: Any, reduce: str) -> None:
    if not isinstance(terms, Tensor):
        if isinstance(terms, complex) and not y.is_complex():
            raise RuntimeError(f"a complex number cannot go to {y.dtype}")
        exact = torch.complex128 if y.is_complex() else torch.float64
        terms = convert(y.new_full((), terms, dtype=exact), y.dtype).expand(index.shape)
    _scatter_reduce(y, dim, index, terms, {"add": "sum", "multiply": "prod"}[reduce])


def _serve(op: Any, change: Callable[..., None], x: Tensor, *arguments: Any, **options: Any) -> Any:
    if not is_inexact(x.dtype):
        return op(x, *arguments, **options)
    y = x if op._schema.is_mutable else x.clone(memory_format=torch.contiguous_format)
    change(y, *arguments, **options)
    return y


CHANGES: dict[str, Callable[..., None]] = {
    "index_add index_add_": _index_add,
    "index_reduce index_reduce_": _index_reduce,
    "scatter_add scatter_add_ scatter_reduce.two scatter_reduce_.two": _scatter_reduce,
    "scatter.reduce scatter_.reduce scatter.value_reduce scatter_.value_reduce": _scatter,
}
for _names, _change in CHANGES.items():
    for _name in _names.split():
        amended(_name)(partial(_serve, overload_named(_name), _change))
