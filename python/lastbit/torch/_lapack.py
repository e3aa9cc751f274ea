"""The routines of the package lastbit-lapack, on stacks of matrices.

Each member of a batch has a call of its own. LAPACK chooses blocks and methods by the length of its
workspace, so that is always the length that the routine asks for. Its integers have 64 bits here,
since that length overflows 32 for a matrix of order 23,170.
"""

import ctypes
import struct
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .._core import _call_routine
from ._kernels import HOST, Unserved, device_of, with_one_nan
from ._rules import Function, Trial, formula, kernel

LETTERS = {torch.float32: "s", torch.float64: "d", torch.complex64: "c", torch.complex128: "z"}
COMPLEX_NAMES = {"orgqr": "ungqr", "ormqr": "unmqr", "syevd": "heevd"}
LONGEST = 2**31 - 1  # PyTorch's pivots and infos have 32 bits


class Workspace(NamedTuple):
    """Complex routines alone have an `rwork`, so it is left out for the others."""

    name: str  # "work", "rwork" or "iwork"
    length: int | None = None  # or else the routine is asked
    has_length: bool = False  # as the next argument


WORK, RWORK, IWORK = (Workspace(name, has_length=True) for name in ("work", "rwork", "iwork"))


@cache
def library() -> ctypes.CDLL:
    try:
        import lastbit_lapack
    except ImportError:
        raise Unserved("it needs the package lastbit-lapack, which is not installed") from None
    routines: ctypes.CDLL = lastbit_lapack.library()
    if not hasattr(routines, "dgetrf_64_"):
        raise Unserved("this build of lastbit-lapack lacks LAPACK with 64-bit integers")
    return routines


@cache
def _address_of(name: str, dtype: torch.dtype) -> int:
    if dtype not in LETTERS:
        raise Unserved(f"LAPACK does not take {dtype}")
    name = COMPLEX_NAMES.get(name, name) if dtype.is_complex else name
    return ctypes.cast(library()[f"{LETTERS[dtype]}{name}_64_"], ctypes.c_void_p).value or 0


def _integer(n: int) -> bytes:
    return struct.pack("q", n)


def _type_of(workspace: Workspace, dtype: torch.dtype) -> torch.dtype:
    return {"work": dtype, "rwork": dtype.to_real(), "iwork": torch.int64}[workspace.name]


def _stacked(x: Tensor, batch: torch.Size) -> Tensor:
    """With one axis for the batch, and dense members. It is a view of any result."""
    x = x.mT if x.ndim == len(batch) + 2 else x
    stack = x.reshape(batch.numel(), *x.shape[len(batch) :])
    return stack if stack[:1].is_contiguous() else stack.contiguous()


def _passed(x: Any, dtype: torch.dtype) -> list[Any]:
    """An argument as python/routines.h takes it, with its leading dimension or its length."""
    if isinstance(x, Tensor):
        array = x.data_ptr(), x.stride(0) * x.itemsize
        return [array, _integer(max(x.shape[-1], 1))] if x.ndim == 3 else [array]
    if isinstance(x, Workspace):
        assert x.length is not None
        return [x.length * _type_of(x, dtype).itemsize] + [_integer(x.length)] * x.has_length
    if isinstance(x, float):
        return [bytes((ctypes.c_float if dtype.to_real().itemsize == 4 else ctypes.c_double)(x))]
    return [x.encode() if isinstance(x, str) else _integer(x)]


def _with_lengths(routine: int, dtype: torch.dtype, arguments: list[Any]) -> list[Any]:
    """Given the length -1, a routine puts the one that it wants at the start of each workspace."""
    asked = [x for x in arguments if isinstance(x, Workspace) and x.length is None]
    if not asked:
        return arguments
    answers = {x.name: torch.zeros(1, dtype=_type_of(x, dtype), device="cpu") for x in asked}
    query: list[Any] = []
    for x in arguments:
        if isinstance(x, Workspace) and x.name in answers:
            query += _passed(answers[x.name], dtype) + [_integer(-1)] * x.has_length
        else:
            query += _passed(x, dtype)
    _call_routine(0, routine, 1, 0, *query)
    lengths = {name: max(int(x.item().real), 1) for name, x in answers.items()}
    return [
        x._replace(length=lengths.get(x.name, x.length)) if isinstance(x, Workspace) else x
        for x in arguments
    ]


def call(name: str, *arguments: Any) -> Tensor:
    """A routine, by its real name without the type's letter. It returns `info`.

    The arguments are Fortran's, but for the leading dimensions, the workspaces' lengths and `info`.
    The first tensor is a matrix, and every other has its batch and no lazy conjugation. Those that
    the routine writes are dense, and lie by columns.
    """
    a = next(x for x in arguments if isinstance(x, Tensor))
    batch, dtype, (m, n) = a.shape[:-2], a.dtype, a.shape[-2:]
    info, count = a.new_zeros(batch, dtype=torch.int64), batch.numel()
    if not count:
        return info
    given = [
        _stacked(x, batch) if isinstance(x, Tensor) else x
        for x in (*arguments, info)
        if dtype.is_complex or not isinstance(x, Workspace) or x.name != "rwork"
    ]
    routine, nanoseconds = _address_of(name, dtype), 100 + m * n * min(m, n) / 4
    passed = [y for x in _with_lengths(routine, dtype, given) for y in _passed(x, dtype)]
    library().lb_set_local_threads(min(max(torch.get_num_threads() // count, 1), 1024))
    try:
        _call_routine(HOST.place[0], routine, count, nanoseconds, *passed)
    finally:
        library().lb_set_local_threads(0)
    return info


def _check_operands(arguments: tuple[Any, ...]) -> None:
    library()
    for x in arguments:
        if isinstance(x, Tensor):
            device_of(x)
            if x.layout != torch.strided or x.is_nested:
                raise Unserved("a tensor is sparse or nested")
            if (longest := max(x.shape[-2:], default=0)) > LONGEST:
                raise RuntimeError(f"a matrix's side may be at most {LONGEST}, and not {longest}")


def by_lapack(overloads: str) -> Callable[[Function], Function]:
    """A `kernel` that calls LAPACK. Its tensors are taken to the host, and its results back."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def rule(*arguments: Any, **options: Any) -> Any:
            _check_operands(arguments)
            here = (x.cpu() if isinstance(x, Tensor) else x for x in arguments)
            found, device = function(*here, **options), arguments[0].device
            if isinstance(found, Tensor):
                return with_one_nan(found).to(device)
            return tuple(with_one_nan(x).to(device) for x in found)

        kernel(overloads, trial=Trial.IN_MINIATURE)(rule)
        return function

    return decorate


def over_lapack(overloads: str) -> Callable[[Function], Function]:
    """A `formula` over such kernels. Without the package, it is refused under its own name."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def rule(*arguments: Any, **options: Any) -> Any:
            _check_operands(arguments)
            return function(*arguments, **options)

        formula(overloads, trial=Trial.IN_MINIATURE, precision=None)(rule)
        return function

    return decorate
