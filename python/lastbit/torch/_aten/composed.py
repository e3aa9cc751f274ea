"""Rules for the special functions that are short formulas over ours, in f64."""

import math
from functools import partial
from typing import Any

import torch
from torch import Tensor

from .._chains import chained
from .._kernels import Unserved
from .._operators import OPS
from .._rules import formula, result_type
from .._tracing import call, where

LOG_2, LOG_PI = 0.6931471805599453, 1.1447298858494002

in_f64 = partial(formula, integers=True, precision=torch.float64)


def _real(x: Any) -> Tensor:
    if isinstance(x, Tensor) and x.is_complex():
        raise Unserved("its argument is complex")
    return torch.as_tensor(x, dtype=torch.float64)


@in_f64("sinc")
def _sinc(x: Tensor) -> Tensor:
    """Below 2^-30 it rounds to 1, and the quotient would come to lose digits to underflow."""
    x = _real(x)
    return torch.where(x.abs() < 2.0**-30, 1, OPS.sinpi(x) / (math.pi * x))


@chained
def _log2_of_sum(a: Tensor, b: Tensor, dtype: torch.dtype) -> Any:
    a, b = a.to(torch.float64), b.to(torch.float64)
    gap = where(a == b, 0, (a - b).abs())  # which may both be infinite
    return (call("max", a, b) + (-gap).exp2().log1p() / LOG_2).to(dtype)


@formula("logaddexp2", precision=None)
def _logaddexp2(a: Tensor, b: Tensor) -> Any:
    if a.is_complex() or b.is_complex():
        raise Unserved("its argument is complex")
    return _log2_of_sum(a, b, result_type(*(x for x in (a, b) if x.is_floating_point())))


@in_f64("special_xlog1py special_xlog1py.self_scalar special_xlog1py.other_scalar")
def _xlog1py(a: Any, b: Any) -> Tensor:
    a, b = _real(a), _real(b)
    return torch.where((a == 0) & (b == b), 0, a * b.log1p())


@in_f64("special_entr")
def _entr(x: Tensor) -> Tensor:
    x = _real(x)
    return torch.where(x < 0, -math.inf, 0 - x.xlogy(x))


@in_f64("mvlgamma")
def _mvlgamma(x: Tensor, p: int) -> Tensor:
    x = _real(x)
    total = torch.full_like(x, p * (p - 1) / 4 * LOG_PI)
    for j in range(p):
        total += (x - j / 2).lgamma()
    return total


# PyTorch has these under two names each.
formula("special_modified_bessel_i0", integers=True, precision=None)(lambda x: x.i0())
formula("special_modified_bessel_i1", integers=True, precision=None)(lambda x: torch.special.i1(x))
