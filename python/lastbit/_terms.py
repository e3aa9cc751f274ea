"""Formulas over a framework's tensors, in which every operation that rounds is ours."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Moves(NamedTuple):
    """What the framework does for a formula. None of it may round, or flush a subnormal."""

    where: Callable[[Any, Any, Any], Any]
    equal: Callable[[Any, Any], Any]
    complex: Callable[[Any, Any], Any]
    lowered: Callable[[Any], Any]  # integers of any type, less 1 where they are positive


class Functions:
    """Our functions on terms. `call` runs one by name."""

    def __init__(self, call: Callable[..., Any], moves: Moves) -> None:
        self._call, self.moves = call, moves

    def __getattr__(self, name: str) -> Callable[..., "Term"]:
        return lambda *operands: Term(self, self._call(name, *map(value_of, operands)))

    def where(self, condition: Any, a: Any, b: Any) -> "Term":
        return Term(self, self.moves.where(condition, value_of(a), value_of(b)))

    def exponent(self, x: "Term") -> Any:
        """The integers that frexp gives."""
        return self._call("frexp", x.value)[1]


def _operator(name: str, reflected: bool = False) -> Callable[["Term", Any], "Term"]:
    return lambda x, other: getattr(x.f, name)(*((other, x) if reflected else (x, other)))


class Term:
    """A tensor whose operators are our functions. `<` and `>` may take a subnormal for zero."""

    def __init__(self, f: Functions, value: Any) -> None:
        self.f, self.value = f, value

    @property
    def is_complex(self) -> bool:
        return "complex" in str(self.value.dtype)

    @property
    def is_integer(self) -> bool:
        return not self.is_complex and "float" not in str(self.value.dtype)

    @property
    def real(self) -> "Term":
        return Term(self.f, self.value.real)

    def times_i(self) -> "Term":
        """Unlike a product, this keeps the signs of zeros, which choose a side of a branch cut."""
        return Term(self.f, self.f.moves.complex(-self.value.imag, self.value.real))

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", True)

    def __neg__(self) -> "Term":
        return self.f.neg(self)

    def __lt__(self, other: float) -> Any:
        return self.value < other

    def __gt__(self, other: float) -> Any:
        return self.value > other

    def equals(self, other: Any) -> Any:
        return self.f.moves.equal(self.value, value_of(other))


def value_of(x: Any) -> Any:
    return x.value if isinstance(x, Term) else x


def integer_pieces(x: Any) -> list[Any]:
    """Integers that add up to x, of which float32 holds each. Their number is a power of two."""
    if x.dtype.itemsize <= 2:
        return [x]
    top = 8 * x.dtype.itemsize - 16
    return [*(x & (0xFFFF << place) for place in range(0, top, 16)), x ^ (x & (2**top - 1))]
