"""The sums beside NumPy's, and softmax beside PyTorch's, on one thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from turns import best_seconds

import lastbit

RANDOM = np.random.default_rng(1)
SHAPES = [((64,), 0), ((65536,), 0), ((10**7,), 0), ((65536, 4), 1), ((65536, 4), 0)]
SHAPES += [((1024, 1024), 1), ((1024, 1024), 0)]


def race(label: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> None:
    mine, peer = (1e6 * seconds for seconds in best_seconds(ours, theirs))
    print(f"{label:44} {mine:9.1f} {peer:9.1f} {peer / mine:7.2f}x")


def main() -> None:
    lastbit.set_threads(1)
    torch.set_num_threads(1)
    print(f"on {lastbit.backend()}, with NumPy {np.__version__} and PyTorch {torch.__version__}")
    print(f"{'microseconds':44} {'lastbit':>9} {'peer':>9} {'faster':>8}")
    for dtype in (np.float32, np.float64):
        for shape, axis in SHAPES:
            x = RANDOM.standard_normal(shape).astype(dtype)
            label = f"sum {x.dtype} {shape}, axis {axis}"
            race(label, partial(lastbit.sum, x, axis), partial(np.sum, x, axis))
    for dtype in (np.float32, np.float64):
        scores = 3 * RANDOM.standard_normal((1024, 1024)).astype(dtype)
        masks = {
            "no mask": scores,
            "causal mask": np.where(np.tri(1024, dtype=bool), scores, -np.inf),
            "random half masked": np.where(RANDOM.random(scores.shape) < 0.5, scores, -np.inf),
        }
        for name in ("softmax", "log_softmax", "logsumexp"):
            for mask, x in masks.items():
                ours, theirs = getattr(lastbit, name), getattr(torch, name)
                label = f"{name} {x.dtype}, {mask}"
                race(label, partial(ours, x, 1), partial(theirs, torch.from_numpy(x), 1))


if __name__ == "__main__":
    main()
