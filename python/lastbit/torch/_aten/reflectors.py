"""Rules for the QR factorisation, and for the Householder reflectors that it is made of."""

from torch import Tensor

from .._kernels import resolved
from .._lapack import WORK, by_lapack, call
from .._matrices import by_columns, new_matrices


@by_lapack("geqrf")
def _geqrf(a: Tensor) -> tuple[Tensor, Tensor]:
    factors, (m, n) = by_columns(a), a.shape[-2:]
    tau = a.new_zeros((*a.shape[:-2], min(m, n)))
    call("geqrf", m, n, factors, tau, WORK)
    return factors, tau


def _first_columns(reflectors: Tensor, tau: Tensor, count: int) -> Tensor:
    m, k = reflectors.shape[-2], tau.shape[-1]
    q = new_matrices(reflectors, m, count)
    q[..., :k] = reflectors[..., :k]
    call("orgqr", m, count, k, q, resolved(tau), WORK)
    return q


@by_lapack("linalg_householder_product")
def _householder_product(reflectors: Tensor, tau: Tensor) -> Tensor:
    return _first_columns(reflectors, tau, reflectors.shape[-1])


@by_lapack("linalg_qr")
def _qr(a: Tensor, mode: str = "reduced") -> tuple[Tensor, Tensor]:
    factors, tau = _geqrf(a)
    k = a.shape[-2] if mode == "complete" else tau.shape[-1]
    q = a.new_empty(0) if mode == "r" else _first_columns(factors, tau, k)
    return q, by_columns(factors[..., :k, :]).triu_()


@by_lapack("ormqr")
def _ormqr(
    reflectors: Tensor, tau: Tensor, c: Tensor, left: bool = True, transpose: bool = False
) -> Tensor:
    """The routine may write to the reflectors while it works, so they are copied too."""
    side, form = "L" if left else "R", ("C" if c.is_complex() else "T") if transpose else "N"
    product, sizes = by_columns(c), (*c.shape[-2:], tau.shape[-1])
    call("ormqr", side, form, *sizes, by_columns(reflectors), resolved(tau), product, WORK)
    return product
