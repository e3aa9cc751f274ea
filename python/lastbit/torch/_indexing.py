"""Rules for writes and sums at indices, which may be repeated.

PyTorch's threads race for a repeated place. Here the last value wins in a write, because every
writer is given that value, and a sum is rounded once.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from .._lines import SUM
from ._elementwise import pointwise
from ._kernels import Unserved, convert, is_inexact, reduce, wide
from ._refusals import check_apart
from ._rules import amended, aten, kernel, overload_named

NEED_OTHER_MEMORY = ("index_add_", "scatter_add_")  # than their inputs'


def _as_bits(x: Tensor) -> Tensor:
    """PyTorch gathers and scatters bf16 by way of f32, and some processors then change a NaN."""
    return x.view(torch.int16) if x.dtype == torch.bfloat16 else x


@amended("gather")
def _gather(x: Tensor, dim: int, index: Tensor, sparse_grad: bool = False) -> Tensor:
    return _as_bits(x).gather(dim, index).view(x.dtype)


def _last_writers(places: Tensor) -> Tensor | None:
    """For each entry, where its line last has the same place. None if no place is repeated."""
    if places.shape[-1] < 2:
        return None
    ordered, order = places.contiguous().sort(stable=True)
    if not (ordered[..., 1:] == ordered[..., :-1]).any():
        return None
    return order.gather(-1, torch.searchsorted(ordered, places.contiguous(), right=True) - 1)


def _winning(values: Tensor, places: Tensor, dim: int) -> Tensor:
    """`values` has the shape of `places`, or more. Each line along `dim` is written by itself."""
    last = _last_writers(places.movedim(dim, -1)) if places.ndim and places.numel() else None
    return values if last is None else _gather(values, dim, last.movedim(-1, dim))


def _scatter(op: Any, x: Tensor, dim: int, index: Tensor, values: Tensor) -> Any:
    if x.dtype != values.dtype:
        raise RuntimeError(f"scatter cannot write {values.dtype} to {x.dtype}")
    result = op(_as_bits(x), dim, index, _as_bits(_winning(values, index, dim)))
    return x if op._schema.is_mutable else result.view(x.dtype)


def _scatter_number(op: Any, x: Tensor, dim: int, index: Tensor, number: Any) -> Any:
    is_changed = x.dtype == torch.bfloat16 and number != number
    if is_changed:
        number = _as_bits(x.new_full((), number)).item()
    result = op(_as_bits(x) if is_changed else x, dim, index, number)
    return x if op._schema.is_mutable else result.view(x.dtype)


def _index_copy(op: Any, x: Tensor, dim: int, index: Tensor, values: Tensor) -> Any:
    is_sound = index.ndim == 1 and values.ndim and values.shape[dim] == len(index)
    last = _last_writers(index) if is_sound else None
    return op(x, dim, index, values if last is None else values.index_select(dim, last))


def _put(op: Any, x: Tensor, index: Tensor, values: Tensor, accumulate: bool = False) -> Any:
    if accumulate and is_inexact(x.dtype):
        raise Unserved("it accumulates; index_put has a rule")
    if not accumulate and index.numel() == values.numel() and x.numel():
        values = _winning(values.flatten(), index.flatten() % x.numel(), 0)
    return op(x, index, values, accumulate)


def _winning_at(x: Tensor, indices: Sequence[Tensor | None], values: Tensor) -> Tensor:
    """For x[indices] = values."""
    given = [i for i in indices if i is not None]
    masks = (torch.bool, torch.uint8)
    if values.numel() < 2 or not x.numel() or all(i.dtype in masks or not i.ndim for i in given):
        return values
    by_axis: list[Tensor | None] = []
    for i in indices:
        by_axis += i.nonzero().unbind(1) if i is not None and i.dtype in masks else [i]
    axes, places = [], torch.zeros((), dtype=torch.int64, device=x.device)
    for axis, i in enumerate(by_axis):
        if i is not None:
            axes.append(axis)
            places = places * x.shape[axis] + i.to(x.device, torch.int64) % x.shape[axis]
    last = _last_writers(places.flatten())
    if last is None:
        return values
    # The indices' own axes stand where they were if they were together, and otherwise first.
    first = axes[0] if axes[-1] - axes[0] < len(axes) else 0
    others = [n for axis, n in enumerate(x.shape) if axis not in axes]
    shape = [*others[:first], *places.shape, *others[first:]]
    values = values.expand([1] * (values.ndim - len(shape)) + shape)
    lines = values.reshape(*others[:first], len(last), *others[first:])
    return lines.index_select(first, last.to(values.device)).view(shape)


def _index_put(
    op: Any, x: Tensor, indices: Any, values: Tensor, accumulate: bool = False, *unsafe: bool
) -> Any:
    if not accumulate:
        return op(x, indices, _winning_at(x, indices, values), False, *unsafe)
    if not is_inexact(x.dtype):
        return op(x, indices, values, True, *unsafe)
    if values.dtype != x.dtype:
        raise RuntimeError(f"index_put cannot add {values.dtype} to {x.dtype}")
    result = _add_at(x, lambda places: aten.index(places, indices), values.to(x.device))
    if not op._schema.is_mutable:
        return result
    check_apart(x, (values,), False)
    return x.copy_(result)


WRITES: dict[str, Callable[..., Any]] = {
    "scatter.src scatter_.src": _scatter,
    "scatter.value scatter_.value": _scatter_number,
    "index_copy index_copy_": _index_copy,
    "put put_": _put,
    "index_put index_put_ _index_put_impl _index_put_impl_ _unsafe_index_put": _index_put,
}
for _names, _rule in WRITES.items():
    for _name in _names.split():
        amended(_name, integers=True)(partial(_rule, overload_named(_name)))


def _unpool(op: Any, x: Tensor, index: Tensor, size: Sequence[int], *rest: Any) -> Any:
    if x.shape == index.shape and x.ndim > len(size):
        x = _winning(x.flatten(-len(size)), index.flatten(-len(size)), -1).view(x.shape)
    return op(x, index, size, *rest)


for _name in ("max_unpool2d", "max_unpool3d"):
    amended(_name)(partial(_unpool, overload_named(_name)))


def _add_rows(rows: Tensor, index: Tensor, terms: Tensor) -> Tensor:
    """Adds terms[i] to rows[index[i]], in place. Each entry's sum is rounded once.

    The rows that get the same number of terms are summed in one call.
    """
    if index.numel() and not 0 <= index.min() <= index.max() < len(rows):
        raise IndexError(f"an index is out of range for a length of {len(rows)}")
    places, order = index.long().sort()
    places, counts = places.unique_consecutive(return_counts=True)
    starts = counts.cumsum(0) - counts
    for count in counts.unique().tolist():
        chosen = counts == count
        some = order[starts[chosen, None] + torch.arange(count, device=rows.device)]
        lines = torch.cat([rows[places[chosen], None], terms[some]], 1)
        rows[places[chosen]] = reduce(SUM, lines, [1])[:, 0]
    return rows


def _add_at(x: Tensor, select: Any, terms: Tensor) -> Tensor:
    """`select` picks from a tensor of x's shape the entries that the terms go to."""
    places = select(torch.arange(x.numel(), device=x.device).view(x.shape))
    flat = x.flatten().clone()
    return _add_rows(flat, places.flatten(), terms.expand(places.shape).flatten()).view(x.shape)


@kernel("embedding_dense_backward")
def _embedding_backward(
    g: Tensor, index: Tensor, count: int, padding: int, averages: bool
) -> Tensor:
    kept = index != padding
    terms = convert(g[kept], wide(g.dtype) if averages else g.dtype)
    rows = _add_rows(terms.new_zeros(count, g.shape[-1]), index[kept], terms)
    if averages:
        rows = pointwise("div", rows, index.flatten().bincount(minlength=count).clamp(1)[:, None])
    return convert(rows, g.dtype)


@kernel("index_add")
def _index_add(x: Tensor, dim: int, index: Tensor, terms: Tensor, alpha: Any = 1) -> Any:
    if not is_inexact(x.dtype):
        return torch.index_add(x, dim, index, terms, alpha=alpha)
    result = x.to(x.dtype if alpha == 1 else wide(x.dtype), copy=True)
    rows, terms = (torch.atleast_1d(y).movedim(dim, 0) for y in (result, terms.to(result.dtype)))
    _add_rows(rows, index.flatten(), terms if alpha == 1 else pointwise("mul", terms, alpha))
    return convert(result, x.dtype)


@kernel("scatter_add")
def _scatter_add(x: Tensor, dim: int, index: Tensor, terms: Tensor) -> Tensor:
    if not index.numel():
        return x.clone()
    used = terms[tuple(map(slice, index.shape))] if terms.ndim else terms
    return _add_at(x, lambda places: places.gather(dim, index), used)
