"""Attention's gradients, by the library's operation and in steps."""

import math
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F
from torch.utils.checkpoint import checkpoint

from helpers.attention_cases import REAL, attend, attention_cases, gradients, kilobytes
from helpers.manual import check_examples
from helpers.torch_checks import assert_bits
from lastbit.torch import exact

attention = F.scaled_dot_product_attention


def assert_all_bits(found, right):
    for x, y in zip(found, right, strict=True):
        assert_bits(x, y)


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize(("queries", "keys"), [(1, 20), (5, 3), (140, 131)])
def test_the_library_and_the_steps_have_the_same_bits(dtype, queries, keys):
    torch.set_num_threads(3)
    for q, k, v, mask, options in attention_cases(dtype, queries, keys):
        g = torch.randn(*q.shape[:-1], v.shape[-1]).to(dtype)
        g[1, 2, 0, 1] = math.nan
        with exact():
            right = gradients(g, q, k, v, mask, options)
            assert_all_bits(gradients(g, q, k, v, mask, options, create_graph=True), right)


@pytest.mark.parametrize("dropout_p", [0, 0.3])
@pytest.mark.parametrize("options", [{"is_causal": True}, {"scale": -0.3}, "mask", "bias"])
def test_gradcheck(options, dropout_p):
    """The keys and the values have other heads than the queries, and the keys no batch."""
    shapes = [(2, 4, 3, 2), (2, 4, 2), (2, 1, 4, 3), *[(3, 4)] * (options == "bias")]
    inputs = [torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in shapes]
    kept = torch.rand(3, 4) < 0.6 if options == "mask" else None
    options = {"dropout_p": dropout_p} | (options if isinstance(options, dict) else {})

    def f(q, k, v, mask=kept):
        torch.manual_seed(1)
        return attend(q, k, v, mask, options)

    with exact():
        assert torch.autograd.gradcheck(f, inputs, fast_mode=True, check_batched_grad=True)
        assert torch.autograd.gradgradcheck(f, inputs, fast_mode=True)


def test_masked_keys_and_queries_contribute_nothing():
    q, k, v, g = (torch.randn(1, 2, 150, 8) for _ in range(4))
    mask = (torch.rand(150, 1) < 0.8) & (torch.rand(150) < 0.7)
    blind, unseen = ~mask.any(1), ~mask.any(0)
    with exact():
        right = gradients(g, q, k, v, mask, {})
        q[..., blind, :] = g[..., blind, :] = k[..., unseen, :] = math.nan
        v[..., unseen, :] = math.inf
        assert_all_bits(found := gradients(g, q, k, v, mask, {}), right)
    assert not found[0][..., blind, :].any() and not found[1][..., unseen, :].any()


def test_a_query_that_is_nan_spoils_only_the_keys_that_it_sees():
    q, k, v, g = (torch.randn(1, 1, 200, 8) for _ in range(4))
    q[..., 9, 0] = math.nan
    with exact():
        dq, dk, dv = (
            x.isnan().any(-1).flatten().nonzero().flatten().tolist()
            for x in gradients(g, q, k, v, None, {"is_causal": True})
        )
    assert dq == [9] and dk == dv == list(range(10))


@pytest.mark.parametrize("is_causal", [False, True])
@pytest.mark.parametrize(("length", "bias"), [(128, 0), (600, 0), (600, 3)])
def test_the_error_is_no_larger_than_pytorchs(is_causal, length, bias):
    g, q, k, v = (torch.randn(1, 2, length, 64) + x for x in (bias, 0, 0, 0))
    options = {"is_causal": is_causal}
    right = gradients(*(x.double() for x in (g, q, k, v)), None, options)
    theirs = gradients(g, q, k, v, None, options)
    with exact():
        ours = gradients(g, q, k, v, None, options)
    for x, y, z in zip(ours, theirs, right, strict=True):
        assert (x - z).norm() <= (y - z).norm()


@pytest.mark.parametrize("dropout_p", [0, 0.1])
def test_every_way_to_the_backward_pass_has_the_same_bits(dropout_p):
    x, g = torch.randn(2, 2, 130, 3, 8).transpose(2, 3)
    x.requires_grad_()

    def f(x):
        return attention(x, x.flip(-1), x, dropout_p=dropout_p, is_causal=True)

    def gradient(f, outer=exact):
        torch.manual_seed(1)
        x.grad = None
        with exact():
            y = f(x * 1)
        with outer():
            y.backward(g)
        return x.grad

    right = gradient(f)
    assert_bits(gradient(f, outer=nullcontext), right)
    if not dropout_p:  # whose products are PyTorch's nodes, which autocast does shorten
        assert_bits(gradient(f, outer=lambda: torch.autocast("cpu")), right)
    for use_reentrant in (False, True):
        assert_bits(gradient(partial(checkpoint, f, use_reentrant=use_reentrant)), right)


@pytest.mark.parametrize("dropout_p", [0, 0.1])
def test_a_result_may_be_changed_in_place(dropout_p):
    x = torch.randn(2, 3, 4, requires_grad=True)
    with exact():
        attention(x, x, x, dropout_p=dropout_p).zero_().sum().backward()
    assert not x.grad.any()


def test_autocast_rounds_the_arguments_alone():
    g, *inputs = (torch.randn(2, 2, 9, 8) for _ in range(4))
    with exact():
        right = gradients(g.bfloat16(), *(x.bfloat16() for x in inputs), None, {})
        with torch.autocast("cpu"):
            found = gradients(g.bfloat16(), *inputs, None, {})
    assert_all_bits(found, [x.float() for x in right])


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
@pytest.mark.parametrize("p", [0.1, 1])
def test_dropout_is_that_of_the_weights(dtype, p):
    """A float and a bool are saved for each weight."""
    q, k, v = (torch.randn(2, 3, 140, 4).to(dtype) for _ in range(3))
    saved = []
    with exact():
        torch.manual_seed(1)
        weights = (q.float() @ k.float().mT * 0.5).softmax(-1)
        right, after = (F.dropout(weights, p) @ v.float()).to(dtype), torch.rand(3)
        for x in (q, q.clone().requires_grad_()):
            torch.manual_seed(1)
            with torch.autograd.graph.saved_tensors_hooks(
                lambda x: saved.append(x) or x, lambda x: x
            ):
                assert_bits(attention(x, k, v, dropout_p=p), right)
            assert_bits(torch.rand(3), after)
    large = {x.data_ptr(): x.nbytes for x in saved if x.numel() >= weights.numel()}
    assert sum(large.values()) == 5 * weights.numel()


@pytest.mark.parametrize(
    "sizes", [(0, 2, 3, 4, 5), (2, 0, 3, 4, 5), (2, 2, 0, 4, 5), (2, 2, 3, 0, 5), (2, 2, 3, 4, 0)]
)
def test_empty_tensors(sizes):
    batch, m, n, d, e = sizes
    g, q, k, v = (torch.randn(batch, 2, *shape) for shape in ((m, e), (m, d), (n, d), (n, e)))
    right = gradients(g, q, k[:, :1], v[:, :1], None, {"scale": 1})
    with exact():
        torch.testing.assert_close(gradients(g, q, k[:, :1], v[:, :1], None, {"scale": 1}), right)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's peak of resident memory")
def test_the_memory_is_linear():
    """The scores would take 67 MB."""
    x = torch.randn(1, 1, 4096, 4)
    with exact():
        gradients(*[x[..., :9, :]] * 4, None, {})
        Path("/proc/self/clear_refs").write_text("5")
        before = kilobytes("VmRSS:")
        gradients(x, x, x, x, None, {"is_causal": True})
    assert kilobytes("VmHWM:") - before < 15_000


def test_the_manual():
    check_examples("docs/attention.md")
