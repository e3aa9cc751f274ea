"""The library's attention and norms, beside the manual's formulas in PyTorch's operators."""

import math
import sys
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F

from helpers.attention_cases import REAL, attend, attention_cases, kilobytes, norm_rows
from helpers.torch_checks import assert_bits
from lastbit.torch import exact


def by_formula(q, k, v, mask, options):
    q, k, v = (x if x.itemsize > 2 else x.float() for x in (q, k, v))
    k, v = (x.repeat_interleave(4 // x.shape[1], 1) for x in (k, v))
    scores = (q @ k.mT) * options.get("scale", 1 / 3)
    if options.get("is_causal"):
        mask = torch.ones(scores.shape[-2:], dtype=torch.bool).tril()
    if mask is not None:
        scores = scores + mask if mask.is_floating_point() else scores.where(mask, -math.inf)
    return scores.softmax(-1) @ v


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize(("queries", "keys"), [(1, 1100), (5, 3), (101, 140), (430, 130)])
def test_attention_has_its_formulas_bits(dtype, queries, keys):
    """Three threads cut the longest case's queries among them."""
    torch.set_num_threads(3)
    for q, *rest in attention_cases(dtype, queries, keys):
        with exact():
            found = attend(q, *rest)
            assert_bits(found, by_formula(q, *rest).to(dtype))
            assert_bits(attend(q.clone().requires_grad_(), *rest), found)


def test_a_query_that_sees_no_key_gives_zeros_and_a_later_key_is_never_seen():
    q, k, v = (torch.randn(1, 4, 60, 8) for _ in range(3))
    with exact():
        right = attend(q, k, v, None, {"is_causal": True})
        k[..., 50:, :] = v[..., 50:, :] = math.nan
        found = attend(q, k, v, None, {"is_causal": True})
        assert_bits(attend(q, k, v, torch.zeros(60, dtype=torch.bool), {}), torch.zeros_like(q))
    assert_bits(found[..., :50, :], right[..., :50, :])
    assert_bits(found[..., 0, :], v[..., 0, :])
    assert found[..., 50:, :].isnan().all()


def test_queries_that_are_a_softmax_have_a_correctly_rounded_product():
    x, k, v = (torch.randn(1, 4, 7, 9) for _ in range(3))
    with exact():
        q = x.softmax(-1)
        assert_bits(attend(q, k, v, None, {}), by_formula(q, k, v, None, {}))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's peak of resident memory")
@pytest.mark.parametrize("autocast", [False, True])
def test_attentions_memory_is_linear(autocast):
    """The scores would take 512 MB, a block of them for every head 100, and repeated keys 67."""
    q, k = torch.randn(1, 128, 256, 32), torch.randn(1, 1, 4096, 32)
    with exact(), torch.autocast("cpu", enabled=autocast):
        attend(q[..., :9, :], k, k, None, {})
        Path("/proc/self/clear_refs").write_text("5")
        before = kilobytes("VmRSS:")
        attend(q, k, k, None, {})
    assert kilobytes("VmHWM:") - before < 20_000


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize("n", [1, 37, 9000])
@pytest.mark.parametrize("eps", [0.0, 1e-5])
def test_a_norm_of_a_row_depends_on_that_row_alone(dtype, n, eps):
    x, (weight, bias) = norm_rows(dtype, n), torch.randn(2, n).to(dtype)

    def norms(x):
        return F.rms_norm(x, [n], weight, eps), *torch.native_layer_norm(x, [n], weight, bias, eps)

    with exact():
        together = norms(x)
        for others in (
            norms(x.T.contiguous().T),
            map(torch.stack, zip(*map(norms, x), strict=True)),
        ):
            for found, right in zip(others, together, strict=True):
                assert_bits(found, right)
        assert_bits(norms(x.clone().requires_grad_())[0], together[0])
    assert together[1][8:10].isnan().all()


@pytest.mark.parametrize(("dtype", "power"), [(torch.float32, 100), (torch.float64, 900)])
def test_a_layer_norm_reports_in_its_rows_own_units(dtype, power):
    row = torch.tensor([7, -6.5, -5, 0.25], dtype=dtype)
    with exact():
        _, mean, scale = torch.native_layer_norm(row, [4], None, None, 0.0)
        for unit in (2.0**power, 2.0**-power):
            found = torch.native_layer_norm(row * unit, [4], None, None, 0.0)
            assert_bits(torch.cat(found[1:]), torch.cat([mean * unit, scale / unit]))


@pytest.mark.filterwarnings("ignore:Mismatch dtype")
def test_an_rms_norm_with_a_weight_of_another_type_or_with_several_axes():
    x, weight = torch.randn(4, 3, 5), torch.randn(3, 5)
    with exact():
        y = x * ((x * x).mean((1, 2), True) + 1e-5).rsqrt()
        for given in (x, x.mT.contiguous().mT):
            assert_bits(F.rms_norm(given, [3, 5], weight, 1e-5), y * weight)
        assert_bits(F.rms_norm(x, [3, 5], weight.half(), 1e-5), y * weight.half())
