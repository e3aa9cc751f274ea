"""The mark on memory that holds the result of a softmax.

Attention multiplies a softmax by the values. In a product's usual order, padding on the left would
move the panels over the positions. So a product whose first factor is marked is rounded once
instead. That covers attention that a model writes out for itself as well as PyTorch's.

A write inside `exact` takes the mark off. One outside shows in the tensor's version.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MARK = "lastbit_weights"


class Mark:
    def __init__(self, version: int) -> None:
        self.version = version  # the last at which a tensor holds the weights


def _storage_of(x: Any) -> dict[str, Any]:
    """The attributes of a tensor's memory, which its views share."""
    is_strided = isinstance(x, Tensor) and x.layout == torch.strided
    return vars(x.untyped_storage()) if is_strided else {}


def holds_weights(x: Tensor) -> bool:
    mark = getattr(x.untyped_storage(), MARK, None) if x.layout == torch.strided else None
    return mark is not None and (x.is_inference() or x._version <= mark.version)


def as_weights(x: Tensor, version: int = 0) -> Tensor:
    setattr(x.untyped_storage(), MARK, Mark(version))
    return x


def as_copy_of(x: Tensor, copy: Tensor) -> Tensor:
    return as_weights(copy) if copy is not x and holds_weights(x) else copy


def pass_on(result: Tensor, out: Tensor) -> None:
    """Autograd has yet to count this write, and perhaps a resizing too."""
    if result is not out and holds_weights(result) and out.nbytes == out.untyped_storage().nbytes():
        as_weights(out, 0 if out.is_inference() else out._version + 1)


def marks_of(targets: Iterable[Any]) -> list[tuple[dict[str, Any], Mark]]:
    """Those of some tensors and lists of tensors."""
    tensors = (x for target in targets for x in (target if isinstance(target, list) else [target]))
    return [(storage, storage[MARK]) for storage in map(_storage_of, tensors) if MARK in storage]


def forget(marks: Iterable[tuple[dict[str, Any], Mark]]) -> None:
    """A mark that has been made again since `marks_of` stays."""
    for storage, mark in marks:
        if storage.get(MARK) is mark:
            del storage[MARK]
