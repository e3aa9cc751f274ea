"""Adam and AdamW on the library's kernel, which has the roundings of PyTorch's plain form."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .._kernels import operate, wide
from .._keys import OURS, UP_TO_KERNELS, excluding
from .._moves import converted
from .updates import lines_of


class Settings(NamedTuple):
    lr: Any  # a number or a tensor
    beta1: float
    beta2: float
    eps: float
    weight_decay: float
    decoupled_weight_decay: bool
    maximize: bool
    capturable: bool
    found_inf: Tensor | None

    def factors(self, step: Any) -> list[Any]:
        """The kernel's shrink, rate, correction and epsilon. A step that can be captured in a graph
        is a tensor, and PyTorch then has the rate in the denominator."""
        shrinks = self.decoupled_weight_decay and self.weight_decay != 0
        shrink = 1 - self.lr * self.weight_decay if shrinks else 1
        rate, correction = self.lr / (1 - self.beta1**step), 1 - self.beta2**step
        if not self.capturable:
            return [shrink, rate, correction**0.5, self.eps]
        return [shrink, -1, correction.sqrt() * -rate, self.eps / -rate]


def _as_tensor(factors: list[Any], dtype: torch.dtype, device: torch.device) -> Tensor:
    if not any(isinstance(x, Tensor) for x in factors):
        return converted(torch.tensor(factors, dtype=torch.float64, device="cpu"), dtype).to(device)
    parts = [
        x.to(device, torch.float64)
        if isinstance(x, Tensor) and not x.is_cpu
        else torch.full((), float(x), dtype=torch.float64, device=device)
        for x in factors
    ]
    return converted(torch.stack(parts), dtype)


def _step_one(s: Settings, lines: list[Any], step: Tensor, made: dict[Any, Tensor]) -> None:
    """`made` keeps the factors for the other weights that are at the same step."""
    dtype, device = wide(lines[0].dtype), lines[0].device
    if s.capturable:
        skip: Any = 0 if s.found_inf is None else s.found_inf.to(device).reshape(())
        step += skip == 0
        factors = _as_tensor([*s.factors(step), skip], dtype, device)
    else:
        with excluding(OURS):
            count = step.add_(1).item()
        if (key := (count, dtype, device)) not in made:
            made[key] = _as_tensor([*s.factors(count), 0], dtype, device)
        factors = made[key]
    decay = 0 if s.decoupled_weight_decay else s.weight_decay
    operands = [lines[0], factors, *lines[1:], None][:6]
    with excluding(UP_TO_KERNELS):
        operate("adam", operands, s.beta1, s.beta2, decay, s.maximize)
    torch.autograd.graph.increment_version(lines[1:])


def _suits(s: Settings, w: Tensor, step: Tensor, is_fused: bool) -> bool:
    """Beside tensors that have no axes, a weight that has none would be computed in their type. And
    PyTorch refuses to capture on the host, unless the step is fused."""
    beside = [x for x in (s.lr, step if s.capturable else None) if isinstance(x, Tensor)]
    keeps_type = w.ndim > 0 or all(x.dtype == w.dtype for x in beside)
    can_capture = step.device == w.device and (is_fused or not w.is_cpu)
    return keeps_type and (can_capture or not s.capturable)


def step(in_steps: Callable[..., None], is_fused: bool, *lists: list[Any], **given: Any) -> None:
    """It takes the arguments of PyTorch's forms. `in_steps` has the weights that the kernel does
    not take, with the same bits."""
    s = Settings(*(given[name] for name in Settings._fields))
    has_tensors = any(isinstance(x, Tensor) for x in (s.beta1, s.beta2, s.eps, s.weight_decay))
    if has_tensors or given["differentiable"] or not (0 <= s.beta1 < 1 and 0 <= s.beta2 < 1):
        return in_steps(*lists, **given)
    if s.found_inf is not None and not s.capturable and s.found_inf.item():
        return None
    s = s._replace(lr=s.lr.reshape(()) if isinstance(s.lr, Tensor) else s.lr)
    weights, gradients, means, squares, peaks, steps = lists
    made: dict[Any, Tensor] = {}
    for k, w in enumerate(weights):
        tensors = [gradients[k], w, means[k], squares[k], *([peaks[k]] if given["amsgrad"] else [])]
        if _suits(s, w, steps[k], is_fused) and (lines := lines_of(tensors)):
            _step_one(s, lines, steps[k], made)
        else:
            in_steps(*(each[k : k + 1] for each in lists), **given)
    return None
