"""Rules for an embedding's gradient, and for bags of embeddings."""

from typing import Any

import torch
from torch import Tensor

from .._kernels import Unserved, convert, dot, wide, with_one_nan
from .._rules import amended, kernel
from .elementwise import pointwise
from .scatters import in_groups
from .sparse import INDEX_TYPES, multiply_into, require, require_within

SUM, MEAN, MAX = range(3)  # PyTorch's modes


def _frequencies(index: Tensor, count: int) -> Tensor:
    return index.new_zeros(count).index_add_(0, index, torch.ones_like(index)).clamp_(1)


@kernel("embedding_dense_backward")
def _embedding_backward(
    g: Tensor, index: Tensor, count: int, padding: int, averages: bool
) -> Tensor:
    index = index.flatten().long()
    terms = convert(g, wide(g.dtype) if averages else g.dtype).reshape(len(index), g.shape[-1])
    is_kept = (index != padding).to(wide(g.dtype).to_real()) if padding >= 0 else None
    rows = multiply_into(terms.new_zeros(count, g.shape[-1]), terms, 0, index, weight=is_kept)
    if averages:
        rows = pointwise("div", rows, _frequencies(index, count)[:, None])
    return convert(rows, g.dtype)


def _check_bags(table: Tensor, index: Tensor, offsets: Tensor, mode: int, weights: Any) -> None:
    if table.ndim != 2 or index.ndim != 1 or offsets.ndim != 1 or not table.is_floating_point():
        raise RuntimeError("embedding_bag takes a real matrix, and vectors of indices and offsets")
    if index.dtype not in INDEX_TYPES or offsets.dtype not in INDEX_TYPES:
        raise RuntimeError("the indices and offsets of embedding_bag must be int32 or int64")
    if weights is not None and (mode, weights.dtype, weights.shape) != (
        SUM,
        table.dtype,
        index.shape,
    ):
        raise RuntimeError("only a sum takes weights, one for each index and in the table's type")
    is_sound = (offsets[:1] == 0).all() & (offsets.diff() >= 0).all()
    require(is_sound & (offsets <= len(index)).all(), "the offsets must rise from 0 within indices")


def _factors(
    index: Tensor, bag: Tensor, count: int, padding: int, weights: Any, like: Tensor
) -> Any:
    """The terms' weights, which are zero for padding and beyond the last bag."""
    is_kept = (index != padding) & (bag >= 0) & (bag < count)
    dtype = wide(like.dtype)
    return is_kept.to(dtype) if weights is None else weights.to(dtype).where(is_kept, 0)


def _maxima(y: Tensor, table: Tensor, index: Tensor, bag: Tensor) -> Tensor:
    """Returns the rows that they come from."""
    require_within(index, len(table))
    rows = index.new_zeros(y.shape)
    for bags, terms in in_groups(bag):
        values, places = table[index[terms]].max(1)
        y[bags], rows[bags] = with_one_nan(values), index[terms].gather(1, places)
    return rows


@amended("_embedding_bag _embedding_bag_forward_only")
def _embedding_bag(
    table: Tensor,
    index: Tensor,
    offsets: Tensor,
    scales: bool = False,
    mode: int = SUM,
    sparse: bool = False,
    weights: Tensor | None = None,
    has_end: bool = False,
    padding: int = -1,
) -> Any:
    _check_bags(table, index, offsets, mode, weights)
    index, count, dtype = index.long(), len(offsets) - has_end, index.dtype
    terms = torch.arange(len(index), device=index.device)
    bag = torch.searchsorted(offsets.long().contiguous(), terms, right=True) - 1
    y, sizes = table.new_zeros(count, table.shape[1]), index.new_zeros(count)
    rows = torch.zeros_like(sizes)
    if count:
        factors = _factors(index, bag, count, padding, weights, table)
        target, is_kept = bag.clamp(max=count - 1), factors != 0
        sizes.index_add_(0, target, is_kept.long())
        if mode == MAX:
            rows = _maxima(y, table, index[is_kept], bag[is_kept])
        else:
            divisor = sizes.clamp(1) if mode == MEAN else None
            multiply_into(y, table, 0, target, index, weight=factors, divisor=divisor)
    return y, bag.to(dtype), sizes.to(dtype), rows.to(dtype)


@kernel("_embedding_bag_dense_backward")
def _bags_dense_backward(
    g: Tensor,
    index: Tensor,
    bag: Tensor,
    sizes: Tensor,
    rows: Tensor,
    count: int,
    scales: bool,
    mode: int,
    weights: Tensor | None,
    padding: int = -1,
) -> Tensor:
    if not g.numel():
        return g.new_zeros(count, g.shape[1])
    if mode == MAX:
        terms = g.masked_fill(sizes[:, None] == 0, 0)
        return multiply_into(g.new_zeros(count, g.shape[1]), terms, 0, rows)
    terms = pointwise("div", g.to(wide(g.dtype)), sizes.clamp(1)[:, None]) if mode == MEAN else g
    y = multiply_into(
        terms.new_zeros(count, g.shape[1]),
        terms,
        0,
        index,
        bag.clamp(max=len(g) - 1),
        weight=_factors(index, bag, len(g), padding, weights, g),
        divisor=_frequencies(index.long(), count) if scales else None,
    )
    return convert(y, g.dtype)


@kernel("_embedding_bag_backward")
def _bags_backward(g: Tensor, index: Tensor, _: Tensor, *arguments: Any) -> Tensor:
    bag, sizes, rows, count, scales, mode, sparse, *rest = arguments
    if sparse:
        raise Unserved("the gradient is sparse")
    return _bags_dense_backward(g, index, bag, sizes, rows, count, scales, mode, *rest)


@kernel("_embedding_bag_per_sample_weights_backward")
def _weights_backward(
    g: Tensor, table: Tensor, index: Tensor, _: Tensor, bag: Tensor, mode: int, padding: int = -1
) -> Tensor:
    if not len(g):
        return g.new_zeros(index.shape)
    products = dot(g[bag.clamp(max=len(g) - 1)], table[index], [1])[:, 0]
    return products.masked_fill_(_factors(index, bag, len(g), padding, None, g) == 0, 0)
