"""The times of scatters, pooling and resampling under lastbit.torch.exact(), and their ratios to
eager PyTorch's. The arguments are the number of threads, and a part of the names to run."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from turns import best_seconds

import lastbit.torch

TOKENS, ROUTED, BAGS = (
    torch.randint(50257, (1024,)),
    torch.randperm(1024),
    torch.randint(9999, (512, 30)),
)
BINS, GRID = torch.randint(5000, (200_000,)), torch.rand(2, 64, 64, 2) * 2 - 1
IMAGES = (2, 64, 64, 64)

CALLS: dict[str, tuple[Callable[[Any], Any], tuple[int, ...]]] = {
    "ResNet's max pool": (lambda x: F.max_pool2d(x, 3, 2, 1), (2, 64, 112, 112)),
    "global average": (lambda x: F.adaptive_avg_pool2d(x, 1), (2, 2048, 7, 7)),
    "2 by 2 average": (lambda x: F.avg_pool2d(x, 2), IMAGES),
    "nearest, twice": (lambda x: F.interpolate(x, scale_factor=2), IMAGES),
    "bilinear, twice": (lambda x: F.interpolate(x, scale_factor=2, mode="bilinear"), IMAGES),
    "grid_sample": (lambda x: F.grid_sample(x, GRID, align_corners=False), IMAGES),
    "GPT-2's embedding": (lambda x: F.embedding(TOKENS, x), (50257, 768)),
    "an expert's index_add": (
        lambda x: x.new_zeros(1024, 4096).index_add_(0, ROUTED[:256], x),
        (256, 4096),
    ),
    "scatter_add": (lambda x: x.new_zeros(5000).scatter_add_(0, BINS, x), (200_000,)),
    "embedding_bag": (lambda x: F.embedding_bag(BAGS, x), (9999, 64)),
}


def compared(run: Callable[[], object]) -> str:
    theirs, ours = best_seconds(run, lastbit.torch.exact()(run))
    return f"{1e3 * ours:8.2f} ms {ours / theirs:5.2f}"


def passes(call: Callable[[Any], Any], x: torch.Tensor) -> list[str]:
    y = call(x.requires_grad_())
    gradient = partial(torch.autograd.grad, y, x, torch.randn_like(y), retain_graph=True)
    return [compared(partial(call, x.detach())), compared(gradient)]


def main(threads: str = "1", part: str = "") -> None:
    torch.set_num_threads(int(threads))
    print(f"{'':34}{'forward':>19}{'gradient':>19}")
    for name, (call, shape) in CALLS.items():
        for order in ("", ", channels last")[: 1 + (len(shape) == 4)]:
            form = torch.channels_last if order else torch.contiguous_format
            if part in name + order:
                x = torch.randn(shape).contiguous(memory_format=form)
                print(f"{name + order:34}", *passes(call, x), sep="  ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
