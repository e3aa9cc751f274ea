"""Rules for sums, their relatives, and layer norms."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .._core import _normalise
from .._lines import LOGSUMEXP, MEAN, SUM
from ._kernels import HOST, apply, axes_of, convert, dot, is_inexact, on_host, reduce, wide
from ._operators import OPS
from ._rules import formula, kernel, result_type

Dim = Sequence[int] | None


def _reduced(
    operation: int, x: Tensor, dim: Dim, keepdim: bool, dtype: torch.dtype | None
) -> Tensor:
    """Floats are summed as they are, so that `dtype` brings no more than the last rounding."""
    dtype, axes = dtype or result_type(x), axes_of(x, dim)
    if not is_inexact(x.dtype) or x.is_complex() != dtype.is_complex:
        x = convert(x, dtype if dtype.is_complex else torch.float64)
    result = reduce(operation, x, axes, dtype)
    return result if keepdim else result.squeeze(axes)


@kernel("sum")
def _sum(x: Tensor, dim: Dim = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    if dtype and not is_inexact(dtype):
        return x.to(dtype).sum(axes_of(x, dim), keepdim, dtype=dtype)
    return _reduced(SUM, x, dim, keepdim, dtype)


@kernel("mean")
def _mean(x: Tensor, dim: Dim = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    return _reduced(MEAN, x, dim, keepdim, dtype)


@kernel("nansum")
def _nansum(x: Tensor, dim: Dim = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    return _sum(x.masked_fill(x != x, 0), dim, keepdim, dtype)


@kernel("logsumexp", integers=True)
def _logsumexp(x: Tensor, dim: Dim, keepdim: bool = False) -> Tensor:
    return _reduced(LOGSUMEXP, convert(x, result_type(x)), dim, keepdim, None)


@formula("linalg_vector_norm")
def _norm(
    x: Tensor, order: Any = 2, dim: Any = None, keepdim: bool = False, dtype: Any = None
) -> Any:
    x, axes = x.to(dtype or x.dtype), axes_of(x, dim)
    if order == 2:
        result = OPS.norm(x, [k - x.ndim for k in axes])
    elif abs(order) == math.inf:
        result = (torch.amax if order > 0 else torch.amin)(x.abs(), axes, True)
    elif order == 0:
        result = (x != 0).sum(axes, True, dtype=x.dtype.to_real())
    else:
        result = (x.abs() ** order).sum(axes, True) ** (1 / order)
    return result if keepdim else result.squeeze(axes)


@formula("var_mean")
def _var_mean(x: Tensor, dim: Dim = None, correction: Any = None, keepdim: bool = False) -> Any:
    axes = axes_of(x, dim)
    count = math.prod(x.shape[k] for k in axes) - (1 if correction is None else correction)
    mean = x.mean(axes, True)
    distance = (x - mean).abs()
    variance = OPS.dot(distance, distance, [k - x.ndim for k in axes]) / max(count, 0)
    return (variance, mean) if keepdim else (variance.squeeze(axes), mean.squeeze(axes))


@formula("std_mean")
def _std_mean(*arguments: Any, **options: Any) -> Any:
    variance, mean = _var_mean(*arguments, **options)
    return variance.sqrt(), mean


formula("var")(lambda *arguments, **options: _var_mean(*arguments, **options)[0])
formula("std")(lambda *arguments, **options: _std_mean(*arguments, **options)[0])
formula("trace")(lambda x: x.diagonal().sum())


@kernel("cumsum")
def _cumsum(x: Tensor, dim: int, dtype: Any = None) -> Tensor:
    """Each step adds the sums from twice as far back, so zeros in front change nothing."""
    dtype = dtype or x.dtype
    if not is_inexact(dtype):
        return x.cumsum(dim, dtype=dtype)
    sums, step = x.to(torch.complex128 if dtype.is_complex else torch.float64, copy=True), 1
    while x.ndim and (count := x.shape[dim] - step) > 0:
        later = sums.narrow(dim, step, count)
        later.copy_(apply("add", sums.dtype, later, sums.narrow(dim, 0, count)))
        step *= 2
    return convert(sums, dtype)


@kernel("native_layer_norm")
def _layer_norm(x: Tensor, shape: Sequence[int], weight: Any, bias: Any, eps: float) -> Any:
    axes, dtype = _last_axes(x, shape, weight, bias), wide(x.dtype)
    steps = _normalised_by_rows if on_host(x) and x.numel() else _normalised_in_steps
    y, mean, scale = steps(convert(x, dtype).contiguous(), axes, weight, bias, eps)
    return convert(y, x.dtype), mean, scale


kernel("layer_norm")(
    lambda x, shape, weight=None, bias=None, eps=1e-5, _=True: _layer_norm(
        x, shape, weight, bias, eps
    )[0]
)


def _normalised_in_steps(x: Tensor, axes: range, weight: Any, bias: Any, eps: float) -> Any:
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
        if given != wanted:
            raise ValueError(f"a norm over the shape {wanted} was given {tuple(given)}")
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
    x: Tensor, normalized_shape: Sequence[int], weight: Any = None, eps: Any = None
) -> Tensor:
    """This is written in differentiable operators, so it needs no rule for its gradient."""
    axes, y = list(_last_axes(x, normalized_shape, weight)), x.to(wide(x.dtype))
    y = y * ((y * y).mean(axes, True) + (torch.finfo(y.dtype).eps if eps is None else eps)).rsqrt()
    return (y if weight is None else y * weight).to(x.dtype)
