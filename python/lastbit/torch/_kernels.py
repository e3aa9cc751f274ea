"""Our calls on PyTorch's tensors, below autograd.

A model's small operators cost more to dispatch than to run, so what can be worked out from the
types alone is remembered.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .. import _launch, _operations
from .._core import _map
from .._devices import TorchCuda, TorchHost
from .._lines import DOT, NORM, OF_EXPONENTIALS
from .._loops import Loop, choose, conversion

Operand = Tensor | float | complex

NARROW = (torch.float16, torch.bfloat16)
WIDE = (torch.float32, torch.float64)
REAL = (*NARROW, *WIDE)
SERVED = (*REAL, torch.complex64, torch.complex128)

EXACT_TYPES = {bool: torch.bool, int: torch.int64, float: torch.float64, complex: torch.complex128}

HOST = TorchHost(torch.device("cpu"))


class Unserved(TypeError):
    """A device, a type or an option that has no kernel of ours."""


def on_host(x: Tensor) -> bool:
    return x.is_cpu


@cache
def _other_device(device: torch.device) -> TorchCuda:
    if device.type != "cuda" or torch.version.hip:
        raise Unserved(f"lastbit runs on the host and on CUDA, and not on {device}")
    return TorchCuda(device)


def device_of(x: Tensor) -> _launch.Device:
    return HOST if on_host(x) else _other_device(x.device)


def name_of(kind: torch.dtype | type) -> str:
    return str(kind).removeprefix("torch.") if isinstance(kind, torch.dtype) else kind.__name__


def wide(dtype: torch.dtype) -> torch.dtype:
    return torch.float32 if dtype in NARROW else dtype


def is_inexact(dtype: torch.dtype) -> bool:
    return dtype.is_floating_point or dtype.is_complex


def resolved(x: Tensor) -> Tensor:
    """PyTorch may keep a conjugation or a negation as a flag, which DLPack does not carry."""
    return x.resolve_conj().resolve_neg() if x.is_conj() or x.is_neg() else x


def convert(x: Tensor, dtype: torch.dtype, saturate: bool = False) -> Tensor:
    """x itself if it has this type. PyTorch rounds twice on the way to some of the short ones."""
    if x.dtype == dtype:
        return x
    if dtype.itemsize >= 4 or not dtype.is_floating_point:
        return x.to(dtype)
    return rounded(x, dtype, saturate)


def rounded(x: Tensor, dtype: torch.dtype, saturate: bool = False) -> Tensor:
    """A real tensor by our own conversion, whose NaN is the one NaN."""
    loop = conversion(name_of(x.dtype), name_of(dtype), saturate)
    if loop is None:
        return with_one_nan(x.to(dtype))
    return _run(loop, [resolved(x).to(getattr(torch, loop.inputs[0]))], [dtype], None)[0]


def with_one_nan(x: Tensor, zero: float = -0.0) -> Tensor:
    """Adds a zero in place, which makes every NaN the positive quiet one."""
    if (dtype := x.dtype) not in SERVED or x.layout != torch.strided or x.is_nested or x.is_meta:
        return x
    if dtype in WIDE and on_host(x):
        _map(HOST.place, plan_for("add", dtype, dtype, float).loop.name, x, zero, x)
    else:
        parts = torch.view_as_real(x) if x.is_complex() else x
        if (found := apply("add", parts.dtype, parts, zero, over=parts)) is not parts:
            parts.copy_(found)
    return x


def is_all_nonzero(x: Tensor) -> bool:
    """False too if that cannot be told: under a transform, with no data, or in a CUDA graph."""
    if x.is_cuda and torch.cuda.is_current_stream_capturing():
        return False
    try:
        return bool(x.item() if x.numel() == 1 else x.all())
    except RuntimeError:
        return False


def may_have(mask: Tensor) -> bool:
    return not is_all_nonzero(~mask)


class Plan(NamedTuple):
    loop: Loop
    inputs: tuple[torch.dtype, ...]
    results: tuple[torch.dtype, ...]
    is_ready: bool  # the arguments need no converting


@cache
def plan_for(function: str, dtype: torch.dtype, *given: torch.dtype | type) -> Plan:
    if dtype not in SERVED:
        raise Unserved(f"lastbit.{function} does not take {dtype}")
    try:
        loop = choose(function, name_of(dtype), tuple(map(name_of, given)))
    except TypeError as error:
        raise Unserved(*error.args) from None
    inputs, results = (
        tuple(getattr(torch, t) for t in side) for side in (loop.inputs, loop.results)
    )
    is_ready = all(
        not t.is_complex and (kind == t if isinstance(kind, torch.dtype) else t.itemsize >= 4)
        for kind, t in zip(given, inputs, strict=True)
    )
    return Plan(loop, inputs, results, is_ready)


def has_whole_shape(shape: torch.Size, other: torch.Size) -> bool:
    """Whether the other broadcasts to it."""
    if len(other) > len(shape):
        return False
    for n, m in zip(shape[::-1], other[::-1], strict=False):  # noqa: SIM110
        if m != n and m != 1:
            return False
    return True


def model_of(operands: Sequence[Any]) -> Tensor:
    """A tensor with the shape, layout and device that an elementwise result should have."""
    tensors = [x for x in operands if isinstance(x, Tensor)]
    shape = tensors[0].shape
    for x in tensors[1:]:
        if x.shape != shape or not shape:
            break
    else:
        return tensors[0]
    views: Sequence[Tensor] = torch.broadcast_tensors(*tensors)
    pairs = zip(tensors, views, strict=True)
    return max(pairs, key=lambda pair: (not pair[0].is_cpu, pair[0].shape == pair[1].shape))[1]


def _run(
    loop: Loop, operands: Sequence[Any], types: Sequence[Any], out: Tensor | None
) -> list[Tensor]:
    model = model_of(operands) if out is None else out
    if not on_host(model):
        found = _launch.apply(device_of(model), loop, operands, model.shape)
        if model.is_contiguous():
            return found
        return [torch.empty_like(model, dtype=x.dtype).copy_(x) for x in found]
    results = [torch.empty_like(model, dtype=t) for t in types] if out is None else [out]
    _map(HOST.place, loop.name, *operands, *results)
    return results


def _as_input(x: Operand, dtype: torch.dtype) -> Tensor:
    if not isinstance(x, Tensor):
        exact = torch.complex128 if isinstance(x, complex) else torch.float64
        x = torch.tensor(x, dtype=exact if is_inexact(dtype) else dtype, device="cpu")
    return resolved(convert(x, dtype))


def apply(function: str, dtype: torch.dtype, *operands: Operand, over: Tensor | None = None) -> Any:
    """A function in the precision of `dtype`. The result may take the memory of `over`, which is
    a tensor of its shape and type whose numbers are no longer needed."""
    kinds: list[Any] = [x.dtype if isinstance(x, Tensor) else type(x) for x in operands]
    loop, inputs, types, is_ready = plan_for(function, dtype, *kinds)
    results = _run(
        loop, operands if is_ready else list(map(_as_input, operands, inputs)), types, over
    )
    return results[0] if len(results) == 1 else tuple(results)


def is_dense(x: Tensor) -> bool:
    """Whether it fills its memory, in any order of its axes."""
    return x.is_contiguous() or bool(torch.ops.aten.is_non_overlapping_and_dense.default(x))


def lie_alike(tensors: Sequence[Tensor]) -> bool:
    """Whether they have one shape, and fill their memory in one order."""
    layouts = {
        (x.shape, *(step for step, n in zip(x.stride(), x.shape, strict=True) if n > 1))
        for x in tensors
    }
    return len(layouts) == 1 and is_dense(tensors[0])


def _may_clash(x: Tensor, out: Tensor) -> bool:
    """Whether writing to a dense `out` could change an element of x that is yet to be read."""
    memory, start = x.untyped_storage(), out.data_ptr()
    if start + out.nbytes <= memory.data_ptr() or memory.data_ptr() + memory.nbytes() <= start:
        return False
    is_same = x.data_ptr() == start and x.itemsize == out.itemsize
    return not is_same or x.shape != out.shape or x.stride() != out.stride()


def if_it_fits(out: Tensor | None, dtype: torch.dtype, operands: Sequence[Any]) -> Tensor | None:
    """`out`, if a real elementwise result of this type can be computed straight into it."""
    if out is None or out.dtype != dtype or dtype not in REAL:
        return None
    tensors = [x for x in operands if isinstance(x, Tensor)]
    if not all(x.is_cpu and x.layout == torch.strided and not x.is_nested for x in (out, *tensors)):
        return None
    fits = is_dense(out) and bool(tensors) and model_of(tensors).shape == out.shape
    return out if fits and not any(x is not out and _may_clash(x, out) for x in tensors) else None


def axes_of(x: Tensor, dim: int | Sequence[int] | None) -> list[int]:
    """As in PyTorch, an empty list means every axis, and a single number has the axes 0 and -1."""
    dims = [dim] if isinstance(dim, int) else list(dim or range(x.ndim))
    count = max(x.ndim, 1)
    if not all(-count <= k < count for k in dims):
        raise IndexError(f"dimension {dim} is out of range for a tensor that has {x.ndim}")
    axes = sorted({k % count for k in dims})
    if len(axes) < len(dims):
        raise ValueError(f"a dimension is repeated in {dim}")
    return axes if x.ndim else []


def _served(x: Tensor) -> Tensor:
    if x.dtype not in SERVED:
        raise Unserved(f"lastbit's sums and products do not take {x.dtype}")
    return resolved(x)


def reduce(
    operation: int, x: Tensor, axes: Sequence[int], dtype: torch.dtype | None = None, ddof: int = 0
) -> Tensor:
    """A sum or one of its relatives, with all of its axes kept."""
    x, dtype = _served(x), dtype or x.dtype
    if operation in OF_EXPONENTIALS and x.is_complex():
        raise Unserved("softmax and logsumexp take real numbers")
    name = name_of(dtype.to_real() if operation == NORM else dtype)
    result: Tensor = _operations.reduce(device_of(x), operation, axes, (x,), name, ddof)
    return result


def dot(x: Tensor, y: Tensor, axes: Sequence[int]) -> Tensor:
    """x and y have one type, and as many axes as each other."""
    result: Tensor = _operations.reduce(
        device_of(x), DOT, axes, (_served(x), _served(y)), name_of(x.dtype)
    )
    return result


def multiply(a: Tensor, b: Tensor, weighs: bool = False) -> Tensor:
    """The product of two stacks of matrices, which is in float32 if they have 16 bits."""
    if a.dtype != b.dtype:
        raise RuntimeError(
            f"the factors of a product must have one type, not {a.dtype} and {b.dtype}"
        )
    if weighs and a.dtype in NARROW:
        a, b = a.float(), b.float()
    name = "weighted_sum" if weighs else "gemm"
    result: Tensor = _operations.compute(device_of(a), name, _served(a), _served(b))[0]
    return result


def operate(name: str, operands: list[Any], *attributes: Any) -> None:
    """An operation of the library's table. Its results are among the operands."""
    first = _served(operands[0])
    others = [x if x is None else resolved(x) for x in operands[1:]]
    _operations.run(device_of(first), name, [first, *others], attributes)
