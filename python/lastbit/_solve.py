"""Triangular solves, with SciPy's arguments."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _cuda, _cuda_solves, _tensors
from ._core import _trsm

TRANS = {0: "N", 1: "T", 2: "C", "N": "N", "T": "T", "C": "C"}
NOT_FINITE = "array must not contain infs or NaNs"


def solving_type(*arrays: NDArray[Any]) -> np.dtype[Any]:
    for x in arrays:
        if not np.can_cast(x.dtype, np.complex128):
            raise TypeError(f"cannot solve in {x.dtype}")
    return np.result_type(*(np.result_type(x, np.float32) for x in arrays))


def unmasked(x: ArrayLike) -> NDArray[Any]:
    """The numbers under a mask would reach the result unseen."""
    if type(x) is not np.ndarray and np.ma.is_masked(x):
        raise ValueError("a matrix has masked entries: replace them with its filled method")
    return np.asarray(x)


def _check_shapes(a: NDArray[Any], b: NDArray[Any]) -> None:
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise ValueError("expected square matrix")
    if b.ndim == 0 or a.shape[-1] != b.shape[-2 if b.ndim > 1 else 0]:
        raise ValueError(f"shapes of a {a.shape} and b {b.shape} are incompatible")


def _check_diagonal(is_zero: NDArray[np.bool]) -> None:
    zeros = np.argwhere(is_zero)
    if len(zeros):
        *system, place = zeros[0].tolist()
        where = f" of system {tuple(system)}" if system else ""
        raise np.linalg.LinAlgError(
            f"singular matrix: resolution failed at diagonal {place}{where}"
        )


def without_repeats(a: NDArray[Any]) -> NDArray[Any]:
    """A view in which each leading axis that only repeats one matrix has length 1."""
    return a[(*(slice(1 if stride == 0 else None) for stride in a.strides[:-2]), ...)]


def _as_batches(a: NDArray[Any], x: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Views of two C-ordered stacks with the same leading axes, of which the last is longest.

    The library solves along that axis in one call, so it can use its vectors and threads there.
    """
    stack, (n, k) = x.shape[:-2], x.shape[-2:]
    if a.size == n * n or a.shape[:-2] == stack:
        a, x = a.reshape(-1, n, n), x.reshape(-1, n, k)
        return np.broadcast_to(a, (len(x), n, n)), x
    a, longest = np.broadcast_to(a, (*stack, n, n)), stack.index(max(stack))
    return np.moveaxis(a, longest, -3), np.moveaxis(x, longest, -3)


def _on_cuda(
    device: Any, a: Any, b: Any, trans: Any, lower: bool, unit: bool, _: bool, check_finite: bool
) -> Any:
    dtype = solving_type(_cuda.stand_in(a), _cuda.stand_in(b)).name
    if check_finite and not (_cuda_solves.is_finite(a) and _cuda_solves.is_finite(b)):
        raise ValueError(NOT_FINITE)
    _check_shapes(a, b)
    if not unit:
        _check_diagonal(_cuda_solves.diagonal_zeros(a))
    x = _cuda_solves.solve(
        device, a, b if b.ndim > 1 else b[:, None], dtype, lower, TRANS[trans], unit
    )
    return x if b.ndim > 1 else x[..., 0]


def solve_triangular(
    a: ArrayLike,
    b: ArrayLike,
    trans: Literal[0, 1, 2, "N", "T", "C"] = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Any:
    """Solve op(a) x = b for a triangular `a`, as scipy.linalg.solve_triangular does.

    `a` has shape (..., n, n), and `b` (n,) or (..., n, k); the leading axes broadcast. Each column
    of x depends on its own system alone, and not on the stack, the storage order or the processor.

    `trans` is 0 or "N" for a, 1 or "T" for its transpose, and 2 or "C" for its conjugate transpose.
    `overwrite_b` allows x to take b's memory. Bad shapes raise ValueError, and so do infinities
    and NaNs if `check_finite`. A zero on the diagonal raises numpy.linalg.LinAlgError.
    """
    if trans not in TRANS:
        raise ValueError(f"trans must be 0, 1, 2, 'N', 'T' or 'C', not {trans!r}")
    if _tensors.has_tensors(a, b):
        flags = lower, unit_diagonal, False, check_finite
        return _tensors.run(solve_triangular, _on_cuda, a, b, trans, *flags)
    a, b = np.asarray(a), np.asarray(b)
    dtype = solving_type(a, b)
    if check_finite and not (np.isfinite(without_repeats(a)).all() and np.isfinite(b).all()):
        raise ValueError(NOT_FINITE)
    _check_shapes(a, b)
    sides = b if b.ndim > 1 else b[:, None]
    stack, (n, k) = np.broadcast_shapes(a.shape[:-2], sides.shape[:-2]), sides.shape[-2:]

    x = sides
    reusable = x.flags.carray and x.flags.writeable and x.dtype == dtype and x.shape[:-2] == stack
    if not (overwrite_b and reusable) or np.may_share_memory(a, x):
        x = np.array(np.broadcast_to(sides, (*stack, n, k)), dtype, order="C")
    if x.size:
        a = without_repeats(a)
        if not unit_diagonal:
            _check_diagonal(np.diagonal(a, axis1=-2, axis2=-1) == 0)
        flipped = not a.flags.c_contiguous and a.mT.flags.c_contiguous  # which saves a copy
        a = np.require(a.mT if flipped else a, dtype, ["C", "A"])
        options = bool(lower) != flipped, (TRANS[trans] != "N") != flipped, TRANS[trans] == "C"
        _trsm(*_as_batches(a, x), *options, unit_diagonal)
    return x if b.ndim > 1 else x[..., 0]
