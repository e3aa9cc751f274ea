"""Time and memory of real models under lastbit.torch.exact(), as ratios to eager PyTorch's.

The two take turns in one run, and each time is a median. Memory is the peak resident size of a
process of its own, which loads the model and runs the task. It needs transformers. An argument
chooses the tasks whose names contain it.
"""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

import torch
import transformers

import lastbit.torch

Run = Callable[[], object]
GPT, SMOL = "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"


def loaded(kind: str, name: str) -> Any:
    return getattr(transformers, f"AutoModel{kind}").from_pretrained(name, dtype=torch.float32)


def tokens(count: int) -> torch.Tensor:
    return torch.arange(1000, 1000 + count)[None]


def forward(kind: str, name: str, x: torch.Tensor, **options: Any) -> Callable[[], Run]:
    return lambda: partial(loaded(kind, name), x, **options)


def decoding(name: str) -> Run:
    model = loaded("ForCausalLM", name)
    cache = model(tokens(128), logits_to_keep=1).past_key_values

    def sixteen_tokens() -> None:
        for token in tokens(16).split(1, -1):
            model(token, cache=cache)
        cache.crop(-16)

    return sixteen_tokens


IMAGE, SOUND = torch.randn(1, 3, 224, 224), torch.randn(1, 80000)
TASKS: dict[str, Callable[[], Run]] = {
    "distilgpt2, 128 tokens": forward("ForCausalLM", GPT, tokens(128)),
    "distilgpt2, decoding": partial(decoding, GPT),
    "MiniLM, 128 tokens": forward("", "sentence-transformers/all-MiniLM-L6-v2", tokens(128)),
    "SmolLM2, 1,024 tokens": forward("ForCausalLM", SMOL, tokens(1024), logits_to_keep=1),
    "SmolLM2, decoding": partial(decoding, SMOL),
    "ResNet-50": forward("ForImageClassification", "microsoft/resnet-50", IMAGE),
    "ViT": forward("ForImageClassification", "google/vit-base-patch16-224", IMAGE),
    "Whisper, 32 tokens": forward(
        "ForSpeechSeq2Seq",
        "openai/whisper-tiny",
        torch.randn(1, 80, 3000),
        decoder_input_ids=tokens(32),
    ),
    "wav2vec2, 5 seconds": forward("ForCTC", "facebook/wav2vec2-base-960h", SOUND),
}
SIDES: dict[str, Any] = {"eager": nullcontext(), "exact": lastbit.torch.exact()}


def milliseconds(run: Run) -> list[float]:
    times: dict[str, list[float]] = {side: [] for side in SIDES}
    deadline = time.perf_counter() + 6
    while len(times["exact"]) < 5 or time.perf_counter() < deadline:
        for side, context in SIDES.items():
            start = time.perf_counter()
            with context:
                run()
            times[side].append(time.perf_counter() - start)
    return [1e3 * statistics.median(each) for each in times.values()]


def megabytes(task: str) -> list[float]:
    return [
        float(subprocess.check_output([sys.executable, __file__, task, side])) for side in SIDES
    ]


def main(part: str = "", side: str = "") -> None:
    if side:
        with SIDES[side]:
            run = TASKS[part]()
            for _ in range(2):
                run()
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
        return
    names = [name for name in TASKS if part in name]
    for name in names:  # first, since a child's peak starts at its parent's size
        eager, exact = megabytes(name)
        print(f"{name}: {exact:.0f} MiB beside {eager:.0f}, {exact / eager:.2f} times")
    for name in names:
        run = TASKS[name]()
        for threads in (1, 2)[: len(os.sched_getaffinity(0))]:
            torch.set_num_threads(threads)
            eager, exact = milliseconds(run)
            times = f"{exact:.1f} ms beside {eager:.1f}, {exact / eager:.2f} times"
            print(f"{name}, on {threads}: {times}")


if __name__ == "__main__":
    with torch.no_grad():
        main(*sys.argv[1:])
