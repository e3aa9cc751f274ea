"""scaled_dot_product_attention: by the library's operation, or in steps that have the same bits."""

import math
from typing import Any

import torch
from torch import Tensor

from .._operations import result_shapes
from ._kernels import HOST, device_of, operate, wide
from ._rules import aten, frequent
from ._weights import holds_weights
from ._whole import autocast_type, in_steps


def _check(q: Tensor, k: Tensor, v: Tensor, mask: Any, dropout_p: float, is_causal: bool) -> None:
    """What the steps themselves would let through."""
    if not q.dtype == k.dtype == v.dtype or not q.is_floating_point():
        raise RuntimeError(f"attention needs one real type, not {q.dtype}, {k.dtype} and {v.dtype}")
    if mask is not None and mask.dtype not in (torch.bool, torch.float32, q.dtype):
        raise RuntimeError(f"attention's mask must be boolean or of floats, not {mask.dtype}")
    if mask is not None and is_causal:
        raise RuntimeError("attention takes a mask or is_causal, and not both")
    if k.shape[-2] != v.shape[-2]:
        raise RuntimeError(f"attention has {k.shape[-2]} keys, but {v.shape[-2]} values")
    if not 0 <= dropout_p <= 1:
        raise RuntimeError(f"a probability must be from 0 to 1, not {dropout_p}")


def _scale_for(q: Tensor, scale: float | None) -> float:
    return 1 / math.sqrt(q.shape[-1] or 1) if scale is None else scale


def _repeated(x: Tensor, heads: int) -> Tensor:
    return x if x.shape[-3] == heads else x.repeat_interleave(heads // x.shape[-3], -3)


def _keeps_heads_together(q: Tensor, axes: int) -> bool:
    """As in PyTorch, each position's heads lie together if the query's do. Models rely on that."""
    return axes == 4 and q.shape[-2] != 1 and not q.is_contiguous()


def attention_in_steps(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Any = None,
    dropout_p: float = 0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """In operators that autograd follows."""
    _check(query, key, value, mask := attn_mask, dropout_p, is_causal)
    q, k, v = (x.to(wide(x.dtype)) for x in (query, key, value))
    if enable_gqa:
        k, v = _repeated(k, q.shape[-3]), _repeated(v, q.shape[-3])
    scores = (q @ k.mT) * _scale_for(q, scale)
    if is_causal:
        mask = torch.ones(scores.shape[-2:], dtype=torch.bool, device=q.device).tril_()
    if mask is not None:
        mask.expand_as(scores)  # which fails if the mask would enlarge them
        scores = scores.masked_fill(~mask, -math.inf) if mask.dtype == torch.bool else scores + mask
    weights = torch._safe_softmax(scores, -1)
    out = ((torch.dropout(weights, dropout_p, True) if dropout_p else weights) @ v).to(query.dtype)
    if _keeps_heads_together(query, out.ndim):
        return out.transpose(1, 2).contiguous().transpose(1, 2)
    return out


def _in_groups(x: Tensor | None, groups: int, are_queries: bool) -> Any:
    """The heads that share their keys get an axis of their own, or stand for the one query."""
    if x is None:
        return None
    grouped = x.unflatten(-3, (groups, -1))
    return grouped.squeeze(-2) if are_queries else grouped


@frequent("scaled_dot_product_attention", otherwise=attention_in_steps)
def _attention(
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
    if dropout_p or holds_weights(query):
        return NotImplemented
    _check(q := query, k := key, v := value, mask := attn_mask, dropout_p, is_causal)
    shapes, groups = [q.shape, k.shape, v.shape], 0
    if enable_gqa and not q.shape[-3] == k.shape[-3] == v.shape[-3]:
        if not q.numel():
            return NotImplemented
        groups = math.lcm(k.shape[-3], v.shape[-3])
        k, v = _repeated(k, groups), _repeated(v, groups)
        shapes[1:] = (x.shape[:-3] + (1,) + x.shape[-2:] for x in (k, v))  # noqa: RUF005
    (shape,) = result_shapes("attention", *shapes, None)
    if mask is not None:
        (of_scores,) = result_shapes("attention", shapes[0], shapes[1], shapes[1], None)
        mask = mask.expand(*of_scores[:-1], k.shape[-2])
    if _keeps_heads_together(q, len(shape)):
        out = torch.empty_permuted(shape, (0, 2, 1, 3), dtype=q.dtype, device=q.device)
    else:
        out = q.new_empty(shape)

    if shape[-2] == 1 and shape[0] > 1 and device_of(q) is not HOST:
        # These small copies let the batch and the heads join, and so share their launches.
        q = q.contiguous()
        mask = mask if mask is None else mask.contiguous()
    results = out
    if groups:
        are_queries = shape[-2] == 1 and not is_causal
        q, mask, results = (_in_groups(x, groups, are_queries) for x in (q, mask, out))
        k, v = (k, v) if are_queries else (k.unsqueeze(-3), v.unsqueeze(-3))
    operate("attention", [q, k, v, mask, results], _scale_for(q, scale), is_causal)
    return out


@in_steps("scaled_dot_product_attention")
def _attention_in_any_mode(*arguments: Any, **options: Any) -> Any:
    """Autocast would round between the steps, where it should round only the arguments."""
    if not (short := autocast_type(arguments[0])):
        return attention_in_steps(*arguments, **options)
    given: list[Any] = [
        x.to(short) if isinstance(x, Tensor) and x.is_floating_point() and x.itemsize < 8 else x
        for x in arguments
    ]
    with torch.autocast(arguments[0].device.type, enabled=False):
        return aten.scaled_dot_product_attention.default(*given, **options)
