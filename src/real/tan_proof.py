import gmpy2

from prover.claims import Claim
from prover.identity import Path, Ratio
from prover.series import Series
from reduce_angle_proof import FIRST_HUGE, HALF_PI, HUGE, angle, keep_off_multiples, steps

TAN = Series("tan(x)", lambda x: gmpy2.sec(x) ** 2, (-0.105, 0.105), (0, 1), "tan_poly", 3, 2)


def identity(path: Path) -> Ratio:
    """tan x = (s + c t) / (c - s t), with t = tan(x - n pi - atan2(s, c))."""
    k, r = steps(path, "reduce_in_steps"), path["tan_of.a.r.hi"]
    k += 8 * steps(path, "reduce_huge") if path.is_rare else 0
    n, _ = path.divided(k, 4)
    s, c = path.number("tan_of.row.0"), path.number("tan_of.row.1")
    rest = angle(path) - 2 * n * path.constant(HALF_PI) - path.constant(gmpy2.atan2(s, c))
    if s * c == 0:
        keep_off_multiples(path, k, rest, r)
    t = path.near(path.double_word("tan_of.t"), path.series(TAN, rest, r))
    above = path.near(path.double_word("tan_of.above"), path.constant(s) + path.constant(c) * t)
    under = path.near(path.double_word("tan_of.under"), path.constant(c) - path.constant(s) * t)
    return Ratio(above, under)


# k is zero below the first cut, and not zero from the second.
CLAIM = Claim(
    gmpy2.tan,
    identity,
    is_monotonic=False,
    parity=-1,
    cuts=[0.098, 0.099, FIRST_HUGE],
    lemmas=[HUGE],
)
