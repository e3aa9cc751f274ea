"""Rules for `interpolate`, which resamples one axis at a time. filters.py has the weights."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch._prims_common import suggest_memory_format

from ..._lines import Array
from .._kernels import convert, is_inexact, wide, with_one_nan
from .._rules import kernel, overload_named
from . import filters
from .filters import Filter, Scaling
from .sparse import empty_in_format, multiply_into
from .windows import from_sources, on_device, sum_windows

EXACT_PLACES = 1 << 22  # f32 holds each of so many, with a half added


def _scalings(
    lengths: Sequence[int], sizes: Sequence[int], aligns: bool, factors: Sequence[float | None]
) -> list[Scaling]:
    given = [f if f and f > 0 else None for f in factors] + [None] * (len(sizes) - len(factors))
    return [Scaling(n, m, aligns, f) for n, m, f in zip(lengths, sizes, given, strict=True)]


@lru_cache(maxsize=256)
def _nearest_places(s: Scaling, offset: float) -> tuple[Array, bool]:
    """Also whether each source is repeated a power of two times, where PyTorch's kernels agree."""
    places, times = filters.nearest(s, offset), s.m // s.n
    is_plain = times.bit_count() == 1 and s.m == times * s.n <= EXACT_PLACES
    return places, is_plain and np.array_equal(places, np.arange(s.m) // times)


def _nearest(op: Any, offset: float, x: Tensor, sizes: Sequence[int], *factors: Any) -> Any:
    axes = [_nearest_places(s, offset) for s in _scalings(x.shape[2:], sizes, False, factors)]
    if all(is_plain for _, is_plain in axes):
        if x.itemsize < 4:  # PyTorch may change a 16-bit NaN as it copies it.
            return with_one_nan(op(x, sizes))
        return op(with_one_nan(x.clone()), sizes)
    is_last = suggest_memory_format(x) != torch.contiguous_format
    y = x.movedim(1, -1) if is_last else x
    for dim, (places, _) in reversed(list(enumerate(axes, 2 - is_last))):
        y = y.index_select(dim, on_device(places, x.device))
    return with_one_nan(y.movedim(-1, 1) if is_last else y)


def _check_gradient(g: Tensor, sizes: Sequence[int], shape: Sequence[int]) -> None:
    if g.shape != (*shape[:2], *sizes):
        raise RuntimeError(f"a gradient of shape {tuple(g.shape)} does not suit the size {sizes}")


def _nearest_backward(
    offset: float, g: Tensor, sizes: Sequence[int], shape: Sequence[int], *factors: Any
) -> Tensor:
    _check_gradient(g, sizes, shape)
    places = (_nearest_places(s, offset)[0] for s in _scalings(shape[2:], sizes, False, factors))
    axes = [from_sources(sources).transposed() for sources in places]
    return sum_windows(empty_in_format(g, shape[2:]), g, axes)


for _axes in (1, 2, 3):
    for _name, _offset in (("upsample_nearest", 0.0), ("_upsample_nearest_exact", 0.5)):
        _op = overload_named(f"{_name}{_axes}d")
        kernel(f"{_name}{_axes}d", integers=True)(partial(_nearest, _op, _offset))
        kernel(f"{_name}{_axes}d_backward")(partial(_nearest_backward, _offset))


@lru_cache(maxsize=256)
def _matrix(
    taps_of: Filter, s: Scaling, dtype: torch.dtype, device: torch.device
) -> tuple[Tensor, Tensor, Tensor]:
    """The places, sources and weights. Of two linear weights, the smaller is 1 less the rounded
    larger, so a result lies between its sources."""
    sources, exact = taps_of(s)
    weights: Any = exact.astype(np.float32 if dtype == torch.float32 else np.float64)
    if taps_of is filters.linear:
        weights = np.where(weights < weights[:, ::-1], 1 - weights[:, ::-1], weights)
    places, taps = weights.nonzero()
    columns = places, sources[places, taps], weights[places, taps]
    a, b, c = (on_device(np.ascontiguousarray(column), device) for column in columns)
    return a, b, c


def _resample(taps_of: Filter, x: Tensor, scalings: Sequence[Scaling], is_back: bool) -> Tensor:
    """The last axis goes first, or last in the gradient. One that keeps its length is left."""
    y, axes = x.to(wide(x.dtype)), [(dim, s) for dim, s in enumerate(scalings, 2) if s.m != s.n]
    for dim, s in axes if is_back else reversed(axes):
        places, sources, weights = _matrix(taps_of, s, y.dtype, x.device)
        length, target, source = (s.n, sources, places) if is_back else (s.m, places, sources)
        result = empty_in_format(y, (*y.shape[2:dim], length, *y.shape[dim + 1 :]), x)
        is_full = not is_back and taps_of in (filters.linear, filters.cubic)
        y = multiply_into(
            result if is_full else result.zero_(), y, dim, target, source, weight=weights
        )
    return convert(y, x.dtype) if axes else with_one_nan(empty_in_format(x, x.shape[2:]).copy_(x))


def _forward(op: Any, taps_of: Filter, x: Tensor, sizes: Any, aligns: bool, *factors: Any) -> Any:
    if not is_inexact(x.dtype):
        return op(x, sizes, aligns, *factors)
    return _resample(taps_of, x, _scalings(x.shape[2:], sizes, aligns, factors), False)


def _backward(
    taps_of: Filter, g: Tensor, sizes: Any, shape: Any, aligns: bool, *factors: Any
) -> Tensor:
    _check_gradient(g, sizes, shape)
    return _resample(taps_of, g, _scalings(shape[2:], sizes, aligns, factors), True)


def _areas(x: Tensor, sizes: Sequence[int], *factors: Any) -> Any:
    if not is_inexact(x.dtype):
        return torch.ops.aten._upsample_inter_area2d.default(x, sizes, *factors)
    scalings = _scalings(x.shape[2:], sizes, False, factors)
    shrinks = all(s.scaled(1.0) >= 1 for s in scalings)
    return _resample(filters.overlaps if shrinks else filters.first_overlap, x, scalings, False)


FILTERS = {
    "upsample_linear1d": filters.linear,
    "upsample_bilinear2d": filters.linear,
    "upsample_trilinear3d": filters.linear,
    "upsample_bicubic2d": filters.cubic,
    "_upsample_bilinear2d_aa": filters.smooth_linear,
    "_upsample_bicubic2d_aa": filters.smooth_cubic,
    "_upsample_lanczos2d_aa": filters.lanczos,
}
for _name, _taps_of in FILTERS.items():
    if hasattr(torch.ops.aten, _name):  # Lanczos's filter is new.
        kernel(_name)(partial(_forward, overload_named(_name), _taps_of))
        kernel(f"{_name}_backward")(partial(_backward, _taps_of))
kernel("_upsample_inter_area2d")(_areas)
