"""Rules for products, softmax and attention."""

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
from ._rules import formula, frequent
from ._weights import as_weights, holds_weights

# Attention takes so many queries at a time that their scores stay in the cache, within limits.
SCORES, FEWEST_QUERIES, MOST_CAUSAL_QUERIES = 1 << 18, 48, 96


@frequent("_safe_softmax")
def _softmax(x: Tensor, dim: int, dtype: Any = None) -> Tensor:
    return as_weights(reduce(SOFTMAX, convert(x, dtype or x.dtype), axes_of(x, dim)))


frequent("_softmax")(lambda x, dim, widens: _softmax(x, dim, wide(x.dtype) if widens else None))


@frequent("_log_softmax")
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
        raise RuntimeError(f"{name} cannot take the shapes {tuple(a.shape)} and {tuple(b.shape)}")


def _mm(a: Tensor, b: Tensor) -> Tensor:
    _checked("mm", a, b, 2, 2)
    return _product(a, b)


def _bmm(a: Tensor, b: Tensor) -> Tensor:
    _checked("bmm", a, b, 3, 3)
    return _product(a, b)


def _mv(a: Tensor, x: Tensor) -> Tensor:
    _checked("mv", a, x, 2, 1)
    return _product(a, x[:, None])[:, 0]


def _dot(x: Tensor, y: Tensor) -> Tensor:
    _checked("dot", x, y, 1, 1)
    return multiply(x[None], y[:, None], holds_weights(x))[0, 0]


def _added(product: Tensor, c: Tensor, beta: Any, alpha: Any) -> Any:
    """The product is in f32 at least. It is rounded to that first, so that a linear layer has the
    same bits whether PyTorch makes it an addmm, or a product and a sum."""
    if alpha == 0:
        product.fill_(0 if beta == 0 else -0.0)
    elif alpha != 1:
        product = pointwise("mul", product, alpha)
    if beta == 1 and wide(c.dtype) == product.dtype and c.shape == product.shape[-1:]:
        return apply("add", product.dtype, product, c, over=product)
    c = c.expand(product.shape)
    return product if beta == 0 else convert(add(product, c, beta), product.dtype)


def _alone(product: Any, a: Tensor, b: Tensor, dtype: Any = None) -> Tensor:
    return convert(product(a, b), dtype or a.dtype)


def _with_term(
    product: Any, c: Tensor, a: Tensor, b: Tensor, dtype: Any = None, beta: Any = 1, alpha: Any = 1
) -> Tensor:
    return convert(_added(product(a, b), c, beta, alpha), dtype or a.dtype)


for _names, _of in {"mm mm.dtype": _mm, "bmm bmm.dtype": _bmm, "mv": _mv, "dot": _dot}.items():
    frequent(_names)(partial(_alone, _of))
for _names, _of in {"addmm addmm.dtype": _mm, "baddbmm baddbmm.dtype": _bmm, "addmv": _mv}.items():
    frequent(_names)(partial(_with_term, _of))
frequent("vdot")(lambda x, y: _alone(_dot, x.conj(), y))


@frequent("linear")
def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Any:
    """The bits of the operators that PyTorch makes it of, for less of the dispatcher's time."""
    if x.ndim == 0 or weight.ndim not in (1, 2):
        raise RuntimeError(
            f"linear cannot take the shapes {tuple(x.shape)} and {tuple(weight.shape)}"
        )
    a, b = x if x.ndim > 1 else x[None], weight.T if weight.ndim > 1 else weight[:, None]
    y = multiply(a, b, holds_weights(x))
    if x.ndim == 1 or weight.ndim == 1:
        y = y.view(x.shape[:-1] + weight.shape[:-1])
    return convert(y if bias is None else _added(y, bias, 1, 1), x.dtype)


def linear_in_one_step(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """As one addmm, which autograd and autocast can follow."""
    shape, rows = x.shape[:-1] + weight.shape[:-1], math.prod(x.shape[:-1])
    factor = weight.t() if weight.ndim > 1 else weight[:, None]
    if bias.ndim != 1 or weight.ndim == 1:
        bias = bias.expand(shape).reshape(rows, factor.shape[1])
    return torch.addmm(bias, x.reshape(rows, x.shape[-1]), factor).view(shape)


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
    if mask is not None and steps is torch:
        mask.expand_as(scores)  # which fails if the mask would enlarge them
    if mask is not None and mask.dtype == torch.bool:
        scores = steps.masked_fill(scores, ~mask, -math.inf)
    elif mask is not None:
        scores = steps.add(scores, mask)
    if first is not None:
        later = torch.ones(scores.shape[-2:], dtype=torch.bool, device=q.device).triu_(first + 1)
        scores = steps.masked_fill(scores, later, -math.inf)
    weights = steps._safe_softmax(scores, -1)
    return steps.matmul(steps.dropout(weights, dropout_p, True) if dropout_p else weights, v)


def _check_attention(q: Tensor, k: Tensor, v: Tensor, mask: Any, dropout_p: float) -> None:
    """What the steps themselves would let through."""
    if not q.dtype == k.dtype == v.dtype or not q.is_floating_point():
        raise RuntimeError(f"attention needs one real type, not {q.dtype}, {k.dtype} and {v.dtype}")
    if mask is not None and mask.dtype not in (torch.bool, torch.float32, q.dtype):
        raise RuntimeError(f"attention's mask must be boolean or of floats, not {mask.dtype}")
    if k.shape[-2] != v.shape[-2]:
        raise RuntimeError(f"attention has {k.shape[-2]} keys, but {v.shape[-2]} values")
    if not 0 <= dropout_p <= 1:
        raise RuntimeError(f"a probability must be from 0 to 1, not {dropout_p}")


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
    _check_attention(q, k, v, mask, dropout_p)
    if is_causal and mask is not None:
        raise RuntimeError("attention takes a mask or is_causal, and not both")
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


frequent("scaled_dot_product_attention")(partial(attention, DIRECT))
