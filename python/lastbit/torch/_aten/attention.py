"""scaled_dot_product_attention: by the library's operation, or in steps that have the same bits."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

from ..._operations import result_shapes
from .._kernels import HOST, device_of, operate, wide
from .._rules import frequent
from .._weights import holds_weights
from .attention_steps import Options, result_of


def check_arguments(
    q: Tensor, k: Tensor, v: Tensor, mask: Any, dropout_p: float, is_causal: bool
) -> None:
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


def scale_for(q: Tensor, scale: float | None) -> float:
    return 1 / math.sqrt(q.shape[-1] or 1) if scale is None else scale


def _repeated(x: Tensor, heads: int) -> Tensor:
    return x if x.shape[-3] == heads else x.repeat_interleave(heads // x.shape[-3], -3)


def _keeps_heads_together(q: Tensor, axes: int) -> bool:
    """As in PyTorch, each position's heads lie together if the query's do. Models rely on that."""
    return axes == 4 and q.shape[-2] != 1 and not q.is_contiguous()


def operands_of_steps(q: Tensor, k: Tensor, v: Tensor, has_groups: bool) -> list[Tensor]:
    """The operands as the steps take them."""
    q, k, v = (x.to(wide(x.dtype)) for x in (q, k, v))
    return [q, *(_repeated(x, q.shape[-3]) if has_groups else x for x in (k, v))]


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
    check_arguments(query, key, value, attn_mask, dropout_p, is_causal)
    q, k, v = operands_of_steps(query, key, value, enable_gqa)
    options = Options(scale_for(q, scale), is_causal)
    out: Tensor = result_of(q, k, v, attn_mask, dropout_p, options).to(query.dtype)
    if _keeps_heads_together(query, out.ndim):
        return out.transpose(1, 2).clone(memory_format=torch.contiguous_format).transpose(1, 2)
    return out


def _new_result(q: Tensor, shape: Sequence[int]) -> Tensor:
    if _keeps_heads_together(q, len(shape)):
        return torch.empty_permuted(shape, (0, 2, 1, 3), dtype=q.dtype, device=q.device)
    return q.new_empty(shape)


def shares_keys(q: Tensor, k: Tensor, v: Tensor, enable_gqa: bool) -> bool:
    return enable_gqa and not q.shape[-3] == k.shape[-3] == v.shape[-3]


def with_groups(k: Tensor, v: Tensor) -> tuple[Tensor, Tensor, int]:
    if (groups := k.shape[-3]) == v.shape[-3]:
        return k, v, groups
    groups = math.lcm(groups, v.shape[-3])
    return _repeated(k, groups), _repeated(v, groups), groups


def in_groups(x: Tensor | None, groups: int, are_queries: bool = False) -> Any:
    """The heads that share their keys get an axis of their own, or stand for the one query."""
    if x is None:
        return None
    *batch, heads, rows, columns = x.shape
    return x.view(*batch, groups, heads // groups, *([] if are_queries else [rows]), columns)


@lru_cache(maxsize=1024)
def _shapes(q: Any, k: Any, v: Any, has_groups: bool) -> tuple[Sequence[int], Sequence[int]]:
    """Those of the result and of the scores."""
    if has_groups:
        k, v = ((*x[:-3], 1, *x[-2:]) for x in (k, v))
    (shape,) = result_shapes("attention", q, k, v, None)
    batch = shape if k[:-2] == v[:-2] else result_shapes("attention", q, k, k, None)[0]
    return shape, (*batch[:-1], k[-2])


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
    check_arguments(q := query, k := key, v := value, mask := attn_mask, dropout_p, is_causal)
    has_groups, groups = shares_keys(q, k, v, enable_gqa), 0
    if has_groups:
        if not q.numel():
            return NotImplemented
        k, v, groups = with_groups(k, v)
    shape, of_scores = _shapes(q.shape, k.shape, v.shape, has_groups)
    mask = mask if mask is None else mask.expand(of_scores)
    results = out = _new_result(q, shape)

    if shape[-2] == 1 and shape[0] > 1 and device_of(q) is not HOST:
        # These small copies let the batch and the heads join, and so share their launches.
        q = q.contiguous()
        mask = mask if mask is None else mask.contiguous()
    if groups:
        are_queries = shape[-2] == 1 and not is_causal
        q, mask, results = [in_groups(x, groups, are_queries) for x in (q, mask, out)]
        k, v = (k, v) if are_queries else (k.unsqueeze(-3), v.unsqueeze(-3))
    operate("attention", [q, k, v, mask, results], scale_for(q, scale), is_causal)
    return out
