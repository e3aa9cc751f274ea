"""Which weights an optimiser's step may update by our kernels, without the dispatcher."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .._kernels import REAL, lie_alike
from .._keys import UNUSUAL, Key, Keys

SPECIAL = UNUSUAL & ~(Keys(Key.AutocastCPU) | Keys(Key.AutocastCUDA)).raw_repr()


def _is_ordinary(x: Tensor) -> bool:
    """It is no subclass, sparse tensor or transform's wrapper, and autograd need not follow it."""
    is_plain = type(x) in (Tensor, torch.nn.Parameter)
    is_followed = x.requires_grad and torch.is_grad_enabled()
    return is_plain and not is_followed and not torch._C._dispatch_keys(x).raw_repr() & SPECIAL


def lines_of(tensors: Sequence[Tensor]) -> list[Tensor] | None:
    """A gradient, its weights and their state as lines, or None if they are not so simple."""
    w = tensors[1]
    if w.dtype not in REAL or not all(map(_is_ordinary, tensors)):
        return None
    if any(x.dtype != w.dtype or x.device != w.device for x in tensors):
        return None
    if not lie_alike(tensors) or len({x.data_ptr() for x in tensors}) < len(tensors):
        return None
    return [x.as_strided([w.numel()], [1]) for x in tensors]
