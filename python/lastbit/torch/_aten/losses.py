"""Rules for losses and their gradients."""

from typing import Any

import torch
from torch import Tensor

from .._rules import chain, formula
from .._tracing import call, where

NONE, AVERAGE, TOTAL = range(3)  # a loss's `reduction`


def reduced(each: Tensor, reduction: int) -> Tensor:
    return each if reduction == NONE else each.mean() if reduction == AVERAGE else each.sum()


def of_each(g: Tensor, x: Tensor, reduction: int) -> Tensor:
    return g / x.numel() if reduction == AVERAGE else g


def weighted(x: Tensor, weight: Tensor | None) -> Tensor:
    return x if weight is None else x * weight


def _class_weights(x: Tensor, target: Tensor, weight: Any, ignored: int) -> Any:
    """Each target's place in its line of x, and its weight, which is 0 if it is to be ignored."""
    kept = target != ignored
    classes = torch.where(kept, target.long(), 0)
    weights = x.new_ones(()) if weight is None else weight[classes]
    return classes.unsqueeze(min(x.ndim - 1, 1)), kept, torch.where(kept, weights, 0)


@formula("nll_loss_forward nll_loss2d_forward", may_overflow=True)
def _nll_loss(x: Tensor, target: Tensor, weight: Any, reduction: int, ignored: int) -> Any:
    axis = min(x.ndim - 1, 1)
    places, kept, weights = _class_weights(x, target, weight, ignored)
    each, total = (
        torch.where(kept, -x.gather(axis, places).squeeze(axis) * weights, 0),
        weights.sum(),
    )
    return each.sum() / total if reduction == AVERAGE else reduced(each, reduction), total


@formula("nll_loss_backward nll_loss2d_backward")
def _nll_loss_backward(
    g: Tensor, x: Tensor, target: Tensor, weight: Any, reduction: int, ignored: int, total: Tensor
) -> Tensor:
    axis = min(x.ndim - 1, 1)
    places, kept, weights = _class_weights(x, target, weight, ignored)
    each = torch.where(kept, -(g / total if reduction == AVERAGE else g) * weights, 0)
    return x.new_zeros(x.shape).scatter_(axis, places, each.unsqueeze(axis))


@chain("mse_loss", may_overflow=True)
def _mse_loss(x: Tensor, target: Tensor, reduction: int = AVERAGE) -> Tensor:
    return reduced((x - target) * (x - target), reduction)


@chain("mse_loss_backward", may_overflow=True)
def _mse_loss_backward(g: Tensor, x: Tensor, target: Tensor, reduction: int) -> Tensor:
    return 2 * (x - target) * of_each(g, x, reduction)


@formula("binary_cross_entropy")
def _cross_entropy(
    p: Tensor, target: Tensor, weight: Any = None, reduction: int = AVERAGE
) -> Tensor:
    if not ((p >= 0) & (p <= 1)).all():
        raise ValueError("binary_cross_entropy takes probabilities, from 0 to 1")
    each = (target - 1) * (-p).log1p().clamp(min=-100) - target * p.log().clamp(min=-100)
    return reduced(weighted(each, weight), reduction)


@chain("binary_cross_entropy_backward")
def _cross_entropy_backward(
    g: Tensor, p: Tensor, target: Tensor, weight: Any = None, reduction: int = AVERAGE
) -> Tensor:
    return weighted((p - target) / (p * (1 - p)).clamp(min=1e-12), weight) * of_each(
        g, p, reduction
    )


@chain("binary_cross_entropy_with_logits", may_overflow=True)
def _cross_entropy_of_logits(
    x: Tensor, target: Tensor, weight: Any = None, positive: Any = None, reduction: int = AVERAGE
) -> Tensor:
    each = weighted(target, positive) * call("softplus", -x) + (1 - target) * call("softplus", x)
    return reduced(weighted(each, weight), reduction)


@chain("huber_loss", may_overflow=True)
def _huber_loss(x: Tensor, target: Tensor, reduction: int = AVERAGE, delta: float = 1) -> Tensor:
    d = (x - target).abs()
    return reduced(where(d < delta, 0.5 * d * d, delta * (d - 0.5 * delta)), reduction)


@chain("huber_loss_backward")
def _huber_backward(g: Tensor, x: Tensor, target: Tensor, reduction: int, delta: float) -> Tensor:
    return (x - target).clamp(-delta, delta) * of_each(g, x, reduction)


@chain("smooth_l1_loss", may_overflow=True)
def _smooth_l1_loss(x: Tensor, target: Tensor, reduction: int = AVERAGE, beta: float = 1) -> Tensor:
    d = (x - target).abs()
    return reduced(where(d < beta, 0.5 * d * d / beta, d - 0.5 * beta), reduction)


@chain("smooth_l1_loss_backward")
def _smooth_l1_backward(g: Tensor, x: Tensor, target: Tensor, reduction: int, beta: float) -> Any:
    d = x - target
    return where(d.abs() < beta, d / beta, d.sign()) * of_each(g, x, reduction)
