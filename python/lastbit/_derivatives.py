"""The functions' derivatives, as formulas over our own functions. PyTorch and JAX share them.

A rule gives the partial derivative d for one argument, such that the result changes by d dx, or by
its real part if the result is real. Its parameters say what it needs: `f` has the functions, `y` is
the result, and the arguments are `x` or `a`, `b` and `c`. None stands for a derivative of zero.
"""

import math
from collections.abc import Callable
from typing import Any

Rule = Callable[..., Any]
Rules = tuple[Rule | None, ...]

LN2, LN10 = 0.6931471805599453, 2.302585092994046
ROOT_HALF, ROOT_2_OVER_PI, TWO_OVER_ROOT_PI = (
    0.7071067811865476,
    0.7978845608028654,
    1.1283791670955126,
)


class Functions:
    """Our functions on terms. `call` runs one by name, and `where` is the framework's selection."""

    def __init__(self, call: Callable[..., Any], where: Callable[..., Any]) -> None:
        self._call, self._where = call, where

    def __getattr__(self, name: str) -> Callable[..., "Term"]:
        return lambda *operands: Term(self, self._call(name, *map(value_of, operands)))

    def where(self, condition: Any, a: Any, b: Any) -> "Term":
        return Term(self, self._where(condition, value_of(a), value_of(b)))


def _operator(name: str, reflected: bool = False) -> Callable[["Term", Any], "Term"]:
    return lambda x, other: getattr(x.f, name)(*((other, x) if reflected else (x, other)))


class Term:
    """A tensor whose operators are our functions. Its comparisons are exact anyway."""

    def __init__(self, f: Functions, value: Any) -> None:
        self.f, self.value = f, value

    @property
    def is_complex(self) -> bool:
        return "complex" in str(self.value.dtype)

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", True)

    def __neg__(self) -> "Term":
        return self.f.neg(self)

    def __lt__(self, other: Any) -> Any:
        return self.value < value_of(other)

    def equals(self, other: Any) -> Any:
        return self.value == value_of(other)


def value_of(x: Any) -> Any:
    return x.value if isinstance(x, Term) else x


def _digamma(f: Functions, x: Term) -> Term:
    """Reflection, twelve steps of the recurrence, and Stirling's series. Its error is absolute."""
    z = f.where(x < 0.5, 1 - x, x)
    steps = 1 / (z + 11)
    for k in reversed(range(11)):
        steps = steps + 1 / (z + k)
    w = 1 / ((z + 12) * (z + 12))
    series = w * (
        1 / 12 - w * (1 / 120 - w * (1 / 252 - w * (1 / 240 - w * (1 / 132 - w * (691 / 32760)))))
    )
    psi = f.log(z + 12) - 0.5 / (z + 12) - series - steps
    left = f.where(x < 0.5, x, 0.25)  # so that the side which is not chosen has no pole
    return f.where(x < 0.5, psi - math.pi * f.cospi(left) / f.sinpi(left), psi)


def _gelu_tanh(f: Functions, x: Term) -> Term:
    u = (2 * ROOT_2_OVER_PI) * (x + 0.044715 * (x * x * x))
    du = (2 * ROOT_2_OVER_PI) * (1 + (3 * 0.044715) * (x * x))
    return f.sigmoid(u) * (1 + x * f.sigmoid(-u) * du)


def _share(f: Functions, y: Term, a: Term, b: Term) -> Term:
    """a's part in a minimum or a maximum, which a tie divides equally."""
    return f.where(y.equals(a), f.where(y.equals(b), 0.5, 1.0), 0.0)


def _ones(f: Functions, x: Term) -> Term:
    return f.copysign(1, f.abs(x))


def _sign(f: Functions, x: Term, y: Term) -> Term:
    return _direction(f, x, y) if x.is_complex else f.where(x.equals(0), 0, f.copysign(1, x))


def _direction(f: Functions, x: Term, y: Term) -> Term:
    """Of a length y, which has no slope at 0."""
    return f.conj(x) / f.where(y.equals(0), 1, y)


_PRODUCT: Rules = (lambda b: b, lambda a: a)
_QUOTIENT: Rules = (lambda b: 1 / b, lambda y, b: -(y / b))
_EXTREME: Rules = (_share, lambda f, y, a, b: _share(f, y, b, a))
_REMAINDER: Rules = (lambda: 1, lambda f, y, a, b: f.rint((y - a) / b))

# One rule for each argument. Those of sincos and frexp are for their first results.
RULES: dict[str, Rules] = {
    "add": (lambda: 1, lambda: 1),
    "sub": (lambda: 1, lambda: -1),
    "neg": (lambda: -1,),
    "proj": (lambda: 1,),
    **dict.fromkeys(("mul", "mul_fast", "mul_real"), _PRODUCT),
    **dict.fromkeys(("div", "div_smith", "div_fast", "div_real"), _QUOTIENT),
    "fma": (*_PRODUCT, lambda: 1),
    "recip": (lambda y: -(y * y),),
    "sqrt": (lambda y: 0.5 / y,),
    "rsqrt": (lambda y, x: -0.5 * y / x,),
    "cbrt": (lambda y: 1 / (3 * (y * y)),),
    "abs": (_sign,),
    "hypot": (lambda f, y, a: _direction(f, a, y), lambda f, y, b: _direction(f, b, y)),
    "arg": (lambda f, x: f.where(x.equals(0), 0, -1j / x),),
    "polar": (lambda f, b: f.polar(1, b), lambda y: 1j * y),
    "exp": (lambda y: y,),
    "exp2": (lambda y: LN2 * y,),
    "exp10": (lambda y: LN10 * y,),
    "expm1": (lambda f, x: f.exp(x),),
    "log": (lambda x: 1 / x,),
    "log2": (lambda x: (1 / LN2) / x,),
    "log10": (lambda x: (1 / LN10) / x,),
    "log1p": (lambda x: 1 / (1 + x),),
    "pow": (
        lambda f, a, b: f.where(b.equals(0), 0, b * f.pow(a, b - 1)),
        lambda f, y, a: y * f.log(f.where(a.equals(0), 1, a)),
    ),
    "pown": (lambda f, a, b: f.where(b.equals(0), 0, b * f.pown(a, b.value - 1)), None),
    "sin": (lambda f, x: f.cos(x),),
    "sincos": (lambda f, x: f.cos(x),),
    "cos": (lambda f, x: -f.sin(x),),
    "tan": (lambda y: 1 + y * y,),
    "sinpi": (lambda f, x: math.pi * f.cospi(x),),
    "cospi": (lambda f, x: -math.pi * f.sinpi(x),),
    "tanpi": (lambda y: math.pi * (1 + y * y),),
    "asin": (lambda f, x: 1 / f.sqrt((1 - x) * (1 + x)),),
    "acos": (lambda f, x: -1 / f.sqrt((1 - x) * (1 + x)),),
    "atan": (lambda x: 1 / (1 + x * x),),
    "atan2": (
        lambda f, a, b: b / f.hypot(a, b) / f.hypot(a, b),
        lambda f, a, b: -a / f.hypot(a, b) / f.hypot(a, b),
    ),
    "sinh": (lambda f, x: f.cosh(x),),
    "cosh": (lambda f, x: f.sinh(x),),
    "tanh": (lambda y: (1 - y) * (1 + y),),
    "asinh": (lambda f, x: 1 / (f.sqrt(1 + x * x) if x.is_complex else f.hypot(1, x)),),
    "acosh": (lambda f, x: 1 / (f.sqrt(x - 1) * f.sqrt(x + 1)),),
    "atanh": (lambda x: 1 / ((1 - x) * (1 + x)),),
    "erf": (lambda f, x: TWO_OVER_ROOT_PI * f.exp(-(x * x)),),
    "erfc": (lambda f, x: -TWO_OVER_ROOT_PI * f.exp(-(x * x)),),
    "erfcx": (lambda y, x: 2 * x * y - TWO_OVER_ROOT_PI,),
    "erfinv": (lambda f, y: f.exp(y * y) / TWO_OVER_ROOT_PI,),
    "lgamma": (_digamma,),
    "tgamma": (lambda f, y, x: y * _digamma(f, x),),
    "sigmoid": (lambda y: y * (1 - y),),
    "logit": (lambda x: 1 / (x * (1 - x)),),
    "softplus": (lambda f, x: f.sigmoid(x),),
    "silu": (lambda f, x: f.sigmoid(x) * (1 + x * f.sigmoid(-x)),),
    "gelu": (
        lambda f, x: 0.5 * (f.erfc(-ROOT_HALF * x) + ROOT_2_OVER_PI * x * f.exp(-0.5 * (x * x))),
    ),
    "gelu_tanh": (_gelu_tanh,),
    "logaddexp": (lambda f, a, b: f.sigmoid(a - b), lambda f, a, b: f.sigmoid(b - a)),
    **dict.fromkeys(("fmod", "remainder", "mod"), _REMAINDER),
    **dict.fromkeys(("floor", "ceil", "trunc", "round", "rint", "gammasgn"), (None,)),
    "ldexp": (lambda f, a, b: f.ldexp(_ones(f, a), b), None),
    "frexp": (lambda f, x: f.ldexp(_ones(f, x), -f.frexp(x).value[1]),),
    "copysign": (lambda f, a, b: f.copysign(1, a) * f.copysign(1, b), None),
    "nextafter": (lambda: 1, None),
    "min": _EXTREME,
    "max": _EXTREME,
    # Each term's part in a sum's relatives, where y has all of its axes.
    "sum": (lambda: 1,),
    "dot": _PRODUCT,
    "norm": (_direction,),
    "logsumexp": (lambda f, y, x: f.exp(x - f.where(y.equals(-math.inf), 0, y)),),
}


def rules_of(function: str, result: int = 0) -> Rules:
    """Empty for a result that has no derivative."""
    if result == 1:
        return RULES["cos"] if function == "sincos" else ()
    return RULES.get(function, ())


def _parameters(rule: Rule) -> tuple[str, ...]:
    return rule.__code__.co_varnames[: rule.__code__.co_argcount]


PLACES = {"x": 0, "a": 0, "b": 1, "c": 2, "y": -1}


def needs(rule: Rule) -> list[int]:
    """The places that a rule reads, in a list of the arguments and then the result."""
    return [PLACES[name] for name in _parameters(rule) if name != "f"]


def derivative(rule: Rule, f: Functions, operands: Any) -> Any:
    """A tensor, or a Python number. `operands` has the arguments and then the result."""
    names = _parameters(rule)
    return value_of(
        rule(*(f if name == "f" else Term(f, operands[PLACES[name]]) for name in names))
    )
