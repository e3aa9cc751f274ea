"""A user's dispatch modes see PyTorch's operators, and those still run on our kernels."""

from functools import partial

import pytest
import torch
from torch.utils import checkpoint
from torch.utils.flop_counter import FlopCounterMode

from helpers import families
from helpers.torch_checks import assert_bits
from lastbit.torch import exact


@pytest.mark.parametrize("step", [1, -1])
def test_flops_are_counted(step):
    counter, x = FlopCounterMode(display=False), torch.tensor([[1e30, 1, -1e30]])
    outer, inner = [counter, exact()][::step]
    with outer, inner:
        assert (x.T @ x).shape == (3, 3) and x.sum() == 1
    assert counter.get_total_flops() == 18


def test_a_selective_checkpoint_changes_no_bit():
    model, x = families.model_named("unet"), families.inputs_of("unet").requires_grad_()
    saved = [torch.ops.aten.convolution.default, torch.ops.aten.addmm.default]
    contexts = partial(checkpoint.create_selective_checkpoint_contexts, saved)
    with exact():
        y = checkpoint.checkpoint(model, x, use_reentrant=False, context_fn=contexts)
        assert_bits(*(torch.autograd.grad(z.sum(), x)[0] for z in (y, model(x))))
