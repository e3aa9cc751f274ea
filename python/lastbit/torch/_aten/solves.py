"""Rules for Cholesky's factor and the triangular solves. As in LAPACK, results lie by columns."""

from typing import Any

import torch
from torch import Tensor

from .._kernels import NARROW, Unserved, operate, resolved
from .._matrices import by_columns, check_info, identity_like
from .._rules import Trial, kernel


def _solve(a: Tensor, x: Tensor, upper: bool, unit: bool = False) -> Tensor:
    """In place."""
    is_conjugate = a.is_conj()
    operate("trsm", [a.conj() if is_conjugate else a, x], None, upper, unit, is_conjugate)
    return x


# Near the edge, PyTorch's kernel may fail on a matrix that ours does not, so it is not tried.
@kernel("linalg_cholesky_ex", trial=Trial.NEVER)
def _cholesky(a: Tensor, upper: bool = False, check_errors: bool = False) -> Any:
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise RuntimeError(f"cholesky takes square matrices, and not the shape {tuple(a.shape)}")
    if a.dtype in NARROW:
        raise Unserved(f"cholesky does not take {a.dtype}")
    factor, minors = by_columns(a), a.new_zeros(a.shape[:-2], dtype=torch.int64)
    operate("potrf", [factor, minors], upper)
    info = minors.int()
    if check_errors:
        check_info(info, "linalg.cholesky_ex")
    return factor.triu_() if upper else factor.tril_(), info


@kernel("linalg_solve_triangular")
def _solve_triangular(
    a: Tensor, b: Tensor, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    if left:
        return _solve(a, by_columns(b, a), upper, unitriangular)
    return _solve(a.mT, by_columns(b, a).mT, not upper, unitriangular).mT


@kernel("triangular_solve")
def _triangular_solve(
    b: Tensor, a: Tensor, upper: bool = True, transpose: bool = False, unit: bool = False
) -> tuple[Tensor, Tensor]:
    x = _solve(a.mT if transpose else a, by_columns(b, a), upper != transpose, unit)
    return x, by_columns(a, b)


@kernel("cholesky_solve")
def _cholesky_solve(b: Tensor, factor: Tensor, upper: bool = False) -> Tensor:
    lower = factor.mH if upper else factor
    return _solve(lower.mH, _solve(lower, by_columns(b, factor), False), True)


@kernel("cholesky_inverse")
def _cholesky_inverse(factor: Tensor, upper: bool = False) -> Tensor:
    """The lower triangle of the solve with the identity, and its mirror image."""
    is_zero = factor.diagonal(0, -2, -1) == 0
    if is_zero.any():
        first = is_zero.byte().argmax(-1) + 1
        check_info((first * is_zero.any(-1)).int(), "cholesky_inverse")
    identity = identity_like(factor)
    x = _cholesky_solve(identity, factor, upper)
    if x.is_complex():
        x.diagonal(0, -2, -1).imag.zero_()
    is_lower = torch.ones_like(identity, dtype=torch.bool).tril()
    return x.copy_(x.where(is_lower, resolved(x.mH)))
