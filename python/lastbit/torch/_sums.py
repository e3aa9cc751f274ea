"""Rules for sums, their relatives, and layer and RMS norms."""

import math
from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from .._core import _normalise
from .._lines import LOGSUMEXP, MEAN, SUM
from ._elementwise import pointwise
from ._kernels import (
    HOST,
    apply,
    axes_of,
    convert,
    dot,
    is_all_nonzero,
    is_inexact,
    may_have,
    on_host,
    reduce,
    wide,
)
from ._moves import converted
from ._rules import formula, frequent, kernel, result_type

Dim = Sequence[int] | None

# A row whose squares overflow is scaled by the first of these, and one whose squares underflow by
# the second. Either brings the largest square and their sum well into the range.
UNITS = {torch.float32: (2.0**-80, 2.0**100), torch.float64: (2.0**-560, 2.0**600)}


def _reduced(
    operation: int, x: Tensor, dim: Dim, keepdim: bool, dtype: torch.dtype | None
) -> Tensor:
    """Floats are summed as they are, so that `dtype` brings no more than the last rounding."""
    dtype, axes = dtype or result_type(x), axes_of(x, dim)
    if not is_inexact(x.dtype) or x.is_complex() != dtype.is_complex:
        x = convert(x, dtype if dtype.is_complex else torch.float64)
    result = reduce(operation, x, axes, dtype)
    return result if keepdim else result.squeeze(axes)


@frequent("sum sum.dim_IntList")
def _sum(x: Tensor, dim: Dim = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    if dtype and not is_inexact(dtype):
        return converted(x, dtype).sum(axes_of(x, dim), keepdim, dtype=dtype)
    return _reduced(SUM, x, dim, keepdim, dtype)


@frequent("mean mean.dim")
def _mean(x: Tensor, dim: Dim = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    return _reduced(MEAN, x, dim, keepdim, dtype)


@kernel("nansum")
def _nansum(x: Tensor, dim: Dim = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    return _sum(x.masked_fill(x != x, 0), dim, keepdim, dtype)


@kernel("logsumexp", integers=True)
def _logsumexp(x: Tensor, dim: Dim, keepdim: bool = False) -> Tensor:
    return _reduced(LOGSUMEXP, convert(x, result_type(x)), dim, keepdim, None)


formula("trace")(lambda x: x.diagonal().sum())


@kernel("cumsum")
def _cumsum(x: Tensor, dim: int, dtype: Any = None) -> Tensor:
    """Each step adds the sums from twice as far back, so zeros in front change nothing."""
    dtype = dtype or x.dtype
    if not is_inexact(dtype):
        return converted(x, dtype).cumsum(dim, dtype=dtype)
    sums, step = x.to(torch.complex128 if dtype.is_complex else torch.float64, copy=True), 1
    while x.ndim and (count := x.shape[dim] - step) > 0:
        later = sums.narrow(dim, step, count)
        later.copy_(apply("add", sums.dtype, later, sums.narrow(dim, 0, count)))
        step *= 2
    return convert(sums, dtype)


def _units(scale: Tensor, eps: float, mean: Tensor | None = None) -> Tensor | None:
    """A power of two for each row of a norm, or None if they are all 1. `scale` is the rsqrt of the
    mean square plus `eps`. A row that has a large mean and no spread is left as it is."""
    if eps > 1e-30 and is_all_nonzero(scale):
        return None
    down, up = UNITS[scale.dtype]
    is_large, is_small = scale == 0, scale > 1 / math.sqrt(torch.finfo(scale.dtype).tiny)
    is_small = is_small if mean is None else is_small & (mean < 1) & (mean > -1)
    if not may_have(is_large | is_small):
        return None
    return torch.ones_like(scale).masked_fill(is_large, down).masked_fill(is_small, up)


@frequent("native_layer_norm")
def _layer_norm(x: Tensor, shape: Sequence[int], weight: Any, bias: Any, eps: float) -> Any:
    axes, dtype = _last_axes(x, shape, weight, bias), wide(x.dtype)
    steps = _normalised_by_rows if on_host(x) and x.numel() else _normalised_in_steps
    rows = convert(x, dtype).contiguous()
    y, mean, scale = steps(rows, axes, weight, bias, eps)
    if (units := _units(scale, eps, mean)) is not None:
        scaled_eps = apply("mul", dtype, apply("mul", dtype, units, eps), units)
        scaled = apply("mul", dtype, rows, units)
        y, _, scale = _normalised_in_steps(scaled, axes, weight, bias, scaled_eps)
        scale = apply("mul", dtype, scale, units)
    return convert(y, x.dtype), mean, scale


@frequent("layer_norm")
def _layer_norm_alone(
    x: Tensor, shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5, _: bool = True
) -> Any:
    return _layer_norm(x, shape, weight, bias, eps)[0]


def _normalised_in_steps(x: Tensor, axes: range, weight: Any, bias: Any, eps: Any) -> Any:
    mean = reduce(MEAN, x, axes)
    y = apply("sub", x.dtype, x, mean)
    variance = apply(
        "fma", x.dtype, dot(y, y, axes), 1 / max(math.prod(x.shape[axes.start :]), 1), eps
    )
    scale = apply("rsqrt", x.dtype, variance)
    y = apply("mul", x.dtype, y, scale)
    return (
        apply("fma", x.dtype, y, 1.0 if weight is None else weight, -0.0 if bias is None else bias),
        mean,
        scale,
    )


def _normalised_by_rows(x: Tensor, axes: range, weight: Any, bias: Any, eps: float) -> Any:
    """The same steps in one call, which keeps the rows in the cache."""
    lengths, shape = x.shape[: axes.start] + (1,) * len(axes), x.shape[axes.start :]
    weight = x.new_ones(shape) if weight is None else convert(weight, x.dtype).contiguous()
    bias = x.new_full(shape, -0.0) if bias is None else convert(bias, x.dtype).contiguous()
    results = torch.empty_like(x), x.new_empty(lengths), x.new_empty(lengths)
    _normalise(HOST.place, eps, x, weight, bias, *results)
    return results


def _last_axes(x: Tensor, shape: Sequence[int], *parameters: Tensor | None) -> range:
    first, wanted = x.ndim - len(shape), tuple(shape)
    for given in (x.shape[first:], *[p.shape for p in parameters if p is not None]):
        if given != wanted or not wanted:
            raise RuntimeError(f"a norm over the shape {wanted} was given {tuple(given)}")
    return range(first, x.ndim)


@formula("native_layer_norm_backward")
def _layer_norm_backward(
    g: Tensor, x: Tensor, shape: Any, mean: Tensor, scale: Tensor, weight: Any, _: Any, wanted: Any
) -> Any:
    axes, y = list(_last_axes(x, shape)), (x - mean) * scale
    h = g if weight is None else g * weight
    of_x = (h - h.mean(axes, True) - y * (h * y).mean(axes, True)) * scale if wanted[0] else None
    of_weight = (g * y).reshape(-1, *shape).sum(0) if wanted[1] else None
    return of_x, of_weight, g.reshape(-1, *shape).sum(0) if wanted[2] else None


def rms_norm(
    steps: Any, x: Tensor, normalized_shape: Sequence[int], weight: Any = None, eps: Any = None
) -> Any:
    """`steps` is DIRECT, or torch, whose operators autograd follows with no rule of ours."""
    if not is_inexact(x.dtype):
        raise RuntimeError(f"rms_norm takes floats, not {x.dtype}")
    axes, y = list(_last_axes(x, normalized_shape, weight)), x.to(wide(x.dtype))
    eps = torch.finfo(y.dtype).eps if eps is None else eps

    def scale_of(y: Tensor, eps: Any) -> Any:
        return steps.rsqrt(steps.add(steps.mean(steps.mul(y, y), axes, True), eps))

    scale = scale_of(y, eps)
    if not y.is_complex() and (units := _units(scale, eps)) is not None:
        y = steps.mul(y, units)
        scale = scale_of(y, steps.mul(steps.mul(units, eps), units))
    y = steps.mul(y, scale)
    y = y if weight is None else steps.mul(y, weight)
    return y.to(x.dtype) if steps is torch else converted(y, x.dtype)


DIRECT = SimpleNamespace(
    mean=_mean, **{name: partial(pointwise, name) for name in ("add", "mul", "rsqrt")}
)
frequent("rms_norm")(partial(rms_norm, DIRECT))
