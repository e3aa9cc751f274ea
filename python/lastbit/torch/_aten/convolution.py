"""Rules for convolution. Its gradients are convolutions of the same tensors, with their axes in
other roles."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch._prims_common import suggest_memory_format

from ..._lines import SUM
from .._kernels import Unserved, convert, operate, reduce, wide
from .._rules import frequent, kernel

Sizes = Sequence[int]

# A network's layers come back with the same shapes, and working on those takes longer than a small
# layer's arithmetic.
_remembered = lru_cache(1024)


class Window(NamedTuple):
    """Along each of three axes."""

    stride: tuple[int, ...]
    padding: tuple[int, ...]
    dilation: tuple[int, ...]


@_remembered
def _window_of(axes: int, stride: Sizes, padding: Sizes, dilation: Sizes) -> Window:
    def along_three(given: Sizes, neutral: int) -> tuple[int, ...]:
        return (neutral,) * (3 - axes) + tuple(given) * (axes if len(given) == 1 else 1)

    return Window(along_three(stride, 1), along_three(padding, 0), along_three(dilation, 1))


def _window(x: Tensor, stride: Sizes, padding: Sizes, dilation: Sizes) -> Window:
    return _window_of(x.ndim - 2, tuple(stride), tuple(padding), tuple(dilation))


@_remembered
def _grouped(shape: Sizes, strides: Sizes, axis: int, groups: int) -> tuple[Sizes, Sizes]:
    two = [n // groups if i == axis else n for i, n in enumerate(shape[:2])]
    lacking = 5 - len(shape)
    return (
        (groups, *two, *(1,) * lacking, *shape[2:]),
        (two[axis] * strides[axis], *strides[:2], *(0,) * lacking, *strides[2:]),
    )


def _in_groups(x: Tensor, axis: int, groups: int) -> Tensor:
    """A view with the groups first, and then two axes and three of space."""
    return x.as_strided(*_grouped(x.shape, x.stride(), axis, groups))


@_remembered
def _format_of(shape: Sizes, strides: Sizes) -> torch.memory_format:
    return suggest_memory_format(torch.empty_strided(shape, strides, device="meta"))


def _empty(shape: Sizes, x: Tensor, weight: Tensor) -> Tensor:
    """In the working type. As in PyTorch, its channels are last if those of either input are."""
    chosen = _format_of(x.shape, x.stride())
    if chosen == torch.contiguous_format:
        chosen = _format_of(weight.shape, weight.stride())
    return torch.empty(shape, dtype=wide(x.dtype), device=x.device, memory_format=chosen)


def _widened(x: Tensor) -> Tensor:
    if not x.is_floating_point():
        raise Unserved(f"lastbit's convolution does not take {x.dtype}")
    return convert(x, wide(x.dtype))


def _convolve(
    x: Tensor, weight: Tensor, bias: Any, y: Tensor, w: Window, transposed: bool, groups: int
) -> None:
    weights = _in_groups(weight, 0, groups)
    operands = [
        _in_groups(x, 1, groups),
        weights.transpose(1, 2) if transposed else weights,
        bias if bias is None else bias.unflatten(0, (groups, -1)),
        _in_groups(y, 1, groups),
    ]
    operate("convolution", operands, *w.stride, *w.padding, *w.dilation, transposed)


@_remembered
def _result_shape(
    x: Sizes, weight: Sizes, w: Window, transposed: bool, extra: Sizes, groups: int
) -> Sizes:
    """It raises an error for whatever PyTorch might refuse, and PyTorch then has its say."""
    axes = len(x) - 2
    channels = (weight[0], weight[1] * groups)
    results, inputs = channels[::-1] if transposed else channels
    extra = tuple(extra) * (axes if len(extra) == 1 else 1)
    shape = [x[0], results]
    is_valid = 1 <= axes <= 3 and len(weight) == len(x) and x[1] == inputs and groups > 0
    is_valid &= weight[0] >= groups and weight[0] % groups == 0 and min(w.padding) >= 0
    is_valid &= min(w.stride + w.dilation) > 0 and all(len(along) == 3 for along in w)
    is_valid &= all(x[2:]) or not x[0] or not x[1]
    for i in range(-axes, 0) if is_valid else ():
        stride, span = w.stride[i], w.dilation[i] * (weight[i] - 1) + 1 - 2 * w.padding[i]
        if transposed:
            is_valid &= 0 <= extra[i] < max(stride, w.dilation[i])
            shape.append((x[i] - 1) * stride + span + extra[i])
        else:
            shape.append((x[i] - span) // stride + 1)
        is_valid &= shape[-1] > 0 and weight[i] > 0
    if not is_valid:
        raise Unserved(f"its shapes {tuple(x)} and {tuple(weight)} make no convolution")
    return tuple(shape)


@frequent("convolution")
def _convolution(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sizes,
    padding: Sizes,
    dilation: Sizes,
    transposed: bool,
    output_padding: Sizes,
    groups: int,
) -> Tensor:
    window = _window(x, stride, padding, dilation)
    shape = _result_shape(x.shape, weight.shape, window, transposed, tuple(output_padding), groups)
    if not x.shape[1]:
        return x.new_empty(shape[0], 0, *shape[2:])  # as in PyTorch
    y = _empty(shape, x, weight)
    bias = bias if bias is None else _widened(bias)
    _convolve(_widened(x), _widened(weight), bias, y, window, transposed, groups)
    return convert(y, x.dtype)


frequent("_convolution _convolution.deprecated")(lambda *arguments: _convolution(*arguments[:9]))


@kernel("conv_tbc")
def _with_time_first(x: Tensor, weight: Tensor, bias: Tensor, pad: int = 0) -> Tensor:
    y = _convolution(
        x.permute(1, 2, 0), weight.permute(2, 1, 0), bias, [1], [pad], [1], False, [0], 1
    )
    return y.permute(2, 0, 1).contiguous()


def _weight_gradient(g: Tensor, x: Tensor, to: Tensor, w: Window, groups: int) -> None:
    """The samples stand for channels, and the results' gradients for taps."""
    x, g, to = (
        _in_groups(t, axis, groups).transpose(1, 2) for t, axis in ((x, 1), (g, 1), (to, 0))
    )
    operate("convolution", [x, g, None, to], *w.dilation, *w.padding, *w.stride, False)


@kernel("convolution_backward")
def _convolution_backward(
    g: Tensor,
    x: Tensor,
    weight: Tensor,
    _bias_sizes: Any,
    stride: Sizes,
    padding: Sizes,
    dilation: Sizes,
    transposed: bool,
    _output_padding: Sizes,
    groups: int,
    wanted: Sequence[bool],
) -> Any:
    window, g = _window(x, stride, padding, dilation), _widened(g)
    of_x = _empty(x.shape, x, weight) if wanted[0] else None
    of_weight = _empty(weight.shape, x, weight) if wanted[1] else None
    if of_x is not None and of_x.numel():
        _convolve(g, _widened(weight), None, of_x, window, not transposed, groups)
    if of_weight is not None and of_weight.numel():
        factors = (_widened(x), g) if transposed else (g, _widened(x))
        _weight_gradient(*factors, of_weight, window, groups)
    of_bias = reduce(SUM, g, [0, *range(2, g.ndim)], x.dtype).flatten() if wanted[2] else None
    return *(
        found if found is None else convert(found, x.dtype) for found in (of_x, of_weight)
    ), of_bias
