"""SGD in the operations of PyTorch's plain form. A network has so many small weights that their
passages through the dispatcher would take as long as the arithmetic."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from .._kernels import NARROW, apply
from .._keys import UP_TO_KERNELS, excluding
from .updates import lines_of

NUMBERS = ("lr", "weight_decay", "momentum", "dampening")


def _step_one(s: dict[str, Any], g: Tensor, w: Tensor, velocity: Tensor | None = None) -> None:
    fma = partial(apply, "fma", w.dtype)
    g = apply("neg", w.dtype, g) if s["maximize"] else g
    g = fma(w, s["weight_decay"], g) if s["weight_decay"] != 0 else g
    if velocity is not None:
        apply("mul", w.dtype, velocity, s["momentum"], over=velocity)
        fma(g, 1 - s["dampening"], velocity, over=velocity)
        g = fma(velocity, s["momentum"], g) if s["nesterov"] else velocity
    fma(g, -s["lr"], w, over=w)


def step(in_steps: Callable[..., None], *lists: list[Any], **given: Any) -> None:
    """It takes the arguments of PyTorch's forms. `in_steps` has the first step, which makes the
    velocities, and any that is not on the host in f32 or f64."""
    is_simple = given["found_inf"] is None and all(
        isinstance(given[k], int | float) for k in NUMBERS
    )
    weights, gradients, velocities = lists
    groups = list(zip(gradients, weights, *[velocities] * bool(given["momentum"]), strict=True))
    is_simple &= all(
        x is not None and x.is_cpu and x.dtype not in NARROW for g in groups for x in g
    )
    if not is_simple or not all(lines := [lines_of(group) for group in groups]):
        return in_steps(*lists, **given)
    with excluding(UP_TO_KERNELS):
        for each in filter(None, lines):
            _step_one(given, *each)
    return torch.autograd.graph.increment_version([x for group in groups for x in group[1:]])
