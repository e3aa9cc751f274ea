"""The hooks of a distributed backward pass that starts outside `exact`.

DistributedDataParallel and its like reduce gradients in hooks on tensors and on the leaves' nodes,
and in callbacks when the pass is over. So once there is a process group, ours go before all of
those. A leaf outlives its graph, and is ours in just the passes that have run a node of ours.
"""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch.utils.hooks import unserializable_hook

Resume = Callable[[Any], None]

_passes: dict[int, Resume] = {}


def is_distributed() -> bool:
    return torch.distributed.is_available() and torch.distributed.is_initialized()


@unserializable_hook  # type: ignore[untyped-decorator]
def _at_leaf(_: Any) -> None:
    if resume := _passes.get(torch._C._current_graph_task_id()):
        resume(None)


def _claim_leaf(node: Any) -> None:
    if __name__ not in node.metadata:
        node.metadata[__name__] = node.register_prehook(_at_leaf)
    if (hooks := node.variable._backward_hooks) and __name__ not in hooks:
        others = dict(hooks)
        hooks.clear()
        hooks.update({__name__: _at_leaf} | others)


def _at_node(resume: Resume, _: Any) -> None:
    """Autograd puts the thread's state back after each node, but only after the last callback."""
    if (task := torch._C._current_graph_task_id()) not in _passes:
        _passes[task] = resume
        torch.autograd.Variable._execution_engine.queue_callback(lambda: _passes.pop(task)(None))
    for node, _ in torch._C._current_autograd_node().next_functions:
        if hasattr(node, "variable"):
            _claim_leaf(node)
    resume(None)


def claim_with_hooks(node: Any, resume: Resume) -> None:
    """A tensor's hooks come before its node's own, so ours is registered as a tensor's."""
    carrier = torch.empty(0, device="cpu")
    carrier._backward_hooks = OrderedDict({0: partial(_at_node, resume)})
    node._register_hook_dict(carrier)
