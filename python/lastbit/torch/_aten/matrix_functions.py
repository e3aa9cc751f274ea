"""Rules for the exponential, the square root and the polar factors of a matrix."""

import math

import torch
from torch import Tensor

from .._kernels import resolved
from .._lapack import over_lapack
from .._matrices import identity_like
from .._rules import Trial, formula

DEGREE = 19  # of Taylor's series. The next term is at most 1 / 20!, which is under 2^-61
HEADROOM = 200  # Entries below 2^200 leave the fourth power of a matrix finite.


def _halvings(sizes: Tensor) -> Tensor:
    """For each matrix, how often its sizes must be halved before they are all below 1."""
    return sizes.amax((-2, -1), True).frexp().exponent.clamp(min=0)


def _halved(x: Tensor, times: Tensor) -> Tensor:
    return x * (-times).double().exp2()


def _expm1(powers: list[Tensor]) -> Tensor:
    """Paterson and Stockmeyer's method: Horner's rule in x^4, with cubics in x for coefficients."""
    total = torch.zeros_like(powers[1])
    for k in range(DEGREE, 0, -1):
        total = total.add(powers[k % 4], alpha=1 / math.factorial(k))
        total = total @ powers[4] if k % 4 == 0 else total
    return total


def _squared(rest: Tensor, times: Tensor) -> Tensor:
    """The identity plus `rest`, squared so many times.

    A 1 would round away the small number beside it, and each squaring would double that error. So
    it is kept apart until their sum falls below 1/2, from where it would cancel.
    """
    ones = torch.ones_like(rest.diagonal(0, -2, -1).real)
    for done in range(int(times.max())):
        is_due = times > done
        joining = ones.where(is_due[..., 0] & (rest.diagonal(0, -2, -1).real < -0.5), 0)
        rest, ones = rest + joining.diag_embed(), ones - joining
        square = rest @ rest + (ones[..., None] + ones[..., None, :]) * rest
        rest = square.where(is_due, rest)
    return rest + ones.diag_embed()


@formula("linalg_matrix_exp", trial=Trial.IN_MINIATURE, precision=None)
def _exp(a: Tensor) -> Tensor:
    """Taylor's series at x = a / 2^s, squared s times, in f64. Each matrix has its own s.

    That is only what brings the norms of x^3 and x^4 below 1, as Al-Mohy and Higham propose, since
    those bound every power from the sixth on. The norm of x may stay far larger, as it does in the
    block matrix by which PyTorch computes the gradient.
    """
    x = resolved(a.to(torch.promote_types(a.dtype, torch.float64)))
    if a.shape[-1] == 1 or not a.numel():
        return x.exp().to(a.dtype).contiguous()
    early = (_halvings(x.abs()) - HEADROOM).clamp(min=0)
    powers = [identity_like(x), _halved(x, early)]
    for _ in range(3):
        powers.append(powers[-1] @ powers[1])
    third, fourth = (_halvings(y.abs().sum(-2, True)) for y in powers[3:])
    late = ((third + 2) // 3).maximum((fourth + 3) // 4)
    powers[1:] = [_halved(powers[k], k * late) for k in range(1, 5)]
    return _squared(_expm1(powers), early + late).to(a.dtype).contiguous()


def _hermitian(vectors: Tensor, values: Tensor) -> Tensor:
    """With these eigenvectors and eigenvalues. The mean with its adjoint makes it exactly so."""
    x = (vectors * values[..., None, :]) @ vectors.mH
    return (x / 2 + x.mH / 2).contiguous()


@over_lapack("linalg_matrix_sqrth")
def _square_root(a: Tensor) -> Tensor:
    values, vectors = torch.linalg.eigh(a)
    return _hermitian(vectors, values.clamp(min=0).sqrt())


@over_lapack("linalg_polar")
def _polar(a: Tensor) -> tuple[Tensor, Tensor]:
    u, values, vh = torch.linalg.svd(a, full_matrices=False)
    return u @ vh, _hermitian(resolved(vh.mH), values)
