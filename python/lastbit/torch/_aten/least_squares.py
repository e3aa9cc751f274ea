"""Rules for least squares, by each of LAPACK's drivers, and for the pseudo-inverse and rank."""

from typing import Any

import torch
from torch import Tensor

from ..._lines import NORM
from .._kernels import apply, multiply, reduce, resolved
from .._keys import Key
from .._lapack import WORK, Workspace, by_lapack, call, over_lapack
from .._matrices import Screen, by_columns, check_info, holds_vectors, new_matrices
from .._rules import aten
from .._whole import in_steps

BY_SVD = ("gelss", "gelsd")


def _drive(driver: str, a: Tensor, x: Tensor, rcond: float) -> tuple[Tensor, Tensor]:
    """x goes from the right-hand sides to the solutions. It returns the rank and the singular
    values, which are 0 from a driver that has none."""
    batch, (m, n) = a.shape[:-2], a.shape[-2:]
    rank = a.new_zeros(batch, dtype=torch.int64)
    values = a.new_zeros((*batch, min(m, n)), dtype=a.dtype.to_real())
    if not min(m, n):
        return rank, values
    if driver == "gels":
        info = call(driver, "N", m, n, x.shape[-1], a, x, WORK)
    else:
        pivots = rank.new_zeros((*batch, n))  # which leave every column free to move
        others = {
            "gelsy": (pivots, rcond, rank, WORK, Workspace("rwork", 2 * n)),
            "gelss": (values, rcond, rank, WORK, Workspace("rwork", 5 * min(m, n))),
            "gelsd": (values, rcond, rank, WORK, Workspace("rwork"), Workspace("iwork")),
        }
        info = call(driver, m, n, x.shape[-1], a, x, *others[driver])
    check_info(info, "torch.linalg.lstsq")
    return rank, values


def _residuals(a: Tensor, x: Tensor, b: Tensor) -> Tensor:
    """The drivers leave them below x, but scaled if b is huge or tiny, and cleared if a is 0."""
    norms = reduce(NORM, apply("sub", b.dtype, b, multiply(a, x)), [x.ndim - 2])[..., 0, :]
    squares: Tensor = apply("mul", norms.dtype, norms, norms)
    return squares


@by_lapack("linalg_lstsq")
def _lstsq(a: Tensor, b: Tensor, rcond: float | None = None, driver: str | None = None) -> Any:
    """With no right-hand side, some drivers would refuse or skip the rank, so they get zeros."""
    driver, is_vector = (driver or "gelsy").lower(), holds_vectors(b, a)
    b, (m, n) = b[..., None] if is_vector else b, a.shape[-2:]
    rcond = torch.finfo(a.dtype).eps * max(m, n) if rcond is None else float(rcond)
    factors, k = by_columns(a, b), b.shape[-1]
    room = new_matrices(factors, max(m, n), max(k, 1))
    room[..., :m, :k] = b
    of_a, of_b = Screen(factors, "linalg.lstsq"), Screen(room, "linalg.lstsq")
    rank, values = _drive(driver, factors, room, rcond)
    x = of_a.with_nans(of_b.with_nans(room))[..., :n, :k]

    has_residuals = m > n and (driver == "gels" or (driver != "gelsy" and (rank == n).all()))
    own = tuple(map(slice, a.shape[:-2]))  # members, before it was broadcast
    return (
        x[..., 0] if is_vector else x,
        _residuals(a, x, b) if has_residuals else values.new_empty(0),
        rank.new_empty(0) if driver == "gels" else rank[own].contiguous(),
        of_a.with_nans(values)[own].contiguous() if driver in BY_SVD else values.new_empty(0),
    )


@over_lapack("linalg_pinv.atol_rtol_tensor")
def _pinv(a: Tensor, **options: Any) -> Any:
    """PyTorch's own formula, which it does not declare as one."""
    key = Key.CompositeExplicitAutogradNonFunctional
    return aten.linalg_pinv.atol_rtol_tensor._op_dk(key, resolved(a), **options)


@in_steps(
    """linalg_matrix_rank.out linalg_matrix_rank.out_tol_tensor
    linalg_matrix_rank.atol_rtol_float_out linalg_matrix_rank.atol_rtol_tensor_out"""
)
def _rank_into(*arguments: Any, out: Tensor, **options: Any) -> Tensor:
    """Under a dispatch mode, PyTorch's leaves `out` unwritten."""
    rank = aten.linalg_matrix_rank(*arguments, **options)
    if out.dtype == torch.bool or out.device != rank.device:
        raise RuntimeError(f"a rank on {rank.device} cannot be stored as {out.type()}")
    return out.resize_(rank.shape).copy_(rank)
