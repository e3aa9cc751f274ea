import gmpy2

from prover.algebra import Polynomial
from prover.claims import Claim
from prover.identity import Path, Ratio
from prover.series import Series

ATAN = Series("atan(x)", lambda x: 1 / (1 + x * x), (-0.111, 0.111), (0, 1), "atan_near_poly", 3, 2)


def identity(path: Path) -> Polynomial:
    """atan x = atan c + atan((x - c) / (1 + c x)), for x, c >= 0."""
    pivot, t = path.number("real_atan.pivot.0"), path["real_atan.t"]
    assert pivot >= 0
    c = path.constant(pivot)
    denominator = path.near(path["real_atan.denominator"], 1 + c * path.x)
    rest = path.near(t, Ratio(path.x - c, denominator))
    return path.constant(gmpy2.atan(pivot)) + path.series(ATAN, rest, t)


# The pivots go by binade, and the argument is clamped at 2^59.
CUTS = [2.0**e for e in (*range(-4, 5), 59)]
CLAIM = Claim(gmpy2.atan, identity, parity=-1, cuts=CUTS, octaves=(16, 2**59), halves_argument=True)
