"""A shortcut takes only calls that its rule takes, and gives the same bits in the same layout."""

import itertools

import pytest
import torch

from helpers.torch_checks import assert_bits
from lastbit.torch import _dispatch, exact
from lastbit.torch._rules import overload_named
from lastbit.torch._shortcuts import SHORTCUTS


def operands(dtype):
    x, weights = torch.randn(3, 5, 5).to(dtype), torch.randn(5, 5).to(dtype)
    x[0, 0, :3] = torch.tensor([-torch.nan, torch.inf, -0.0])
    with exact():
        softmax = torch.randn(2, 5).to(dtype).softmax(-1)
    views = [x.mT, x[:, :1], x[1, 1], x[1, 1, :1], x[1, 1, 1], x[:0], x[..., :2], weights[:, ::2]]
    return [x, weights, softmax, *views, weights.double(), torch.arange(5)]


def calls_of(name, tensors):
    if name == "linear":
        return itertools.product(tensors, tensors, [None, *tensors[5:8], tensors[-1]])
    if name == "mean.dim":
        return itertools.product(tensors, ([-1], [0], None), (False, True))
    numbers = [2, 0.1, 1e300, 257, 2**40 + 1, True, 1j]
    others = numbers if name.endswith("Scalar") else numbers + tensors
    return itertools.product(tensors, others) if "." in name else zip(tensors)


@pytest.mark.parametrize("name", SHORTCUTS)
def test_it_agrees_with_its_rule(monkeypatch, name):
    monkeypatch.setattr(_dispatch, "ON_CUDA", -1)  # which has no shortcuts
    calls = [call for t in (torch.float32, torch.bfloat16) for call in calls_of(name, operands(t))]
    with exact():
        taken = [(call, y) for call in calls if (y := SHORTCUTS[name](*call)) is not None]
        assert len(taken) > 9
        for call, y in taken:
            right = overload_named(name)(*call)
            assert_bits(y, right)
            assert y.stride() == right.stride() or not y.numel()
