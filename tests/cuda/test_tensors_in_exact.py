"""Inside exact(), the route that CUDA tensors take has the bits of the host's."""

import math
import sys

import pytest
import torch
import torch.nn.functional as F

from cuda.test_tensors import to_gpu, use_library  # noqa: F401
from helpers.torch_checks import assert_bits
from lastbit.torch import exact

REAL = [torch.float16, torch.bfloat16, torch.float32, torch.float64]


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
