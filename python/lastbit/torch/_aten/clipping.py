"""Rules for the two operators of gradient clipping. They have the bits of PyTorch's loops over the
list, without a passage through the dispatcher for each tensor."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from ..._lines import NORM
from .._kernels import apply, if_it_fits, reduce
from .._keys import MODE, excluding
from .._rules import Trial, formula

WIDE = (torch.float32, torch.float64)

# They are formulas, since they leave unusual tensors to other rules.
_over_list = partial(formula, integers=True, trial=Trial.NEVER, precision=None)


def _is_plain(x: Tensor) -> bool:
    return x.dtype in WIDE and x.layout == torch.strided and not x.is_nested and not x.is_meta


def _length(x: Tensor) -> Tensor:
    with excluding(MODE):
        return reduce(NORM, x, range(x.ndim)).view(())


@_over_list("_foreach_norm.Scalar")
def _norms(tensors: list[Tensor], order: Any = 2, dtype: Any = None) -> list[Tensor]:
    if not tensors:
        raise ValueError("there are no tensors to take the norms of")
    return [
        _length(x)
        if order == 2 and dtype is None and _is_plain(x)
        else torch.linalg.vector_norm(x, order, dtype=dtype)
        for x in tensors
    ]


@_over_list("_foreach_mul_.Tensor")
def _scale(tensors: list[Tensor], factor: Tensor) -> None:
    if not tensors or factor.ndim:
        raise ValueError("a list of tensors is scaled by a tensor that has no axes")
    for x in tensors:
        with excluding(MODE):
            if _is_plain(x) and if_it_fits(x, factor.dtype, (x, factor)) is x:
                apply("mul", x.dtype, x, factor, over=x)
                continue
        x.mul_(factor)
