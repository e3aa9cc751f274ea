"""Computing into a target, or over a value that is no longer needed, changes no bits."""

import math

import pytest
import torch

from helpers.torch_checks import assert_bits
from lastbit import torch as ours
from lastbit.torch import exact

OPERATORS = {
    "add": {"alpha": 0.3},
    "sub": {},
    "mul": {},
    "div": {},
    "atan2": {},
    "remainder": {},
}
# A target and another operand, in one piece of memory.
PAIRS = {
    "apart": lambda x: (x[:40], x[40:]),
    "the same": lambda x: (x[:40], x[:40]),
    "transposed": lambda x: (x[:40], x[:40].T),
    "its own row": lambda x: (x[:40], x[0].expand(40, 40)),
    "shifted columns": lambda x: (x[1:41].T, x[:40].T),
    "with gaps": lambda x: (x[::2], x[1::2]),
    "another type": lambda x: (x[:40], x[40:].double()),
}


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("name", OPERATORS)
def test_each_input_is_read_before_it_is_written(name, pair, dtype):
    function, options, x = getattr(torch, name), OPERATORS[name], torch.randn(80, 40).to(dtype)
    with exact():
        expected = function(*PAIRS[pair](x), **options).to(dtype)
        a, b = PAIRS[pair](x.clone())
        assert_bits(getattr(a, name + "_")(b, **options), expected)
        a, b = PAIRS[pair](x.clone())
        assert_bits(function(a, b, **options, out=a), expected)


def test_there_is_no_temporary():
    x, out = torch.ones(1 << 16), torch.empty(1 << 16)
    with exact():
        for _ in range(2):  # The first time, PyTorch's kernel is tried on a copy.
            with torch.profiler.profile(profile_memory=True) as run:
                torch.exp(x.mul_(torch.tensor(0.5)).add_(x, alpha=2), out=out)
    assert max(event.self_cpu_memory_usage for event in run.events()) < x.nbytes


@pytest.mark.filterwarnings("ignore:An output with one or more elements was resized")
def test_a_target_of_another_shape():
    with exact():
        assert torch.exp(torch.zeros(3), out=torch.empty(2, 3)).tolist() == [1, 1, 1]
        assert torch.add(torch.ones(3), torch.ones(2, 3), out=torch.empty(3)).shape == (2, 3)
        torch.ones(3).add_(torch.ones(3))
        with pytest.raises(RuntimeError, match="broadcast shape"):
            torch.ones(3).add_(torch.ones(2, 3))
        with pytest.raises(RuntimeError, match="single memory location"):
            torch.ones(1).expand(3).add_(torch.ones(3))


def by_autograd(function):
    def gradient(g, x):
        x = x.detach().requires_grad_()
        return torch.autograd.grad(function(x), x, g)[0]

    return gradient


aten = torch.ops.aten
GRADIENTS = {
    "gelu": (aten.gelu_backward, by_autograd(ours.gelu)),
    "gelu_tanh": (
        lambda g, x: aten.gelu_backward(g, x, approximate="tanh"),
        by_autograd(ours.gelu_tanh),
    ),
    "silu": (aten.silu_backward, by_autograd(ours.silu)),
    "tanh": (aten.tanh_backward, lambda g, y: g * ((1 - y) * (1 + y))),
    "sigmoid": (aten.sigmoid_backward, lambda g, y: g * (y * (1 - y))),
    "log_softmax": (
        lambda g, y: torch._log_softmax_backward_data(g, y, 0, y.dtype),
        lambda g, y: g - y.exp() * g.sum(0),
    ),
}


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, torch.float64])
@pytest.mark.parametrize("name", GRADIENTS)
def test_a_chain_has_the_bits_of_its_steps(name, dtype):
    found, expected = GRADIENTS[name]
    g, x = (4 * torch.randn(2, 30, 30)).to(dtype)
    x[0, :6] = torch.tensor([math.nan, math.inf, -math.inf, -0.0, 1e-40, -200])
    before, wide = (g.clone(), x.clone()), torch.promote_types(dtype, torch.float32)
    with exact():
        for a, b in ((g, x), (g.T, x), (g[0, 0].expand(30, 30), x.T), (g[0, 0], x[1, 1])):
            assert_bits(found(a, b), expected(a.to(wide), b.to(wide)).to(dtype))
        assert found(g.T, x).stride() == g.T.stride()
    assert_bits(torch.stack([g, x]), torch.stack(before))


def test_bernoulli_numbers_come_from_the_stream_of_fractions():
    shape = 200, 200  # more than a block
    with exact():
        torch.manual_seed(1)
        u = torch.rand(shape, dtype=torch.float64)
        first = u[0, 0].item()
        for p in (0, 5e-324, 0.3, first, math.nextafter(first, 1), 1):
            torch.manual_seed(1)
            assert torch.empty(shape, dtype=torch.bool).T.bernoulli_(p).equal(u < p)
