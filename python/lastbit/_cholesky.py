"""Cholesky's factorisation, and solves with its factor."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import _potrf
from ._lines import code_of
from ._solve import solve_triangular, solving_type, unmasked


def cholesky(a: ArrayLike, lower: bool | None = None, *, upper: bool | None = None) -> NDArray[Any]:
    """The lower triangular L with a = L L^H, as numpy.linalg.cholesky gives it.

    With NumPy's `upper=True` or SciPy's `lower=False`, it is the upper U with a = U^H U. Only that
    triangle of `a` is read. `a` has shape (..., n, n), and a factor depends on its matrix alone.

    A matrix that is not positive definite raises numpy.linalg.LinAlgError, which names the minor.
    """
    if lower is not None and upper is not None and bool(lower) == bool(upper):
        raise ValueError("lower and upper contradict each other")
    a = unmasked(a)
    dtype = solving_type(a)
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise np.linalg.LinAlgError(f"expected a square matrix, not shape {a.shape}")
    factor, minors = np.array(a, dtype, order="C"), np.zeros(a.shape[:-2], np.int64)
    if factor.size:
        _potrf(code_of(dtype), factor, not upper if lower is None else lower, minors)
    if minors.any():
        place = tuple(np.argwhere(minors)[0].tolist())
        which = f"matrix {place}" if place else "the matrix"
        raise np.linalg.LinAlgError(
            f"the leading minor of order {minors[place]} of {which} is not positive definite"
        )
    return factor


def cho_solve(
    c_and_lower: ArrayLike | tuple[ArrayLike, bool],
    b: ArrayLike,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> NDArray[Any]:
    """Solve a x = b by two triangular solves with a's Cholesky factor.

    The factor is a lower one, as `cholesky` gives it, or SciPy's pair of a factor and whether it is
    lower. The shapes and the other arguments are those of `solve_triangular`.
    """
    given: Any = c_and_lower
    is_pair = isinstance(given, tuple | list) and len(given) == 2 and np.ndim(given[1]) == 0
    factor, lower = given if is_pair else (given, True)
    factor, b = unmasked(factor), unmasked(b)
    sides = b[:, None] if b.ndim == 1 else b
    y = solve_triangular(
        factor, sides, "N" if lower else "C", lower, False, overwrite_b, check_finite
    )
    x = solve_triangular(factor, y, "C" if lower else "N", lower, False, True, False)
    return x[..., 0] if b.ndim == 1 else x
