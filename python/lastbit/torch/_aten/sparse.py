"""The library's product by a sparse matrix, along one axis of PyTorch's tensors."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch._prims_common import suggest_memory_format

from .._kernels import HOST, Unserved, device_of, operate

INDEX_TYPES = (torch.int32, torch.int64)
MOST_TERMS = (1 << 30) - 1
VECTOR = 8  # Fewer columns than this would leave lanes idle.


def require(condition: Tensor, message: str) -> None:
    """As with PyTorch's own checks of indices, a device's error comes without a wait."""
    torch._assert_async(condition, message)


def is_within(index: Tensor, length: int) -> bool:
    """It takes one pass, but would wait for a device."""
    if not index.numel():
        return True
    low, high = index.aminmax()
    return low.item() >= 0 and high.item() < length


def require_within(index: Tensor, length: int) -> None:
    require(((index >= 0) & (index < length)).all(), "an index is out of range")


class Axis(NamedTuple):
    length: int
    strides: tuple[int, ...]  # in y, in x, and then in the matrix's vectors


@lru_cache(maxsize=1024)
def _arranged(lengths: tuple[int, ...], *strides: tuple[int, ...]) -> tuple[list[Axis], Axis]:
    """The batch and the columns, from the axes that the product does not run along."""
    runs: list[Axis] = []
    axes = (Axis(n, tuple(steps)) for n, *steps in zip(lengths, *strides, strict=True) if n != 1)
    for axis in sorted(axes, key=lambda a: a.strides):
        if runs and axis.strides == tuple(runs[-1].length * s for s in runs[-1].strides):
            runs[-1] = Axis(runs[-1].length * axis.length, runs[-1].strides)
        else:
            runs.append(axis)
    sharing = [run for run in runs if not any(run.strides[2:])]
    if not sharing:
        return runs, Axis(1, (1, 1))
    columns = max(sharing, key=lambda run: min(run.length, VECTOR))
    return [run for run in runs if run is not columns], columns


def _other_strides(x: Tensor, axes: int, dim: int) -> tuple[int, ...]:
    if x.ndim < axes:
        return (0,) * (axes - 1)
    strides = [s if n > 1 else 0 for n, s in zip(x.shape, x.stride(), strict=True)]
    return (*strides[:dim], *strides[dim + 1 :])


def multiply_into(
    y: Tensor,
    x: Tensor,
    dim: int,
    target: Tensor,
    source: Tensor | None = None,
    *,
    weight: Tensor | None = None,
    divisor: Tensor | None = None,
    accumulate: bool = False,
) -> Tensor:
    """Along `dim`, each target in y becomes the sum of its terms, weight[j] x[source[j]], over its
    divisor. With no `source`, x has one entry for each term. The matrix's tensors are vectors, or
    else they have all of y's axes and broadcast along the others, as x does. Returns y."""
    dim %= y.ndim
    count = target.shape[min(dim, target.ndim - 1)]
    if count > MOST_TERMS:
        raise Unserved(f"a scatter takes at most {MOST_TERMS} terms along an axis")
    lengths = (*y.shape[:dim], *y.shape[dim + 1 :])
    if not count or 0 in lengths:
        return y
    source = torch.arange(count, device=y.device) if source is None else source.long()
    if y.ndim == x.ndim == target.ndim == 1 and device_of(y) is HOST and not y.is_complex():
        vectors = [source, target.long(), weight, divisor]
        operate("sparse_product", [x.unsqueeze(1), *vectors, y.unsqueeze(1), None], accumulate)
        return y
    parts = [torch.view_as_real(z.resolve_conj()) if z.is_complex() else z for z in (y, x)]
    given = [*parts, source, target.long(), weight, divisor]
    if y.is_complex():
        given[2:] = [z if z is None or z.ndim == 1 else z[..., None] for z in given[2:]]
        lengths = (*lengths, 2)
    axes = len(lengths) + 1
    batch, columns = _arranged(
        lengths, *[(0,) * (axes - 1) if z is None else _other_strides(z, axes, dim) for z in given]
    )
    shape = [axis.length for axis in batch]

    def operand(k: int, z: Tensor | None) -> Tensor | None:
        if z is None:
            return None
        own = min(dim, z.ndim - 1)
        sizes, strides = [*shape, z.shape[own]], [*(a.strides[k] for a in batch), z.stride(own)]
        if k < 2:
            return z.as_strided([*sizes, columns.length], [*strides, columns.strides[k]])
        return z.as_strided(sizes, strides)

    to, *inputs = (operand(k, z) for k, z in enumerate(given))
    faults = target.new_empty(shape, dtype=torch.int64)
    operate("sparse_product", [*inputs, to, faults], accumulate)
    if device_of(y) is not HOST:  # where the call itself raises the error
        require(~faults.any(), "an index is out of range")
    return y


def empty_in_format(x: Tensor, sizes: Sequence[int], model: Tensor | None = None) -> Tensor:
    """Like x but for its last sizes, and with its channels last if the model's are."""
    model = x if model is None else model
    is_batch = model.ndim == len(sizes) + 2
    chosen = suggest_memory_format(model) if is_batch else torch.contiguous_format
    shape = (*x.shape[: -len(sizes)], *sizes)
    return torch.empty(shape, dtype=x.dtype, device=x.device, memory_format=chosen)
