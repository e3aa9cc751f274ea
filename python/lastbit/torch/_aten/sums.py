"""Rules for sums and their relatives."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..._lines import CUMSUM, LOGSUMEXP, MEAN, SUM
from .._chains import Chain, chained
from .._kernels import axes_of, convert, is_inexact, reduce
from .._moves import converted
from .._rules import formula, frequent, kernel, result_type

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


@frequent("sum sum.dim_IntList")
def _sum(x: Tensor, dim: Dim = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    if dtype and not is_inexact(dtype):
        return converted(x, dtype).sum(axes_of(x, dim), keepdim, dtype=dtype)
    return _reduced(SUM, x, dim, keepdim, dtype)


@frequent("mean mean.dim")
def _mean(x: Tensor, dim: Dim = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    return _reduced(MEAN, x, dim, keepdim, dtype)


_without_nans = chained(lambda x: x.masked_fill(x != x, 0))
_SUM_WITHOUT_NANS = Chain(lambda x: _without_nans(x).sum())


@kernel("nansum")
def _nansum(x: Tensor, dim: Dim = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    is_whole = not dim and not keepdim and dtype is None
    if is_whole and (total := _SUM_WITHOUT_NANS.run((x,), {})) is not None:
        return total
    return _sum(_without_nans(x), dim, keepdim, dtype)


@kernel("logsumexp", integers=True)
def _logsumexp(x: Tensor, dim: Dim, keepdim: bool = False) -> Tensor:
    return _reduced(LOGSUMEXP, convert(x, result_type(x)), dim, keepdim, None)


formula("trace")(lambda x: x.diagonal().sum())


@frequent("cumsum")
def _cumsum(x: Tensor, dim: int, dtype: Any = None) -> Tensor:
    if dtype and not is_inexact(dtype):
        return converted(x, dtype).cumsum(dim, dtype=dtype)
    return _reduced(CUMSUM, x, [dim], True, dtype)
