"""Exact intervals, and polynomials in the quantities of a proof."""

import functools
import math
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gmpy2 import mpq

DIGITS, EMAX, LEAST = 53, 1023, -1074  # f64, whose least number is 2^LEAST
LARGEST = sys.float_info.max
NO_GRID, ANY_GRID = -(10**6), 10**6


@functools.lru_cache(8192)
def two_to(e: int) -> mpq:
    return mpq(1 << e) if e >= 0 else mpq(1, 1 << -e)


LEAST_NORMAL, OVERFLOW = two_to(1 - EMAX), two_to(EMAX + 1)


def exponent_of(x: mpq) -> int:
    """floor(log2 |x|)."""
    if x == 0:
        return NO_GRID
    e = int(x.numerator.bit_length() - x.denominator.bit_length())
    return e if abs(x) >= two_to(e) else e - 1


def grid_of(x: mpq) -> int:
    """The greatest g for which x is a multiple of 2^g."""
    if x == 0:
        return ANY_GRID
    if x.denominator.bit_count() > 1:
        return NO_GRID
    return int((x.numerator & -x.numerator).bit_length() - x.denominator.bit_length())


def last_place(x: mpq, least: int = LEAST) -> int:
    """log2 of ulp(x)."""
    return max(exponent_of(x) - (DIGITS - 1), least)


def nearest(x: mpq, least: int = LEAST) -> mpq:
    """x rounded to 53 digits, with ties to even."""
    if x == 0:
        return x
    unit = two_to(last_place(x, least))
    return round(x / unit) * unit


class Interval(NamedTuple):
    low: mpq
    high: mpq

    @property
    def most(self) -> mpq:
        return max(-self.low, self.high)

    @property
    def least(self) -> mpq:
        return max(self.low, -self.high, mpq(0))

    @property
    def width(self) -> mpq:
        return self.high - self.low

    def meet(self, other: "Interval") -> "Interval":
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def times(self, other: "Interval") -> "Interval":
        return hull(a * b for a in self for b in other)

    def power(self, n: int) -> "Interval":
        if n < 0 and self.least == 0:
            raise ZeroDivisionError
        if n > 1 and n % 2:  # as Gappa takes it
            return self.power(n - 1).times(self)
        return self if n == 1 else hull(x**n for x in (self if n % 2 else (self.least, self.most)))

    def widened(self) -> "Interval":
        """With ends of at most 128 digits."""
        low, high = (two_to(exponent_of(end) - 127) if end else mpq(1) for end in self)
        return Interval(math.floor(self.low / low) * low, math.ceil(self.high / high) * high)


def hull(numbers: Iterable[mpq]) -> Interval:
    ordered = sorted(numbers)
    return Interval(ordered[0], ordered[-1])


def total(ranges: Iterable[Interval]) -> Interval:
    low = high = mpq(0)
    for range_ in ranges:
        low, high = low + range_.low, high + range_.high
    return Interval(low, high)


def within(radius: mpq) -> Interval:
    return Interval(-radius, radius)


@dataclass(eq=False)
class Quantity:
    """A real number that depends on the argument, with what is known of it in one case."""

    name: str
    index: int  # it depends on earlier quantities only
    key: int  # the same in every case in which it has the same meaning
    range: Interval
    grid: int = NO_GRID  # it is a multiple of 2^grid
    is_float: bool = False  # it has at most 53 digits
    is_error: bool = False  # it is bounded as it stands, and never written in other terms
    is_given: bool = False  # its range is a hypothesis
    logarithm: "Quantity | None" = None  # n, if this is 2^n
    divisor: "Quantity | None" = None  # if this is about a quotient

    definition: "Polynomial | None" = None
    rounding: str = ""  # Gappa's name for what is applied to the definition, if anything is
    error: "Polynomial | None" = None  # itself less its definition
    expansion: "Polynomial | None" = None  # the definition, with what is linear in it written out
    enclosure: Interval | None = None  # of the definition
    cancels: bool = False  # the expansion gave a closer range than the definition
    small_terms: "Polynomial | None" = None  # the definition of an error, with nothing to cancel

    @property
    def is_index(self) -> bool:
        """A whole number that the proof brought in: an exponent, or a count of table lengths."""
        return self.grid >= 0 and not self.is_float


Monomial: TypeAlias = tuple[tuple[Quantity, int], ...]


def powers_of(monomial: Monomial) -> Monomial:
    return tuple((q, n) for q, n in monomial if q.logarithm)


def factors_of(monomial: Monomial) -> Monomial:
    return tuple((q, n) for q, n in monomial if not q.logarithm)


@functools.lru_cache(4096)
def product(a: Monomial, b: Monomial) -> Monomial:
    if not (a and b):
        return a or b
    powers = dict(a)
    for q, n in b:
        powers[q] = powers.get(q, 0) + n
    return tuple(sorted((f for f in powers.items() if f[1]), key=lambda f: f[0].index))


@functools.lru_cache(4096)
def _monomial_range(monomial: Monomial) -> Interval:
    ranges = (q.range.power(n) for q, n in monomial)
    return functools.reduce(Interval.times, ranges) if monomial else Interval(mpq(1), mpq(1))


def term_range(monomial: Monomial, c: mpq) -> Interval:
    low, high = _monomial_range(monomial)
    return Interval(c * low, c * high) if c > 0 else Interval(c * high, c * low)


def term_grid(monomial: Monomial, c: mpq) -> int:
    return grid_of(c) + sum(
        exponent_of(q.range.power(n).low) if q.logarithm else q.grid * n if n > 0 else NO_GRID
        for q, n in monomial
    )


class Polynomial:
    """A sum of terms with rational coefficients. Exponents may be negative."""

    def __init__(self, terms: Iterable[tuple[Monomial, mpq]] = ()) -> None:
        sums: dict[Monomial, mpq] = {}
        for monomial, c in terms:
            sums[monomial] = sums[monomial] + c if monomial in sums else c
        self.terms = {monomial: c for monomial, c in sums.items() if c}

    def __iter__(self) -> Iterator[tuple[Monomial, mpq]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __add__(self, other: "Operand") -> "Polynomial":
        return Polynomial([*self, *polynomial(other)])

    def __mul__(self, other: "Operand") -> "Polynomial":
        return Polynomial((product(a, b), c * d) for b, d in polynomial(other) for a, c in self)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Polynomial":
        return Polynomial((monomial, -c) for monomial, c in self)

    def __sub__(self, other: "Operand") -> "Polynomial":
        return self + -polynomial(other)

    def __rsub__(self, other: "Operand") -> "Polynomial":
        return -self + other

    def __truediv__(self, other: "Operand") -> "Polynomial":
        """By a single term."""
        ((monomial, c),) = polynomial(other)
        return self * Polynomial([(tuple((q, -n) for q, n in monomial), 1 / c)])

    @functools.cached_property
    def quantities(self) -> list[Quantity]:
        return list({q: None for monomial in self.terms for q, _ in monomial})

    @property
    def key(self) -> frozenset[object]:
        return frozenset((frozenset((q.key, n) for q, n in m), c) for m, c in self)

    @functools.cached_property
    def range(self) -> Interval:
        return total(term_range(*term) for term in self)

    @functools.cached_property
    def grid(self) -> int:
        return min((term_grid(*term) for term in self), default=ANY_GRID)


Operand: TypeAlias = Polynomial | Quantity | mpq | int | float


def polynomial(x: Operand) -> Polynomial:
    if isinstance(x, Polynomial):
        return x
    return Polynomial([(((x, 1),), mpq(1)) if isinstance(x, Quantity) else ((), mpq(x))])
