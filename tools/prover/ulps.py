"""From a result and its exact value to a bound in ulps."""

import math

import gmpy2
from gmpy2 import mpfr, mpq

from .algebra import (
    LEAST,
    LEAST_NORMAL,
    NO_GRID,
    OVERFLOW,
    Polynomial,
    factors_of,
    last_place,
    polynomial,
    two_to,
)
from .case import DoubtError
from .evaluation import Real, is_special
from .identity import Path, Ratio
from .recording import bits_of
from .rounding import is_float


def is_within(y: float, exact: list[mpfr], bound: mpq) -> bool:
    """Whether y is faithful, and within the bound, for every value between the exact ones."""
    if math.isnan(y) or any(map(gmpy2.is_nan, exact)):
        return bits_of(y) == bits_of(math.nan) and all(map(gmpy2.is_nan, exact))
    if any(gmpy2.is_signed(t) != (math.copysign(1, y) < 0) for t in exact):
        return False
    if math.isinf(y):
        return all(abs(t) >= OVERFLOW for t in exact)
    least = max(min(abs(y), *map(abs, exact)), LEAST_NORMAL)
    return all(abs(t - y) < bound * two_to(last_place(mpq(least))) for t in exact)


def _before_rounding(y: Polynomial) -> tuple[Polynomial, Polynomial, int] | None:
    """If y is a power of two times a rounded z: z, that power, and log2 of z's least ulp."""
    if not is_float(y) or not (factors := factors_of(next(iter(y.terms)))):
        return None
    ((q, _),) = factors
    scale, z = y / q, q.definition if q.rounding and q.definition else polynomial(q)
    if q.rounding != "wide" and not scale.quantities and scale.range.least == 1:
        return z, scale, LEAST
    if q.rounding == "double" and q.range.least < LEAST_NORMAL:
        return None
    return z, scale, NO_GRID


def require_within(path: Path, y: Real, exact: Polynomial | Ratio, bound: mpq) -> None:
    """The error is bounded before the last rounding, which adds half an ulp. The ulp is taken at
    the lesser of that value and the exact one, so the result is faithful too."""
    if is_special(y):
        raise DoubtError("the result is not finite")
    last_step = _before_rounding(polynomial(y))
    z, scale, least = last_step or (polynomial(y), polynomial(1), LEAST)
    size = path.case.named(z, "y").range
    top, bottom = exact if isinstance(exact, Ratio) else (exact, None)
    beside = max(size.least, LEAST_NORMAL if least == LEAST else 0)
    error = path.error(z * (bottom or 1) - top / scale, beside, bottom).range.most
    ulps = error / two_to(last_place(max(size.least - error, mpq(0)), least))
    ulps += mpq(1, 2) if last_step else 0
    if ulps >= bound:
        reason = (
            f"the error may be {mpfr(ulps):.3f} ulp" if ulps < 1000 else "the error is unbounded"
        )
        raise DoubtError(reason, spans_octaves=size.most > 4 * size.least)
