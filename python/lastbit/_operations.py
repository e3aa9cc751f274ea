"""The one route to the library's operations, for NumPy's arrays and for any framework's tensors."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import starmap
from typing import Any

import numpy as np

from ._core import _run
from ._launch import Device, Shape, copied, type_name
from ._lines import KEEP_LENGTH, Array
from ._operation_table import ROWS

NAMES = {number: name for name, (number, _, _) in ROWS.items()}


def without_repeats(a: Array) -> Array:
    """A view of an array in which each leading axis that only repeats one matrix has length 1."""
    return a[(*(slice(1 if stride == 0 else None) for stride in a.strides[:-2]), ...)]


@lru_cache(maxsize=1024)
def result_shapes(name: str, *shapes: Shape | None) -> list[tuple[int, ...]]:
    """From those of the inputs, which are None where one is left out."""
    _, inputs, results = ROWS[name]
    sizes: dict[str, int] = {}
    batches = set()
    for (_, core), shape in zip(inputs, shapes, strict=True):
        if shape is None:
            continue
        batch = len(shape) - len(core)
        pairs = zip(core, shape[batch:], strict=True)
        if batch < 0 or any(sizes.setdefault(letter, n) != n for letter, n in pairs):
            wanted = ", ".join(f"{operand}({', '.join(core)})" for operand, core in inputs)
            given = " and ".join(str(tuple(shape)) for shape in shapes if shape is not None)
            raise ValueError(f"{name} takes {wanted}, and not the shapes {given}")
        batches.add(tuple(shape[:batch]))
    batches.discard(())
    lead = batches.pop() if len(batches) == 1 else np.broadcast_shapes(*batches)
    return [(*lead, *(sizes[letter] for letter in core)) for core, _ in results]


def result_types(name: str, dtype: str) -> list[str]:
    """From the type of the first input."""
    return [types[dtype] for _, types in ROWS[name][2]]


def run(device: Device, name: str, operands: list[Any], attributes: tuple[Any, ...] = ()) -> None:
    """The results are among the operands. An input that the library cannot walk is copied."""
    while unusable := device.call(_run, ROWS[name][0], attributes, None, *operands):
        x = operands[unusable - 1]
        x = without_repeats(x) if isinstance(x, np.ndarray) else x
        operands[unusable - 1] = copied(device, x, x.shape, type_name(x))


@lru_cache(maxsize=1024)
def _results(name: str, dtype: Any, *shapes: Shape | None) -> list[tuple[Shape, str]]:
    types = result_types(name, str(dtype).removeprefix("torch."))
    return list(zip(result_shapes(name, *shapes), types, strict=True))


def compute(device: Device, name: str, *inputs: Any, attributes: tuple[Any, ...] = ()) -> list[Any]:
    """Every result of an operation, in new tensors."""
    shapes = [None if x is None else x.shape for x in inputs]
    results = list(starmap(device.empty, _results(name, inputs[0].dtype, *shapes)))
    run(device, name, [*inputs, *results], attributes)
    return results


def _moved_last(x: Any, axes: Sequence[int]) -> Any:
    for moved, axis in enumerate(axes):
        for i in range(axis - moved, x.ndim - 1):
            x = x.swapaxes(i, i + 1)
    return x


def reduced_shape(operation: int, axes: Sequence[int], inputs: Sequence[Any]) -> list[int]:
    """That of a sum or one of its relatives, with all of its axes kept."""
    shape = [m if n == 1 else n for n, m in zip(inputs[0].shape, inputs[-1].shape, strict=True)]
    if operation not in KEEP_LENGTH:
        for axis in axes:
            shape[axis] = 1
    return shape


def reduce(
    device: Device,
    operation: int,
    axes: Sequence[int],
    inputs: Sequence[Any],
    dtype: str,
    ddof: int = 0,
) -> Any:
    """The same for such a sum over any axes, which are in ascending order."""
    out = device.empty(reduced_shape(operation, axes, inputs), dtype)
    if device.call(_run, operation, (ddof,), sum([1 << i for i in axes]), *inputs, out):
        moved = [_moved_last(x, axes) for x in inputs]
        whole = np.broadcast_shapes(*(tuple(x.shape) for x in moved))
        copies = [copied(device, x, whole, type_name(x)) for x in moved]
        last = range(out.ndim - len(axes), out.ndim)
        _moved_last(out, axes)[...] = reduce(device, operation, last, copies, dtype, ddof)
    return out
