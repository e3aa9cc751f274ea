"""Triangular solves and Cholesky factors on CUDA tensors. Their checks wait for the device."""

import ctypes
import math
from typing import Any

import numpy as np

from ._devices import Cuda, cuda_library
from ._launch import copied, dense, type_name

# CBLAS's numbers.
ROW_MAJOR, UPPER, LOWER, NON_UNIT, UNIT, LEFT = 101, 121, 122, 131, 132, 141
TRANS = {"N": 111, "T": 112, "C": 113}


def _pair(part: Any) -> Any:
    return type("pair", (ctypes.Structure,), {"_fields_": [("re", part), ("im", part)]})


# For each type, the library's name for it, and its 1.
TYPES = {
    "float32": ("f32", ctypes.c_float(1)),
    "float64": ("f64", ctypes.c_double(1)),
    "complex64": ("cf32", _pair(ctypes.c_float)(1, 0)),
    "complex128": ("cf64", _pair(ctypes.c_double)(1, 0)),
}


def _call(device: Cuda, routine: str, dtype: str, options: list[int], *arguments: Any) -> None:
    """Each of the arguments is a size, a ctypes value or a tensor."""
    library = cuda_library()
    given = [
        ctypes.c_int64(x)
        if isinstance(x, int)
        else ctypes.c_void_p(device.address(x))
        if hasattr(x, "shape")
        else x
        for x in arguments
    ]
    function = getattr(library, f"lb_cuda_{routine}_batch_{TYPES[dtype][0]}")
    if device.call(lambda place: function(ctypes.c_void_p(place[2]), ROW_MAJOR, *options, *given)):
        raise RuntimeError(f"CUDA: {library.lb_cuda_error().decode()}")


def is_finite(x: Any) -> bool:
    return type_name(x) == "bool" or bool((x - x == 0).all())


def diagonal_zeros(a: Any) -> Any:
    """The host compares them, since CuPy takes a subnormal for zero."""
    return np.array(a.diagonal(0, -2, -1).tolist()) == 0


def solve(device: Cuda, a: Any, b: Any, dtype: str, lower: bool, trans: str, unit: bool) -> Any:
    stack, (n, k) = np.broadcast_shapes(tuple(a.shape[:-2]), tuple(b.shape[:-2])), b.shape[-2:]
    x, is_shared = copied(device, b, (*stack, n, k), dtype), math.prod(a.shape[:-2]) == 1
    a = dense(device, a, a.shape if is_shared else (*stack, n, n), dtype)
    options = [LEFT, LOWER if lower else UPPER, TRANS[trans], UNIT if unit else NON_UNIT]
    if math.prod(x.shape):
        sizes = n, k, TYPES[dtype][1], a, n, 0 if is_shared else n * n, x, k, n * k
        _call(device, "trsm", dtype, options, *sizes, math.prod(stack))
    return x


def factor(device: Cuda, a: Any, dtype: str, lower: bool) -> tuple[Any, Any]:
    """The factors, and on the host the order of each one's failing minor, or 0."""
    factors, n, count = copied(device, a, a.shape, dtype), a.shape[-1], math.prod(a.shape[:-2])
    minors = copied(device, 0, a.shape[:-2], "int64")
    if n and count:
        _call(
            device, "potrf", dtype, [LOWER if lower else UPPER], n, factors, n, n * n, count, minors
        )
    cleared = (device.library.tril if lower else device.library.triu)(factors)
    return cleared, np.array(minors.tolist(), np.int64)
