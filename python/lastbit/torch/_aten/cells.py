"""One step of a recurrent layer.

The formulas are PyTorch's plain ones on the host. Autograd can follow them, but an operator that it
follows costs ten times as much to dispatch. So where it can, a gated cell is one node of its graph,
whose gradient is written out here with the bits that autograd would give.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.nn.functional import linear

from .._whole import autocast_type

Tensors = Sequence[Tensor]


def _lstm(of_x: Tensor, of_h: Tensor, before: Tensor) -> tuple[Tensors, Tensors]:
    i, f, g, o = (of_h + of_x).chunk(4, 1)
    i, f, g, o = i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid()
    c = f * before + i * g
    t = c.tanh()
    return (o * t, c), (i, f, g, o, t)


def _gru(of_x: Tensor, of_h: Tensor, before: Tensor) -> tuple[Tensors, Tensors]:
    (xr, xz, xn), (hr, hz, hn) = of_x.chunk(3, 1), of_h.chunk(3, 1)
    r, z = (hr + xr).sigmoid(), (hz + xz).sigmoid()
    n = (xn + hn * r).tanh()
    gap = before - n
    return (gap * z + n,), (r, z, n, hn, gap)


def _through_sigmoid(dy: Tensor, y: Tensor, one: Tensor) -> Tensor:
    return dy * (y * (one - y))


def _through_tanh(dy: Tensor, y: Tensor, one: Tensor) -> Tensor:
    return dy * ((one - y) * (one + y))


def _lstm_gradients(before: Tensor, kept: Tensors, dh: Any, dc: Any) -> Tensors:
    (i, f, g, o, t), one = kept, before.new_ones(())
    if dh is not None:
        through_h = _through_tanh(dh * o, t, one)
        dc = through_h if dc is None else dc + through_h
    gates = [
        _through_sigmoid(dc * g, i, one),
        _through_sigmoid(dc * before, f, one),
        _through_tanh(dc * i, g, one),
        torch.zeros_like(o) if dh is None else _through_sigmoid(dh * t, o, one),
    ]
    return (both := torch.cat(gates, 1)), both, dc * f


def _gru_gradients(before: Tensor, kept: Tensors, dh: Tensor) -> Tensors:
    (r, z, n, hn, gap), one = kept, before.new_ones(())
    carried = dh * z
    new = _through_tanh(dh - carried, n, one)
    gates = _through_sigmoid(new * hn, r, one), _through_sigmoid(dh * gap, z, one)
    return torch.cat([*gates, new], 1), torch.cat([*gates, new * r], 1), carried


class Cell(NamedTuple):
    gates: int
    # From the products of x and of h, with their biases, and from the last part of the state. It
    # gives the next state, and what the gradients in those three need.
    step: Callable[[Tensor, Tensor, Tensor], tuple[Tensors, Tensors]]
    gradients: Any = None


CELLS = {
    "lstm": Cell(4, _lstm, _lstm_gradients),
    "gru": Cell(3, _gru, _gru_gradients),
    "rnn_tanh": Cell(1, lambda of_x, of_h, _: ([(of_h + of_x).tanh()], [])),
    "rnn_relu": Cell(1, lambda of_x, of_h, _: ([(of_h + of_x).relu()], [])),
}


def in_many_nodes(cell: Cell, of_x: Tensor, last: Tensor, h: Tensor, w: Tensor, b: Any) -> Tensors:
    return cell.step(of_x, linear(h, w, b), last)[0]


class _Step(torch.autograd.Function):
    """A GRU's h is both `last` and `h`, so that its two gradients are added in autograd's order."""

    @staticmethod
    def forward(ctx: Any, cell: Cell, *inputs: Any) -> Tensors:
        of_x, last, *factors = inputs
        state, kept = cell.step(of_x, linear(*factors), last)
        ctx.cell = cell
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(*inputs, *kept)
        return state

    @staticmethod
    def backward(ctx: Any, *slopes: Any) -> Any:
        of_x, last, h, w, b, *kept = ctx.saved_tensors
        wanted = ctx.needs_input_grad[1:]
        if all(slope is None for slope in slopes):
            return (None,) * 6
        if torch.is_grad_enabled():
            return None, *_followed(ctx.cell, [of_x, last, h, w, b], wanted, slopes)
        through_x, through_h, through_last = ctx.cell.gradients(last, kept, *slopes)
        dh = through_h.mm(w) if wanted[2] else None
        dw = through_h.t().mm(h) if wanted[3] else None
        return None, through_x, through_last, dh, dw, through_h.sum(0) if wanted[4] else None


def _followed(cell: Cell, inputs: list[Any], wanted: Sequence[bool], slopes: Any) -> list[Any]:
    """Gradients that can be differentiated again. A view gives each input a gradient of its own."""
    inputs = [x if x is None else x.view_as(x) for x in inputs]
    pairs = zip(in_many_nodes(cell, *inputs), slopes, strict=True)
    results, given = zip(*(pair for pair in pairs if pair[1] is not None), strict=True)
    leaves = [x for x, is_wanted in zip(inputs, wanted, strict=True) if is_wanted]
    found = iter(torch.autograd.grad(results, leaves, given, create_graph=True))
    return [next(found) if is_wanted else None for is_wanted in wanted]


def way_for(cell: Cell, tensors: Sequence[Tensor | None]) -> Callable[..., Tensors]:
    """`in_many_nodes`, or the same in one node if that serves these tensors."""
    given = [x for x in tensors if x is not None]
    is_served = (
        cell.gradients
        and torch.is_grad_enabled()
        and any(x.requires_grad for x in given)
        and all(type(x) in (Tensor, torch.nn.Parameter) for x in given)
        and {x.dtype for x in given} in ({torch.float32}, {torch.float64})
        and not autocast_type(given[0])
        and forward_ad._current_level < 0
        and not torch._C._are_functorch_transforms_active()
        and not torch.jit.is_tracing()  # type: ignore[attr-defined,no-untyped-call]
    )
    return _Step.apply if is_served else in_many_nodes
