"""Rules for histograms. Counts are exact, and a sum of weights is rounded once."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .._chains import chained
from .._kernels import Unserved
from .._keys import MODE, excluding
from .._rules import amended, formula
from .._tracing import where
from .sparse import multiply_into


@amended("bincount", integers=True)
def _bincount(x: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    counts = x.bincount(minlength=minlength)
    if weights is None or (not len(x) and weights.shape == x.shape):
        return counts
    if weights.shape != x.shape:
        raise RuntimeError("bincount takes one weight for each number")
    if weights.is_complex():
        raise Unserved("its weights are complex")
    weights = weights if weights.dtype == torch.float32 else weights.double()
    return multiply_into(weights.new_zeros(counts.shape), weights, 0, x)


def _limits(x: Tensor, given: Sequence[float] | None, margin: float) -> tuple[float, float]:
    """They are numbers of x's type, or else a margin away from one."""
    if given is None:
        given = torch.stack(x.aminmax()).tolist() if x.numel() else (0, 1)
    low, high = torch.tensor(given, dtype=torch.float64, device="cpu").to(x.dtype).tolist()
    if not math.isfinite(low) or not math.isfinite(high):
        raise RuntimeError(f"the range [{low}, {high}] of a histogram is not finite")
    margin = max(margin, math.ulp(low)) if low == high else 0
    return low - margin, high + margin


@chained
def _bins_of(x: Tensor, bins: int, low: float, high: float, dtype: torch.dtype) -> Any:
    """A number that is outside goes to one more bin."""
    numbers, unit = x.to(torch.float64), 1 if math.isfinite((high - low) * bins) else 2.0**-64
    places = (numbers * unit - low * unit) * bins / (high * unit - low * unit)
    places = where(places > 0, where(places < bins, places.floor(), bins - 1), 0)
    return where((numbers >= low) & (numbers <= high), places, bins).to(dtype)


@formula("histc")
def _histc(x: Tensor, bins: int = 100, low: float = 0, high: float = 0) -> Tensor:
    if not x.is_floating_point():
        raise Unserved("it has integers, and limits that are not")
    low, high = _limits(x, None if low == high else (low, high), 1)
    places = _bins_of(
        x.flatten(), bins, low, high, torch.float32 if bins < 2**24 else torch.float64
    )
    with excluding(MODE):  # They are whole numbers, in range.
        places = places.long()
        ones = places.new_ones(()).expand(places.shape)
        counts: Tensor = places.new_zeros(bins + 1).scatter_add_(0, places, ones)
    return counts[:bins].to(x.dtype)


@formula("_histogramdd_bin_edges")
def _edges(x: Tensor, bins: Sequence[int], range: Any = None, **_: Any) -> list[Tensor]:
    edges = []
    for axis, count in enumerate(bins):
        limits = _limits(x[..., axis], range and range[2 * axis : 2 * axis + 2], 0.5)
        edges.append(torch.linspace(*limits, count + 1, dtype=x.dtype, device=x.device))
    return edges


@formula("_histogramdd_from_bin_tensors")
def _between(x: Tensor, edges: Any, weight: Tensor | None = None, density: bool = False) -> Tensor:
    """A bin has its lower edge, and the last one has both."""
    points, shape = x.reshape(-1, len(edges)), [len(e) - 1 for e in edges]
    places = points.new_zeros(len(points), dtype=torch.int64)
    is_inside = places == 0
    for numbers, e in zip(points.unbind(1), edges, strict=True):
        is_inside &= (numbers >= e[0]) & (numbers <= e[-1])
        along = torch.searchsorted(e[1:-1].contiguous(), numbers.contiguous(), right=True)
        places = places * (len(e) - 1) + along
    terms = is_inside.long() if weight is None else weight.flatten().where(is_inside, 0)
    counts = terms.new_zeros(math.prod(shape)).index_add_(0, places, terms).view(shape)
    if not density:
        return counts.to(x.dtype)
    shares = counts.double() / counts.double().sum()
    for axis, e in enumerate(edges):
        shares = shares / e.double().diff().view(-1, *[1] * (len(edges) - 1 - axis))
    return shares.to(x.dtype)


@formula("_histogramdd_from_bin_cts")
def _in_equal_bins(x: Tensor, bins: Sequence[int], range: Any = None, **options: Any) -> Tensor:
    return _between(x, _edges(x, bins, range), **options)


@formula("histogram.bins_tensor")
def _histogram(x: Tensor, edges: Tensor, **options: Any) -> tuple[Tensor, Tensor]:
    return _between(x, [edges], **options), edges.clone()


@formula("histogram.bin_ct")
def _equal_histogram(x: Tensor, bins: int = 100, range: Any = None, **options: Any) -> Any:
    return _histogram(x, _edges(x[..., None], [bins], range)[0], **options)
