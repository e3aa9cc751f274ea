"""The ends of a distributed backward pass that starts outside `exact`.

DistributedDataParallel and its like reduce gradients in hooks on the leaves' nodes, and in
callbacks when the pass is over. Those nodes outlive a graph, so they cannot be claimed for good.
They are ours in just the passes that have run a node of ours.
"""

from collections.abc import Callable
from typing import Any

import torch

_passes: dict[int, Callable[[], None]] = {}


def _at_leaf(_: Any) -> None:
    if resume := _passes.get(torch._C._current_graph_task_id()):
        resume()


def claim_ends(resume: Callable[[], None]) -> None:
    """Called as a node begins. Autograd puts the thread's state back after each node, but only
    after the last of the callbacks."""
    if not torch.distributed.is_available() or not torch.distributed.is_initialized():
        return
    if (task := torch._C._current_graph_task_id()) not in _passes:
        _passes[task] = resume
        torch.autograd.Variable._execution_engine.queue_callback(lambda: _passes.pop(task)())
    for node, _ in torch._C._current_autograd_node().next_functions:
        if hasattr(node, "variable") and __name__ not in node.metadata:
            node.metadata[__name__] = node.register_prehook(_at_leaf)
