"""Triangular solves, with SciPy's arguments."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _cuda, _tensors
from ._launch import NUMPY, Device, copied, type_name
from ._operations import run, without_repeats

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


def _is_finite(x: Any) -> bool:
    if isinstance(x, np.ndarray):
        return bool(np.isfinite(without_repeats(x)).all())
    return type_name(x) == "bool" or bool((x - x == 0).all())


def _solve(
    device: Device,
    a: Any,
    b: Any,
    trans: Any,
    lower: bool,
    unit: bool,
    overwrite: bool,
    check_finite: bool,
) -> Any:
    """On CUDA the checks wait for the device."""
    on_host = device is NUMPY
    dtype = solving_type(a, b) if on_host else solving_type(_cuda.stand_in(a), _cuda.stand_in(b))
    if check_finite and not (_is_finite(a) and _is_finite(b)):
        raise ValueError(NOT_FINITE)
    _check_shapes(a, b)
    x, name = b if b.ndim > 1 else b[:, None], dtype.type.__name__
    shape = (*np.broadcast_shapes(tuple(a.shape[:-2]), tuple(x.shape[:-2])), *x.shape[-2:])
    reusable = overwrite and on_host and x.flags.carray and (x.dtype, x.shape) == (dtype, shape)
    if not reusable or np.may_share_memory(a, x):
        x = copied(device, x, shape, name)
    if 0 not in shape:
        a = without_repeats(a) if on_host else a
        if not unit:  # the host compares them, since CuPy takes a subnormal for zero
            diagonal = a.diagonal(0, -2, -1)
            _check_diagonal((diagonal if on_host else np.array(diagonal.tolist())) == 0)
        if (a.dtype if on_host else _cuda.dtype_of(a)) != dtype:
            a = copied(device, a, a.shape, name)
        turned = TRANS[trans] != "N"
        attributes = None, bool(lower) == turned, bool(unit), TRANS[trans] == "C"
        run(device, "trsm", [a.swapaxes(-1, -2) if turned else a, x], attributes)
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
        return _tensors.run(solve_triangular, _solve, a, b, trans, *flags)
    flags = lower, unit_diagonal, overwrite_b, check_finite
    return _solve(NUMPY, np.asarray(a), np.asarray(b), trans, *flags)
