"""Rules for `grid_sample` and `affine_grid`. Coordinates and weights are made in f64."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .._kernels import dot
from .._rules import formula
from .._whole import in_steps
from .filters import cubic_slopes, cubic_weights
from .sparse import multiply_into

LINEAR, NEAREST, CUBIC = range(3)  # PyTorch's modes
ZEROS, BORDER, REFLECTION = range(3)  # and paddings
FAR = 2.0**60  # A grid is clamped to this, so that no step overflows.


class Taps(NamedTuple):
    """Along one axis, for each member of the batch and each point."""

    sources: Tensor
    weights: Tensor
    slopes: Tensor  # of the weights, with respect to the grid


def _padded(c: Tensor, n: int, padding: int, aligns: bool) -> tuple[Tensor, Any]:
    """A coordinate that is brought inside, and its derivative."""
    sign: Any = 1
    if padding == ZEROS:
        return c, sign
    low, span = (0, n - 1) if aligns else (-0.5, n)
    if padding == REFLECTION and span:
        rest = (c - low).abs().fmod(2 * span)
        sign = torch.where((rest >= span) != (c < low), -1, 1)
        c = rest.where(rest < span, 2 * span - rest) + low
    return c.clamp(0, n - 1), ((c > 0) & (c < n - 1)) * sign


def _taps(grid: Tensor, n: int, mode: int, padding: int, aligns: bool) -> Taps:
    """A NaN stands for -1, as PyTorch's manual has it."""
    stretch = (n - 1 if aligns else n) / 2
    c = grid.double().nan_to_num(-1).clamp(-FAR, FAR)[..., None] * stretch + (n - 1) / 2
    c, sign = (c, 1) if mode == CUBIC else _padded(c, n, padding, aligns)
    first = c.round() if mode == NEAREST else c.floor()
    t, one = c - first, torch.ones_like(c)
    if mode == CUBIC:
        places = _padded(first + torch.arange(-1, 3, device=c.device), n, padding, aligns)[0]
        weights, slopes = cubic_weights(t), cubic_slopes(t)
    elif mode == LINEAR:
        places, weights, slopes = torch.cat([first, first + 1], -1), [1 - t, t], [-one, one]
    else:
        places, weights, slopes = first, [one], [0 * one]
    is_inside = (places >= 0) & (places < n)
    rate = (~grid.isnan()[..., None] * sign).double() * stretch
    return Taps(
        places.clamp(0, n - 1).long(),
        torch.cat(weights, -1).where(is_inside, 0),
        (torch.cat(slopes, -1) * rate).where(is_inside, 0),
    )


def _combined(factors: Sequence[Tensor], dtype: torch.dtype) -> Tensor:
    """The products of the axes' weights, from the first axis on, and then rounded."""
    product = factors[0]
    for factor in factors[1:]:
        product = (product[..., None] * factor[..., None, :]).flatten(-2)
    return product.flatten(1)[:, None].to(dtype)


def _matrix(x: Tensor, grid: Tensor, *options: Any) -> tuple[list[Taps], Tensor, Tensor]:
    """The taps of each axis, and each term's point and source."""
    coordinates = grid.flatten(1, -2).unbind(-1)[::-1]
    axes = [_taps(c, n, *options) for c, n in zip(coordinates, x.shape[2:], strict=True)]
    sources = axes[0].sources
    for taps, n in zip(axes[1:], x.shape[3:], strict=True):
        sources = (sources[..., None] * n + taps.sources[..., None, :]).flatten(-2)
    points = torch.arange(sources.shape[1], device=x.device).repeat_interleave(sources.shape[2])
    return axes, points, sources.flatten(1)[:, None]


def _sampled(x: Tensor, grid: Tensor, points: Tensor, sources: Tensor, factors: Any) -> Tensor:
    y = x.new_zeros(*x.shape[:2], math.prod(grid.shape[1:-1]))
    return multiply_into(y, x.flatten(2), 2, points, sources, weight=_combined(factors, x.dtype))


@formula("grid_sampler_2d grid_sampler_3d _grid_sampler_2d_cpu_fallback")
def _sample(x: Tensor, grid: Tensor, *options: Any) -> Tensor:
    axes, points, sources = _matrix(x, grid, *options)
    y = _sampled(x, grid, points, sources, [taps.weights for taps in axes])
    return y.view(*x.shape[:2], *grid.shape[1:-1])


@formula("grid_sampler_2d_backward grid_sampler_3d_backward _grid_sampler_2d_cpu_fallback_backward")
def _sample_backward(
    g: Tensor,
    x: Tensor,
    grid: Tensor,
    mode: int,
    padding: int,
    aligns: bool,
    wanted: Sequence[bool] = (True, True),
) -> Any:
    axes, points, sources = _matrix(x, grid, mode, padding, aligns)
    g, weights = g.flatten(2), [taps.weights for taps in axes]
    of_x, of_grid = None, grid.new_zeros(grid.shape)
    if wanted[0]:
        of_x = x.new_zeros(x.shape)
        multiply_into(of_x.flatten(2), g, 2, sources, points, weight=_combined(weights, x.dtype))
    for i, taps in enumerate(axes if wanted[1] and mode != NEAREST else []):
        slopes = _sampled(x, grid, points, sources, [*weights[:i], taps.slopes, *weights[i + 1 :]])
        of_grid[..., -1 - i] = dot(g, slopes, [1]).view(grid.shape[:-1])
    return of_x, of_grid


formula("cudnn_grid_sampler")(lambda x, grid: _sample(x, grid, LINEAR, ZEROS, True))
formula("cudnn_grid_sampler_backward")(
    lambda x, grid, g: _sample_backward(g, x, grid, LINEAR, ZEROS, True)
)


@in_steps("affine_grid_generator")
def _affine_grid(theta: Tensor, shape: Sequence[int], aligns: bool) -> Tensor:
    """So its gradient is in f64 too."""
    lines = [
        torch.arange(1 - n, n, 2, device=theta.device).double() / max(n - aligns, 1)
        for n in shape[2:]
    ]
    coordinates = torch.meshgrid(lines, indexing="ij")[::-1]
    base = torch.stack([*coordinates, torch.ones_like(coordinates[0])], -1)
    grid = base.flatten(0, -2) @ theta.double().mT
    return grid.to(theta.dtype).view(shape[0], *shape[2:], len(lines))
