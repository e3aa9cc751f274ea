"""Short ways to the commonest calls of the commonest rules, with the rules' own bits.

A model that decodes makes a thousand small calls for each token, and its weights leave none of the
interpreter in the cache. So a rule's generality costs it more than the arithmetic does.

A shortcut is given plain tensors on the host that need no gradient. It returns None for whatever it
does not know to be valid, and the rule then has its turn.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, empty_like

from .._core import _map, _run
from .._lines import MEAN
from .._operation_table import ROWS
from ._kernels import HOST, NARROW, REAL, plan_for
from ._weights import holds_weights

Shortcut = Callable[..., Tensor | None]

PLACE, GEMM = HOST.place, ROWS["gemm"][0]
WIDE = (torch.float32, torch.float64)


def _loops(function: str, operands: int) -> dict[torch.dtype, str]:
    return {t: plan_for(function, t, *[t] * operands).loop.name for t in REAL}


def _unary(function: str) -> Shortcut:
    loops = _loops(function, 1)

    def run(x: Tensor) -> Tensor | None:
        if not (loop := loops.get(x.dtype)):
            return None
        _map(PLACE, loop, x, y := empty_like(x))
        return y

    return run


def _has_whole_shape(shape: torch.Size, other: torch.Size) -> bool:
    if len(other) > len(shape):
        return False
    for n, m in zip(shape[::-1], other[::-1], strict=False):  # noqa: SIM110
        if m != n and m != 1:
            return False
    return True


def _binary(function: str) -> Shortcut:
    loops = _loops(function, 2)

    def run(a: Any, b: Any) -> Tensor | None:
        if not (loop := loops.get(dtype := getattr(a, "dtype", None))):  # type: ignore[arg-type]
            return None
        if type(b) is float or (type(b) is int and -256 <= b <= 256):
            model = None if dtype in NARROW else a
        elif getattr(b, "dtype", None) is not dtype:
            return None
        elif (first := a.shape) == (second := b.shape) or _has_whole_shape(first, second):
            model = a
        else:
            model = b if _has_whole_shape(second, first) else None
        if model is None:
            return None
        _map(PLACE, loop, a, b, y := empty_like(model))
        return y

    return run


_ADD = _loops("add", 2)


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor | None:
    shape, sizes, dtype = x.shape, weight.shape, x.dtype
    if dtype not in WIDE or weight.dtype is not dtype or len(shape) < 2 or shape[-1:] != sizes[1:]:
        return None
    if bias is not None and (bias.dtype is not dtype or bias.shape != sizes[:1]):
        return None
    y = x.new_empty(*shape[:-1], sizes[0])
    if holds_weights(x) or _run(PLACE, GEMM, (), None, x, weight.T, y):
        return None
    if bias is not None:
        _map(PLACE, _ADD[dtype], y, bias, y)
    return y


def _mean(x: Tensor, dim: Any, keepdim: bool = False) -> Tensor | None:
    if dim != [-1] or not keepdim or x.dtype not in WIDE or not (shape := x.shape):
        return None
    y = x.new_empty(*shape[:-1], 1)
    return None if _run(PLACE, MEAN, (), 1 << len(shape) - 1, x, y) else y


# By overload. None is given a call with keywords.
SHORTCUTS: dict[str, Shortcut] = {
    **{name: _unary(name) for name in ("gelu", "neg", "rsqrt", "sigmoid", "silu", "tanh")},
    **{f"{name}.Tensor": _binary(name) for name in ("add", "div", "mul", "sub")},
    "pow.Tensor_Scalar": _binary("pow"),
    "linear": _linear,
    "mean.dim": _mean,
}
