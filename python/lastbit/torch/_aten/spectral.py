"""Rules for eigenvalues and singular values, with their vectors.

Without the vectors LAPACK has other methods, and PyTorch asks for them if a gradient may follow.
So they are always computed, and the values have the same bits either way.
"""

import torch
from torch import Tensor

from .._lapack import IWORK, RWORK, WORK, Workspace, by_lapack, call
from .._matrices import Screen, by_columns, check_info, identity_like, new_matrices


@by_lapack("_linalg_eigh")
def _eigh(a: Tensor, triangle: str = "L", has_vectors: bool = True) -> tuple[Tensor, Tensor]:
    """The upper triangle is the lower one of the adjoint."""
    vectors = by_columns(a if triangle in "Ll" else a.mH).tril_()
    if a.is_complex():
        vectors.diagonal(0, -2, -1).imag.zero_()
    screen = Screen(vectors, "linalg.eigh")
    values = a.new_zeros(a.shape[:-1], dtype=a.dtype.to_real())
    info = call("syevd", "V", "L", a.shape[-1], vectors, values, WORK, RWORK, IWORK)
    check_info(info, "linalg.eigh")
    return screen.with_nans(values), screen.with_nans(vectors) if has_vectors else a.new_empty(0)


def _conjugate_pairs(packed: Tensor, imaginary: Tensor) -> Tensor:
    """Two columns hold the parts of the vector whose value has the positive imaginary part."""
    is_first, is_second = imaginary[..., None, :] > 0, imaginary[..., None, :] < 0
    real = packed.roll(1, -1).where(is_second, packed)
    others = packed.roll(-1, -1).where(is_first, (-packed).where(is_second, 0))
    return by_columns(torch.complex(real, others))


@by_lapack("linalg_eig")
def _eig(a: Tensor) -> tuple[Tensor, Tensor]:
    if not a.isfinite().all():
        raise RuntimeError("torch.linalg.eig: input tensor should not contain infs or NaNs.")
    n = a.shape[-1]
    parts = [a.new_zeros(a.shape[:-1]) for _ in range(1 if a.is_complex() else 2)]
    left, right, rwork = new_matrices(a, 1, 1), new_matrices(a, n, n), Workspace("rwork", 2 * n)
    info = call("geev", "N", "V", n, by_columns(a), *parts, left, right, WORK, rwork)
    check_info(info, "torch.linalg.eig")
    if a.is_complex():
        return parts[0], right
    return torch.complex(*parts), _conjugate_pairs(right, parts[1])


by_lapack("linalg_eigvals _linalg_eigvals")(lambda a: _eig(a)[0])


@by_lapack("_linalg_svd")
def _svd(
    a: Tensor, is_full: bool = False, has_vectors: bool = True, driver: str | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    """`driver` chooses among cuSOLVER's methods, and changes nothing here."""
    (m, n), is_full, a = a.shape[-2:], is_full and has_vectors, by_columns(a)
    k, screen = min(m, n), Screen(a, "linalg.svd")
    u, vh = new_matrices(a, m, m if is_full else k), new_matrices(a, n if is_full else k, n)
    values = a.new_zeros((*a.shape[:-2], k), dtype=a.dtype.to_real())
    if k:
        rwork = Workspace("rwork", k * max(5 * k + 7, 2 * (m + n) + 1))
        spaces = WORK, rwork, Workspace("iwork", 8 * k)
        info = call("gesdd", "A" if is_full else "S", m, n, a, values, u, vh, *spaces)
        check_info(info, "linalg.svd")
    else:
        u, vh = u.copy_(identity_like(u)), vh.copy_(identity_like(vh))
    if not has_vectors:
        u, vh = a.new_empty(0), a.new_empty(0)
    return screen.with_nans(u), screen.with_nans(values), screen.with_nans(vh)
