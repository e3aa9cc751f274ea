"""Rules for variances and vector norms."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ..._lines import MEAN, STD, VAR
from .._kernels import apply, axes_of, convert, reduce
from .._operators import OPS
from .._rules import formula, frequent

Dim = Sequence[int] | None


def _spread(
    operation: int, x: Tensor, dim: Dim = None, correction: Any = None, keepdim: bool = False
) -> Tensor:
    axes, correction = axes_of(x, dim), 1 if correction is None else correction
    count, dtype = math.prod(x.shape[k] for k in axes), x.dtype.to_real()
    if correction >= 0 and correction % 1 == 0:
        result = reduce(operation, x, axes, dtype, int(min(correction, count)))
    else:
        ratio = count / (count - correction) if count > correction else math.inf
        plain = reduce(operation, x, axes, torch.float64)
        factor = math.sqrt(ratio) if operation == STD else ratio
        result = convert(apply("mul", torch.float64, plain, factor), dtype)
    return result if keepdim else result.squeeze(axes)


def _spread_and_mean(operation: int, x: Tensor, dim: Dim = None, **options: Any) -> Any:
    spread = _spread(operation, x, dim, **options)
    return spread, reduce(MEAN, x, axes_of(x, dim)).view(spread.shape)


for _name, _operation in (("var", VAR), ("std", STD)):
    frequent(f"{_name}.correction")(partial(_spread, _operation))
    frequent(f"{_name}_mean.correction")(partial(_spread_and_mean, _operation))


def _norm_of_order(x: Tensor, order: float, axes: list[int]) -> Any:
    """A power beyond the first could leave the range, so the term that counts most is made 1."""
    sizes = x.to(torch.complex128 if x.is_complex() else torch.float64).abs()
    if abs(order) < 1 or order == 1 or not x.numel():
        return (sizes**order).sum(axes, True) ** (1 / order)
    leader = (torch.amax if order > 0 else torch.amin)(sizes, axes, True)
    unit = torch.where((leader > 0) & (leader < math.inf), leader, 1)
    return ((sizes / unit) ** order).sum(axes, True) ** (1 / order) * unit


@formula("linalg_vector_norm")
def _norm(
    x: Tensor, order: Any = 2, dim: Any = None, keepdim: bool = False, dtype: Any = None
) -> Any:
    x, axes = x.to(torch.promote_types(x.dtype, dtype or x.dtype)), axes_of(x, dim)
    if order == 2:
        result = OPS.norm(x, [k - x.ndim for k in axes])
    elif abs(order) == math.inf:
        result = (torch.amax if order > 0 else torch.amin)(x.abs(), axes, True)
    elif order == 0:
        result = (x != 0).sum(axes, True, dtype=x.dtype.to_real())
    elif order == 1 and not x.is_complex():
        result = x.abs().sum(axes, True)
    else:
        result = _norm_of_order(x, order, axes).to(x.dtype.to_real())
    return result if keepdim else result.squeeze(axes)
