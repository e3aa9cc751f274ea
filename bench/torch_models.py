"""Time and memory of real models under lastbit.torch.exact(), as ratios to eager PyTorch's.

The two take turns in one run, and each time is a median. Memory is the peak resident size of a
process of its own, which loads the model and runs the task. It needs transformers.
"""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import torch
import transformers

import lastbit.torch

TOKENS = torch.arange(1000, 1128)[None]


def prompt() -> Callable[[], object]:
    model: Any = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    return lambda: model(TOKENS)


def decoding() -> Callable[[], object]:
    model: Any = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    cache = model(TOKENS, logits_to_keep=1).past_key_values

    def sixteen_tokens() -> None:
        for token in TOKENS[:, :16].split(1, -1):
            model(token, cache=cache)
        cache.crop(-16)

    return sixteen_tokens


def encoder() -> Callable[[], object]:
    model: Any = transformers.AutoModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    return lambda: model(TOKENS)


TASKS = {task.__name__: task for task in (prompt, decoding, encoder)}
SIDES: dict[str, Any] = {"eager": nullcontext(), "exact": lastbit.torch.exact()}


def milliseconds(run: Callable[[], object]) -> list[float]:
    times: dict[str, list[float]] = {side: [] for side in SIDES}
    for _ in range(21):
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


def main() -> None:
    if len(sys.argv) == 3:
        with SIDES[sys.argv[2]]:
            run = TASKS[sys.argv[1]]()
            for _ in range(3):
                run()
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
        return
    for name in TASKS:  # first, since a child's peak starts at its parent's size
        eager, exact = megabytes(name)
        print(f"{name}: {exact:.0f} MiB beside {eager:.0f}, {exact / eager:.2f} times")
    for name, task in TASKS.items():
        run = task()
        for threads in (1, 2)[: len(os.sched_getaffinity(0))]:
            torch.set_num_threads(threads)
            eager, exact = milliseconds(run)
            print(
                f"{name} on {threads}: {exact:.1f} ms beside {eager:.1f}, {exact / eager:.2f} times"
            )


if __name__ == "__main__":
    with torch.no_grad():
        main()
