"""Collectives and DistributedDataParallel inside exact(), over gloo on the loopback interface.

One new process imports PyTorch, and forks into three ranks. Each runs every check of this file.
"""

import contextlib
import itertools
import math
import os
import subprocess
import sys
import traceback
from datetime import timedelta
from fractions import Fraction

import pytest
import torch
import torch.distributed as dist
import torch.distributed._functional_collectives as functional
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.distributed.tensor import DTensor, Partial
from torch.nn.parallel import DistributedDataParallel

import lastbit
from lastbit.torch import InexactError, exact

RANKS = 3
Op = dist.ReduceOp


def terms():
    """A row for each rank. In the first columns, each order of adding has its own wrong answer."""
    hard = torch.tensor(list(itertools.permutations([2.0**100, 1, -(2.0**100)]))).T
    ties = torch.tensor(list(itertools.permutations([1, 2**-53, 2**-300])), dtype=float).T
    others = torch.rand(RANKS, 9, dtype=float, generator=torch.Generator().manual_seed(1))
    return torch.cat([hard, ties, others], 1)


def totals(x, divisor=1):
    return [float(sum(map(Fraction, column)) / divisor) for column in x.T.tolist()]


def check_reductions(rank):
    x, sums = terms(), totals(terms())
    with exact():
        for order in itertools.permutations(range(RANKS)):
            dist.all_reduce(y := x[order[rank], :20].clone())
            assert y.tolist() == sums[:20]
        dist.all_reduce(y := x[rank].clone(), Op.AVG)
        assert y.tolist() == totals(x, RANKS)
        dist.reduce(y := x[rank].clone(), 1)
        assert y.tolist() == (sums if rank == 1 else x[rank].tolist())
        for dtype in (torch.bfloat16, torch.float32, torch.complex64):
            dist.all_reduce(y := x[rank, :6].to(dtype))
            assert y.tolist() == [1] * 6

        work = dist.all_reduce(y := x[rank].clone(), async_op=True)
        assert work.wait() and work.is_completed()
        assert work.get_future().value()[0].tolist() == y.tolist() == sums

        dist.reduce_scatter_tensor(y := torch.empty(7, dtype=float), x[rank])
        assert y.tolist() == sums[7 * rank : 7 * rank + 7]
        parts = list(x[rank].split([12, 0, 9]))
        dist.reduce_scatter(y := torch.empty_like(parts[rank]), parts)
        assert y.tolist() == [sums[:12], [], sums[12:]][rank]


def check_functional_and_coalesced_forms(rank):
    x, sums, world = terms(), totals(terms()), dist.group.WORLD
    with exact():
        assert functional.all_reduce(x[rank], "sum", world).tolist() == sums
        found = functional.all_reduce_coalesced([x[rank, 0], x[rank, :0], x[rank]], "sum", world)
        assert [y.tolist() for y in found] == [1, [], sums]
        found = functional.reduce_scatter_tensor(x[rank], "avg", 0, world)
        assert found.tolist() == totals(x, RANKS)[7 * rank : 7 * rank + 7]
        assert torch.equal(functional.all_gather_tensor(x[rank][None], 0, world), x)


def check_choices_moves_and_refusals(rank):
    x = torch.tensor([[0.0, -0.0, 1, 3], [-0.0, 0.0, -math.nan, 2], [0.0, -0.0, 1, 5]])
    with exact():
        for op, wanted in ((Op.MIN, [-0.0, -0.0, math.nan, 2]), (Op.MAX, [0, 0, math.nan, 5])):
            dist.all_reduce(y := x[rank].clone(), op)
            assert torch.equal(y.view(torch.int32), torch.tensor(wanted).view(torch.int32))
        dist.broadcast(y := x[rank].clone(), 2)
        assert torch.equal(y, x[2])
        dist.all_gather_object(names := [None] * RANKS, f"rank {rank}")
        assert names[2] == "rank 2"
        dist.all_reduce(count := torch.tensor(rank + 2), Op.PRODUCT)
        assert count == 24
        with pytest.raises(InexactError, match="PRODUCT"):
            dist.all_reduce(y, Op.PRODUCT)
        with pytest.raises(InexactError, match="sparse"):
            dist.all_reduce(y.to_sparse())
        with pytest.raises(ValueError, match="size of its output"):
            dist.reduce_scatter_tensor(y, y.clone())
        dist.barrier()


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.last, self.extra = (torch.nn.Linear(9, 9) for _ in range(3))

    def forward(self, x, has_extra):
        y = self.last(self.first(x).tanh())
        return (self.extra(y) if has_extra else y).square().mean()


def batch_of(rank, step):
    with exact():
        return torch.randn(5, 9, generator=torch.Generator().manual_seed(10 * rank + step))


def new_model():
    with exact():
        torch.manual_seed(0)
        return Model()


def gradients_by_definition(ranks, steps, lacking):
    """The exact sum of each rank's own gradient times the rounded 1 / ranks."""
    models = [new_model() for _ in range(ranks)]
    for (rank, model), step in itertools.product(enumerate(models), steps):
        with exact():
            model(batch_of(rank, step), rank != lacking).backward()
    for copies in zip(*(model.parameters() for model in models), strict=True):
        shares = [p.grad.flatten() * (1 / ranks) for p in copies if p.grad is not None]
        yield torch.tensor(totals(torch.stack(shares))).view(copies[0].shape)


def check_gradients_wherever_backward_starts(rank):
    options = [{}, {"find_unused_parameters": True}, {"static_graph": True}]
    for option, place in itertools.product(options, [exact, contextlib.nullcontext]):
        lacking = 1 if "find_unused_parameters" in option else None
        model = DistributedDataParallel(new_model(), bucket_cap_mb=1e-4, **option)
        for steps in ([0], [1], [2, 3]):
            model.zero_grad()
            for step in steps:
                with contextlib.nullcontext() if step == steps[-1] else model.no_sync():
                    with exact():
                        loss = model(batch_of(rank, step), rank != lacking)
                    with place():
                        loss.backward()
            wanted = gradients_by_definition(RANKS, steps, lacking)
            for p, gradient in zip(model.parameters(), wanted, strict=True):
                assert torch.equal(p.grad, gradient), (option, place, steps)


def check_every_kind_of_hook_is_inside_in_our_passes_alone(rank):
    x, inside = torch.ones(2, requires_grad=True), []
    cancelling = torch.tensor([1, 1e30, -1e30, 1e20, -1e20])

    def note(*_):
        inside.append(cancelling.sum() == 1)

    x.register_hook(note)
    x.register_post_accumulate_grad_hook(note)
    for place in (exact, contextlib.nullcontext):
        with place():
            loss = x.sum()
        loss.register_hook(note)
        loss.register_hook(lambda _: torch.autograd.Variable._execution_engine.queue_callback(note))
        loss.backward()
    assert inside == [True] * 4 + [False] * 4


def check_sharded_tensors_and_models(rank):
    x, mesh, gradients = terms(), init_device_mesh("cpu", (RANKS,)), []
    with exact():
        assert DTensor.from_local(x[rank], mesh, [Partial()]).full_tensor().tolist() == totals(x)
    for place in (exact, contextlib.nullcontext):
        model = fully_shard(new_model(), mesh=mesh)
        with exact():
            loss = model(batch_of(rank, 0), True)
        with place():
            loss.backward()
        gradients.append([p.grad.full_tensor().tolist() for p in model.parameters()])
    assert gradients[0] == gradients[1]


def check_two_ranks_train_alike_on_any_back_end(rank):
    pair, runs = dist.new_group([0, 1]), []
    for backend, threads in ((lastbit.backend(), 1), ("scalar", 2)) if rank < 2 else ():
        lastbit.set_backend(backend)
        torch.set_num_threads(threads)
        with exact():
            model = DistributedDataParallel(new_model(), process_group=pair)
            optimiser = torch.optim.AdamW(model.parameters())
            for step in range(3):
                optimiser.zero_grad()
                model(batch_of(rank, step), True).backward()
                optimiser.step()
        runs.append(torch.cat([p.detach().flatten() for p in model.parameters()]).tolist())
    dist.all_gather_object(everyone := [None] * RANKS, runs)
    assert everyone[0][0] == everyone[0][1] == everyone[1][0] == everyone[1][1]
    assert everyone[0][0][0] != new_model().first.weight[0, 0]


def run_rank(rank, store):
    torch.set_num_threads(1)
    timeout = timedelta(seconds=120)
    dist.init_process_group("gloo", f"file://{store}", timeout, RANKS, rank)
    for name, check in list(globals().items()):
        if name.startswith("check_"):
            check(rank)
    dist.barrier()


def fork_rank(rank, store):
    if child := os.fork():
        return child
    try:
        run_rank(rank, store)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def test_three_ranks(tmp_path):
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    command = [sys.executable, __file__, tmp_path / "store"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    with exact():  # whose first use takes long
        pass
    children = [fork_rank(rank, sys.argv[1]) for rank in range(RANKS)]
    sys.exit(any([os.waitpid(child, 0)[1] for child in children]))
