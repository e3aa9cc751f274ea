"""Attention beside eager PyTorch's: torch_attention.py [--threads N] [--memory] [CASE...].

The contenders take turns, and each keeps its best time. Memory is the growth of Linux's peak of
resident memory in one call, which needs MALLOC_MMAP_THRESHOLD_=65536 so that freed memory leaves.
"""

import argparse
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import torch

from lastbit.torch import exact

WIDTH, SECONDS = 64, 1.0

Block = Callable[[], AbstractContextManager[Any]]


class Case(NamedTuple):
    batch: int
    heads: int
    key_heads: int
    queries: int
    keys: int
    is_causal: bool = False
    has_gradients: bool = False
    dropout_p: float = 0


CASES = {
    "vit": Case(1, 12, 12, 197, 197),
    "whisper": Case(1, 6, 6, 1500, 1500),
    "whisper_decoding": Case(1, 6, 6, 1, 1500),
    "wav2vec2": Case(1, 12, 12, 499, 499),
    "smollm2": Case(1, 9, 3, 1024, 1024, is_causal=True),
    "smollm2_decoding": Case(1, 9, 3, 1, 1024),
    "gradients": Case(1, 2, 2, 4096, 4096, has_gradients=True),
    "causal_gradients": Case(1, 2, 2, 4096, 4096, is_causal=True, has_gradients=True),
    "short_gradients": Case(4, 12, 12, 128, 128, is_causal=True, has_gradients=True),
    "dropout": Case(4, 12, 12, 128, 128, is_causal=True, has_gradients=True, dropout_p=0.1),
}


def call_for(case: Case) -> Callable[[], None]:
    """The heads of a position lie together, as in a model, except in a cache."""
    q, g, k, v = (
        torch.randn(case.batch, length, heads, WIDTH).transpose(1, 2)
        for length, heads in [(case.queries, case.heads)] * 2 + [(case.keys, case.key_heads)] * 2
    )
    operands = [x.contiguous() if case.queries == 1 else x for x in (q, k, v)]
    q, k, v = (x.requires_grad_(case.has_gradients) for x in operands)

    def call() -> None:
        out = torch.nn.functional.scaled_dot_product_attention(
            q, k, v, None, case.dropout_p, case.is_causal, enable_gqa=case.heads != case.key_heads
        )
        if case.has_gradients:
            torch.autograd.grad(out, operands, g)

    return call


def milliseconds(call: Callable[[], None], block: Block) -> float:
    """The best of the calls in a turn of 5 ms at least."""
    times: list[float] = []
    with block():
        while sum(times) < 5e-3:
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
    return min(times) * 1e3


def _megabytes(field: str) -> float:
    return int(Path("/proc/self/status").read_text().split(field)[1].split()[0]) / 1024


def megabytes(call: Callable[[], None], block: Block) -> float:
    with block():
        call()
        Path("/proc/self/clear_refs").write_text("5")
        before = _megabytes("VmRSS:")
        call()
    return _megabytes("VmHWM:") - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, help=" ".join(CASES))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--memory", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    measure = megabytes if options.memory else milliseconds
    print(f"PyTorch {torch.__version__}, {torch.backends.cpu.get_cpu_capability()}")
    print(f"{measure.__name__:18} lastbit  PyTorch")
    for name in options.cases:
        call, start = call_for(CASES[name]), time.perf_counter()
        turns: list[list[float]] = []
        while len(turns) < 3 or time.perf_counter() < start + SECONDS:
            turns.append([measure(call, block) for block in (exact, nullcontext)])
        ours, theirs = map(min, zip(*turns, strict=True))
        ratio = f"{ours / theirs:6.2f}x" if theirs else ""
        print(f"{name:17} {ours:8.3f} {theirs:8.3f} {ratio}")


if __name__ == "__main__":
    main()
