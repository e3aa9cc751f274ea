"""Convolutions under lastbit.torch.exact(), as ratios to the time of eager PyTorch's, which are
oneDNN's. The arguments are the number of threads, and a part of the layers' names."""

import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import torch
from torch import nn

import lastbit.torch

LAYERS: dict[str, tuple[Any, tuple[int, ...]]] = {
    "7x7/2, 3 to 64": (nn.Conv2d(3, 64, 7, 2, 3), (2, 3, 224, 224)),
    "3x3, 64 at 56": (nn.Conv2d(64, 64, 3, 1, 1), (2, 64, 56, 56)),
    "3x3/2, 128 at 56": (nn.Conv2d(128, 128, 3, 2, 1), (2, 128, 56, 56)),
    "3x3, 256 at 14": (nn.Conv2d(256, 256, 3, 1, 1), (2, 256, 14, 14)),
    "3x3, 512 at 7": (nn.Conv2d(512, 512, 3, 1, 1), (2, 512, 7, 7)),
    "1x1, 64 to 256": (nn.Conv2d(64, 256, 1), (2, 64, 56, 56)),
    "1x1, 1024 to 256": (nn.Conv2d(1024, 256, 1), (2, 1024, 14, 14)),
    "patches of 16": (nn.Conv2d(3, 768, 16, 16), (1, 3, 224, 224)),
    "depthwise 3x3": (nn.Conv2d(144, 144, 3, 1, 1, groups=144), (2, 144, 56, 56)),
    "depthwise 7x7": (nn.Conv2d(384, 384, 7, 1, 3, groups=384), (2, 384, 14, 14)),
    "transposed 4x4/2": (nn.ConvTranspose2d(128, 64, 4, 2, 1), (2, 128, 32, 32)),
    "sound 3/2, 512": (nn.Conv1d(512, 512, 3, 2), (1, 512, 1600)),
    "volume 3x3x3": (nn.Conv3d(16, 32, 3, 1, 1), (2, 16, 16, 24, 24)),
}

SIDES: list[Any] = [nullcontext(), lastbit.torch.exact()]


def compared(run: Callable[[], object]) -> str:
    best = [float("inf")] * 2
    for _ in range(9):
        for side, context in enumerate(SIDES):
            with context:
                start = time.perf_counter()
                run()
                best[side] = min(best[side], time.perf_counter() - start)
    return f"{1e3 * best[1]:6.1f} ms {best[1] / best[0]:5.2f}"


def passes(layer: Any, x: torch.Tensor) -> list[str]:
    g = torch.ones_like(layer(x))
    window = layer.stride, layer.padding, layer.dilation, layer.transposed, layer.output_padding

    def gradient(*wanted: bool) -> Callable[[], object]:
        arguments = g, x, layer.weight, None, *window, layer.groups, [*wanted, False]
        return lambda: torch.ops.aten.convolution_backward(*arguments)

    return list(map(compared, (lambda: layer(x), gradient(True, False), gradient(False, True))))


def main(threads: str = "1", part: str = "") -> None:
    torch.set_num_threads(int(threads))
    print(f"{'':34}{'forward':>15}{'gradient of x':>17}{'of the weights':>17}")
    for name, (layer, shape) in LAYERS.items():
        for order in ("", ", channels last")[: 1 + (len(shape) == 4)]:
            form = torch.channels_last if order else torch.contiguous_format
            if part in name + order:
                x = torch.randn(shape).contiguous(memory_format=form)
                print(f"{name + order:32}", *passes(layer.to(memory_format=form), x), sep="  ")


if __name__ == "__main__":
    with torch.no_grad():
        main(*sys.argv[1:])
