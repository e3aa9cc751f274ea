"""What is known of a value once it is rounded to f64."""

from collections.abc import Hashable

from gmpy2 import mpq

from .algebra import (
    DIGITS,
    LEAST,
    LEAST_NORMAL,
    NO_GRID,
    OVERFLOW,
    Interval,
    Polynomial,
    exponent_of,
    factors_of,
    grid_of,
    last_place,
    nearest,
    polynomial,
    powers_of,
    term_range,
    two_to,
    within,
)
from .case import Case, DoubtError


def scale_of(p: Polynomial) -> Polynomial:
    """The powers of two with variable exponents that p is about proportional to, or else 1."""
    if any(q.logarithm for q in p.quantities):
        largest, _ = max(p, key=lambda term: term_range(*term).most)
        scale = Polynomial([(powers_of(largest), mpq(1))])
        if (p / scale).range.most * scale.range.high <= 4 * p.range.most:
            return scale
    return polynomial(1)


def rounded(case: Case, p: Polynomial, is_exact: bool = False) -> Polynomial:
    """p rounded to f64. `is_exact` says that by some theorem it is a float already.

    A power of two with a variable exponent is taken outside of the rounding, so that one case
    covers all of its octaves. Underflow is then a small unknown addition to the operand.
    """
    if not p.quantities:
        _require_finite(case, p)
        return polynomial(nearest(p.range.low))
    if is_float(p):
        return p
    scale = scale_of(p)
    meaning = ("rounded", p.key, scale.key)
    value = case.known(meaning)
    if value is None:
        value = _rounded_in_scale(case, meaning, p / scale, scale, is_exact)
    _require_finite(case, value * scale)
    return value * scale


def _rounded_in_scale(
    case: Case, meaning: Hashable, p: Polynomial, scale: Polynomial, is_exact: bool
) -> Polynomial:
    range_, facts = case.enclosure(p)
    least, rounding = (NO_GRID, "wide") if scale.quantities else (LEAST, "double")
    on_grid = p.grid + scale.grid >= LEAST
    fits = on_grid and range_.most <= two_to(p.grid + DIGITS)
    if fits and all(q.is_index for q in p.quantities):
        return p
    if is_exact or fits:
        if not facts["expansion"].quantities:
            return polynomial(range_.low)
        q = case.new(meaning, "v", range_, is_float=True, **facts)
        case.exact_steps += [] if is_exact else [q]
        return case.value_of(q)

    if scale.quantities and not on_grid and range_.least * scale.range.low < LEAST_NORMAL:
        loss = within(two_to(LEAST - 1) / scale.range.low)
        p += case.unknown(("underflow", meaning), "u", loss, is_error=True)
        range_, facts = case.enclosure(p)
    ends = Interval(nearest(range_.low, least), nearest(range_.high, least))
    if ends.width == 0:
        return polynomial(ends.low)
    facts["grid"] = max(facts["grid"], least)
    q = case.new(meaning, "v", ends, is_float=True, rounding=rounding, **facts)
    below_most = range_.most * (1 - two_to(-2 * DIGITS))
    half_ulp = two_to(min(last_place(below_most, least), last_place(q.range.most, least)) - 1)
    error = case.new(
        ("error", meaning), "d", within(half_ulp), is_error=True, definition=polynomial(q) - p
    )
    q.error = polynomial(error)
    q.expansion = facts["expansion"] + error
    if len(p) == 1:
        divisors = (f if n < 0 else f.divisor for f, n in factors_of(next(iter(p.terms))))
        q.divisor = next(filter(None, divisors), None)
    return case.value_of(q)


def is_float(p: Polynomial) -> bool:
    """Whether p is plainly one: a float that a power of two has scaled without loss."""
    if len(p) != 1:
        return False
    ((monomial, c),) = p
    factors = factors_of(monomial)
    if factors and (len(factors) > 1 or factors[0][1] != 1 or not factors[0][0].is_float):
        return False
    digits = exponent_of(c) - grid_of(c) + 1
    in_range = p.range.most < OVERFLOW and (p.grid >= LEAST or p.range.least >= LEAST_NORMAL)
    return in_range and digits <= (1 if factors else DIGITS)


def _require_finite(case: Case, p: Polynomial) -> None:
    if p.range.most > OVERFLOW * (1 - two_to(-DIGITS)):
        for q in p.quantities:
            if q.logarithm:
                case.bisect(q.logarithm)
        raise DoubtError("a step may overflow")
