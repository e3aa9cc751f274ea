"""Rules for digamma, the normal distribution and I0, and for the functions in their gradients."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from ... import _derivatives
from ..._terms import Term
from .._dispatch import allowed_here
from .._kernels import Unserved, convert
from .._operators import OPS, F
from .._rules import aten, frequent, kernel, result_type
from .._whole import in_steps
from .elementwise import pointwise

# Beyond this order, a power in the formula would underflow well before the result does.
HIGHEST_ORDER = 16

for _name in ("digamma", "i0", "special_ndtr", "special_log_ndtr", "special_ndtri"):
    frequent(_name, integers=True)(partial(pointwise, _name.removeprefix("special_")))


@kernel("polygamma", integers=True)
def _polygamma(n: int, x: Tensor) -> Any:
    if n == 0:
        return pointwise("digamma", x)
    if n > HIGHEST_ORDER:
        raise Unserved(f"its order is above {HIGHEST_ORDER}")
    y = _derivatives.polygamma(F, n, Term(F, convert(x, torch.float64)))
    return convert(y.value, result_type(x))


@kernel("polygamma_")
def _polygamma_in_place(x: Tensor, n: int) -> Tensor:
    return x.copy_(_polygamma(n, x))


@kernel("special_i1", integers=True)
def _i1(x: Tensor) -> Any:
    wide = Term(F, convert(x, torch.float64))
    return convert(_derivatives.i1(F, F.i0(wide), wide).value, result_type(x))


def _times_density(g: Tensor, x: Tensor) -> Tensor:
    """In f64, where the square of a shorter number is exact."""
    square = x.double().square()
    return (g * ((square / -2).exp() * (_derivatives.ROOT_2_OVER_PI / 2))).to(x.dtype)


class _Ndtr(torch.autograd.Function):
    """PyTorch makes it of 1 + erf, which loses the left tail."""

    generate_vmap_rule = True

    @staticmethod
    def forward(x: Tensor) -> Any:
        return OPS.ndtr(x)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        ctx.save_for_backward(*inputs)
        ctx.save_for_forward(*inputs)

    @staticmethod
    def backward(ctx: Any, g: Tensor) -> Tensor:
        return _times_density(g, *ctx.saved_tensors)

    @staticmethod
    def jvp(ctx: Any, tangent: Tensor) -> Tensor:
        return _times_density(tangent, *ctx.saved_tensors)


in_steps("special_ndtr")(_Ndtr.apply)


@in_steps("special_ndtr.out")
def _ndtr_into(x: Tensor, out: Tensor) -> Tensor:
    return torch.mul(torch.special.ndtr(x), 1, out=out)


def _transformed_ndtr(x: Tensor) -> Any:
    """vmap and torch.func would make it of erf before `exact` sees it, as they do outside."""
    is_inside = allowed_here() is not None
    return _Ndtr.apply(x) if is_inside else aten.special_ndtr.default.decompose(x)


LIBRARY = torch.library.Library("aten", "IMPL")
LIBRARY.impl("special_ndtr", _transformed_ndtr, "FuncTorchDynamicLayerFrontMode")
