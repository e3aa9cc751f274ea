"""Attention's formulas in operators that autograd follows, with the bits of the library's.

These serve dropout, transforms, subclasses, second derivatives and the gradient of a mask. Their
tensors have 32 bits at least, and as many heads as each other unless they broadcast.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ._kernels import may_have
from ._operators import OPS, softmax_gradient

# A piece of a batch has about so many scores, which stay in the host's cache or fill a device.
HOST_SCORES, DEVICE_SCORES = 1 << 18, 1 << 24
STRIP, PANEL = 32, 128  # of src/attention/score.h


class Options(NamedTuple):
    scale: float
    is_causal: bool
    dropout_p: float


def scores_of(q: Tensor, k: Tensor, mask: Any, options: Options) -> Tensor:
    scores = (q @ k.mT) * options.scale
    if options.is_causal:
        mask = torch.ones(scores.shape[-2:], dtype=torch.bool, device=q.device).tril_()
    if mask is None:
        return scores
    mask.expand_as(scores)  # which fails if the mask would enlarge them
    return scores.where(mask, -math.inf) if mask.dtype == torch.bool else scores + mask


def draw_kept(shape: Sequence[int], device: torch.device, p: float) -> Tensor:
    """As PyTorch's dropout does, which draws nothing if it drops all."""
    kept = torch.zeros(shape, dtype=torch.bool, device=device)
    return kept.bernoulli_(1 - p) if p < 1 and kept.numel() else kept


def _factors(kept: Tensor, dtype: torch.dtype, p: float) -> Tensor:
    return kept.to(dtype) / (1 - p if p < 1 else 1)


def result_of(q: Tensor, k: Tensor, v: Tensor, mask: Any, kept: Any, options: Options) -> Tensor:
    weights = torch._safe_softmax(scores_of(q, k, mask, options), -1)
    return (weights if kept is None else weights * _factors(kept, q.dtype, options.dropout_p)) @ v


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
    q: Tensor, k: Tensor, v: Tensor, mask: Any, kept: Any, g: Tensor, options: Options
) -> list[Tensor]:
    """Those of q, k, v and the scores, for each member. An entry of q or k that is not finite meets
    only zeros and NaNs in ds, so it may count as zero."""
    scores = scores_of(q, k, mask, options)
    weights = p = torch._safe_softmax(scores, -1).where(scores != -math.inf, 0)
    dp, has_weight = OPS.matmul(g, v.mT), p.bool()
    if kept is not None:
        factors = _factors(kept, q.dtype, options.dropout_p)
        weights, dp = p * factors, dp * factors
    of_scores = softmax_gradient(dp.where(has_weight, 0), p, [-1]).where(has_weight, 0)
    ds = of_scores * options.scale
    dq, dk = OPS.matmul(ds, _finite(k)), _over_queries(ds, _finite(q))
    return [dq, dk, _of_values(weights, g), of_scores]


def pieces_of(out: Tensor, keys: int, *operands: Any) -> Iterator[tuple[Any, list[Any]]]:
    """Cuts the batch of a result. Each index comes with the operands' parts."""
    batch, budget = out.shape[:-2], HOST_SCORES if out.is_cpu else DEVICE_SCORES
    members, lengths = budget // max(out.shape[-2] * keys, 1), list[int]()
    for length in reversed(batch):
        lengths.insert(0, max(1, min(length, members)))
        members //= max(length, 1)
    whole = [x if x is None else x.expand(*batch, -1, -1) for x in operands]
    starts = (range(0, n, step) for n, step in zip(batch, lengths, strict=True))
    for start in product(*starts):
        index = tuple(slice(i, i + step) for i, step in zip(start, lengths, strict=True))
        yield index, [x if x is None else x[index] for x in whole]
