"""Rules for the cross product, and for the product of three tensors that a bilinear layer has."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from .._kernels import Unserved, apply, convert, dot, multiply, wide
from .._rules import kernel

BLOCK = 1 << 20  # entries of the first product are held at a time, or else one slice of them


@kernel("linalg_cross")
def _cross(a: Tensor, b: Tensor, dim: int = -1) -> Tensor:
    """Each entry is rounded once, so it is accurate for vectors that are nearly parallel too."""
    a_next, a_last, b_next, b_last = (x.roll(k, dim) for x in (a, b) for k in (-1, 1))
    left = torch.stack([a_next, apply("neg", a.dtype, a_last)], -1)
    return dot(left, torch.stack([b_last, b_next], -1), [a.ndim]).squeeze(-1)


def _contracted(a: Tensor, b: Tensor, axes: Sequence[Sequence[int]]) -> Tensor:
    """One product of stacks. `axes` are those of its batch, rows, columns and terms, and a factor
    has a length of 1 along any that it lacks. The result has every axis, in the same places."""
    batch, rows, columns, terms = axes

    def stack(x: Tensor, *groups: Sequence[int]) -> Tensor:
        lengths = [math.prod(x.shape[k] for k in group) for group in groups]
        order = [k for group in groups for k in group]
        return x.movedim(order, list(range(len(order)))).reshape(lengths)

    c = multiply(stack(a, batch, rows, terms), stack(b, batch, terms, columns))
    kept = [*batch, *rows, *columns]
    shape = [(b if k in columns else a).shape[k] for k in kept] + [1] * (a.ndim - len(kept))
    return c.view(shape).movedim(list(range(len(kept))), kept)


def _roles(of_a: set[int], of_b: set[int], summed: set[int]) -> list[list[int]]:
    if not summed <= of_a & of_b:
        raise Unserved("it sums over an axis that only one factor has")
    return list(map(sorted, ((of_a & of_b) - summed, of_a - of_b, of_b - of_a, summed)))


@kernel("_trilinear")
def _trilinear(a: Tensor, b: Tensor, c: Tensor, *lists: Sequence[int]) -> Tensor:
    """(a b) c, where the first product takes the sums that c has no part in. The lists are the
    axes that each factor lacks, and then those to be summed. Its gradients are calls of it too."""
    count = a.ndim + len(lists[0])
    *lacking, summed = ({k % count for k in axes} for axes in lists[:4])
    factors = [a, b, c.to(wide(c.dtype))]
    for place, axes in enumerate(lacking):
        for k in sorted(axes):
            factors[place] = factors[place].unsqueeze(k)
    of_a, of_b, of_c = (set(range(count)) - axes for axes in lacking)
    of_ab = (of_a | of_b) - (summed - of_c)
    first, second = _roles(of_a, of_b, summed - of_c), _roles(of_ab, of_c, summed & of_c)

    def whole(x: Tensor, y: Tensor, z: Tensor) -> Tensor:
        return convert(_contracted(_contracted(x, y, first), z, second), a.dtype)

    lengths = torch.broadcast_shapes(*(x.shape for x in factors))
    if not of_ab - summed or 0 in lengths:
        return whole(*factors).squeeze(sorted(summed))
    axis = min(of_ab - summed)
    step = max(BLOCK // math.prod(lengths[k] for k in of_ab - {axis}), 1)
    shape = [1 if k in summed else n for k, n in enumerate(lengths)]
    result = a.new_empty(shape)
    for start in range(0, lengths[axis], step):
        some = (*[slice(None)] * axis, slice(start, start + step))
        result[some] = whole(*(x[some] if x.shape[axis] > 1 else x for x in factors))
    return result.squeeze(sorted(summed))
