"""The times of torch.linalg in f32 under lastbit.torch.exact(), and their ratios to eager
PyTorch's. The arguments are the number of threads, and then the names to run."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import linalg
from turns import best_seconds

import lastbit.torch

SHAPES = [(4, 4), (2000, 4, 4), (30, 32, 32), (256, 256)]
CALLS: dict[str, Callable[[torch.Tensor], Any]] = {
    "solve": lambda a: linalg.solve(a, a[..., :1]),
    "inv": linalg.inv,
    "det": linalg.det,
    "qr": linalg.qr,
    "eigh": linalg.eigh,
    "eig": linalg.eig,
    "svd": linalg.svd,
    "svdvals": linalg.svdvals,
    "lstsq": lambda a: linalg.lstsq(a, a[..., :1]),
    "matrix_exp": linalg.matrix_exp,
}


def main() -> None:
    torch.set_num_threads(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    torch.manual_seed(0)
    stacks = [torch.randn(shape) / shape[-1] ** 0.5 for shape in SHAPES]
    print(" " * 10, *(f"{shape!s:>17}" for shape in SHAPES))
    for name in sys.argv[2:] or CALLS:
        runs = (partial(CALLS[name], a) for a in stacks)
        times = (best_seconds(run, lastbit.torch.exact()(run)) for run in runs)
        figures = (f"{ours * 1e3:8.3f} ms {ours / theirs:5.1f}" for theirs, ours in times)
        print(f"{name:10}", *figures, flush=True)


if __name__ == "__main__":
    main()
