"""The time of a whole training step under lastbit.torch.exact(), as a ratio to eager PyTorch's.

The two take turns on one model, and each time is a median. It needs transformers. Its arguments
name the tasks to run, if not all.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import torch
import transformers

import lastbit.torch

Stages = dict[str, Callable[[], object]]

TURNS = 5
SIDES: dict[str, Any] = {"eager": nullcontext(), "exact": lastbit.torch.exact()}


def stages_of(model: Any, optimiser: torch.optim.Optimizer, x: Any, labels: Any) -> Stages:
    model.train()
    return {
        "gradients": lambda: (optimiser.zero_grad(), model(x, labels=labels).loss.backward()),
        "clipping": lambda: torch.nn.utils.clip_grad_norm_(model.parameters(), 1),
        "optimiser": optimiser.step,
    }


def distilgpt2() -> Stages:
    """PyTorch's quickest AdamW is the fused one, which is also the default of Trainer."""
    model: Any = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    tokens = torch.arange(1000, 1512).view(4, 128)
    return stages_of(model, torch.optim.AdamW(model.parameters(), 1e-5, fused=True), tokens, tokens)


def resnet18() -> Stages:
    sizes: Any = {"depths": [2] * 4, "hidden_sizes": [64, 128, 256, 512], "num_labels": 1000}
    config = transformers.ResNetConfig(layer_type="basic", **sizes)
    model = transformers.ResNetForImageClassification(config)
    optimiser = torch.optim.SGD(model.parameters(), 1e-3, momentum=0.9, weight_decay=1e-4)
    return stages_of(model, optimiser, torch.randn(8, 3, 224, 224), torch.arange(8))


TASKS = {task.__name__: task for task in (distilgpt2, resnet18)}


def one_step(stages: Stages) -> dict[str, float]:
    seconds = {}
    for name, run in stages.items():
        start = time.perf_counter()
        run()
        seconds[name] = time.perf_counter() - start
    return seconds | {"whole step": sum(seconds.values())}


def report(title: str, stages: Stages) -> None:
    """The first turn is not counted, since it makes the optimiser's state."""
    steps: dict[str, list[dict[str, float]]] = {side: [] for side in SIDES}
    for _ in range(1 + TURNS):
        for side, context in SIDES.items():
            with context:
                steps[side].append(one_step(stages))
    for name in steps["eager"][0]:
        eager, exact = (1e3 * statistics.median(x[name] for x in steps[s][1:]) for s in SIDES)
        print(f"{title}, {name}: {exact:.0f} ms beside {eager:.0f}, {exact / eager:.2f} times")


def main() -> None:
    for name in sys.argv[1:] or TASKS:
        stages = TASKS[name]()
        for threads in (1, 2)[: len(os.sched_getaffinity(0))]:
            torch.set_num_threads(threads)
            report(f"{name} on {threads}", stages)


if __name__ == "__main__":
    torch.manual_seed(0)
    main()
