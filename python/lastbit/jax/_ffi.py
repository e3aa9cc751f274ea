"""Our calls as XLA's custom calls, on the host. Inputs broadcast, and axes count from the last."""

from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from .._core import _xla_target
from .._lines import NORM, SOFTMAX
from .._loops import NARROW, PARTS, Loop, dtype_named

jax.ffi.register_ffi_target("lastbit", _xla_target(), platform="cpu")


def _call(results: Any, operands: Sequence[Any], **attributes: Any) -> Any:
    """Under vmap, an operand that is not mapped gains an axis of length 1, and is not copied."""
    axes = max(x.ndim for x in operands)
    padded = [jax.lax.expand_dims(x, range(axes - x.ndim)) for x in operands]
    call: Any = jax.ffi.ffi_call("lastbit", results, vmap_method="expand_dims")
    return call(*padded, **attributes)


def apply(loop: Loop, operands: Sequence[Any]) -> Any:
    shape = np.broadcast_shapes(*(x.shape for x in operands))
    results = [jax.ShapeDtypeStruct(shape, dtype_named(name)) for name in loop.results]
    return _call(results, operands, call=loop.name)


def reduce(operation: int, axes: Sequence[int], x: Any, y: Any) -> Any:
    """`axes` are neighbours, and are all kept. Unless this is a dot product, y is x."""
    shape = np.broadcast_shapes(x.shape, y.shape)
    lengths = [
        1 if k - len(shape) in axes and operation < SOFTMAX else n for k, n in enumerate(shape)
    ]
    dtype = PARTS.get(x.dtype.name, x.dtype) if operation == NORM else x.dtype
    reduced = np.uint64(sum(1 << (-1 - k) for k in axes))
    result = jax.ShapeDtypeStruct(lengths, dtype)
    return _call(result, [x, y], call="reduce", operation=np.int64(operation), reduced=reduced)


def multiply(a: Any, b: Any) -> Any:
    """The product of two stacks, which is in float32 if they have 16 bits."""
    shape = (*np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])
    dtype = np.float32 if a.dtype.name in NARROW else a.dtype
    if a.size == 0 or b.size == 0:
        return jax.numpy.zeros(shape, dtype)
    return _call(jax.ShapeDtypeStruct(shape, dtype), [a, b], call="matmul")
