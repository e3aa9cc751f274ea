"""Rules for the operators that choose among numbers by their order.

PyTorch's choice among equal numbers, between 0 and -0 and among NaNs depends on the processor, and
even on the place in a tensor. Here the lowest index wins, and a NaN is the one NaN.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from .. import _tracing
from .._chains import Chain, chained
from .._kernels import axes_of, is_all_nonzero, may_have, with_one_nan
from .._rules import amended, aten, chain, frequent, overload_named, result_type
from .._tracing import apply, where


def _first_places(x: Tensor, values: Tensor, dim: int) -> Tensor:
    """Where each line first has its value, which has the line's axis with a length of 1."""
    is_match = (x == values) | (x.isnan() & values.isnan())
    return is_match.view(torch.uint8).argmax(dim, keepdim=True)


@amended("sort.stable", integers=True)
def _sort(x: Tensor, stable: Any = None, dim: int = -1, descending: bool = False) -> Any:
    return aten.sort.stable(with_one_nan(x.clone()), stable=True, dim=dim, descending=descending)


amended("sort", integers=True)(lambda x, *arguments: _sort(x, True, *arguments))


@amended("topk", integers=True)
def topk(x: Tensor, k: int, dim: int = -1, largest: bool = True, _: bool = True) -> Any:
    """If the first k + 1 are all different there is one answer, and no need to sort the rest."""
    if not x.ndim or not 0 < k <= x.shape[dim]:
        return aten.topk.default(x, k, dim, largest)
    values, places = aten.topk.default(x, min(k + 1, x.shape[dim]), dim, largest)
    lines = values.movedim(dim, -1)
    if may_have(lines[..., 1:] == lines[..., :-1]) or may_have(lines.isnan()):
        values, places = _sort(x, True, dim, largest)
    return values.narrow(dim, 0, k).contiguous(), places.narrow(dim, 0, k).contiguous()


def _with_places(op: Any, count: int, x: Tensor, *arguments: Any) -> Any:
    """`count` arguments come between x and the dimension."""
    values, places = op(x, *arguments)
    if x.ndim and x.numel():
        dim = arguments[count] if len(arguments) > count else -1
        kept = values if values.ndim == x.ndim else values.unsqueeze(dim)
        first = _first_places(x, kept, dim)
        values, places = x.gather(dim, first).view(values.shape), first.view(places.shape)
    return with_one_nan(values), places


for _name in ("kthvalue", "median.dim", "nanmedian.dim", "mode"):
    amended(_name, integers=True)(partial(_with_places, overload_named(_name), _name == "kthvalue"))


def _with_first_zero(values: Tensor, x: Tensor, dim: int | Sequence[int] | None = None) -> Tensor:
    """Each of `values` is an entry of x, from a line along `dim`."""
    if x.ndim and x.numel() and not is_all_nonzero(values):
        axes = axes_of(x, dim)
        lines = x.movedim(axes, list(range(-len(axes), 0))).flatten(-len(axes))
        first = _first_places(lines, values.reshape(*lines.shape[:-1], 1), -1)
        values.copy_(lines.gather(-1, first).view(values.shape))
    return with_one_nan(values)


def _extreme(op: Any, x: Tensor, *arguments: Any) -> Tensor:
    return _with_first_zero(op(x, *arguments), x, *arguments[:1])


for _name in ("amax", "amin", "max", "min", "median", "nanmedian"):
    amended(_name)(partial(_extreme, overload_named(_name)))


@amended("aminmax")
def _aminmax(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    return tuple(_with_first_zero(y, x, dim) for y in x.aminmax(dim=dim, keepdim=keepdim))


def _unique(op: Any, x: Tensor, *arguments: Any) -> Any:
    """If there are zeros of both signs, they are all +0."""
    signs = x[x == 0].signbit()
    x = x.masked_fill(x == 0, 0) if not signs.all() else x.clone()
    return op(with_one_nan(x), *arguments)


for _name in ("_unique", "_unique2", "unique_dim"):
    amended(_name)(partial(_unique, overload_named(_name)))


def _selecting(op: Any, *arguments: Any) -> Any:
    """PyTorch defines these but for the NaN, which 16-bit vectors change on the way through f32."""
    results = op(*arguments)
    with_one_nan(results[0] if isinstance(results, tuple) else results)
    return results


for _name in ("frexp.Tensor", "max.dim", "min.dim", "nextafter", "threshold", "threshold_"):
    amended(_name)(partial(_selecting, overload_named(_name)))


def _clamping(op: Any, has_zero: bool, x: Tensor, *bounds: Any) -> Tensor:
    """A bound of zero is +0, and wins over -0."""
    return with_one_nan(op(x, *bounds), 0.0 if has_zero or 0 in bounds else -0.0)


for _name in ("clamp", "clamp_max", "clamp_min", "hardtanh", "relu"):
    for _form in (_name, f"{_name}_"):
        amended(_form)(partial(_clamping, overload_named(_form), _name == "relu"))


def _alike(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    dtype = result_type(a, b)
    return a.to(dtype), b.to(dtype)


def _either(function: str, a: Tensor, b: Tensor) -> Any:
    """As in IEEE 754, -0 is less than 0."""
    return apply(function, result_type(a, b), *_alike(a, b))


@chained
def _chosen_or_nan(function: str, a: Tensor, b: Tensor) -> Any:
    return where(a.isnan() | b.isnan(), math.nan, apply(function, a.dtype, a, b))


def _either_or_nan(function: str, a: Tensor, b: Tensor) -> Tensor:
    chosen: Tensor = _chosen_or_nan(function, *_alike(a, b))
    return chosen


for _name, _function in (("fmax", "max"), ("fmin", "min")):
    frequent(_name)(partial(_either, _function))
frequent("maximum clamp_min.Tensor")(partial(_either_or_nan, "max"))
frequent("minimum clamp_max.Tensor")(partial(_either_or_nan, "min"))


@frequent("clamp.Tensor")
def _clamp(x: Tensor, low: Tensor | None = None, high: Tensor | None = None) -> Tensor:
    dtype = result_type(x, *(bound for bound in (low, high) if bound is not None))
    y = x.to(dtype) if low is None else _either_or_nan("max", x.to(dtype), low.to(dtype))
    return y if high is None else _either_or_nan("min", y, high.to(dtype))


# At a NaN, PyTorch's vectors and its loops over the last few numbers take different sides.
@chain("hardshrink")
def _hardshrink(x: Tensor, width: float = 0.5) -> Any:
    return where(x.abs() <= width, 0, x) * 1


@chain("hardshrink_backward softshrink_backward")
def _shrink_backward(g: Tensor, x: Tensor, width: float) -> Any:
    return where(x.abs() <= width, 0, g) * 1


@amended("hardtanh_backward")
@chained
def _hardtanh_backward(g: Tensor, x: Tensor, low: float, high: float) -> Any:
    return _tracing.with_one_nan(where((x <= low) | (x >= high), 0, g))


_ABOVE_ZERO = Chain(lambda g, x: _tracing.with_one_nan(where(x <= 0, 0, g)))


@amended("threshold_backward")
def _threshold_backward(g: Tensor, x: Tensor, threshold: Any) -> Any:
    """relu's gradient is one pass, where the layout of the result is not in question."""
    is_relu = type(threshold) is int and not threshold and g.dtype is x.dtype
    is_plain = all(y.layout is torch.strided and not y.is_nested for y in (g, x))
    is_alike = is_plain and g.shape == x.shape and g.stride() == x.stride() and g.is_contiguous()
    if is_relu and is_alike and (y := _ABOVE_ZERO.run((g, x), {})) is not None:
        return y
    return _selecting(aten.threshold_backward.default, g, x, threshold)
