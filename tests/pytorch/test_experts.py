"""Grouped products, and a mixture of experts in each of transformers' implementations."""

import pytest
import torch
import transformers
from torch.autograd import gradcheck, gradgradcheck
from transformers.integrations import moe

from helpers.torch_checks import assert_bits, hash_of
from lastbit.torch import exact

ENDS = torch.tensor([8, 8, 144, 160], dtype=torch.int32)
GROUPS = [slice(0, 8), slice(8, 8), slice(8, 144), slice(144, 160)]

# The shapes, and the same product from its parts.
FORMS = {
    "rows": ((160, 136), (4, 136, 8), lambda a, b: torch.cat([a[g] @ y for g, y in pairs(b)])),
    "columns": (
        (4, 8, 136),
        (136, 160),
        lambda a, b: torch.cat([x @ b[:, g] for g, x in pairs(a)], 1),
    ),
    "terms": ((8, 160), (160, 16), lambda a, b: torch.stack([a[:, g] @ b[g] for g in GROUPS])),
    "stacks": ((4, 8, 136), (4, 136, 8), torch.bmm),
}


def pairs(stack):
    return zip(GROUPS, stack, strict=True)


def with_gradients(product, a, b):
    y = product(a, b)
    weights = (torch.arange(y.numel()) % 5 - 2).view(y.shape).to(y.dtype)
    return y, *torch.autograd.grad(y, (a, b), weights)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_each_group_is_a_product_and_so_are_its_gradients(form, dtype):
    *shapes, by_parts = FORMS[form]
    factors = [torch.randn(shape).to(dtype).requires_grad_() for shape in shapes]

    def grouped(a, b):
        return torch._grouped_mm(a, b, None if form == "stacks" else ENDS)

    with exact():
        found, parts = with_gradients(grouped, *factors), with_gradients(by_parts, *factors)
    for x, y, theirs in zip(found, parts, with_gradients(grouped, *factors), strict=True):
        assert_bits(x, y)
        torch.testing.assert_close(x, theirs, atol=1e-4, rtol=2e-2 if x.itemsize == 2 else 0)


def test_any_strides_and_f64_with_two_derivatives():
    a, b = (torch.randn(shape).double().requires_grad_() for shape in ((6, 3), (3, 2, 3)))

    def grouped(a, b):
        return torch._grouped_mm(a, b.mT, torch.tensor([2, 2, 5], dtype=torch.int32))

    with exact():
        assert not grouped(a, b)[5].any()
        assert gradcheck(grouped, (a, b), fast_mode=True)
        assert gradgradcheck(grouped, (a, b), fast_mode=True)


@pytest.mark.parametrize("ends", [None, [4], [4, 2], [-1, 4], [4, 9]])
def test_bad_offsets(ends):
    ends = ends and torch.tensor(ends, dtype=torch.int32)
    with exact(), pytest.raises(RuntimeError):
        torch._grouped_mm(torch.ones(8, 4), torch.ones(2, 4, 4), ends)


def mixtral(implementation):
    sizes = {"hidden_size": 16, "intermediate_size": 136, "num_attention_heads": 2}
    config = transformers.MixtralConfig(
        vocab_size=50, num_hidden_layers=1, num_key_value_heads=1, num_local_experts=4, **sizes
    )
    torch.manual_seed(31)
    return transformers.AutoModelForCausalLM.from_config(
        config, experts_implementation=implementation
    )


def test_mixtral_has_one_hash_in_every_implementation_and_batch(monkeypatch):
    tokens, hashes, gradients = torch.randint(50, (3, 20)), set(), {}
    for way in ("eager", "batched_mm", "grouped_mm", "grouped_mm on an older GPU"):
        if "older" in way:
            monkeypatch.setattr(moe, "_can_use_grouped_mm", lambda *_: False)
        with exact():
            model = mixtral(way.split()[0])
            (result := model(tokens, labels=tokens)).loss.backward()
            with torch.no_grad():
                hashes |= {hash_of(result.logits[1, :9]), hash_of(model(tokens[1:2, :9]).logits)}
        gradients[way] = torch.cat([p.grad.flatten() for p in model.parameters()])
    assert len(hashes) == 1
    assert_bits(gradients["grouped_mm"], gradients["grouped_mm on an older GPU"])
    model.zero_grad()
    (theirs := model(tokens, labels=tokens)).loss.backward()
    torch.testing.assert_close(result.logits, theirs.logits)
    for found in gradients.values():
        torch.testing.assert_close(found, torch.cat([p.grad.flatten() for p in model.parameters()]))
