"""Rules for the batch, group, instance and weight norms, which have a weight for each channel."""

import math
from typing import Any

import torch
from torch import Tensor
from torch._prims_common import suggest_memory_format

from .._kernels import apply, convert, operate, wide
from .._rules import Trial, aten, frequent, kernel
from .._whole import in_steps
from .norms import parameter_gradients, type_of_first


def _result_like(x: Tensor) -> Tensor:
    if x.is_contiguous():
        return x.new_empty(x.shape)
    if x.is_contiguous(memory_format=torch.channels_last):
        return torch.empty_like(x, memory_format=torch.channels_last)
    return torch.empty_like(x, memory_format=suggest_memory_format(x))


def _for_each(channels: int, *parameters: Tensor | None) -> list[Any]:
    for x in parameters:
        if x is not None and x.numel() != channels:
            raise RuntimeError(f"a norm of {channels} channels was given {x.numel()} parameters")
    return [x if x is None or x.ndim == 1 else x.flatten() for x in parameters]


def _planes(x: Tensor) -> Tensor:
    """With the axes (N, C, L). If L would be 1, it stands for the batch, so that rows are long."""
    batch, channels, *others = x.shape
    planes = x.reshape(batch, channels, length := math.prod(others))
    return planes.transpose(0, 2) if length == 1 else planes


def _channels(x: Tensor) -> Tensor:
    return _planes(x).transpose(0, 1)


def _in_rows(parameter: Tensor | None, channels: Tensor) -> Any:
    return parameter if parameter is None else parameter[:, None].expand(channels.shape[:2])


def _as_given(x: Tensor, weight: Any, bias: Any, mean: Any, variance: Any, eps: float) -> Tensor:
    y, given = _result_like(x), _for_each(x.shape[1], mean, variance, weight, bias)
    operate("batch_norm", [_planes(x), *given, _planes(y)], eps)
    return y


def _update(running: Tensor | None, found: Tensor, share: float, momentum: float) -> None:
    if running is not None:
        kept = apply("mul", found.dtype, running, 1.0 - momentum)
        mixed = apply("fma", found.dtype, found.view(kept.shape), float(share), kept)
        running.copy_(convert(mixed, running.dtype))


def _as_measured(
    x: Tensor, weight: Any, bias: Any, mean: Any, variance: Any, momentum: float, eps: float
) -> tuple[Tensor, Tensor, Tensor]:
    y, channels = _result_like(x), _channels(x)
    affine = [
        _in_rows(p, channels) for p in _for_each(x.shape[1], weight, bias, mean, variance)[:2]
    ]
    means, scales, variances = (x.new_empty(x.shape[1], dtype=wide(x.dtype)) for _ in range(3))
    operate("group_norm", [channels, *affine, _channels(y), means, scales, variances], eps)
    n = x.numel() // x.shape[1]
    _update(mean, means, momentum, momentum)
    _update(variance, variances, momentum * n / (n - 1) if n > 1 else math.nan, momentum)
    return y, means, scales


@frequent("native_batch_norm _native_batch_norm_legit")
def _batch_norm(
    x: Tensor, w: Any, b: Any, mean: Any, variance: Any, training: bool, momentum: Any, eps: Any
) -> Any:
    if not training:
        nothing = (x.new_empty(0, dtype=wide(x.dtype)) for _ in ("mean", "scale"))
        return _as_given(x, w, b, mean, variance, eps), *nothing
    if not x.numel():
        raise RuntimeError("a batch norm in training needs at least one number")
    return _as_measured(x, w, b, mean, variance, momentum, eps)


@frequent("batch_norm")
def _batch_norm_alone(
    x: Tensor, w: Any, b: Any, mean: Any, var: Any, training: bool, momentum: Any, eps: Any, _: bool
) -> Tensor:
    if not x.numel():  # which PyTorch takes whatever its shape
        return x.clone()
    if training:
        return _as_measured(x, w, b, mean, var, momentum, eps)[0]
    return _as_given(x, w, b, mean, var, eps)


def _with_reserve(x: Tensor, *arguments: Any) -> Any:
    """cuDNN keeps some state for its gradient, where we need none."""
    return *_batch_norm(x, *arguments), x.new_empty(0, dtype=torch.uint8)


kernel("cudnn_batch_norm", trial=Trial.NEVER)(_with_reserve)


@frequent("_batch_norm_with_update")
def _with_update(x: Tensor, w: Any, b: Any, mean: Tensor, variance: Tensor, *rest: Any) -> Any:
    return _with_reserve(x, w, b, mean, variance, True, *rest)


@frequent("_batch_norm_no_update")
def _with_no_update(x: Tensor, w: Any, b: Any, mean: Any, variance: Any, *rest: Any) -> Any:
    return _with_reserve(x, w, b, mean, variance, False, *rest)


@frequent("_native_batch_norm_legit_no_training")
def _in_evaluation(x: Tensor, w: Any, b: Any, mean: Tensor, variance: Tensor, *rest: Any) -> Any:
    return _batch_norm(x, w, b, mean, variance, False, *rest)


@frequent("_native_batch_norm_legit.no_stats")
def _with_no_statistics(x: Tensor, w: Any, b: Any, *rest: Any) -> Any:
    return _batch_norm(x, w, b, None, None, *rest)


@frequent("_native_batch_norm_legit_functional")
def _legit_functional(x: Tensor, w: Any, b: Any, mean: Tensor, variance: Tensor, *rest: Any) -> Any:
    running = mean.clone(), variance.clone()
    return *_batch_norm(x, w, b, *running, *rest), *running


@frequent("_batch_norm_with_update_functional")
def _update_functional(
    x: Tensor, w: Any, b: Any, mean: Tensor, variance: Tensor, *rest: Any
) -> Any:
    running = mean.clone(), variance.clone()
    return *_with_update(x, w, b, *running, *rest), *running


@kernel("native_batch_norm_backward batch_norm_backward")
def _batch_norm_backward(
    g: Tensor,
    x: Tensor,
    weight: Any,
    running_mean: Any,
    running_variance: Any,
    mean: Any,
    scale: Any,
    training: bool,
    eps: float,
    wanted: Any,
    _: Any = None,
) -> Any:
    dtype, g, dx = wide(x.dtype), convert(g, x.dtype), None
    if not training:
        mean, scale = (
            running_mean,
            apply("rsqrt", dtype, apply("add", dtype, running_variance, eps)),
        )
    weight, mean, scale = _for_each(x.shape[1], weight, convert(mean, dtype), convert(scale, dtype))
    given = [_channels(x), _channels(g)]
    if wanted[0] and training:
        dx, weights = _result_like(x), _in_rows(weight, given[0])
        operate("group_norm_gradient", [*given, mean, scale, weights, _channels(dx)])
    elif wanted[0]:
        dx = _as_given(g, weight, None, None, running_variance, eps)
    given += [_in_rows(report, given[0]) for report in (mean, scale)]
    return dx, *parameter_gradients(given, x.shape[1:2], type_of_first(weight, x), wanted[1:])


@kernel("cudnn_batch_norm_backward")
def _cudnn_backward(x: Tensor, g: Tensor, weight: Tensor, *rest: Any) -> Any:
    """It is for training alone, which has no use for the running statistics."""
    _, _, mean, scale, eps, _ = rest
    return _batch_norm_backward(g, x, weight, None, None, mean, scale, True, eps, [True] * 3)


def _in_groups(channels: int, groups: int, *parameters: Tensor | None) -> list[Any]:
    shape = groups, channels // groups
    return [x if x is None else x.view(shape) for x in _for_each(channels, *parameters)]


@kernel("native_group_norm", trial=Trial.NEVER)
def _group_norm(
    x: Tensor, weight: Any, bias: Any, batch: int, channels: int, n: int, groups: int, eps: float
) -> Any:
    """It has no trial, since PyTorch's on CUDA lacks the mixed types of an instance norm."""
    y, shape = _result_like(x), (batch, groups, channels // groups, n)
    reports = [x.new_empty(shape[:2], dtype=wide(x.dtype)) for _ in ("mean", "scale")]
    affine = _in_groups(channels, groups, weight, bias)
    operate("group_norm", [x.reshape(shape), *affine, y.view(shape), *reports, None], eps)
    return y, *reports


@kernel("native_group_norm_backward")
def _group_norm_backward(
    g: Tensor, x: Tensor, mean: Tensor, scale: Tensor, weight: Any, *rest: Any
) -> Any:
    batch, channels, n, groups, wanted = rest
    shape = batch, groups, channels // groups, n
    given = [x.reshape(shape), convert(g, x.dtype).reshape(shape)]
    reports = [convert(report, wide(x.dtype)).reshape(shape[:2]) for report in (mean, scale)]
    dx = _result_like(x) if wanted[0] else None
    if dx is not None:
        weights = _in_groups(channels, groups, weight)
        operate("group_norm_gradient", [*given, *reports, *weights, dx.view(shape)])
    given = [y.permute(1, 2, 0, 3) for y in given] + [report.T[:, None] for report in reports]
    return dx, *parameter_gradients(given, [channels], type_of_first(weight, x), wanted[1:])


@in_steps("instance_norm")
def _instance_norm(
    x: Tensor, w: Any, b: Any, mean: Any, var: Any, measures: bool, momentum: Any, eps: Any, _: bool
) -> Any:
    """PyTorch makes one batch norm of all the instances, and would round each one's share of the
    parameters' gradients. That way is kept for the running statistics."""
    if not x.numel():
        return NotImplemented
    if not measures:
        return torch.batch_norm(x.contiguous(), w, b, mean, var, False, momentum, eps, False)
    batch, channels, *others = x.shape
    sizes = batch, channels, math.prod(others), channels
    y = torch.native_group_norm(x.contiguous(), w, b, *sizes, eps)[0]
    if mean is not None or var is not None:
        given = x.detach(), None, None, mean, var, True, momentum, eps, False
        aten.instance_norm.default._op_dk(torch._C.DispatchKey.CompositeImplicitAutograd, *given)
    return y


@in_steps("_weight_norm")
def _weight_norm(v: Tensor, g: Tensor, dim: int = 0) -> Any:
    """PyTorch's has another formula for the first and last axes, with a wrong second gradient.
    A `dim` of -1 stands for one norm of all of v."""
    kept = None if dim == -1 else range(v.ndim)[dim]
    axes, y = [axis for axis in range(v.ndim + 1) if axis != kept], v.to(wide(v.dtype))
    norms = torch.linalg.vector_norm(y[..., None], dim=axes, keepdim=True)[..., 0]
    return (y * (g / norms)).to(torch.result_type(v, g))
