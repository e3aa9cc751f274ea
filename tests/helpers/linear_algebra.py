"""The calls of torch.linalg, each on two stacks of square matrices, and one hash of them all."""

import numpy as np
import pytest
import torch
from torch import linalg
from torch.utils._pytree import tree_leaves

from helpers.torch_checks import hash_of
from lastbit.torch import _kernels, _lapack

TYPES = [torch.float32, torch.float64, torch.complex64, torch.complex128]
try:
    HAS_LAPACK = bool(_lapack.library())
except _kernels.Unserved:
    HAS_LAPACK = False
needs_lapack = pytest.mark.skipif(not HAS_LAPACK, reason="lastbit_lapack was not built")


def matrices(*shape, dtype=torch.float64, seed=32):
    """Their parts are between -1 and 1, and the same on every machine."""
    whole = np.random.default_rng(seed).integers(-1 << 20, 1 << 20, (*shape, 2))
    x = torch.complex(*torch.from_numpy(whole / (1 << 20)).unbind(-1))
    return (x if dtype.is_complex else x.real).to(dtype).contiguous()


def tall(a):
    return a[..., : a.shape[-1] // 2 + 1]


def wide(a):
    return tall(a.mT).mT


def least_squares(driver, form):
    return lambda a, b: linalg.lstsq(form(a), b[..., : form(a).shape[-2], :], driver=driver)


def ldl(a, b, hermitian):
    factors = linalg.ldl_factor_ex(a, hermitian=hermitian)
    return factors, linalg.ldl_solve(*factors[:2], b, hermitian=hermitian)


CALLS = {
    "solve": linalg.solve,
    "solve on the right": lambda a, b: linalg.solve_ex(a, b, left=False),
    "solve for vectors": lambda a, b: linalg.solve(a, b.diagonal(0, -2, -1)),
    "inv": lambda a, b: linalg.inv_ex(a),
    "det": lambda a, b: linalg.det(a),
    "slogdet": lambda a, b: linalg.slogdet(a),
    "lu": lambda a, b: linalg.lu(tall(a)),
    "lu_factor": lambda a, b: linalg.lu_factor_ex(wide(a)),
    "lu_solve": lambda a, b: linalg.lu_solve(*linalg.lu_factor(a), b, left=False, adjoint=True),
    "ldl": lambda a, b: ldl(a, b, False),
    "hermitian ldl": lambda a, b: ldl(a, b, True),
    "qr": lambda a, b: linalg.qr(tall(a)),
    "wide qr": lambda a, b: linalg.qr(wide(a)),
    "complete qr": lambda a, b: linalg.qr(tall(a), "complete"),
    "geqrf": lambda a, b: torch.geqrf(a),
    "householder_product": lambda a, b: linalg.householder_product(*torch.geqrf(tall(a))),
    "ormqr": lambda a, b: torch.ormqr(*torch.geqrf(tall(a)), b, left=False, transpose=True),
    "eigh": lambda a, b: linalg.eigh(a),
    "eigvalsh": lambda a, b: linalg.eigvalsh(a, "U"),
    "eig": lambda a, b: linalg.eig(a),
    "eigvals": lambda a, b: linalg.eigvals(a),
    "svd": lambda a, b: linalg.svd(a),
    "tall svd": lambda a, b: linalg.svd(tall(a), full_matrices=False),
    "full svd": lambda a, b: linalg.svd(wide(a)),
    "svdvals": lambda a, b: linalg.svdvals(a),
    "pinv": lambda a, b: linalg.pinv(tall(a)),
    "hermitian pinv": lambda a, b: linalg.pinv(a, hermitian=True),
    "matrix_exp": lambda a, b: linalg.matrix_exp(a),
    "matrix_sqrth": lambda a, b: linalg.matrix_sqrth(a),
    "polar": lambda a, b: linalg.polar(tall(a)),
} | {
    f"{form.__name__} {driver}": least_squares(driver, form)
    for driver in ("gels", "gelsy", "gelss", "gelsd")
    for form in (tall, wide)
}

# At this order LAPACK works in blocks, whose size a shorter workspace would change.
BLOCKED = 140
IN_BLOCKS = "solve,ldl,qr,ormqr,eigh,eig,svd,tall gelsy,tall gelsd".split(",")  # noqa: SIM905


def results(name, a, b):
    return tree_leaves(CALLS[name](a, b))


def hash_of_all():
    """To be called inside exact()."""
    cases = [(name, dtype, (2, 7, 7)) for name in CALLS for dtype in TYPES]
    cases += [(name, torch.float32, (BLOCKED, BLOCKED)) for name in IN_BLOCKS]
    found = [
        x.resolve_conj().flatten().clone(memory_format=torch.contiguous_format).view(torch.uint8)
        for name, dtype, shape in cases
        for x in results(name, *matrices(2, *shape, dtype=dtype))
    ]
    return hash_of(torch.cat(found))
