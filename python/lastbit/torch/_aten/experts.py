"""The rule for the grouped products of a mixture of experts."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from torch import Tensor

from .._kernels import Unserved, convert, multiply, wide
from .._rules import Trial, kernel


def _groups(ends: Tensor | None, length: int, *stacks: Tensor) -> Iterator[tuple[int, slice]]:
    """The groups of an axis that are not empty. Each stack has a matrix for every group."""
    if ends is None or ends.ndim != 1 or ends.is_floating_point():
        raise RuntimeError("grouped_mm needs a vector of integer offsets for a matrix")
    if any(len(stack) != len(ends) for stack in stacks):
        raise RuntimeError(f"grouped_mm needs a matrix for each of its {len(ends)} offsets")
    for group, (start, end) in enumerate(pairwise([0, *ends.tolist()])):
        if not start <= end <= length:
            raise RuntimeError(f"grouped_mm's offsets must rise from 0 to at most {length}")
        if start < end:
            yield group, slice(start, end)


@kernel("_grouped_mm", trial=Trial.NEVER)
def _grouped_mm(
    a: Tensor, b: Tensor, ends: Tensor | None = None, bias: Any = None, dtype: Any = None
) -> Tensor:
    """Each group is one product, and what lies past the last is zero. PyTorch's kernel is not
    tried, since the strides and types that it takes depend on the device."""
    if bias is not None:
        raise Unserved("it has a bias")
    if not {a.ndim, b.ndim} <= {2, 3} or a.shape[-1] != b.shape[-2] or a.dtype != b.dtype:
        raise RuntimeError(
            f"grouped_mm cannot multiply {a.dtype} of shape {tuple(a.shape)} "
            f"by {b.dtype} of shape {tuple(b.shape)}"
        )
    if a.ndim == b.ndim == 3:
        if ends is not None or len(a) != len(b):
            raise RuntimeError("grouped_mm takes two stacks of one length, with no offsets")
        return convert(multiply(a, b), dtype or a.dtype)
    lead = ends.shape if a.ndim == b.ndim and ends is not None else ()
    c = a.new_zeros((*lead, a.shape[-2], b.shape[-1]), dtype=wide(a.dtype))
    if b.ndim == 3:
        for group, rows in _groups(ends, len(a), b):
            c[rows] = multiply(a[rows], b[group])
    elif a.ndim == 3:
        for group, columns in _groups(ends, b.shape[1], a):
            c[:, columns] = multiply(a[group], b[:, columns])
    else:
        for group, terms in _groups(ends, len(b)):
            c[group] = multiply(a[:, terms], b[terms])
    return convert(c, dtype or a.dtype)
