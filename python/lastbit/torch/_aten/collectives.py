"""torch.distributed's collectives.

Those that move data are left to PyTorch. In a reduction of floats, each rank is sent one shard of
every rank's tensor, and combines those with our kernels. So the result does not depend on a ring or
on the order of the ranks, and neither a rank's memory nor its traffic grows with their number.
"""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial, reduce
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves

from ..._lines import MEAN, SUM
from .. import _kernels, _weights
from .._keys import Key
from .._mode import NAMESPACES, Handler, Interceptor, by_parts
from .._refusals import Arguments, Options
from .._rules import RULES

dist: Any = torch.distributed

MOVES = """_allgather_base_ allgather_ allgather_coalesced_ allgather_into_tensor_coalesced_
    alltoall_ alltoall_base_ barrier broadcast_ check_for_nan gather_ gather_into_tensor_
    monitored_barrier_ recv_ recv_any_source_ scatter_ send"""


def _choice(overload: str, shards: Tensor) -> Tensor:
    return reduce(RULES[overload].function, shards, shards[0])


COMBINATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "SUM": lambda shards: _kernels.reduce(SUM, shards, [0])[0],
    "AVG": lambda shards: _kernels.reduce(MEAN, shards, [0])[0],
    "MIN": partial(_choice, "minimum"),
    "MAX": partial(_choice, "maximum"),
}


class _Reduction:
    """One call of a collective. It returns when its results are in place."""

    def __init__(self, given: Options) -> None:
        self.group = dist.ProcessGroup.unbox(given["process_group"])
        self.kind = dist.ReduceOp.unbox(given["reduce_op"]).op.name
        self.timeout, self.root = given.get("timeout", -1), given.get("root_rank")

    def _exchange(self, out: Tensor, received: list[int], x: Tensor, sent: list[int]) -> None:
        options = dist.AllToAllOptions()
        options.timeout = timedelta(milliseconds=self.timeout)
        self.group.alltoall_base(out, x, received, sent, options).wait()

    def _own_shard(self, flat: Tensor, sizes: list[int]) -> Tensor:
        ranks, size = self.group.size(), sizes[self.group.rank()]
        shards = flat.new_empty(ranks, size)
        self._exchange(shards.view(-1), [size] * ranks, flat, sizes)
        return COMBINATIONS[self.kind](shards)

    def everywhere(self, x: Tensor) -> None:
        """Or only at the root, if there is one."""
        ranks = self.group.size()
        sizes = [x.numel() // ranks + (k < x.numel() % ranks) for k in range(ranks)]
        flat = x.contiguous().view(-1)
        own = self._own_shard(flat, sizes)
        takers = [self.root in (None, k) for k in range(ranks)]
        is_taker = takers[self.group.rank()]
        sent = [len(own) * takes for takes in takers]
        received = [size * is_taker for size in sizes]
        self._exchange(flat[: sum(received)], received, own.repeat(sum(takers)), sent)
        if is_taker and not x.is_contiguous():
            x.copy_(flat.view(x.shape))

    def scattered(self, out: Tensor, x: Tensor | Sequence[Tensor]) -> None:
        ranks = self.group.size()
        parts = [x] if isinstance(x, Tensor) else x
        sizes = [out.numel()] * ranks if isinstance(x, Tensor) else [y.numel() for y in x]
        if len(sizes) != ranks or any(y.dtype != out.dtype for y in parts):
            raise ValueError(f"reduce_scatter takes a part of type {out.dtype} for each rank")
        flat = torch.cat([y.reshape(-1) for y in parts])
        if flat.numel() != sum(sizes) or sizes[self.group.rank()] != out.numel():
            raise ValueError("in reduce_scatter, a rank's part must have the size of its output")
        out.copy_(self._own_shard(flat, sizes).view(out.shape))


# For each, its method, and how many of its first arguments that takes.
REDUCTIONS: dict[str, tuple[Any, int]] = {
    "allreduce_": (_Reduction.everywhere, 1),
    "allreduce_coalesced_": (_Reduction.everywhere, 1),
    "reduce_": (_Reduction.everywhere, 1),
    "_reduce_scatter_base_": (_Reduction.scattered, 2),
    "reduce_scatter_": (_Reduction.scattered, 2),
    "reduce_scatter_tensor_coalesced_": (_Reduction.scattered, 2),
}


def _finished_work(results: list[Tensor]) -> Any:
    future: Any = torch.futures.Future(devices=list({x.device for x in results if x.is_cuda}))
    future.set_result(results)
    return torch._C._distributed_c10d._create_work_from_future(future).boxed()


def _obstacle(name: str, kind: str, results: list[Tensor]) -> str:
    """It is found before anything is sent, and so by every rank alike."""
    if kind not in COMBINATIONS:
        return f"its operation is {kind}"
    if len(results) > 1 and "coalesced" not in name:
        return "a rank has several tensors"
    for x in results:
        if x.layout != torch.strided:
            return "a tensor is sparse"
        if x.dtype not in (_kernels.SERVED if kind in ("SUM", "AVG") else _kernels.REAL):
            return f"a tensor has the type {x.dtype}"
        if not x.is_cpu and (not x.is_cuda or torch.version.hip):
            return f"a tensor is on {x.device}"
    return ""


def _reducing(op: Any, mode: Interceptor, arguments: Arguments, options: Options) -> Any:
    name = op._schema.name.partition("::")[2]
    method, count = REDUCTIONS[name]
    operands = [[x] if isinstance(x, Tensor) else x for x in arguments[:count]]
    results = operands[0]
    if all(x.is_meta or not _kernels.is_inexact(x.dtype) for x in results):
        return op(*arguments, **options)
    names = (a.name for a in op._schema.arguments)
    reduction = _Reduction(dict(zip(names, arguments, strict=False)) | options)
    if reason := _obstacle(name, reduction.kind, results):
        return mode.refuse(op, arguments, options, reason)
    _weights.forget(_weights.marks_of(results))
    for tensors in zip(*operands, strict=True):
        method(reduction, *tensors)
    work = _finished_work(results)
    return (arguments[0], work) if len(op._schema.returns) == 2 else work


def _moving(op: Any, _: Interceptor, arguments: Arguments, options: Options) -> Any:
    """The schemas do not say so, but these write to their first argument if they end in `_`."""
    if op._schema.name.endswith("_"):
        _weights.forget(_weights.marks_of(tree_leaves(arguments[0])))
    return op(*arguments, **options)


def _handler_for(op: Any) -> Handler | None:
    name = op._schema.name.partition("::")[2]
    if name in REDUCTIONS:
        return partial(_reducing, op)
    return partial(_moving, op) if name in MOVES.split() else None


def _made_of_others(op: Any) -> Handler | None:
    keys = (Key.CompositeExplicitAutograd, Key.CompositeExplicitAutogradNonFunctional)
    known = (k for k in keys if torch._C._dispatch_has_kernel_for_dispatch_key(op.name(), k))
    return next((by_parts(op, key) for key in known), None)


NAMESPACES["c10d"] = _handler_for

# The functional collectives, and the operators of sharded tensors, are copies around the others.
for _space in ("_c10d_functional", "_c10d_functional_autograd", "_dtensor", "fsdp"):
    NAMESPACES[_space] = _made_of_others
