"""Attention's formulas in operators that autograd follows, with the bits of the library's.

These serve dropout, transforms, subclasses, second derivatives and the gradient of a mask. Their
tensors have 32 bits at least, and as many heads as each other unless they broadcast.
"""

import math
from functools import reduce
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd import forward_ad

from .._kernels import may_have
from .._operators import OPS, softmax_gradient

STRIP, PANEL = 32, 128  # of src/attention/score.h


class Options(NamedTuple):
    scale: float
    is_causal: bool


def _scores(products: Tensor, mask: Any, options: Options) -> Tensor:
    scores = products * options.scale
    if options.is_causal:
        mask = torch.ones(scores.shape[-2:], dtype=torch.bool, device=scores.device).tril_()
    if mask is None:
        return scores
    mask.expand_as(scores)  # which fails if the mask would enlarge them
    return scores.where(mask, -math.inf) if mask.dtype == torch.bool else scores + mask


def is_only_reverse_mode(*tensors: Tensor | None) -> bool:
    """Whether gradients are wanted, and neither forward mode nor torch.func has a part."""
    return (
        torch.is_grad_enabled()
        and any(x is not None and x.requires_grad for x in tensors)
        and forward_ad._current_level < 0
        and not torch._C._are_functorch_transforms_active()
    )


def _factors(kept: Tensor, dtype: torch.dtype, p: float) -> Tensor:
    return kept.to(dtype) / (1 - p if p < 1 else 1)


def _dropped_product(weights: Tensor, kept: Tensor, v: Tensor, p: float) -> Tensor:
    return (weights * _factors(kept, v.dtype, p)) @ v


class DroppedProduct(torch.autograd.Function):
    """Beside the weights, which the softmax saves anyway, it saves only a bool for each."""

    @staticmethod
    def forward(ctx: Any, weights: Tensor, kept: Tensor, v: Tensor, p: float) -> Tensor:
        ctx.save_for_backward(weights, kept, v)
        ctx.p = p
        return _dropped_product(weights, kept, v, p)

    @staticmethod
    def backward(ctx: Any, g: Tensor) -> Any:
        weights, kept, v = ctx.saved_tensors
        factors = _factors(kept, v.dtype, ctx.p)
        return OPS.matmul(g, v.mT) * factors, None, OPS.matmul((weights * factors).mT, g), None


def result_of(q: Tensor, k: Tensor, v: Tensor, mask: Any, p: float, options: Options) -> Any:
    """Dropout draws as PyTorch's does, and so draws nothing if it drops all."""
    weights = torch._safe_softmax(_scores(q @ k.mT, mask, options), -1)
    if not p:
        return weights @ v
    kept = torch.zeros_like(weights, dtype=torch.bool)
    if p < 1:
        kept.bernoulli_(1 - p)
    multiply: Any = DroppedProduct.apply if is_only_reverse_mode(weights, v) else _dropped_product
    return multiply(weights, kept, v, p)


def _finite(x: Tensor) -> Tensor:
    return x.where(x.isfinite(), 0)


def _over_queries(weights: Tensor, x: Tensor) -> Any:
    """weights.mT @ x, in strips of 32 queries and panels of four strips."""
    total = OPS.matmul(weights[..., :0, :].mT, x[..., :0, :])
    for panel in zip(weights.split(PANEL, -2), x.split(PANEL, -2), strict=True):
        strips = zip(*(y.split(STRIP, -2) for y in panel), strict=True)
        total = total + reduce(torch.add, (OPS.matmul(a.mT, b) for a, b in strips))
    return total


def _of_values(weights: Tensor, g: Tensor) -> Any:
    """An entry of g that is not finite reaches only the values that have a weight."""
    if not may_have(is_lost := ~g.isfinite()):
        return _over_queries(weights, g)
    is_reached = OPS.matmul((weights != 0).mT.float(), is_lost.float()) > 0
    return _over_queries(weights, g).where(is_reached, _over_queries(weights, _finite(g)))


def gradients_of(
    q: Tensor, k: Tensor, v: Tensor, mask: Any, g: Tensor, options: Options
) -> list[Tensor]:
    """Those of q, k, v and the scores, for each member. An entry of q or k that is not finite meets
    only zeros and NaNs in ds, so it may count as zero."""
    scores = _scores(OPS.matmul(q, k.mT), mask, options)
    p = torch._safe_softmax(scores, -1).where(scores != -math.inf, 0)
    dp, has_weight = OPS.matmul(g, v.mT), p.bool()
    of_scores = softmax_gradient(dp.where(has_weight, 0), p, [-1]).where(has_weight, 0)
    ds = of_scores * options.scale
    dq, dk = OPS.matmul(ds, _finite(k)), _over_queries(ds, _finite(q))
    return [dq, dk, _of_values(p, g), of_scores]
