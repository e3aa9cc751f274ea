"""The table of the operators that `exact` takes whole, before autocast, vmap and autograd.

PyTorch would make these of pieces that depend on the device, the shapes or the processor.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from ._rules import Function

STEPS: dict[str, Callable[..., Any]] = {}


def in_steps(overloads: str) -> Callable[[Function], Function]:
    """A rule in operators that autograd follows, or in a `torch.autograd.Function`. It sees the
    arguments as the user gave them, and returns NotImplemented to send the operator its usual way.
    If the operator has a `kernel` too, that runs in its place when there is nothing to follow."""

    def decorate(function: Function) -> Function:
        STEPS.update(dict.fromkeys(overloads.split(), function))
        return function

    return decorate


def autocast_type(x: Tensor) -> torch.dtype | None:
    device = x.device.type
    is_on = device != "meta" and torch.is_autocast_enabled(device)
    return torch.get_autocast_dtype(device) if is_on else None
