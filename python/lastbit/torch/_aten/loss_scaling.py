"""Rules for the operators of torch.amp.GradScaler. Neither waits for a device."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .._kernels import apply
from .._rules import Trial, aten, kernel
from .elementwise import pointwise


def unscale(gradients: Sequence[Tensor], inverse: Tensor) -> None:
    """From above the dispatcher, for an optimiser that is given the scale."""
    for g in gradients:
        g.mul_(inverse.to(g.device).reshape(()))


@kernel("_amp_foreach_non_finite_check_and_unscale_", integers=True, trial=Trial.NEVER)
def _check_and_unscale(gradients: Sequence[Tensor], found: Tensor, inverse: Tensor) -> None:
    """The extremes are the quickest way to see an infinity or a NaN."""
    aten._amp_foreach_non_finite_check_and_unscale_(
        [g.new_empty(0) for g in gradients], found, inverse
    )
    for g in gradients:
        if g.numel():
            found.masked_fill_(~torch.stack(g.aminmax()).isfinite().all(), 1)
            g.copy_(pointwise("mul", g, inverse.reshape(()), over=g))


@kernel("_amp_update_scale_")
def _update_scale(
    scale: Tensor, streak: Tensor, found: Tensor, growth: float, backoff: float, interval: int
) -> Tensor:
    has_failed = (found != 0).reshape(scale.shape)
    is_due = (streak + 1 == interval).reshape(scale.shape)
    lower, higher = (apply("mul", torch.float64, scale, x).float() for x in (backoff, growth))
    streak.add_(1).masked_fill_((has_failed | is_due).reshape(streak.shape), 0)
    return scale.copy_(lower.where(has_failed, higher.where(is_due & higher.isfinite(), scale)))
