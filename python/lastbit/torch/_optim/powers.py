"""Python's `**` calls the system's `pow`, whose last bit depends on the machine. An optimiser's
settings are given this type instead, which passes itself on to whatever is computed from them."""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_EVEN, Context, Decimal
from functools import lru_cache
from typing import Any

from torch import Tensor
from torch.overrides import TorchFunctionMode

DIGITS = Context(prec=100, rounding=ROUND_HALF_EVEN, traps=[])


@lru_cache(maxsize=64)
def _power(base: float, exponent: float) -> float:
    """Rounded from 100 digits. That is what a good `pow` gives nearly always."""
    if exponent == 0.5:
        return math.sqrt(base)
    return float(DIGITS.power(Decimal.from_float(base), Decimal.from_float(exponent)))


def _raised(base: Any, exponent: Any) -> Any:
    if not isinstance(base, int | float) or not isinstance(exponent, int | float):
        return NotImplemented
    base, exponent = float(base), float(exponent)
    is_ordinary = 0 < base < math.inf and math.isfinite(exponent)
    return _power(base, exponent) if is_ordinary else base**exponent


def _passing_on(operator: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: portable(operator(*operands))


class Portable(float):
    __add__, __radd__ = _passing_on(float.__add__), _passing_on(float.__radd__)
    __sub__, __rsub__ = _passing_on(float.__sub__), _passing_on(float.__rsub__)
    __mul__, __rmul__ = _passing_on(float.__mul__), _passing_on(float.__rmul__)
    __truediv__, __rtruediv__ = _passing_on(float.__truediv__), _passing_on(float.__rtruediv__)
    __pow__, __rpow__ = _passing_on(_raised), _passing_on(lambda x, base: _raised(base, x))
    __neg__ = _passing_on(float.__neg__)


def portable(x: Any) -> Any:
    """Anything but a float stays as it is."""
    return Portable(x) if isinstance(x, float) else x


class _Count(int):
    __pow__ = _passing_on(_raised)


class PortableItems(TorchFunctionMode):
    """For code that also raises a tensor's number, or its count of them, to a power."""

    def __torch_function__(
        self, function: Any, _: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        result = function(*arguments, **(options or {}))
        return _Count(result) if function is Tensor.numel else portable(result)
