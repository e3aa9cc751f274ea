"""A GPT-2 of 12 layers on 8 x 512 tokens inside lastbit.torch.exact(), beside eager PyTorch in f32
without TF32, on a GPU. Its weights are random. With the argument "kernels", it also says where the
time goes."""

import sys
import time
from contextlib import nullcontext
from statistics import median
from typing import Any

import torch
import transformers

import lastbit.torch

GOAL = 0.6
SIDES: dict[str, Any] = {"eager": nullcontext(), "exact": lastbit.torch.exact()}


def main(profiles: bool) -> None:
    torch.manual_seed(1)
    torch.set_float32_matmul_precision("highest")
    with torch.device("cuda"):
        model: Any = transformers.GPT2LMHeadModel(transformers.GPT2Config()).eval()
        tokens = torch.randint(model.config.vocab_size, (8, 512))
    logits = {}

    def milliseconds(side: str) -> float:
        start = time.perf_counter()
        with SIDES[side]:
            logits[side] = model(tokens).logits
        torch.cuda.synchronize()
        return 1e3 * (time.perf_counter() - start)

    turns = [[milliseconds(side) for side in SIDES] for _ in range(9)]
    eager, exact = map(median, zip(*turns, strict=True))
    if not torch.allclose(logits["exact"], logits["eager"], rtol=0, atol=1e-4):
        sys.exit("the logits are far from PyTorch's, so the times cannot be compared")
    print(f"PyTorch {torch.__version__}: {exact:.1f} ms beside {eager:.1f}")
    print(
        f"=> GPT-2 on 8 x 512 tokens beside eager PyTorch, f32: {eager / exact:.3f}, "
        f"which {'meets' if eager / exact >= GOAL else 'MISSES'} the goal of {GOAL}"
    )
    for side in SIDES if profiles else ():
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
            milliseconds(side)
        for kernel in sorted(profile.key_averages(), key=lambda k: -k.device_time_total)[:16]:
            print(f"{side} {kernel.device_time_total:8.0f} us {kernel.count:4} {kernel.key[:150]}")


if __name__ == "__main__":
    with torch.no_grad():
        main(sys.argv[1:] == ["kernels"])
