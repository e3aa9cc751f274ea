"""Rules for arithmetic, functions, activations and their gradients."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ... import _derivatives
from ..._loops import is_large_int
from ..._terms import Functions, Term, value_of
from .. import _tracing
from .._chains import Chain, chained
from .._kernels import NARROW, REAL, Operand, apply, convert, if_it_fits, is_inexact, wide
from .._operators import F, conjugated
from .._rules import Trial, chain, formula, frequent, kernel, result_type
from .._tracing import Value, call, if_finite, where

IN_F32 = {name: Chain(partial(call, name), True) for name in ("add", "sub", "mul", "div", "fma")}


def pointwise(function: str, *operands: Operand, over: Tensor | None = None) -> Any:
    """As in PyTorch, a number beside a 16-bit tensor keeps 24 bits: that call is in float32."""
    dtype = result_type(*operands)
    if dtype in NARROW and any(getattr(x, "dtype", None) != dtype for x in operands):
        if function in IN_F32 and (y := IN_F32[function].run(operands, {}, over)) is not None:
            return y
        return convert(apply(function, torch.float32, *operands), dtype)
    return apply(function, dtype, *operands, over=if_it_fits(over, dtype, operands))


OWN_NAMES = """acos acosh asin asinh atan atan2 atanh cos cosh erf erfc erfinv exp exp2 expm1 hypot
    lgamma log log10 log1p log2 logaddexp polar rsqrt sigmoid silu sin sinh sqrt tan tanh"""
for _name in OWN_NAMES.split():
    frequent(_name, integers=True)(partial(pointwise, _name))
for _name in ("ceil", "floor", "trunc"):
    frequent(_name)(partial(pointwise, _name))
for _name in ("fmod", "mul"):
    frequent(f"{_name}.Tensor {_name}.Scalar")(partial(pointwise, _name))
frequent("copysign.Tensor copysign.Scalar", integers=True)(partial(pointwise, "copysign"))
frequent("reciprocal", integers=True)(partial(pointwise, "recip"))
frequent("special_erfcx", integers=True)(partial(pointwise, "erfcx"))
frequent("remainder.Tensor remainder.Scalar remainder.Scalar_Tensor")(partial(pointwise, "mod"))
frequent("round")(partial(pointwise, "rint"))


def _with_sign(function: str, x: Tensor) -> Any:
    """PyTorch takes a 16-bit NaN through f32, which may change more than its sign."""
    is_ours = x.is_complex() or (x.dtype in REAL and x.layout == torch.strided and not x.is_nested)
    return apply(function, x.dtype, x) if is_ours else getattr(x, function)()


for _name in ("abs", "neg"):
    frequent(_name)(partial(_with_sign, _name))


def _multiply_add(a: Operand, b: Operand, c: Operand, over: Any) -> Any:
    if result_type(a, b, c).is_complex:
        return pointwise("add", pointwise("mul", a, b), c)
    return pointwise("fma", a, b, c, over=over)


@frequent("add.Tensor add.Scalar")
def add(a: Operand, b: Operand, alpha: Any = 1, over: Any = None) -> Any:
    return pointwise("add", a, b, over=over) if alpha == 1 else _multiply_add(b, alpha, a, over)


@frequent("sub.Tensor sub.Scalar")
def _sub(a: Operand, b: Operand, alpha: Any = 1, over: Any = None) -> Any:
    return pointwise("sub", a, b, over=over) if alpha == 1 else _multiply_add(b, -alpha, a, over)


@frequent("rsub.Tensor rsub.Scalar")
def _rsub(a: Operand, b: Operand, alpha: Any = 1) -> Any:
    return _sub(b, a, alpha)


def _is_float(x: Operand) -> bool:
    return is_inexact(x.dtype) if isinstance(x, Tensor) else not isinstance(x, int)


@frequent("div.Tensor div.Scalar div.Tensor_mode div.Scalar_mode", integers=True)
def _div(a: Operand, b: Operand, rounding_mode: str | None = None, over: Any = None) -> Any:
    if rounding_mode is None:
        return pointwise("div", a, b, over=over)
    if not _is_float(a) and not _is_float(b):
        return torch.ops.aten.div.Tensor_mode(a, b, rounding_mode=rounding_mode)
    if rounding_mode == "floor":
        return _floor_divide(a, b)
    dtype = result_type(a, b)
    return convert(pointwise("trunc", apply("div", wide(dtype), a, b)), dtype)


@frequent("floor_divide floor_divide.Scalar")
def _floor_divide(a: Operand, b: Operand) -> Any:
    """Python's: the quotient that goes with `remainder`."""
    dtype = result_type(a, b)
    a, b = (
        x if isinstance(x, Tensor) else torch.tensor(x, dtype=wide(dtype), device="cpu")
        for x in (a, b)
    )
    return _floored_quotient(a, b, dtype)


@chained
def _floored_quotient(a: Tensor, b: Tensor, dtype: torch.dtype) -> Any:
    run = partial(_in_precision, torch.float64)
    quotient, left = run("div", a, b), run("fmod", a, b)
    whole = run("rint", run("div", run("sub", a, left), b))
    whole = where((left != 0) & ((left < 0) ^ (b < 0)), run("sub", whole, 1), whole)
    whole = run("add", run("copysign", whole, quotient), -0.0)
    return _tracing.convert(where(b == 0, quotient, whole), dtype)


@frequent("pow.Tensor_Tensor pow.Tensor_Scalar pow.Scalar")
def _pow(a: Operand, b: Operand) -> Any:
    if is_large_int(b) and not result_type(a).is_complex:
        return pointwise("pown", a, b)
    return pointwise("pow", a, b)


@kernel("ldexp.Tensor", integers=True)
def _ldexp(a: Tensor, b: Tensor) -> Any:
    """If 2^b alone would leave the range, the whole part of b is applied last."""
    if not is_inexact(b.dtype):
        return apply("ldexp", result_type(a), a, b)
    dtype = result_type(a, b)
    run = partial(_in_precision, wide(dtype))
    if dtype.is_complex:
        return run("mul", a, run("exp2", b))
    b = convert(b, wide(dtype))
    is_far = b.isfinite() & (b.abs() > -math.log2(torch.finfo(b.dtype).tiny))
    whole = torch.where(is_far, b.clamp(-4096, 4096).ceil(), 0)
    power = run("exp2", run("sub", torch.where(is_far, b.clamp(-4096, 4096), b), whole))
    # A subnormal a must be raised before it is rounded, and a huge one lowered afterwards.
    early = (whole.long() - 1).clamp(min=0)
    product = run("mul", run("ldexp", a, early), power)
    return convert(run("ldexp", product, whole.long() - early), dtype)


def _in_precision(dtype: torch.dtype, function: str, *operands: Operand) -> Any:
    return _tracing.apply(function, dtype, *operands)


@chained
def _round(x: Tensor, decimals: int) -> Any:
    """A number that the scale makes a whole one, or infinite, has no further decimals."""
    dtype = wide(x.dtype) if abs(decimals) <= 38 else torch.float64
    run, digits = partial(_in_precision, dtype), min(abs(decimals), 400)
    up, down = ("mul", "div") if decimals > 0 else ("div", "mul")
    scales = [float(10**n) for n in (min(digits, 308), digits - 308) if n > 0]
    scaled = given = _tracing.convert(x, dtype)
    for scale in scales:
        scaled = run(up, scaled, scale)
    result = run("rint", scaled)
    for scale in reversed(scales):
        result = run(down, result, scale)
    is_whole = scaled.abs() >= 2 / torch.finfo(dtype).eps
    return _tracing.convert(where(is_whole, given, result), x.dtype)


kernel("round.decimals")(lambda x, decimals: _round(x, decimals))


@frequent("angle", integers=True)
def _angle(x: Tensor) -> Any:
    return pointwise("arg", x) if x.is_complex() else pointwise("atan2", 0, pointwise("add", x, 0))


@frequent("gelu")
def _gelu(x: Tensor, approximate: str = "none") -> Any:
    return pointwise(_gelu_name(approximate), x)


def _gelu_name(approximate: str) -> str:
    return "gelu" if approximate == "none" else "gelu_tanh"


@kernel("logit", integers=True)
def _logit(x: Tensor, eps: float | None = None) -> Any:
    if eps is None or eps < 0:
        return pointwise("logit", x)
    dtype = result_type(x)
    y = convert(x, wide(dtype))
    return convert(pointwise("logit", torch.where(y < eps, eps, y.clamp(max=1 - eps))), dtype)


def _fma(a: Any, b: Operand, c: Operand) -> Any:
    """For formulas."""
    is_complex = not isinstance(c, Value) and result_type(a, b, c).is_complex
    return a * b + c if is_complex else call("fma", a, b, c)


FORMULAS: dict[str, Callable[..., Any]] = {
    "deg2rad": lambda x: x * (math.pi / 180),
    "rad2deg": lambda x: x * (180 / math.pi),
    "frac": lambda x: x - x.trunc(),
    "leaky_relu": lambda x, slope=0.01: where(x > 0, x, slope * x),
    "leaky_relu_backward": lambda g, x, slope, _: where(x > 0, g, slope * g),
    "_prelu_kernel": lambda x, slope: where(x > 0, x, slope * x),
    "hardsigmoid": lambda x: (x + 3).clamp(0, 6) / 6,
    "hardsigmoid_backward": lambda g, x: where(x.abs() < 3, g / 6, 0),
    "hardswish_backward": lambda g, x: where(x <= -3, 0, where(x < 3, g * (x / 3 + 0.5), g)),
    "mish": lambda x: x * call("softplus", x).tanh(),
    "softshrink": lambda x, width=0.5: x - x.clamp(-width, width),
    "softplus_backward": lambda g, x, beta, threshold: where(
        beta * x > threshold, g, g * (beta * x).sigmoid()
    ),
}
for _name, _function in FORMULAS.items():
    chain(_name, integers=_name in ("deg2rad", "rad2deg"))(_function)

_log_sigmoid = chained(lambda x: -call("softplus", -x))
formula("log_sigmoid_forward")(lambda x: (_log_sigmoid(x), x.new_empty(0)))
_log_sigmoid_backward = chained(lambda g, x: g * (-x).sigmoid())
formula("log_sigmoid_backward")(lambda g, x, _: _log_sigmoid_backward(g, x))
formula("_prelu_kernel_backward")(
    lambda g, x, slope: (where(x > 0, g, slope * g), where(x > 0, 0, x * g))
)


def _sigmoid_slope(y: Any) -> Any:
    """PyTorch keeps only the result for this gradient, and for the next."""
    return y * (1 - y)


def _tanh_slope(y: Any) -> Any:
    return (1 - y) * (1 + y)


def _slope(function: str, x: Any, f: Functions = F) -> Any:
    (rule,) = _derivatives.partials(function)
    assert rule
    return conjugated(_derivatives.derivative(rule, f, [x]))


def _step(function: str, *operands: Any) -> Any:
    is_traced = any(isinstance(x, Value) for x in operands)
    return call(function, *operands) if is_traced else pointwise(function, *operands)


def in_terms(of_terms: Callable[..., Term]) -> Callable[..., Tensor]:
    """A `kernel` from a formula that takes our functions, and a term for each tensor. 16-bit
    tensors are widened first, and the result is rounded at the end."""
    f = Functions(_step, F.moves)
    whole = Chain(lambda *values: value_of(of_terms(f, *(Term(f, x) for x in values))), True)

    def run(*tensors: Tensor) -> Tensor:
        if (result := whole.run(tensors, {})) is not None:
            return result
        widened = (x.float() if x.dtype in NARROW else x for x in tensors)
        return convert(whole.function(*widened), result_type(*tensors))

    return run


def _from_result(slope: Callable[[Any], Any]) -> Callable[[Tensor, Tensor], Tensor]:
    of_reals = in_terms(lambda f, g, y: g * slope(y))
    of_others = in_terms(lambda f, g, y: g * f.conj(slope(y)))
    return lambda g, y: (of_others if y.is_complex() else of_reals)(g, y)


def _from_argument(function: str) -> Callable[[Tensor, Tensor], Tensor]:
    return in_terms(lambda f, g, x: g * _slope(function, x.value, f))


_GELUS = {name: _from_argument(name) for name in ("gelu", "gelu_tanh")}
kernel("gelu_backward")(lambda g, x, approximate="none": _GELUS[_gelu_name(approximate)](g, x))
kernel("silu_backward")(_from_argument("silu"))
kernel("sigmoid_backward")(_from_result(_sigmoid_slope))
kernel("tanh_backward")(_from_result(_tanh_slope))


# Optimisers call these with a new number at each step.
_in_steps = partial(chain, trial=Trial.NEW_TYPES, may_overflow=True)
_in_steps("addcmul")(lambda x, a, b, value=1: _fma(a if value == 1 else value * a, b, x))
_in_steps("addcdiv")(lambda x, a, b, value=1: x + (value * a) / b)


@chain("hardswish")
def _hardswish(x: Tensor) -> Any:
    y = x * (x + 3).clamp(0, 6) / 6
    return where(y == math.inf, x, y)


@formula("sgn")
def _sgn(x: Tensor) -> Any:
    """A length that would be infinite or subnormal is first scaled by a power of two."""
    if not x.is_complex():
        return x.sign()
    length, limits = x.abs(), torch.finfo(x.dtype)
    unit = where(length == math.inf, 0.5, where(length < limits.tiny, 2.0**60, 1))
    x = x * unit.to(length.dtype)
    return where(x == 0, 0, x / x.abs())


@chain("softplus")
def _softplus(x: Tensor, beta: float = 1, threshold: float = 20) -> Any:
    return where(beta * x > threshold, x, call("softplus", beta * x) / beta)


@chain("elu")
def _elu(x: Tensor, alpha: float = 1, scale: float = 1, input_scale: float = 1) -> Any:
    return where(x > 0, scale * x, (alpha * scale) * (input_scale * x).expm1())


chain("celu")(lambda x, alpha=1: _elu(x, alpha, 1, 1 / alpha))


@chain("elu_backward")
def _elu_backward(
    g: Tensor, alpha: float, scale: float, input_scale: float, is_result: bool, x: Tensor
) -> Any:
    below = x + alpha * scale if is_result else (alpha * scale) * (input_scale * x).exp()
    return g * where(x > 0, scale, input_scale * below)


@chain("mish_backward")
def _mish_backward(g: Tensor, x: Tensor) -> Any:
    t = call("softplus", x).tanh()
    return g * (t + x * x.sigmoid() * _tanh_slope(t))


_gated = chained(lambda a, b: a * b.sigmoid())
formula("glu")(lambda x, dim=-1: _gated(*x.chunk(2, dim)))


@formula("glu_backward")
def _glu_backward(g: Tensor, x: Tensor, dim: int) -> Tensor:
    a, b = x.chunk(2, dim)
    return torch.cat([g * b.sigmoid(), g * a * _sigmoid_slope(b.sigmoid())], dim)


@formula("logit_backward")
def _logit_backward(g: Tensor, x: Tensor, eps: float | None = None) -> Any:
    outside = (x < (eps or 0)) | (x > 1 - (eps or 0))
    return where(outside, math.nan if eps is None else 0, g * _slope("logit", x))


def _from_nearer_end(a: Tensor, b: Tensor, distance: Tensor, weight: Any) -> Any:
    if not isinstance(weight, Tensor | Value):
        return _fma(weight, distance, a) if abs(weight) < 0.5 else _fma(weight - 1, distance, b)
    return where(weight.abs() < 0.5, _fma(weight, distance, a), _fma(weight - 1, distance, b))


@chain("lerp.Scalar lerp.Tensor", trial=Trial.NEW_TYPES)
def _lerp(a: Tensor, b: Tensor, weight: Any) -> Any:
    """Ends whose distance overflows are halved."""
    distance = b - a
    result = _from_nearer_end(a, b, distance, weight)

    def anywhere() -> Any:
        halved = _from_nearer_end(a / 2, b / 2, b / 2 - a / 2, weight)
        return where(distance.isinf(), halved * 2, result)

    return if_finite(distance, result, anywhere)


_times_log = chained(lambda a, b: where((a == 0) & (b == b), 0, a * b.log()))


@formula("xlogy.Tensor xlogy.Scalar_Self xlogy.Scalar_Other", integers=True)
def _xlogy(a: Any, b: Any) -> Any:
    dtype = result_type(a, b)
    a, b = (torch.as_tensor(x, dtype=wide(dtype)) for x in (a, b))
    return _times_log(a, b)
