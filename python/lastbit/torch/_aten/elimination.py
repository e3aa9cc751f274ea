"""Rules for the LU and LDL factorisations, and for the solves, inverses and determinants."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from .._dispatch import usual_way
from .._kernels import Unserved, resolved
from .._lapack import WORK, by_lapack, call, over_lapack
from .._matrices import batch_of, by_columns, check_info, holds_vectors, identity_like
from .._rules import aten, overload_named
from .._whole import in_steps


def _factor(a: Tensor, pivot: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    if not pivot:
        raise Unserved("LAPACK has no LU without pivoting")
    lu, (m, n) = by_columns(a), a.shape[-2:]
    pivots = a.new_zeros((*a.shape[:-2], min(m, n)), dtype=torch.int64)
    info = call("getrf", m, n, lu, pivots)
    return lu, pivots.int(), info.int()


def _substitute(routine: str, option: str, factors: Tensor, pivots: Tensor, b: Tensor) -> Tensor:
    batch, (n, k) = batch_of(factors, b), b.shape[-2:]
    x, factors = by_columns(b, factors), resolved(factors).expand(*batch, n, n)
    call(routine, option, n, k, factors, pivots.long().expand(*batch, n), x)
    return x


def _solve(lu: Tensor, pivots: Tensor, b: Tensor, left: bool, adjoint: bool = False) -> Tensor:
    """X A = B is the adjoint of a solve on the left."""
    if left:
        return _substitute("getrs", "C" if adjoint else "N", lu, pivots, b)
    return resolved(_solve(lu, pivots, b.mH, True, not adjoint).mH)


def _check_pivots(name: str, rows: Tensor) -> None:
    if ((rows < 1) | (rows > rows.shape[-1])).any():
        raise RuntimeError(f"{name}: each pivot must name a row from 1 to {rows.shape[-1]}")


@by_lapack("linalg_lu_factor_ex")
def _lu_factor(a: Tensor, pivot: bool = True, check_errors: bool = False) -> Any:
    lu, pivots, info = _factor(a, pivot)
    if check_errors:
        check_info(info, "torch.linalg.lu_factor_ex")
    return lu, pivots, info


@by_lapack("linalg_lu")
def _lu(a: Tensor, pivot: bool = True) -> Any:
    return aten.lu_unpack(*_factor(a, pivot)[:2])


@by_lapack("linalg_lu_solve")
def _lu_solve(
    lu: Tensor, pivots: Tensor, b: Tensor, left: bool = True, adjoint: bool = False
) -> Tensor:
    _check_pivots("linalg.lu_solve", pivots)
    return _solve(lu, pivots, b, left, adjoint)


@by_lapack("_linalg_solve_ex")
def _solve_ex(a: Tensor, b: Tensor, left: bool = True, check_errors: bool = False) -> Any:
    lu, pivots, info = _factor(a)
    if check_errors:
        check_info(info, "torch.linalg.solve_ex")
    if not holds_vectors(b, a):
        return _solve(lu, pivots, b, left), lu, pivots, info
    x = _solve(lu, pivots, b[..., None], left)[..., 0]
    return by_columns(x) if x.ndim > 1 else x, lu, pivots, info


@by_lapack("linalg_inv_ex")
def _inverse(a: Tensor, check_errors: bool = False) -> Any:
    lu, pivots, info = _factor(a)
    if check_errors:
        check_info(info, "linalg.inv_ex")
    return _solve(lu, pivots, identity_like(a), True), info


def _of_determinant(a: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """U's diagonal and the permutation's sign, and then the factors for the gradient. If a is real
    and lies by rows, PyTorch takes those to be its transpose's."""
    lu, pivots, _ = aten.linalg_lu_factor_ex(a)
    swaps = (pivots != torch.arange(1, a.shape[-1] + 1, device=a.device)).sum(-1)
    diagonal, sign = lu.diagonal(0, -2, -1), (1 - 2 * (swaps & 1)).to(a.dtype.to_real())
    if a.is_contiguous() and not a.is_complex():
        lu, pivots, _ = aten.linalg_lu_factor_ex(a.mT)
    return diagonal, sign, lu, pivots


@over_lapack("_linalg_det")
def _det(a: Tensor) -> Any:
    diagonal, sign, *factors = _of_determinant(a)
    return diagonal.prod(-1) * sign, *factors


@over_lapack("_linalg_slogdet")
def _slogdet(a: Tensor) -> Any:
    diagonal, sign, *factors = _of_determinant(a)
    return diagonal.sgn().prod(-1) * sign, diagonal.abs().log().sum(-1), *factors


def _from_columns(name: str, a: Tensor) -> Any:
    """Autograd is never shown a matrix that lies by rows, so a gradient has one formula."""
    if a.layout != torch.strided or a.is_nested or a.ndim < 2:
        return NotImplemented
    return usual_way(overload_named(name), a.mT.contiguous().mT)


for _name in ("det", "logdet", "slogdet", "linalg_det", "linalg_slogdet"):
    in_steps(_name)(partial(_from_columns, _name))


@by_lapack("linalg_ldl_factor_ex")
def _ldl_factor(a: Tensor, hermitian: bool = False, check_errors: bool = False) -> Any:
    factors, pivots = by_columns(a).tril_(), a.new_zeros(a.shape[:-1], dtype=torch.int64)
    routine = "hetrf" if hermitian and a.is_complex() else "sytrf"
    info = call(routine, "L", a.shape[-1], factors, pivots, WORK)
    if check_errors and info.any():
        raise RuntimeError("linalg.ldl_factor_ex: D has a zero or a NaN on its diagonal")
    return factors, pivots.int(), info.int()


@by_lapack("linalg_ldl_solve")
def _ldl_solve(factors: Tensor, pivots: Tensor, b: Tensor, hermitian: bool = False) -> Tensor:
    """A block of order 2 has two negative pivots. LAPACK would follow a lone one out of bounds."""
    _check_pivots("linalg.ldl_solve", pivots.abs())
    is_open = (pivots < 0).cumsum(-1) % 2 == 1
    if (is_open & (pivots > 0)).any() or is_open[..., -1:].any():
        raise RuntimeError("linalg.ldl_solve: negative pivots must come in pairs")
    routine = "hetrs" if hermitian and b.is_complex() else "sytrs"
    return _substitute(routine, "L", factors, pivots, b)
