"""Rules for products and softmax."""

import math
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ..._lines import LOG_SOFTMAX, SOFTMAX, SUM
from .._kernels import apply, axes_of, convert, multiply, reduce, wide
from .._operators import softmax_gradient
from .._rules import formula, frequent, kernel, result_type
from .._weights import as_weights, holds_weights
from .._whole import autocast_type, in_steps
from .elementwise import add, in_terms, pointwise


@frequent("_safe_softmax")
def _softmax(x: Tensor, dim: int, dtype: Any = None) -> Tensor:
    return as_weights(reduce(SOFTMAX, convert(x, dtype or x.dtype), axes_of(x, dim)))


frequent("_softmax")(lambda x, dim, widens: _softmax(x, dim, wide(x.dtype) if widens else None))


@frequent("_log_softmax")
def _log_softmax(x: Tensor, dim: int, widens: bool) -> Tensor:
    return reduce(LOG_SOFTMAX, x.float() if widens else x, axes_of(x, dim))


@formula("_softmax_backward_data")
def _softmax_backward(g: Tensor, y: Tensor, dim: int, _: Any) -> Any:
    return softmax_gradient(g, y, [k - y.ndim for k in axes_of(y, dim)])


_less_shares = in_terms(lambda f, g, y, total: g - f.exp(y) * total)


@kernel("_log_softmax_backward_data")
def _log_softmax_backward(g: Tensor, y: Tensor, dim: int, _: Any) -> Tensor:
    total = reduce(SUM, g, axes_of(y, dim), wide(g.dtype))
    return convert(_less_shares(g.to(total.dtype), y, total), result_type(g, y))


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


def _summed_bmm(a: Tensor, b: Tensor) -> Tensor:
    """One product, whose terms go through the pairs of matrices in turn."""
    return multiply(a.transpose(0, 1).flatten(1), b.flatten(0, 1), holds_weights(a))


_addbmm = kernel("addbmm")(partial(_with_term, _summed_bmm))


@kernel("addbmm_")
def _addbmm_in_place(c: Tensor, a: Tensor, b: Tensor, **scales: Any) -> Tensor:
    """Unlike its relatives, PyTorch's resizes a term that it has to broadcast."""
    total = _addbmm(c, a, b, **scales)
    return c.resize_(total.shape).copy_(total)


@kernel("addr")
def _addr(c: Tensor, x: Tensor, y: Tensor, beta: Any = 1, alpha: Any = 1) -> Tensor:
    dtype = result_type(c.expand(len(x), len(y)), x, y)
    outer = apply("mul", wide(dtype), x.to(wide(dtype))[:, None], y.to(wide(dtype)))
    return convert(_added(outer.contiguous(), c.to(wide(dtype)), beta, alpha), dtype)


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


@in_steps("linear")
def _linear_in_one_step(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Any:
    """For some shapes PyTorch adds the bias afterwards, which would round twice to 16 bits."""
    is_plain = all(type(y) in (Tensor, torch.nn.Parameter) for y in (x, weight))
    is_short = x.itemsize == 2 or autocast_type(x)
    if bias is None or not is_short or not is_plain or x.is_nested:
        return NotImplemented
    shape, rows = x.shape[:-1] + weight.shape[:-1], math.prod(x.shape[:-1])
    factor = weight.t() if weight.ndim > 1 else weight[:, None]
    if bias.ndim != 1 or weight.ndim == 1:
        bias = bias.expand(shape).reshape(rows, factor.shape[1])
    return torch.addmm(bias, x.reshape(rows, x.shape[-1]), factor).view(shape)
