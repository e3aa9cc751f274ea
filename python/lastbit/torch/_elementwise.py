"""Rules for arithmetic, functions, activations and their gradients."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from .. import _derivatives
from .._loops import is_large_int
from ._kernels import NARROW, Operand, apply, convert, is_inexact, wide
from ._operators import F, conjugated
from ._rules import formula, kernel, result_type


def pointwise(function: str, *operands: Operand) -> Any:
    """As in PyTorch, a number beside a 16-bit tensor keeps 24 bits: that call is in float32."""
    dtype = result_type(*operands)
    if dtype in NARROW and any(getattr(x, "dtype", None) != dtype for x in operands):
        return convert(apply(function, torch.float32, *operands), dtype)
    return apply(function, dtype, *operands)


OWN_NAMES = """acos acosh asin asinh atan atan2 atanh cos cosh erf erfc erfinv exp exp2 expm1 hypot
    lgamma log log10 log1p log2 logaddexp polar rsqrt sigmoid silu sin sinh sqrt tan tanh"""
for _name in OWN_NAMES.split():
    kernel(_name, integers=True)(partial(pointwise, _name))
for _name in ("ceil", "floor", "fmod", "mul", "trunc"):
    kernel(_name)(partial(pointwise, _name))
kernel("reciprocal", integers=True)(partial(pointwise, "recip"))
kernel("special_erfcx", integers=True)(partial(pointwise, "erfcx"))
kernel("remainder")(partial(pointwise, "mod"))


@kernel("abs")
def _abs(x: Tensor) -> Any:
    return pointwise("abs", x) if x.is_complex() else x.abs()


def _multiply_add(a: Operand, b: Operand, c: Operand) -> Any:
    if result_type(a, b, c).is_complex:
        return pointwise("add", pointwise("mul", a, b), c)
    return pointwise("fma", a, b, c)


@kernel("add")
def add(a: Operand, b: Operand, alpha: Any = 1) -> Any:
    return pointwise("add", a, b) if alpha == 1 else _multiply_add(b, alpha, a)


@kernel("sub")
def _sub(a: Operand, b: Operand, alpha: Any = 1) -> Any:
    return pointwise("sub", a, b) if alpha == 1 else _multiply_add(b, -alpha, a)


@kernel("rsub")
def _rsub(a: Operand, b: Operand, alpha: Any = 1) -> Any:
    return _sub(b, a, alpha)


def _is_float(x: Operand) -> bool:
    return is_inexact(x.dtype) if isinstance(x, Tensor) else not isinstance(x, int)


@kernel("div", integers=True)
def _div(a: Operand, b: Operand, rounding_mode: str | None = None) -> Any:
    if rounding_mode is None:
        return pointwise("div", a, b)
    if not _is_float(a) and not _is_float(b):
        return torch.ops.aten.div.Tensor_mode(a, b, rounding_mode=rounding_mode)
    return _floor_divide(a, b) if rounding_mode == "floor" else pointwise("trunc", _div(a, b))


@kernel("floor_divide")
def _floor_divide(a: Operand, b: Operand) -> Any:
    """Python's: the quotient that goes with `remainder`."""
    dtype = result_type(a, b)

    def run(function: str, *operands: Operand) -> Any:
        return apply(function, torch.float64, *operands)

    a, b = (
        x if isinstance(x, Tensor) else torch.tensor(x, dtype=wide(dtype), device="cpu")
        for x in (a, b)
    )
    quotient, left = run("div", a, b), run("fmod", a, b)
    whole = run("rint", run("div", run("sub", a, left), b))
    whole = torch.where((left != 0) & ((left < 0) != (b < 0)), run("sub", whole, 1), whole)
    return convert(torch.where(b == 0, quotient, whole.copysign(quotient)), dtype)


@kernel("pow")
def _pow(a: Operand, b: Operand) -> Any:
    if is_large_int(b) and not result_type(a).is_complex:
        return pointwise("pown", a, b)
    return pointwise("pow", a, b)


@kernel("ldexp", integers=True)
def _ldexp(a: Tensor, b: Tensor) -> Any:
    if is_inexact(b.dtype):
        return pointwise("mul", a, pointwise("exp2", b))
    return apply("ldexp", result_type(a), a, b)


@kernel("round")
def _round(x: Tensor, decimals: int = 0) -> Any:
    if not decimals:
        return pointwise("rint", x)
    scale, (up, down) = (
        float(10 ** abs(decimals)),
        ("mul", "div") if decimals > 0 else ("div", "mul"),
    )
    return pointwise(down, pointwise("rint", pointwise(up, x, scale)), scale)


@kernel("angle", integers=True)
def _angle(x: Tensor) -> Any:
    return pointwise("arg", x) if x.is_complex() else pointwise("atan2", 0, pointwise("add", x, 0))


@kernel("gelu")
def _gelu(x: Tensor, approximate: str = "none") -> Any:
    return pointwise(_gelu_name(approximate), x)


def _gelu_name(approximate: str) -> str:
    if approximate not in ("none", "tanh"):
        raise ValueError(f"gelu's approximate is 'none' or 'tanh', not {approximate!r}")
    return "gelu" if approximate == "none" else "gelu_tanh"


@kernel("logit", integers=True)
def _logit(x: Tensor, eps: float | None = None) -> Any:
    return pointwise("logit", x if eps is None else x.clamp(eps, 1 - eps))


def _fma(a: Operand, b: Operand, c: Operand) -> Any:
    """For formulas."""
    is_complex = result_type(a, b, c).is_complex
    return a * b + c if is_complex else F.fma(a, b, c).value


FORMULAS: dict[str, Callable[..., Any]] = {
    "addcmul": lambda x, a, b, value=1: _fma(a if value == 1 else value * a, b, x),
    "addcdiv": lambda x, a, b, value=1: x + (value * a) / b,
    "deg2rad": lambda x: x * (math.pi / 180),
    "rad2deg": lambda x: x * (180 / math.pi),
    "frac": lambda x: x - x.trunc(),
    "sgn": lambda x: torch.where(x == 0, 0, x / x.abs()) if x.is_complex() else x.sign(),
    "leaky_relu": lambda x, slope=0.01: torch.where(x > 0, x, slope * x),
    "leaky_relu_backward": lambda g, x, slope, _: torch.where(x > 0, g, slope * g),
    "_prelu_kernel": lambda x, slope: torch.where(x > 0, x, slope * x),
    "_prelu_kernel_backward": lambda g, x, slope: (
        torch.where(x > 0, g, slope * g),
        torch.where(x > 0, 0, x * g),
    ),
    "hardsigmoid": lambda x: (x + 3).clamp(0, 6) / 6,
    "hardsigmoid_backward": lambda g, x: torch.where(x.abs() < 3, g / 6, 0),
    "hardswish": lambda x: x * (x + 3).clamp(0, 6) / 6,
    "hardswish_backward": lambda g, x: torch.where(
        x <= -3, 0, torch.where(x < 3, g * (x / 3 + 0.5), g)
    ),
    "mish": lambda x: x * F.softplus(x).value.tanh(),
    "log_sigmoid_forward": lambda x: (-F.softplus(-x).value, x.new_empty(0)),
    "log_sigmoid_backward": lambda g, x, _: g * (-x).sigmoid(),
    "softshrink": lambda x, width=0.5: x - x.clamp(-width, width),
    "softplus_backward": lambda g, x, beta, threshold: torch.where(
        beta * x > threshold, g, g * (beta * x).sigmoid()
    ),
    "sigmoid_backward": lambda g, y: g * _slope("sigmoid", y),
    "tanh_backward": lambda g, y: g * _slope("tanh", y),
    "silu_backward": lambda g, x: g * _slope("silu", x),
    "gelu_backward": lambda g, x, approximate="none": g * _slope(_gelu_name(approximate), x),
    "digamma": lambda x: torch.where((x < 0) & (x == x.floor()), math.nan, _slope("lgamma", x)),
}
for _name, _function in FORMULAS.items():
    formula(_name, integers=_name in ("deg2rad", "rad2deg", "digamma"))(_function)


def _slope(function: str, known: Tensor) -> Any:
    """`known` is the argument or the result, whichever the function's rule reads."""
    (rule,) = _derivatives.rules_of(function)
    assert rule
    return conjugated(_derivatives.derivative(rule, F, [known, known]))


@formula("softplus")
def _softplus(x: Tensor, beta: float = 1, threshold: float = 20) -> Any:
    return torch.where(beta * x > threshold, x, F.softplus(beta * x).value / beta)


@formula("elu")
def _elu(x: Tensor, alpha: float = 1, scale: float = 1, input_scale: float = 1) -> Tensor:
    return torch.where(x > 0, scale * x, (alpha * scale) * (input_scale * x).expm1())


formula("celu")(lambda x, alpha=1: _elu(x, alpha, 1, 1 / alpha))


@formula("elu_backward")
def _elu_backward(
    g: Tensor, alpha: float, scale: float, input_scale: float, is_result: bool, x: Tensor
) -> Tensor:
    below = x + alpha * scale if is_result else (alpha * scale) * (input_scale * x).exp()
    return g * torch.where(x > 0, scale, input_scale * below)


@formula("mish_backward")
def _mish_backward(g: Tensor, x: Tensor) -> Any:
    t = F.softplus(x).value.tanh()
    return g * (t + x * x.sigmoid() * _slope("tanh", t))


def _halves(x: Tensor, dim: int) -> Any:
    if x.shape[dim] % 2:
        raise ValueError(f"glu needs an even length, not {x.shape[dim]}")
    return x.chunk(2, dim)


@formula("glu")
def _glu(x: Tensor, dim: int = -1) -> Any:
    a, b = _halves(x, dim)
    return a * b.sigmoid()


@formula("glu_backward")
def _glu_backward(g: Tensor, x: Tensor, dim: int) -> Tensor:
    a, b = _halves(x, dim)
    return torch.cat([g * b.sigmoid(), g * a * _slope("sigmoid", b.sigmoid())], dim)


@formula("logit_backward")
def _logit_backward(g: Tensor, x: Tensor, eps: float | None = None) -> Tensor:
    outside = (x < (eps or 0)) | (x > 1 - (eps or 0))
    return torch.where(outside, math.nan if eps is None else 0, g * _slope("logit", x))


@formula("lerp")
def _lerp(a: Tensor, b: Tensor, weight: Any) -> Any:
    if not isinstance(weight, Tensor):
        return _fma(weight, b - a, a) if abs(weight) < 0.5 else _fma(weight - 1, b - a, b)
    return torch.where(weight.abs() < 0.5, _fma(weight, b - a, a), _fma(weight - 1, b - a, b))


@formula("xlogy", integers=True)
def _xlogy(a: Any, b: Any) -> Any:
    dtype = result_type(a, b)
    a, b = (torch.as_tensor(x, dtype=dtype) for x in (a, b))
    return torch.where((a == 0) & (b == b), 0, a * b.log())
