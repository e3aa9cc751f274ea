"""Our calls as XLA's custom calls, on the host. Inputs broadcast, and axes count from the last."""

from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from .._core import _xla_target
from .._lines import DOT, DOTC
from .._loops import Loop, dtype_named
from .._operation_table import ROWS
from .._operations import NAMES, reduced_shape, result_shapes, result_types

jax.ffi.register_ffi_target("lastbit", _xla_target(), platform="cpu")


def whole(x: Any) -> Any:
    """x with none of its own axes split between devices. A result needs this too, since it tells
    vmap to split the mapped axis again."""
    sharding = jax.typeof(x).sharding
    return jax.reshard(x, sharding.update(spec=jax.P())) if sharding.mesh.explicit_axes else x


def placed_alike(*operands: Any) -> list[Any]:
    """A call takes whole arrays, or under shard_map whole shards. There, each array is marked as
    differing between shards wherever any does."""
    varying = [jax.typeof(x).manual_axis_type.varying for x in operands]
    every = frozenset().union(*varying)
    return [
        x if own == every else jax.lax.pcast(x, tuple(sorted(every - own, key=str)), to="varying")
        for x, own in zip(map(whole, operands), varying, strict=True)
    ]


def _call(
    shape: Sequence[int], types: Sequence[Any], operands: Sequence[Any], **attributes: Any
) -> Any:
    """Under vmap, an operand that is not mapped gains an axis of length 1, and is not copied.
    Under shard_map, JAX would take a result to be the same on every shard unless told otherwise."""
    axes = max(x.ndim for x in operands)
    padded = [jax.lax.expand_dims(x, range(axes - x.ndim)) for x in placed_alike(*operands)]
    model = jax.typeof(padded[0])
    where = jax.NamedSharding(model.sharding.mesh, jax.P())
    results = [
        jax.ShapeDtypeStruct(shape, dtype, sharding=where, manual_axis_type=model.manual_axis_type)
        for dtype in types
    ]
    call: Any = jax.ffi.ffi_call("lastbit", results, vmap_method="expand_dims")
    return list(map(whole, call(*padded, **attributes)))


def _as_input(x: Any, name: str) -> Any:
    """Only a 64-bit integer holds a uint32, so a loop may need one even without jax_enable_x64."""
    if x.dtype.name == name:
        return x
    with jax.enable_x64():
        return x.astype(name)


def apply(loop: Loop, operands: Sequence[Any]) -> Any:
    """An integer operand may be narrower than the loop's."""
    shape = np.broadcast_shapes(*(x.shape for x in operands))
    inputs = list(map(_as_input, operands, loop.inputs))
    return _call(shape, list(map(dtype_named, loop.results)), inputs, call=loop.name)


def _run(name: str, shape: Sequence[int], inputs: Sequence[Any], **attributes: Any) -> Any:
    dtype = dtype_named(result_types(name, inputs[0].dtype.name)[0])
    return _call(shape, [dtype], inputs, call="", operation=np.int64(ROWS[name][0]), **attributes)[
        0
    ]


def reduce(operation: int, axes: Sequence[int], x: Any, y: Any) -> Any:
    """`axes` are neighbours, and are all kept. Unless this is a dot product, y is x."""
    inputs, count = [x, y] if operation in (DOT, DOTC) else [x], max(x.ndim, y.ndim)
    inputs = [jax.lax.expand_dims(z, range(count - z.ndim)) for z in inputs]
    reduced = np.uint64(sum(1 << (-1 - k) for k in axes))
    return _run(NAMES[operation], reduced_shape(operation, axes, inputs), inputs, reduced=reduced)


def multiply(a: Any, b: Any) -> Any:
    """The product of two stacks, which is in float32 if they have 16 bits."""
    return _run("gemm", result_shapes("gemm", a.shape, b.shape)[0], [a, b])
