"""Cholesky's factorisation, and solves with its factor."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _cuda, _tensors
from ._core import _keep_triangles
from ._launch import NUMPY, copied
from ._operations import run
from ._solve import solve_triangular, solving_type, unmasked


def _factor_type(a: NDArray[Any]) -> np.dtype[Any]:
    dtype = solving_type(a)
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise np.linalg.LinAlgError(f"expected a square matrix, not shape {a.shape}")
    return dtype


def _checked(factor: Any, minors: NDArray[np.int64]) -> Any:
    if np.count_nonzero(minors):
        place = tuple(np.argwhere(minors)[0].tolist())
        which = f"matrix {place}" if place else "the matrix"
        raise np.linalg.LinAlgError(
            f"the leading minor of order {minors[place]} of {which} is not positive definite"
        )
    return factor


def _on_host(given: ArrayLike, lower: bool) -> Any:
    a = unmasked(given)
    factor, minors = np.array(a, _factor_type(a), order="C"), np.zeros(a.shape[:-2], np.int64)
    run(NUMPY, "potrf", [factor, minors], (not lower,))
    _keep_triangles(factor, lower)
    return _checked(factor, minors)


def _on_cuda(device: Any, a: Any, lower: bool) -> Any:
    factor = copied(device, a, a.shape, _factor_type(_cuda.stand_in(a)).name)
    minors = device.empty(a.shape[:-2], "int64")
    run(device, "potrf", [factor, minors], (not lower,))
    cleared = (device.library.tril if lower else device.library.triu)(factor)
    return _checked(cleared, np.array(minors.tolist(), np.int64))


def cholesky(a: ArrayLike, lower: bool | None = None, *, upper: bool | None = None) -> Any:
    """The lower triangular L with a = L L^H, as numpy.linalg.cholesky gives it.

    With NumPy's `upper=True` or SciPy's `lower=False`, it is the upper U with a = U^H U. Only that
    triangle of `a` is read. `a` has shape (..., n, n), and a factor depends on its matrix alone.

    A matrix that is not positive definite raises numpy.linalg.LinAlgError, which names the minor.
    """
    if lower is not None and upper is not None and bool(lower) == bool(upper):
        raise ValueError("lower and upper contradict each other")
    is_lower = not upper if lower is None else lower
    return (
        _tensors.run(_on_host, _on_cuda, a, is_lower)
        if _tensors.is_tensor(a)
        else _on_host(a, is_lower)
    )


def cho_solve(
    c_and_lower: ArrayLike | tuple[ArrayLike, bool],
    b: ArrayLike,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    """Solve a x = b by two triangular solves with a's Cholesky factor.

    The factor is a lower one, as `cholesky` gives it, or SciPy's pair of a factor and whether it is
    lower. The shapes and the other arguments are those of `solve_triangular`.
    """
    given: Any = c_and_lower
    is_pair = isinstance(given, tuple | list) and len(given) == 2 and np.ndim(given[1]) == 0
    factor, lower = given if is_pair else (given, True)
    factor, sides = (x if _tensors.is_tensor(x) else unmasked(x) for x in (factor, b))
    is_vector = sides.ndim == 1
    sides = sides[:, None] if is_vector else sides
    y = solve_triangular(
        factor, sides, "N" if lower else "C", lower, False, overwrite_b, check_finite
    )
    x = solve_triangular(factor, y, "C" if lower else "N", lower, False, True, False)
    return x[..., 0] if is_vector else x
