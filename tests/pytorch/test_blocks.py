"""No work escapes from exact(), and exact() does not outlast its block."""

import asyncio
import functools
import inspect
import itertools
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from torch.optim.optimizer import _foreach_supported_types

from lastbit.torch import InexactError, _version, exact

CANCELLING = torch.tensor([1e30, 1, -1e30])


def is_inside():
    return CANCELLING.sum().item() == 1


def hidden(function):
    return functools.wraps(function)(lambda *arguments: function(*arguments))


@pytest.mark.parametrize("wrap", [lambda f: f, hidden, torch.no_grad()])
def test_a_generator_is_inside_only_while_it_runs(wrap):
    seen = []

    @exact()
    @wrap
    def stream():
        try:
            seen.append((yield is_inside()))
            yield is_inside()
        except KeyError:
            yield is_inside()
        finally:
            seen.append(is_inside())

    steps = stream()
    assert next(steps) and not is_inside()
    with ThreadPoolExecutor() as pool:
        assert pool.submit(steps.send, "sent").result()
    assert steps.throw(KeyError())
    steps.close()
    assert seen == ["sent", True] and not is_inside()


@pytest.mark.parametrize("wrap", [lambda f: f, hidden])
def test_so_are_coroutines_and_their_generators(wrap):
    @exact()
    @wrap
    async def work():
        await asyncio.sleep(0)
        return is_inside()

    @exact()
    @wrap
    async def stream():
        for _ in range(2):
            await asyncio.sleep(0)
            yield is_inside()

    async def other():
        return is_inside()

    async def main():
        return await asyncio.gather(work(), other()), [(x, is_inside()) async for x in stream()]

    assert asyncio.run(main()) == ([True, False], [(True, False)] * 2)
    assert inspect.iscoroutinefunction(work) == (wrap is not hidden)


def test_blocks_may_end_in_any_order_but_only_on_their_own_thread():
    def hold(block):
        with block:
            yield

    first, second = hold(exact("igamma")), hold(exact())
    next(first), next(second), next(first, None)
    with pytest.raises(InexactError):
        CANCELLING.igamma(CANCELLING)
    next(second, None)
    assert not is_inside()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(next, moved := hold(exact())).result()
        with pytest.raises(RuntimeError, match="another thread"):
            next(moved)


def test_a_ctrl_c_at_any_point_leaves_nothing_on():
    """Python takes a signal when it enters a function, and when a call returns."""

    def interrupt_at(count):
        events = (n == count for n in itertools.count())

        def profile(frame, event, _):
            is_ours = "lastbit" in frame.f_code.co_filename
            if event in ("call", "c_return") and is_ours and next(events):
                raise KeyboardInterrupt

        return profile

    x = torch.ones(2, requires_grad=True)
    exact()(torch.sum)(x)
    for count in itertools.count():
        try:
            sys.setprofile(interrupt_at(count))
            with exact("igamma"):
                x.sum()
            break
        except KeyboardInterrupt as error:
            sys.last_traceback = error.__traceback__  # as a notebook keeps it
        finally:
            sys.setprofile(None)
        assert not is_inside() and not torch._C._len_torch_dispatch_stack(), count
        assert torch.backends.mha.get_fastpath_enabled() and _foreach_supported_types, count
    del sys.last_traceback
    assert count > 20


class Spread(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x.repeat(3)

    @staticmethod
    def backward(ctx, g):
        return g.sum(0, keepdim=True)


@pytest.mark.parametrize(
    "spread", [lambda x: x.expand(3), lambda x: x[[0, 0, 0]], lambda x: x.repeat(3), Spread.apply]
)
def test_a_backward_pass_after_the_block_is_ours(spread):
    x = torch.ones(1, requires_grad=True)
    with exact():
        y = (spread(x) * CANCELLING).sum()
    with ThreadPoolExecutor() as pool:
        assert pool.submit(torch.autograd.grad, y, x, retain_graph=True).result()[0] == 1
    (y * 2).backward()
    assert x.grad == 2 and not is_inside()


def test_so_is_the_second_derivative_and_what_was_allowed_stays_so():
    x = torch.ones(1, requires_grad=True)
    with exact():
        y = (x.expand(3) ** 2 * CANCELLING).sum()
    (slope,) = torch.autograd.grad(y, x, create_graph=True)
    assert [slope, *torch.autograd.grad(slope, x)] == [2, 2]

    with exact("special_i0e"):
        y = torch.special.i0e(x)
    with pytest.raises(InexactError, match="i1e"):
        y.backward()
    with exact(["special_i0e", "special_i1e"]):
        y = torch.special.i0e(x)
    y.backward()


def test_a_write_to_a_list_of_tensors_is_counted():
    w = torch.ones(2, requires_grad=True)
    with exact():
        y = (w * w).sum()
        with torch.no_grad():
            torch._foreach_mul_([w], 2)
        with pytest.raises(RuntimeError, match="modified by an inplace"):
            y.backward()


def test_a_missing_private_name_is_told_at_import(monkeypatch):
    monkeypatch.delattr(torch._C, "_stash_obj_in_tls")
    with pytest.raises(ImportError, match=r"torch\._C\._stash_obj_in_tls, which PyTorch 2"):
        _version.check()
