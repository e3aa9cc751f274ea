"""Inside exact(), the route that CUDA tensors take has the bits of the host's."""

import math
import sys

import pytest
import torch
import torch.nn.functional as F

from cuda.test_tensors import to_gpu, use_library  # noqa: F401
from helpers.attention_cases import REAL, attend, attention_cases, gradients, norm_rows
from helpers.torch_checks import assert_bits
from lastbit.torch import exact


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize("twice", [False, True])
def test_dropouts_gradient(to_gpu, dtype, twice):  # noqa: F811
    """On CUDA, PyTorch makes dropout of native_dropout."""

    def gradients(drop, x):
        torch.manual_seed(1)
        ends = [drop(x.requires_grad_(), p) for p in (0.1, 0.15, 0.4, 0.9)]
        return torch.cat(
            [torch.autograd.grad(y, x, y.detach(), create_graph=twice)[0] for y in ends]
        )

    with exact():
        x = torch.linspace(1, 2, 40, dtype=dtype)
        right = gradients(F.dropout, x.clone())
        assert_bits(gradients(lambda y, p: torch.native_dropout(y, p, True)[0], to_gpu(x)), right)


@pytest.mark.parametrize("kind", ["NAdam", "RAdam"])
def test_an_optimiser_with_its_defaults(to_gpu, monkeypatch, kind):  # noqa: F811
    def trained(w):
        optimiser = getattr(torch.optim, kind)([w], lr=0.1)
        for _ in range(8):
            w.grad = w.sin()
            optimiser.step()
        return w

    with exact():
        w = torch.linspace(-1, 2, 33)
        right = trained(w.clone())
        # This is how PyTorch knows where to prefer `foreach`.
        chooser = sys.modules["torch.optim.optimizer"]
        monkeypatch.setattr(
            chooser, "_get_foreach_kernels_supported_devices", lambda: ["cpu", "cuda"]
        )
        assert_bits(trained(to_gpu(w)), right)


def test_casts_norms_and_choices(to_gpu):  # noqa: F811
    def results(x, rows):
        casts = [x.to(a).neg().to(b) for a in REAL for b in REAL]
        norms = [f(rows, [3], eps=eps) for f in (F.layer_norm, F.rms_norm) for eps in (0.0, 1e-5)]
        choices = [x.relu(), x.maximum(-x), x.amax(), x[1:].amin(), *x.sort(), x.long()]
        return [*casts, *norms, *choices, rows.std(1), rows.var(0, correction=0)]

    x = torch.tensor([-math.nan, 0.0, -0.0, 1e-40, 0.1, math.inf])
    rows = torch.tensor([[1, 2, 4.5], [3e38, -3e38, 1], [1e-30, 0, 3e-31]])
    with exact():
        right = results(x, rows)
        for found, y in zip(results(to_gpu(x), to_gpu(rows)), right, strict=True):
            assert_bits(found, y)


@pytest.mark.parametrize("dtype", REAL)
def test_attention(to_gpu, dtype):  # noqa: F811
    """The longest has two tiles of queries, of which the first is causal and passes over keys."""
    cases = [*attention_cases(dtype, 1, 20), *attention_cases(dtype, 5, 7)]
    cases += [attention_cases(dtype, 70, 70)[0]] * (dtype == torch.float32)
    with exact():
        for (*tensors, options), right in [(case, attend(*case)) for case in cases]:
            assert_bits(attend(*(x if x is None else to_gpu(x) for x in tensors), options), right)


def test_attentions_gradients(to_gpu):  # noqa: F811
    q, k, v, mask, options = attention_cases(torch.bfloat16, 5, 7)[2]
    tensors = torch.randn(2, 4, 5, 11).bfloat16(), q, k, v, mask
    with exact():
        right = gradients(*tensors, options)
        for found, y in zip(gradients(*map(to_gpu, tensors), options), right, strict=True):
            assert_bits(found, y)


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize("n", [5, 1100])
def test_norms(to_gpu, dtype, n):  # noqa: F811
    def norms(x, weight, bias):
        columns = x.T.contiguous().T
        return [
            *torch.native_layer_norm(x, [n], weight, bias, 0.0),
            F.layer_norm(columns, [n]),
            F.rms_norm(x, [n], weight, 0.0),
            F.rms_norm(columns, [n]),
        ]

    given = [norm_rows(dtype, n), *torch.randn(2, n).to(dtype)]
    with exact():
        right = norms(*given)
        for found, y in zip(norms(*map(to_gpu, given)), right, strict=True):
            assert_bits(found, y)


def test_a_batch_norm_whose_channels_are_cut_into_shares(to_gpu):  # noqa: F811
    """One channel's squares overflow, so every launch of the second round has work to do."""

    def results(x, dy, weight, mean, variance):
        leaves = [y.clone().requires_grad_() for y in (x, weight)]
        running = mean.clone(), variance.clone()
        y = F.batch_norm(leaves[0], *running, leaves[1], training=True)
        return y, *running, *torch.autograd.grad(y, leaves, dy), F.batch_norm(x, mean, variance)

    x, dy = torch.randn(2, 2, 2, 90, 92)
    x = (x * torch.tensor([1, 1e30])[:, None, None]).contiguous(memory_format=torch.channels_last)
    given = [x, dy, *torch.rand(3, 2)]
    with exact():
        right = results(*given)
        for found, y in zip(results(*map(to_gpu, given)), right, strict=True):
            assert_bits(found, y)
