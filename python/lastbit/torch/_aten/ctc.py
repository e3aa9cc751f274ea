"""Rules for the loss of connectionist temporal classification (Graves and others, 2006).

A target of L labels has 2 L + 1 states: its labels, with a blank before, between and after them.
At each frame a path stays, steps to the next state, or skips the blank between two labels that
differ. The logarithms of the paths' total probabilities are kept in f64.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from .._kernels import apply
from .._rules import Trial, formula, kernel

# PyTorch asks these whether a vendor's library is to compute the loss.
for _name in ("_use_cudnn_ctc_loss", "_use_miopen_ctc_loss"):
    kernel(f"{_name} {_name}.Tensor", trial=Trial.NEVER)(lambda *_: False)


def _lengths(given: Any, x: Tensor, most: int) -> Tensor:
    lengths = torch.as_tensor(given, device=x.device).long().flatten()
    if len(lengths) != x.shape[1] or ((lengths < 0) | (lengths > most)).any():
        raise RuntimeError(f"ctc_loss needs a length from 0 to {most} for each of its batch")
    return lengths


def _states(x: Tensor, targets: Tensor, lengths: Tensor, blank: int) -> Tensor:
    """The class of each state. The states after a target's last are blanks that lead nowhere."""
    longest = int(lengths.max())
    is_label = torch.arange(longest, device=x.device) < lengths[:, None]
    labels = targets[:, :longest][is_label] if targets.ndim == 2 else targets
    if len(labels) != lengths.sum():
        raise RuntimeError("ctc_loss needs as many labels as its targets' lengths add up to")
    states = lengths.new_full((x.shape[1], 2 * longest + 1), blank)
    states[:, 1::2][is_label] = labels.to(states)
    if ((states < 0) | (states >= x.shape[2])).any():
        raise RuntimeError(f"ctc_loss needs its blank and its labels from 0 to {x.shape[2] - 1}")
    return states


def _problem(x: Tensor, targets: Tensor, frames: Any, labels: Any, blank: int) -> Any:
    """Each member's number of frames, its last state, and the states' classes and emissions."""
    if x.ndim != 3 or not x.numel() or targets.shape[:-1] not in ((), (x.shape[1],)):
        raise RuntimeError(f"ctc_loss cannot take the shapes {x.shape} and {targets.shape}")
    lengths = _lengths(labels, x, targets.shape[-1])
    states = _states(x, targets, lengths, blank)
    emissions = x.gather(2, states.expand(len(x), -1, -1)).double()
    return _lengths(frames, x, len(x)), 2 * lengths, states, emissions


def _start(emissions: Tensor) -> Tensor:
    """Before the first frame, every path is in the first state."""
    start = torch.full_like(emissions[:1], -math.inf)
    start[..., 0] = 0
    return start


def _into(out: Tensor, function: str, a: Tensor, b: Tensor) -> None:
    """A frame's steps are so short that the dispatcher would take most of their time."""
    if (found := apply(function, out.dtype, a, b, over=out)) is not out:
        out.copy_(found)


def _arrivals(emissions: Tensor, states: Tensor) -> Tensor:
    """For the paths that come to each state at each frame, without that frame's emission."""
    may_skip = states != pad(states, (2, 0))[:, :-2]
    barriers = torch.zeros_like(emissions[0]).masked_fill(~may_skip, -math.inf)
    before = pad(_start(emissions)[0], (2, 0), value=-math.inf)
    staying, stepping, skipping = before[:, 2:], before[:, 1:-1], before[:, :-2]
    arrivals, skips = torch.empty_like(emissions), torch.empty_like(barriers)
    for frame, arrival in zip(emissions.unbind(), arrivals.unbind(), strict=True):
        _into(skips, "add", skipping, barriers)
        _into(arrival, "logaddexp", staying, stepping)
        _into(arrival, "logaddexp", arrival, skips)
        _into(staying, "add", arrival, frame)
    return arrivals


def _likelihoods(alpha: Tensor, frames: Tensor, last: Tensor) -> Tensor:
    """A path ends in the last blank or in the last label."""
    members = torch.arange(len(frames), device=alpha.device)
    ends = torch.where(frames[:, None] > 0, alpha[frames - 1, members], _start(alpha)[0])
    ends = pad(ends, (1, 0), value=-math.inf)
    return ends[members, last + 1].logaddexp(ends[members, last])


@formula("_ctc_loss _ctc_loss.Tensor", trial=Trial.NEW_TYPES, precision=None)
def _ctc_loss(
    x: Tensor, targets: Tensor, frames: Any, labels: Any, blank: int = 0, _: bool = False
) -> tuple[Tensor, Tensor]:
    """The second result is only for the gradient, and stays in f64."""
    frames, last, states, emissions = _problem(x, targets, frames, labels, blank)
    alpha = _arrivals(emissions, states) + emissions
    return (0 - _likelihoods(alpha, frames, last)).to(x.dtype), alpha.transpose(0, 1)


def _departures(emissions: Tensor, states: Tensor, frames: Tensor, last: Tensor) -> Tensor:
    """For the paths from each state and frame to the end: the arrivals of the reversed problem."""
    times, members, places = (torch.arange(n, device=states.device) for n in emissions.shape)
    earlier, lower = (frames - 1 - times[:, None]).clamp(0), (last[:, None] - places).clamp(0)
    mirror = earlier[..., None], members[:, None], lower
    return _arrivals(emissions[mirror], states.gather(1, lower))[mirror]


@formula("_ctc_loss_backward _ctc_loss_backward.Tensor", precision=None)
def _ctc_loss_backward(
    g: Tensor,
    x: Tensor,
    targets: Tensor,
    frames: Any,
    labels: Any,
    _: Tensor,
    alpha: Tensor,
    blank: int,
    zero_infinity: bool = False,
) -> Tensor:
    """As in PyTorch it has the term exp(x), which the gradient of a log_softmax takes out again."""
    frames, last, states, emissions = _problem(x, targets, frames, labels, blank)
    alpha = alpha.transpose(0, 1)
    likelihoods = _likelihoods(alpha, frames, last)[:, None]
    shares = (alpha + _departures(emissions, states, frames, last) - likelihoods).exp()
    shares.masked_fill_(torch.arange(states.shape[1], device=x.device) > last[:, None], 0)
    gradient = x.double().exp().scatter_add(2, states.expand_as(shares), -shares) * g[:, None]
    gradient.masked_fill_(likelihoods == -math.inf, 0 if zero_infinity else math.nan)
    is_padding = torch.arange(len(x), device=x.device)[:, None] >= frames
    return gradient.masked_fill_(is_padding[..., None], 0).to(x.dtype)
