"""Rules for products, softmax and attention.

Attention multiplies a softmax by the values. In a product's usual order, padding on the left would
move the panels over the positions. So a softmax marks its result's memory as holding weights, and a
product whose first factor lies there is rounded once instead. That covers attention that a model
writes out for itself as well as scaled_dot_product_attention.
"""

import math
from functools import partial
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from .._lines import LOG_SOFTMAX, SOFTMAX
from ._elementwise import add, pointwise
from ._kernels import apply, axes_of, convert, multiply, on_host, reduce, wide
from ._operators import softmax_gradient
from ._random import dropout
from ._rules import formula, kernel

# Attention takes so many queries at a time that their scores stay in the cache, within limits.
SCORES, FEWEST_QUERIES, MOST_CAUSAL_QUERIES = 1 << 18, 48, 96


def holds_weights(x: Tensor) -> bool:
    return hasattr(x.untyped_storage(), "lastbit_weights")


def as_weights(x: Tensor) -> Tensor:
    x.untyped_storage().lastbit_weights = True  # type: ignore[attr-defined]
    return x


@kernel("_safe_softmax")
def _softmax(x: Tensor, dim: int, dtype: Any = None) -> Tensor:
    return as_weights(reduce(SOFTMAX, convert(x, dtype or x.dtype), axes_of(x, dim)))


kernel("_softmax")(lambda x, dim, widens: _softmax(x, dim, wide(x.dtype) if widens else None))


@kernel("_log_softmax")
def _log_softmax(x: Tensor, dim: int, widens: bool) -> Tensor:
    return reduce(LOG_SOFTMAX, x.float() if widens else x, axes_of(x, dim))


def _softmax_backward(function: str, g: Tensor, y: Tensor, dim: int, _: Any) -> Any:
    return softmax_gradient(function, g, y, [k - y.ndim for k in axes_of(y, dim)])


formula("_softmax_backward_data")(partial(_softmax_backward, "softmax"))
formula("_log_softmax_backward_data")(partial(_softmax_backward, "log_softmax"))


def _product(a: Tensor, b: Tensor) -> Tensor:
    return multiply(a, b, holds_weights(a))


def _checked(name: str, a: Tensor, b: Tensor, *axes: int) -> None:
    if (a.ndim, b.ndim) != axes or (axes[0] == 3 and len(a) != len(b)):
        raise ValueError(f"{name} cannot take the shapes {tuple(a.shape)} and {tuple(b.shape)}")


@kernel("mm")
def _mm(a: Tensor, b: Tensor, dtype: Any = None) -> Tensor:
    _checked("mm", a, b, 2, 2)
    return convert(_product(a, b), dtype or a.dtype)


@kernel("bmm")
def _bmm(a: Tensor, b: Tensor, dtype: Any = None) -> Tensor:
    _checked("bmm", a, b, 3, 3)
    return convert(_product(a, b), dtype or a.dtype)


@kernel("mv")
def _mv(a: Tensor, x: Tensor) -> Tensor:
    _checked("mv", a, x, 2, 1)
    return _mm(a, x[:, None])[:, 0]


@kernel("dot")
def _dot(x: Tensor, y: Tensor) -> Tensor:
    _checked("dot", x, y, 1, 1)
    return _mv(x[None], y)[0]


kernel("vdot")(lambda x, y: _dot(x.conj(), y))


def _added(product: Tensor, c: Tensor, beta: Any, alpha: Any) -> Any:
    """The product is rounded first, so that a linear layer has the same bits whether PyTorch makes
    it an addmm, or a product and a sum."""
    product = product if alpha == 1 else pointwise("mul", product, alpha)
    if beta == 1 and c.dtype == product.dtype and c.shape == product.shape[-1:]:
        return apply("add", c.dtype, product, c, over=product)
    return (
        product
        if beta == 0
        else convert(add(product, c.expand(product.shape), beta), product.dtype)
    )


kernel("addmm")(lambda c, a, b, beta=1, alpha=1: _added(_mm(a, b), c, beta, alpha))
kernel("baddbmm")(lambda c, a, b, beta=1, alpha=1: _added(_bmm(a, b), c, beta, alpha))
kernel("addmv")(lambda c, a, x, beta=1, alpha=1: _added(_mv(a, x), c, beta, alpha))


@kernel("linear")
def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Any:
    """The bits of the operators that PyTorch makes it of, for less of the dispatcher's time."""
    if x.ndim == 0 or weight.ndim not in (1, 2):
        raise ValueError(
            f"linear cannot take the shapes {tuple(x.shape)} and {tuple(weight.shape)}"
        )
    y = convert(
        _product(x if x.ndim > 1 else x[None], weight.T if weight.ndim > 1 else weight[:, None]),
        x.dtype,
    )
    if x.ndim == 1 or weight.ndim == 1:
        y = y.view(x.shape[:-1] + weight.shape[:-1])
    return y if bias is None else _added(y, bias, 1, 1)


# The steps of attention: by our kernels, or by operators that autograd can follow.
DIRECT = SimpleNamespace(
    matmul=_product,
    mul=lambda x, y: apply("mul", x.dtype, x, y, over=x),
    add=lambda x, y: apply("add", x.dtype, x, y, over=x),
    masked_fill=Tensor.masked_fill_,
    _safe_softmax=_softmax,
    dropout=lambda x, p, train: dropout(x, p, train)[0],
)


def _attend(
    steps: Any,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Any,
    first: int | None,
    scale: float,
    dropout_p: float,
) -> Any:
    """If `first` is given, the first query is at that position, and none sees a later key."""
    scores = steps.mul(steps.matmul(q, k.mT), scale)
    if mask is not None and mask.dtype == torch.bool:
        scores = steps.masked_fill(scores, ~mask, -math.inf)
    elif mask is not None:
        scores = steps.add(scores, mask)
    if first is not None:
        later = torch.ones(scores.shape[-2:], dtype=torch.bool, device=q.device).triu_(first + 1)
        scores = steps.masked_fill(scores, later, -math.inf)
    weights = steps._safe_softmax(scores, -1)
    return steps.matmul(steps.dropout(weights, dropout_p, True) if dropout_p else weights, v)


def attention(
    steps: Any,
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
    """scaled_dot_product_attention. `steps` is DIRECT, or torch."""
    q, k, v, mask, dtype = query, key, value, attn_mask, query.dtype
    if not dtype == k.dtype == v.dtype:
        raise ValueError(f"attention needs one type, not {dtype}, {k.dtype} and {v.dtype}")
    if is_causal and mask is not None:
        raise ValueError("attention takes a mask or is_causal, and not both")
    if dtype != wide(dtype):
        q, k, v = q.float(), k.float(), v.float()
    if enable_gqa and not q.shape[-3] == k.shape[-3] == v.shape[-3]:
        k, v = (x.repeat_interleave(q.shape[-3] // x.shape[-3], -3) for x in (k, v))
    scale = 1 / math.sqrt(q.shape[-1] or 1) if scale is None else scale

    *lead, queries, _ = q.shape
    keys = k.shape[-2]
    block = max(SCORES // (math.prod(lead) * keys or 1), FEWEST_QUERIES)
    block = min(block, MOST_CAUSAL_QUERIES) if is_causal else block
    block = queries if steps is torch or dropout_p or not on_host(q) else block

    parts = []
    for first in range(0, queries or 1, block or 1):
        some_q, some_k, some_v, some_mask, end = q, k, v, mask, first + block
        if block < queries:
            some_q = q[..., first:end, :]
            some_k, some_v = (k[..., :end, :], v[..., :end, :]) if is_causal else (k, v)
            some_mask = (
                mask
                if mask is None
                else mask.expand(*mask.shape[:-2], queries, keys)[..., first:end, :]
            )
        position = first if is_causal else None
        part = _attend(steps, some_q, some_k, some_v, some_mask, position, scale, dropout_p)
        parts.append(part.to(dtype) if steps is torch else convert(part, dtype))
    if len(parts) == 1 and (queries == 1 or query.is_contiguous()):
        return parts[0]
    if parts[0].ndim != 4 or query.is_contiguous():
        return torch.cat(parts, -2)
    # As in PyTorch, each position's heads lie together if the query's do. Models rely on that.
    return torch.cat([part.transpose(1, 2) for part in parts], 1).transpose(1, 2)


kernel("scaled_dot_product_attention")(partial(attention, DIRECT))
