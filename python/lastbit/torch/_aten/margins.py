"""Rules for the losses that have a margin."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from .._operators import OPS
from .._rules import formula
from .losses import AVERAGE, of_each, reduced, weighted


@formula("soft_margin_loss", may_overflow=True)
def _soft_margin(x: Tensor, target: Tensor, reduction: int = AVERAGE) -> Tensor:
    return reduced(OPS.softplus(-(x * target)), reduction).to(x.dtype)


@formula("soft_margin_loss_backward")
def _soft_margin_backward(g: Tensor, x: Tensor, target: Tensor, reduction: int) -> Tensor:
    return -target * (-(x * target)).sigmoid() * of_each(g, x, reduction)


def _excesses(x: Tensor, places: Tensor, margin: float, is_counted: Tensor) -> Tensor:
    """How far each class comes within the margin of the one at its row's place."""
    excesses = x - x.gather(1, places) + margin
    return torch.where(is_counted & (excesses > 0), excesses, 0)


def _with_one_class(x: Tensor, target: Tensor, margin: float, weight: Any) -> Any:
    """The rows' places, excesses and weights."""
    x, places = torch.atleast_2d(x), target.reshape(-1, 1)
    is_other = torch.arange(x.shape[1], device=x.device) != places
    excesses = _excesses(x, places, margin, is_other)
    return places, excesses, None if weight is None else weight[places]


@formula("multi_margin_loss", precision=torch.float64)
def _multi_margin(
    x: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1,
    weight: Any = None,
    reduction: int = AVERAGE,
) -> Tensor:
    _, excesses, weights = _with_one_class(x, target, margin, weight)
    each = weighted((excesses if p == 1 else excesses * excesses).mean(1, True), weights)
    return reduced(each.view(-1 if target.ndim else ()), reduction)


@formula("multi_margin_loss_backward", precision=torch.float64)
def _multi_margin_backward(
    g: Tensor,
    x: Tensor,
    target: Tensor,
    p: int,
    margin: float,
    weight: Any = None,
    reduction: int = AVERAGE,
) -> Any:
    places, excesses, weights = _with_one_class(x, target, margin, weight)
    slopes = (excesses > 0).to(x.dtype) if p == 1 else 2 * excesses
    slopes.scatter_(1, places, -slopes.sum(1, True))
    each = weighted(of_each(g, places, reduction).reshape(-1, 1), weights)
    return (slopes * each / slopes.shape[1]).view(x.shape)


def _labels(target: Tensor) -> tuple[Tensor, Tensor]:
    """Which entries of each row are labels, since the first -1 ends them, and which classes."""
    count = target.shape[1]
    if ((target < -1) | (target >= count)).any():
        raise RuntimeError(f"a label must be a class below {count}, or -1")
    is_label = (target < 0).cumsum(1) == 0
    marks = is_label.new_zeros(len(target), count + 1)
    return is_label, marks.scatter_(1, target.where(is_label, count), True)[:, :count]


def _by_label(x: Tensor, target: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """The places and excesses for each row's first label, then for its second, and so on."""
    is_label, is_target = _labels(target)
    for k in range(int(is_label.any(0).sum())):
        places = target[:, k, None].clamp(min=0)
        yield places, _excesses(x, places, 1, is_label[:, k, None] & ~is_target)


@formula("multilabel_margin_loss_forward", precision=torch.float64)
def _multilabel_margin(x: Tensor, target: Tensor, reduction: int) -> tuple[Tensor, Tensor]:
    rows, labels = torch.atleast_2d(x, target)
    each = rows.new_zeros(len(rows))
    for _, excesses in _by_label(rows, labels):
        each += excesses.sum(1)
    is_target = _labels(labels)[1].to(x.dtype).reshape(target.shape)
    return reduced((each / rows.shape[1]).view(x.shape[:-1]), reduction), is_target


@formula("multilabel_margin_loss_backward", precision=torch.float64)
def _multilabel_margin_backward(
    g: Tensor, x: Tensor, target: Tensor, reduction: int, _: Tensor
) -> Any:
    rows, labels = torch.atleast_2d(x, target)
    slopes = torch.zeros_like(labels)
    for places, excesses in _by_label(rows, labels):
        is_within = (excesses > 0).long()
        slopes += is_within.scatter(1, places, -is_within.sum(1, True))
    each = of_each(g, rows[:, 0], reduction).reshape(-1, 1)
    return (slopes * each / rows.shape[1]).view(x.shape)
