"""Rules that undo a copy which repeats entries, by adding them: `fold`, and the gradients of
`unfold` and of padding."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from torch import Tensor

from ..._lines import SUM
from .._kernels import reduce
from .._rules import kernel
from .sparse import empty_in_format
from .windows import Pairs, for_each_axis, from_sources, sum_windows


def _unpad(reflects: bool, g: Tensor, x: Tensor, paddings: Sequence[int]) -> Tensor:
    sizes, axes = x.shape[x.ndim - len(paddings) // 2 :], []
    for n, before, after in zip(sizes, paddings[-2::-2], paddings[::-2], strict=True):
        places = np.arange(-before, n + after)
        places = n - 1 - abs(n - 1 - abs(places)) if reflects else places.clip(0, n - 1)
        axes.append(from_sources(places).transposed())
    if g.shape != (*x.shape[: -len(sizes)], *(len(a.source) for a in axes)):
        raise RuntimeError(f"a gradient of shape {tuple(g.shape)} does not suit its padding")
    return sum_windows(empty_in_format(g, sizes, x), g, axes)


for _axes in (1, 2, 3):
    kernel(f"reflection_pad{_axes}d_backward")(partial(_unpad, True))
    kernel(f"replication_pad{_axes}d_backward")(partial(_unpad, False))


@kernel("unfold_backward")
def _unfold_backward(g: Tensor, shape: Sequence[int], dim: int, size: int, step: int) -> Tensor:
    """The windows are dealt into layers, in each of which none overlap, and the layers are added.
    One more layer is empty, so that each sum starts from 0, as those of scatters do."""
    lengths = list(shape or [1])
    dim %= len(lengths)
    windows, before = g if shape else g[None], (slice(None),) * dim
    count = max(min(-(-size // step), windows.shape[dim]), 1)
    layers = g.new_zeros([count + 1, *lengths])
    for k, layer in enumerate(layers[1:]):
        dealt = (*before, slice(k, None, count))
        layer.unfold(dim, size, step)[dealt] = windows[dealt]
    return reduce(SUM, layers, [0]).view(shape)


@kernel("col2im")
def _fold(x: Tensor, *arguments: Sequence[int]) -> Tensor:
    """A channel's terms go by the row and column within a window, and then by the window."""
    lengths, sizes, dilations, paddings, strides = (for_each_axis(v, 2) for v in arguments)
    axes: list[Pairs] = []
    place_step, window_step = x.shape[-1], 1
    for i in (1, 0):
        within = np.arange(sizes[i])[:, None]
        last = lengths[i] + 2 * paddings[i] - dilations[i] * (sizes[i] - 1) - 1
        windows = np.arange(last // strides[i] + 1)
        target = windows * strides[i] + within * dilations[i] - paddings[i]
        source = within * place_step + windows * window_step
        is_inside = (target >= 0) & (target < lengths[i])
        axes.insert(0, Pairs(target[is_inside], source[is_inside]))
        place_step, window_step = place_step * sizes[i], len(windows)
    channels = (*x.shape[:-2], x.shape[-2] // (sizes[0] * sizes[1]))
    terms = x.reshape(*channels, place_step)
    return sum_windows(x.new_empty(*channels, *lengths), terms, axes, steps=(1, 1))
