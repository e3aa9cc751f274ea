"""scaled_dot_product_attention where autograd or autocast has a part in it."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from .._kernels import operate, wide
from .._rules import aten
from .._weights import holds_weights
from .._whole import autocast_type, in_steps
from .attention import (
    attention_in_steps,
    check_arguments,
    in_groups,
    operands_of_steps,
    scale_for,
    shares_keys,
    with_groups,
)
from .attention_steps import Options, gradients_of, is_only_reverse_mode


def _are_plain(*tensors: Tensor | None) -> bool:
    """Whether their memory is all there is to them, and no mode is waiting for their operators."""
    return not torch._C._len_torch_dispatch_stack() and all(
        type(x) in (Tensor, torch.nn.Parameter) and not x.is_meta and torch._C._has_storage(x)
        for x in tensors
        if x is not None
    )


def _new_gradient(x: Tensor, batch: torch.Size) -> Tensor:
    """It is wide if some of the batch's members have yet to be added."""
    if x.shape[:-2] == batch:
        return torch.empty_like(x)
    return x.new_empty(batch + x.shape[-2:], dtype=wide(x.dtype))


def _gathered(gradient: Tensor, x: Tensor, has_groups: bool) -> Tensor:
    """Adds up the members that share a part of x."""
    if gradient.shape == x.shape:
        return gradient.to(x.dtype)
    if has_groups and gradient.shape[-3] != x.shape[-3]:
        return _gathered(in_groups(gradient, x.shape[-3]), x.unsqueeze(-3), False).squeeze(-3)
    return gradient.sum_to_size(x.shape).to(x.dtype)


def _by_library(
    g: Tensor, q: Tensor, k: Tensor, v: Tensor, mask: Any, has_groups: bool, options: Options
) -> list[Tensor]:
    gradients = [_new_gradient(x, g.shape[:-2]) for x in (q, k, v)]
    mask = mask if mask is None else mask.expand(*g.shape[:-1], k.shape[-2])
    others = [mask, g, *gradients]
    if has_groups:
        k, v, groups = with_groups(k, v)
        q, *others = (in_groups(x, groups) for x in (q, *others))
        k, v = k.unsqueeze(-3), v.unsqueeze(-3)
    operate("attention_gradients", [q, k, v, *others], options.scale, options.is_causal)
    return gradients


class Attention(torch.autograd.Function):
    """It saves its operands alone, since the backward pass makes the weights again."""

    @staticmethod
    def forward(
        ctx: Any, q: Tensor, k: Tensor, v: Tensor, mask: Any, has_groups: bool, options: Options
    ) -> Tensor:
        out: Tensor = aten.scaled_dot_product_attention.default(
            q, k, v, mask, 0, options.is_causal, scale=options.scale, enable_gqa=has_groups
        )
        ctx.save_for_backward(q, k, v, mask)
        ctx.has_groups, ctx.options = has_groups, options
        return out.clone() if out._is_view() else out  # or it could not be changed in place

    @staticmethod
    def backward(ctx: Any, g: Tensor) -> Any:
        q, k, v, mask = inputs = ctx.saved_tensors
        has_groups, options, wanted = ctx.has_groups, ctx.options, ctx.needs_input_grad
        needs_steps = wanted[3] or torch.is_grad_enabled() or forward_ad._current_level >= 0
        if not needs_steps and g.numel() and _are_plain(g, *inputs):
            found = _by_library(g, q, k, v, mask, has_groups, options)
        else:
            q, k, v = operands_of_steps(q, k, v, has_groups)
            found = gradients_of(q, k, v, mask, g.to(q.dtype), options)
        gradients = [
            _gathered(found[i], x, has_groups and i < 3) if wanted[i] else None
            for i, x in enumerate(inputs)
        ]
        return *gradients, None, None


@in_steps("scaled_dot_product_attention")
def _attention_in_any_mode(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Any = None,
    dropout_p: float = 0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    """Autocast would round between the steps, where it should round only the arguments."""
    q, k, v, mask = tensors = query, key, value, attn_mask
    given: dict[str, Any] = {"scale": scale, "enable_gqa": enable_gqa}
    if short := autocast_type(q):
        cast = (
            x.to(short) if x is not None and x.is_floating_point() and x.itemsize < 8 else x
            for x in tensors
        )
        with torch.autocast(q.device.type, enabled=False):
            return aten.scaled_dot_product_attention.default(*cast, dropout_p, is_causal, **given)
    if dropout_p or not is_only_reverse_mode(*tensors) or q.is_nested or holds_weights(q):
        return attention_in_steps(*tensors, dropout_p, is_causal, **given)
    check_arguments(*tensors, dropout_p, is_causal)
    options = Options(scale_for(q, scale), is_causal)
    return Attention.apply(q, k, v, mask, shares_keys(q, k, v, enable_gqa), options)
