"""Where each place of a resampled axis reads, and with which weights. All is in f64, unless a
function says otherwise. These formulas define the bits, and so never change."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch

from ..._lines import Array
from .._kernels import apply

SHARP, SMOOTH = -0.75, -0.5  # Keys's parameter in OpenCV's cubic, and in Pillow's


class Scaling(NamedTuple):
    """From n places to m. The factor is the user's, if that is not to be m / n."""

    n: int
    m: int
    aligns_corners: bool
    factor: float | None

    def scaled(self, x: Any) -> Any:
        """A distance along the result, in places of the input."""
        if self.aligns_corners:
            return x * (self.n - 1) / (self.m - 1) if self.m > 1 else x * 0.0
        return x / self.factor if self.factor else x * self.n / self.m

    def centres(self) -> Array:
        places = np.arange(self.m)
        found = self.scaled(places) if self.aligns_corners else self.scaled(places + 0.5) - 0.5
        return np.asarray(found)


Taps = tuple[Array, Array]  # the sources and the weights, with a row for each place
Filter = Callable[[Scaling], Taps]


def cubic_within_one(t: Any, a: float) -> Any:
    return (1 - t) * (1 + t - (a + 2) * t * t)


def cubic_beyond_one(t: Any, a: float) -> Any:
    return a * (t - 1) * (t - 2) * (t - 2)


def cubic_weights(t: Any) -> list[Any]:
    """Those of the places -1, 0, 1 and 2, for a point t between 0 and 1."""
    near = [cubic_within_one(u, SHARP) for u in (t, 1 - t)]
    return [cubic_beyond_one(1 + t, SHARP), *near, cubic_beyond_one(2 - t, SHARP)]


def cubic_slopes(t: Any) -> list[Any]:
    near = [u * (3 * (SHARP + 2) * u - 2 * (SHARP + 3)) for u in (t, 1 - t)]
    far = [SHARP * (u - 2) * (3 * u - 4) for u in (1 + t, 2 - t)]
    return [far[0], near[0], -near[1], -far[1]]


def nearest(s: Scaling, offset: float) -> Array:
    """In f32, as PyTorch has it."""
    scale = np.float32(1 / s.factor) if s.factor else np.float32(s.n) / np.float32(s.m)
    places = (np.arange(s.m) + offset).astype(np.float32) * scale
    return np.arange(s.m) if s.m == s.n else np.minimum(places.astype(np.int64), s.n - 1)


def _between(s: Scaling, first: Array, t: Array) -> Taps:
    sources = np.minimum(first.astype(np.int64)[:, None] + np.arange(2), s.n - 1)
    return sources, np.stack([1 - t, t], 1)


def linear(s: Scaling) -> Taps:
    first, t = np.divmod(s.centres().clip(0, s.n - 1), 1)
    return _between(s, first, t)


def cubic(s: Scaling) -> Taps:
    first, t = np.divmod(s.centres(), 1)
    sources = first.astype(np.int64)[:, None] + np.arange(-1, 3)
    return sources.clip(0, s.n - 1), np.stack(cubic_weights(t), 1)


def _normalised(
    s: Scaling, starts: Array, ends: Array, weight_of: Callable[[Array], Array]
) -> Taps:
    """Each row is divided by its correctly rounded sum."""
    starts, ends = starts.astype(np.int64).clip(0, s.n), ends.astype(np.int64).clip(0, s.n)
    sources = starts[:, None] + np.arange((ends - starts).max())
    weights = np.where(sources < ends[:, None], weight_of(sources), 0)
    sums = np.array([math.fsum(row) or 1 for row in weights.tolist()])
    return np.minimum(sources, s.n - 1), weights / sums[:, None]


def _antialiased(s: Scaling, radius: int, shape: Callable[[Array], Array]) -> Taps:
    """The filter is stretched when the axis shrinks."""
    width, centres = max(s.scaled(1.0), 1), s.scaled(np.arange(s.m) + 0.5)
    limits = (np.floor(centres + side * radius * width + 0.5) for side in (-1, 1))

    def weight_of(sources: Array) -> Array:
        t = abs(sources + 0.5 - centres[:, None]) / width
        return np.where(t < radius, shape(t), 0)

    return _normalised(s, next(limits), next(limits), weight_of)


def _sinc(t: Array) -> Array:
    sine = apply("sinpi", torch.float64, torch.from_numpy(t)).numpy()
    quotient: Array = np.divide(sine, math.pi * t, out=np.ones_like(t), where=t > 0)
    return quotient


def smooth_linear(s: Scaling) -> Taps:
    return _antialiased(s, 1, lambda t: 1 - t)


def smooth_cubic(s: Scaling) -> Taps:
    return _antialiased(
        s, 2, lambda t: np.where(t < 1, cubic_within_one(t, SMOOTH), cubic_beyond_one(t, SMOOTH))
    )


def lanczos(s: Scaling) -> Taps:
    return _antialiased(s, 3, lambda t: _sinc(t) * _sinc(t / 3))


def overlaps(s: Scaling) -> Taps:
    """The share of each place's width that lies on each source."""
    edges = s.scaled(np.arange(s.m + 1.0))[:, None]
    low, high = edges[:-1], edges[1:]
    return _normalised(
        s,
        np.floor(low[:, 0]),
        np.ceil(high[:, 0]),
        lambda j: np.minimum(j + 1, high) - np.maximum(j, low),
    )


def first_overlap(s: Scaling) -> Taps:
    """OpenCV's areas, when some axis grows. What overhangs the first source goes to the next."""
    places = np.arange(s.m)
    first = np.floor(s.scaled(places))
    ends = (first + 1) * s.factor if s.factor else (first + 1) * s.m / s.n
    return _between(s, first, np.maximum(places + 1 - ends, 0) % 1)
