"""An elementwise operator that computes straight into its target has the bits of the plain one."""

import pytest
import torch

from helpers.torch_checks import assert_bits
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
        torch.ones(3).add_(torch.ones(3))
        with pytest.raises(RuntimeError, match="broadcast shape"):
            torch.ones(3).add_(torch.ones(2, 3))
        with pytest.raises(RuntimeError, match="single memory location"):
            torch.ones(1).expand(3).add_(torch.ones(3))
