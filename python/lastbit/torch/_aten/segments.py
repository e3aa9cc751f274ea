"""Rules for reductions over segments."""

import math
from typing import Any

import torch
from torch import Tensor

from .._kernels import convert
from .._rules import formula, kernel
from .scatters import reduce_at
from .sparse import multiply_into, require, require_within


def _segments(data: Tensor, lengths: Any, offsets: Any) -> tuple[Tensor, Tensor]:
    """The segment of each term, which is one past the last if it has none, and their lengths."""
    if offsets is None:
        offsets = torch.nn.functional.pad(lengths.long().cumsum(-1), (1, 0))
    offsets, count = offsets.long().contiguous(), data.shape[offsets.ndim - 1]
    lengths, trailing = offsets.diff(), (..., *[None] * (data.ndim - offsets.ndim))
    require((lengths >= 0).all(), "a segment has a negative length")
    require_within(offsets, count + 1)
    places = torch.arange(count, device=data.device).expand(*offsets.shape[:-1], count)
    index = torch.searchsorted(offsets, places.contiguous(), right=True) - 1
    return (index % offsets.shape[-1])[trailing], lengths[trailing]


SEGMENT_REDUCTIONS = {
    "sum": ("sum", 0),
    "mean": ("sum", 0),
    "prod": ("prod", 1),
    **dict.fromkeys(("max", "amax"), ("amax", -math.inf)),
    **dict.fromkeys(("min", "amin"), ("amin", math.inf)),
}


@kernel("segment_reduce")
def _segment_reduce(
    data: Tensor,
    reduce: str,
    lengths: Any = None,
    indices: Any = None,
    offsets: Any = None,
    axis: int = 0,
    unsafe: bool = False,
    initial: Any = None,
) -> Tensor:
    dim, (how, start) = axis % data.ndim, SEGMENT_REDUCTIONS[reduce]
    if offsets is None and not unsafe:
        require((lengths.sum(-1) == data.shape[dim]).all(), "the lengths do not add up to the axis")
    index, lengths = _segments(data, lengths, offsets)
    count = lengths.shape[dim]
    first = data.new_full((), start if initial is None else initial, dtype=torch.float64)
    y = convert(first, data.dtype).repeat(*data.shape[:dim], count + 1, *data.shape[dim + 1 :])
    if reduce == "mean":
        divisor = torch.cat([lengths, lengths.new_ones(lengths.sum(dim, True).shape)], dim)
        multiply_into(y, data, dim, index, divisor=divisor, accumulate=True)
    elif data.numel():
        reduce_at(y, dim, index, data, how, True)
    y = y.narrow(dim, 0, count).contiguous()
    return y.masked_fill_(lengths == 0, math.nan) if reduce == "mean" and initial is None else y


@formula("_segment_reduce_backward")
def _segment_reduce_backward(
    g: Tensor,
    y: Tensor,
    data: Tensor,
    reduce: str,
    lengths: Any = None,
    offsets: Any = None,
    axis: int = 0,
    initial: Any = None,
) -> Tensor:
    """Equal extremes share the gradient. That of a factor is the product of the others."""
    dim = axis % data.ndim
    index, lengths = _segments(data, lengths, offsets)
    index = index.expand(data.shape)
    shape = (*g.shape[:dim], g.shape[dim] + 1, *g.shape[dim + 1 :])

    def spread(x: Tensor) -> Tensor:
        padded = x.new_zeros(shape)
        padded.narrow(dim, 0, g.shape[dim]).copy_(x)
        return padded.gather(dim, index)

    def counted(marks: Tensor) -> Tensor:
        return index.new_zeros(shape).scatter_add_(dim, index, marks.long()).gather(dim, index)

    if reduce in ("sum", "mean"):
        return spread(g / lengths.clamp(1) if reduce == "mean" else g)
    if reduce != "prod":
        wins = data.isnan() | (data == spread(y))
        return torch.where(wins, spread(g) / counted(wins), 0)
    is_lost = (data == 0) | ~data.isfinite()
    factors, first = data.masked_fill(is_lost, 1), 1 if initial is None else initial
    rest = (
        data.new_full(shape, first).scatter_reduce(dim, index, factors, "prod").gather(dim, index)
    )
    rest = rest / factors
    for value in (0, math.inf, -math.inf, math.nan):
        marks = data.isnan() if math.isnan(value) else data == value
        rest = rest * torch.pow(value, (counted(marks) - marks.long()).to(rest.dtype))
    return (spread(g) * rest).masked_fill(index == g.shape[dim], 0)
