"""The library's calls on a framework's own tensors, whose memory the framework allocates.

The same code serves PyTorch and CuPy, so it uses only what their tensors have in common. Types have
NumPy's names.
"""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from ._core import _map
from ._loops import PARTS, Loop, choose, conversion, dtype_named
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


class NumPy:
    def empty(self, shape: Shape, dtype: str) -> Any:
        return np.empty(shape, dtype_named(dtype))

    def holds(self, x: Any) -> bool:
        return isinstance(x, np.ndarray)

    def is_dense(self, x: Any) -> bool:
        return bool(x.flags.c_contiguous)

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        return function((0, 0, 0), *arguments)


NUMPY = NumPy()


def type_name(x: Any) -> str:
    return str(x.dtype).removeprefix("torch.")


def _part_type(dtype: str) -> str:
    return PARTS.get(dtype, dtype)


def copied(device: Device, x: Any, shape: Shape, dtype: str) -> Any:
    """Floats change their precision by our own kernels, since CuPy's flush subnormals."""
    copy = device.empty(shape, dtype)
    given = type_name(x) if device is not NUMPY and device.holds(x) else dtype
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
