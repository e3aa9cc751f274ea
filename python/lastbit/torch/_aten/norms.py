"""Rules for the layer and RMS norms."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .._kernels import Unserved, convert, is_all_nonzero, is_inexact, may_have, operate, wide
from .._rules import frequent, kernel
from .._whole import in_steps

# The units of src/norms/formulas.h, for squares that overflow and for those that underflow.
UNITS = {torch.float32: (2.0**-80, 2.0**100), torch.float64: (2.0**-560, 2.0**600)}


def _last_axes(x: Tensor, shape: Sequence[int], *parameters: Tensor | None) -> range:
    first, wanted = x.ndim - len(shape), tuple(shape)
    for given in (x.shape[first:], *[p.shape for p in parameters if p is not None]):
        if given != wanted or not wanted:
            raise RuntimeError(f"a norm over the shape {wanted} was given {tuple(given)}")
    return range(first, x.ndim)


def _normalise(name: str, axes: range, operands: list[Any], eps: float, *reports: Tensor) -> None:
    """The operands' last axes become one, which must not copy the result's."""
    if len(axes) > 1:
        operands = [x if x is None else x.flatten(-len(axes)) for x in operands]
    operate(name, [*operands, *reports], eps)


@frequent("layer_norm")
def _layer_norm(
    x: Tensor, shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5, _: bool = True
) -> Tensor:
    axes = _last_axes(x, shape, weight, bias)
    y = torch.empty_like(x, memory_format=torch.contiguous_format)
    _normalise("layer_norm", axes, [x, weight, bias, y, None, None], eps)
    return y


@frequent("native_layer_norm")
def _native_layer_norm(x: Tensor, shape: Sequence[int], weight: Any, bias: Any, eps: float) -> Any:
    axes = _last_axes(x, shape, weight, bias)
    y = torch.empty_like(x, memory_format=torch.contiguous_format)
    reports = [x.new_empty(x.shape[: axes.start], dtype=wide(x.dtype)) for _ in ("mean", "scale")]
    _normalise("layer_norm", axes, [x, weight, bias, y], eps, *reports)
    return y, *(report.view(report.shape + (1,) * len(axes)) for report in reports)


def type_of_first(*tensors: Tensor | None) -> torch.dtype:
    return next(x.dtype for x in tensors if x is not None)


def parameter_gradients(
    operands: list[Tensor], shape: Sequence[int], dtype: torch.dtype, wanted: Sequence[bool]
) -> list[Tensor | None]:
    """Those of the weight and the bias, from x, dy, the means and the scales, in which the
    parameters' axes lead."""
    x = operands[0]
    sums = [x.new_empty(x.shape[:-2], dtype=wide(x.dtype)) for _ in wanted]
    if any(wanted):
        operate("group_norm_weight_gradient", [*operands, *sums])
    pairs = zip(sums, wanted, strict=True)
    return [convert(total, dtype).view(shape) if is_wanted else None for total, is_wanted in pairs]


@kernel("native_layer_norm_backward")
def _layer_norm_backward(
    g: Tensor, x: Tensor, shape: Any, mean: Any, scale: Any, weight: Any, bias: Any, wanted: Any
) -> Any:
    """A row is a group whose channels have one number each."""
    axes = _last_axes(x, shape, weight)
    rows = math.prod(x.shape[: axes.start]), math.prod(shape), 1
    given = [x.reshape(rows), convert(g, x.dtype).reshape(rows)]
    reports = [convert(report, wide(x.dtype)).reshape(rows[0]) for report in (mean, scale)]
    dx = x.new_empty(x.shape) if wanted[0] else None
    if dx is not None:
        weights = None if weight is None else weight.flatten()
        operate("group_norm_gradient", [*given, *reports, weights, dx.view(rows)])
    columns, dtype = [y.transpose(0, 1) for y in given], type_of_first(weight, bias, x)
    return dx, *parameter_gradients([*columns, *reports], shape, dtype, wanted[1:])


def _epsilon_for(x: Tensor, eps: float | None) -> float:
    if not is_inexact(x.dtype):
        raise RuntimeError(f"rms_norm takes floats, not {x.dtype}")
    return torch.finfo(wide(x.dtype)).eps if eps is None else eps


def _units(scale: Tensor, eps: float) -> Tensor | None:
    """A power of two for each row, or None if they are all 1. No scale is large if `eps` is."""
    if eps > 1e-30 and is_all_nonzero(scale):
        return None
    down, up = UNITS[scale.dtype]
    is_large, is_small = scale == 0, scale > 1 / math.sqrt(torch.finfo(scale.dtype).tiny)
    if not may_have(is_large | is_small):
        return None
    return torch.ones_like(scale).masked_fill(is_large, down).masked_fill(is_small, up)


@in_steps("rms_norm")
def rms_norm_in_steps(
    x: Tensor, normalized_shape: Sequence[int], weight: Any = None, eps: Any = None
) -> Tensor:
    """In operators that autograd follows. x's gradient is then three terms, which autograd adds in
    turn to what x already has. No single gradient from a kernel would give the same bits."""
    eps = _epsilon_for(x, eps)
    axes, y = list(_last_axes(x, normalized_shape, weight)), x.to(wide(x.dtype))

    def scale_of(y: Tensor, eps: Any) -> Tensor:
        return torch.rsqrt((y * y).mean(axes, True) + eps)

    scale = scale_of(y, eps)
    if not y.is_complex() and (units := _units(scale, eps)) is not None:
        y = y * units
        scale = scale_of(y, units * eps * units)
    y = y * scale
    return (y if weight is None else y * weight).to(x.dtype)


@frequent("rms_norm", otherwise=rms_norm_in_steps)
def _rms_norm(x: Tensor, shape: Sequence[int], weight: Any = None, eps: Any = None) -> Any:
    eps, axes = _epsilon_for(x, eps), _last_axes(x, shape, weight)
    if x.is_complex():
        raise Unserved(f"lastbit's rms_norm does not take {x.dtype}")
    is_mixed = weight is not None and weight.dtype not in (x.dtype, wide(x.dtype))
    if is_mixed or (len(axes) > 1 and not x.is_contiguous()):
        return NotImplemented
    y = torch.empty_like(x)
    _normalise("rms_norm", axes, [x, weight, y], eps)
    return y
