"""What the rules for stacks of matrices share. As in LAPACK, a result lies by columns."""

import cmath
import math
from collections.abc import Sequence

import torch
from torch import Tensor

from ._rules import aten


def batch_of(*stacks: Tensor) -> Sequence[int]:
    batches = {x.shape[:-2] for x in stacks}
    return batches.pop() if len(batches) == 1 else torch.broadcast_shapes(*batches)


def new_matrices(x: Tensor, rows: int, columns: int) -> Tensor:
    """Zeros by columns, with x's batch and type."""
    return x.new_zeros((*x.shape[:-2], columns, rows)).mT


def by_columns(x: Tensor, *others: Tensor) -> Tensor:
    """A copy of a stack of matrices, broadcast to the batch that it has with the others."""
    return x.new_empty((*batch_of(x, *others), x.shape[-1], x.shape[-2])).mT.copy_(x)


def identity_like(a: Tensor) -> Tensor:
    return torch.eye(*a.shape[-2:], dtype=a.dtype, device=a.device)


def holds_vectors(b: Tensor, a: Tensor) -> bool:
    """Whether PyTorch takes a right-hand side for one vector, or for one to each matrix."""
    return b.ndim == 1 or b.shape == a.shape[:-1]


def check_info(info: Tensor, name: str) -> None:
    """Raises PyTorch's error for the first `info` that is not 0. The name chooses its words."""
    aten._linalg_check_errors(info.int(), name, is_matrix=info.ndim == 0)


class Screen:
    """Keeps what is not finite from an iteration, which need not end on it.

    As in PyTorch, a NaN is an error. A matrix with an infinity is cleared in place, and its results
    are made NaN afterwards.
    """

    def __init__(self, stack: Tensor, name: str) -> None:
        self.cleared: Tensor | None = None
        if cmath.isfinite(stack.sum().item()):  # which is quicker than a look at each entry
            return
        has_nan = stack.isnan().flatten(-2).any(-1)
        if has_nan.any():
            member = f"(Batch element {has_nan.byte().argmax()}): " if has_nan.ndim else ""
            message = f"{name}: {member}The input matrix contains a NaN."
            raise torch.linalg.LinAlgError(message)  # type: ignore[attr-defined]
        self.cleared = stack.isinf().flatten(-2).any(-1)
        stack.masked_fill_(self.cleared[..., None, None], 0)

    def with_nans(self, x: Tensor) -> Tensor:
        """In place, for a result that has the stack's batch or is empty."""
        if self.cleared is not None and x.numel():
            (torch.view_as_real(x) if x.is_complex() else x)[self.cleared] = math.nan
        return x
