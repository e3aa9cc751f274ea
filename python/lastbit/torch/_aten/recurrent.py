"""Recurrent layers and their cells, in operators that autograd follows.

PyTorch chooses among oneDNN, cuDNN, fused cells and plain steps by the device and the type. These
are its plain steps on the host, in its order, which is also the order of the gradients' sums.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import linear

from .._whole import in_steps
from .cells import CELLS, way_for

State = Sequence[Tensor]  # h, and for an LSTM c


class Weights(NamedTuple):
    ih: Tensor
    hh: Tensor
    bias_ih: Tensor | None = None
    bias_hh: Tensor | None = None
    projection: Tensor | None = None


Step = Callable[[Tensor, State], State]  # from the product of x, with its bias


def _check(kind: str, state: State, w: Weights, batch: int) -> None:
    """What the steps themselves would let through, or broadcast."""
    gates, size = CELLS[kind].gates, state[-1].shape[-1]
    shapes = [tuple(x.shape) for x in state]
    if shapes != [(batch, w.hh.shape[-1])] + [(batch, size)] * (kind == "lstm"):
        raise RuntimeError(f"a batch of {batch} cannot have states of the shapes {shapes}")
    if not len(w.ih) == len(w.hh) == gates * size:
        raise RuntimeError(f"the weights for a state of size {size} must have {gates * size} rows")


def _step_for(kind: str, of_x: Tensor, first: State, w: Weights) -> Step:
    _check(kind, first, w, len(of_x))
    way = way_for(cell := CELLS[kind], [of_x, *first, *w])

    def step(of_x: Tensor, state: State) -> State:
        h, *others = way(cell, of_x, state[-1], state[0], w.hh, w.bias_hh)
        return h if w.projection is None else h @ w.projection.t(), *others

    return step


def _as_state(kind: str, hx: Any) -> State:
    return hx if kind == "lstm" else [hx]


def _cell(kind: str, x: Tensor, hx: Any, *parameters: Any) -> Any:
    w, state = Weights(*parameters), _as_state(kind, hx)
    of_x = linear(x, w.ih, w.bias_ih)
    state = _step_for(kind, of_x, state, w)(of_x, state)
    return tuple(state) if kind == "lstm" else state[0]


def _forwards(step: Step, inputs: State, state: State) -> tuple[list[Tensor], State]:
    """In a packed batch, the last sequences are the first to end."""
    outputs, ended = [], []
    for of_x in inputs:
        if (batch := of_x.shape[0]) < state[0].shape[0]:
            ended.append([x[batch:] for x in state])
            state = [x[:batch] for x in state]
        state = step(of_x, state)
        outputs.append(state[0])
    if ended:
        state = [torch.cat(parts) for parts in zip(state, *reversed(ended), strict=True)]
    return outputs, state


def _backwards(step: Step, inputs: State, first: State) -> tuple[list[Tensor], State]:
    outputs, started = [], len(inputs[-1])
    state = first if started == len(first[0]) else [x[:started] for x in first]
    for of_x in reversed(inputs):
        if (batch := of_x.shape[0]) > started:
            state = [torch.cat([x, y[started:batch]]) for x, y in zip(state, first, strict=True)]
            started = batch
        state = step(of_x, state)
        outputs.append(state[0])
    return outputs[::-1], state


def _weights_of(parameters: State, has_biases: bool, count: int) -> list[Weights]:
    each = len(parameters) // count
    if len(parameters) != each * count or each - 2 * has_biases not in (2, 3):
        raise RuntimeError(
            f"{count} layers and directions cannot have {len(parameters)} parameters"
        )
    groups = [parameters[k * each : (k + 1) * each] for k in range(count)]
    return [Weights(*p) if has_biases else Weights(p[0], p[1], None, None, *p[2:]) for p in groups]


def _layers(
    kind: str,
    x: Tensor,
    batches: list[int] | None,
    hx: Any,
    parameters: State,
    has_biases: bool,
    layers: int,
    dropout: float,
    training: bool,
    is_bidirectional: bool,
) -> tuple[Tensor, ...]:
    """x has time first, or else is packed: each step's batch follows the one before."""
    directions = (_forwards, _backwards)[: 1 + is_bidirectional]
    weights = _weights_of(parameters, has_biases, layers * len(directions))
    firsts = zip(*(first.unbind() for first in _as_state(kind, hx)), strict=True)
    runs, lasts = iter(list(zip(firsts, weights, strict=True))), []
    for layer in range(layers):
        if layer and dropout and training:
            x = torch.dropout(x, dropout, True)
        found = []
        for direction, (first, w) in zip(directions, runs, strict=False):
            products = linear(x, w.ih, w.bias_ih)
            inputs = products.unbind() if batches is None else products.split(batches)
            outputs, last = direction(_step_for(kind, inputs[0], first, w), inputs, first)
            found.append(torch.stack(outputs) if batches is None else torch.cat(outputs))
            lasts.append(last)
        x = torch.cat(found, -1) if is_bidirectional else found[0]
    return x, *map(torch.stack, zip(*lasts, strict=True))


def _padded(kind: str, x: Tensor, *arguments: Any) -> Any:
    *others, batch_first = arguments
    y, *lasts = _layers(kind, x.transpose(0, 1) if batch_first else x, None, *others)
    return y.transpose(0, 1) if batch_first else y, *lasts


def _packed(kind: str, x: Tensor, batches: Tensor, *others: Any) -> Any:
    return _layers(kind, x, batches.tolist(), *others)


for _kind in CELLS:
    in_steps(f"{_kind}_cell")(partial(_cell, _kind))
    in_steps(f"{_kind}.input")(partial(_padded, _kind))
    in_steps(f"{_kind}.data")(partial(_packed, _kind))
