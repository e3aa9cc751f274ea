"""The library's calls on a framework's own tensors, whose memory the framework allocates.

The same code serves PyTorch and CuPy, so it uses only what their tensors have in common. Types have
NumPy's names.
"""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from ._core import _map, _multiply, _reduce
from ._lines import KEEP_LENGTH
from ._loops import NARROW, PARTS, Loop, choose, conversion
from ._ml_dtypes import FP8

Shape = Sequence[int]

BY_VALUE = ("float32", "float64", "int32", "int64")  # the types of the numbers that _map takes


class Device(Protocol):
    """One framework's memory on one device."""

    def empty(self, shape: Shape, dtype: str) -> Any: ...

    def holds(self, x: Any) -> bool:
        """Whether x is a tensor on this device."""

    def is_dense(self, x: Any) -> bool:
        """Whether a tensor is in C order."""

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        """Calls a function of python/tensor_calls.h, with the place put in front."""


def type_name(x: Any) -> str:
    return str(x.dtype).removeprefix("torch.")


def _part_type(dtype: str) -> str:
    return PARTS.get(dtype, dtype)


def copied(device: Device, x: Any, shape: Shape, dtype: str) -> Any:
    """Floats change their precision by our own kernels, since CuPy's flush subnormals."""
    copy = device.empty(shape, dtype)
    given = type_name(x) if device.holds(x) else dtype
    if given != dtype and "float" in _part_type(given) and dtype in (*PARTS, *PARTS.values()):
        x = cast(device, x, dtype)
    copy[...] = x
    return copy


def dense(device: Device, x: Any, shape: Shape, dtype: str) -> Any:
    """A tensor or a number, broadcast and in C order. It is copied only if it has to be."""
    is_ready = device.holds(x) and device.is_dense(x) and tuple(x.shape) == tuple(shape)
    return x if is_ready and type_name(x) == dtype else copied(device, x, shape, dtype)


def _in_library(loop: Loop, inputs: Sequence[Any]) -> tuple[Loop, Sequence[Any]]:
    """The calls of python/extra_calls.h, in terms of those that liblastbit_cuda has."""
    kind, x = loop.inputs[0], inputs[0]
    if loop.name.startswith("recip"):
        return choose("div", kind, (kind, kind)), (1, x)
    if loop.name.startswith("conj"):
        return choose("copysign", kind, (kind, kind)), (x, x)
    if loop.name.startswith("mul_real_first"):
        return choose("mul_real", kind, loop.inputs[::-1]), inputs[::-1]
    if loop.name.startswith("pown_short"):
        return choose("pown", kind, (kind, "int64")), inputs
    if loop.name.startswith("ldexp_wide"):
        n, limit = inputs[1], 1 << 16
        n = max(-limit, min(n, limit)) if isinstance(n, int) else n.clip(-limit, limit)
        return choose("ldexp", kind, (kind, "int32")), (x, n)
    if loop.name in ("f32_from_f64", "f64_from_f32"):
        return loop, inputs
    raise TypeError("lastbit takes no uint64 on a CUDA device")


def _operand(device: Device, x: Any, dtype: str) -> Any:
    if type(x) in (int, float) and dtype in BY_VALUE:
        return x
    is_ready = device.holds(x) and type_name(x) == dtype
    return x if is_ready else copied(device, x, getattr(x, "shape", ()), dtype)


def apply(device: Device, loop: Loop, inputs: Sequence[Any], shape: Shape) -> list[Any]:
    """An elementwise call on a CUDA device. Inputs are copied if the kernels cannot walk them."""
    if loop.is_extra:
        loop, inputs = _in_library(loop, inputs)
    inputs = [_operand(device, x, t) for x, t in zip(inputs, loop.inputs, strict=True)]
    results = [device.empty(shape, "int32" if t == "bool" else t) for t in loop.results]
    if device.call(_map, loop.name, *inputs, *results):
        inputs = [dense(device, x, shape, type_name(x)) if device.holds(x) else x for x in inputs]
        device.call(_map, loop.name, *inputs, *results)
    return [results[0] != 0] if loop.results == ("bool",) else results


def cast(device: Device, x: Any, dtype: str, saturate: bool = False) -> Any:
    """A copy on a CUDA device, rounded once, with every NaN the positive quiet one."""
    source = type_name(x)
    if dtype in PARTS:
        result = device.empty(x.shape, dtype)
        result.real[...] = cast(device, x.real if source in PARTS else x, PARTS[dtype])
        result.imag[...] = cast(device, x.imag, PARTS[dtype]) if source in PARTS else 0
        return result
    loop = conversion(source, dtype, saturate)
    if loop is not None:
        return apply(device, loop, [x], x.shape)[0]
    if source in FP8:
        return cast(device, cast(device, x, "float32"), dtype)
    if source == dtype:
        return apply(device, choose("mul", dtype, (dtype, dtype)), [x, 1], x.shape)[0]
    return copied(device, x, x.shape, dtype)


def _moved_last(x: Any, axes: Sequence[int]) -> Any:
    for moved, axis in enumerate(axes):
        for i in range(axis - moved, x.ndim - 1):
            x = x.swapaxes(i, i + 1)
    return x


def reduce(
    device: Device, operation: int, axes: Sequence[int], x: Any, y: Any, dtype: str, ddof: int = 0
) -> Any:
    """A sum or one of its relatives, with all of its axes kept. `axes` are in ascending order.

    Unless it is a dot product, y is x.
    """
    shape = [m if n == 1 else n for n, m in zip(x.shape, y.shape, strict=True)]
    lengths = [1 if i in axes and operation not in KEEP_LENGTH else n for i, n in enumerate(shape)]
    out = device.empty(lengths, dtype)
    if not device.call(_reduce, operation, ddof, sum(1 << i for i in axes), x, y, out):
        return out

    place, order = _moved_last(out, axes), [i for i in range(x.ndim) if i not in axes] + [*axes]
    whole, last = [shape[i] for i in order], range(x.ndim - len(axes), x.ndim)
    first = copied(device, _moved_last(x, axes), whole, type_name(x))
    second = first if y is x else copied(device, _moved_last(y, axes), whole, type_name(y))
    place[...] = reduce(device, operation, last, first, second, dtype, ddof)
    return out


def multiply(device: Device, a: Any, b: Any, weighs: bool = False) -> Any:
    """The product of two stacks of matrices of one type. For a 16-bit type it is in float32.

    With `weighs`, it is the weighted sum of python/tensors/operations.h.
    """
    first, second, dtype = a.shape, b.shape, type_name(a)
    if first[-1] != second[-2]:
        raise ValueError(
            f"matrices of shapes {tuple(first)} and {tuple(second)} cannot be multiplied"
        )
    lead = first[:-2]
    if len(second) > 2 and second[:-2] != lead:
        lead = np.broadcast_shapes(lead, second[:-2])
    out = device.empty((*lead, first[-2], second[-1]), "float32" if dtype in NARROW else dtype)
    if 0 in first or 0 in second:
        out[...] = 0
    else:
        factors = [a, b]
        while unusable := device.call(_multiply, weighs, *factors, out):
            x = factors[unusable - 1]
            factors[unusable - 1] = copied(device, x, x.shape, dtype)
    return out
