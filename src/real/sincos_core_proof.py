"""What the proofs of the sine and cosine share."""

import gmpy2

from prover.algebra import Polynomial
from prover.identity import Path
from prover.series import Series
from reduce_angle_proof import FIRST_HUGE, HALF_PI, angle, keep_off_multiples, steps

SIN = Series("sin(x)", gmpy2.cos, (-0.792, 0.792), (0, 1), "sin_poly", degree=3, step=2)
COS = Series("cos(x)", lambda x: -gmpy2.sin(x), (-0.792, 0.792), (1, 0, -0.5), "cos_poly", 4, 2)

# A CPU takes a short cut below the first cut. k is zero below the second and not from the third,
# and from the fourth the sine is plainly under x.
SINCOS_CUTS = [2.0**-60, 0.78, 0.79, 1.1, FIRST_HUGE]


def sine(path: Path, quarter_turns: int) -> Polynomial:
    """sin(x + quarter_turns pi/2)."""
    function = "reduce_huge" if path.is_rare else "reduce_in_steps"
    k, r = steps(path, function), path[f"{function}.return.r.hi"]
    _, quadrant = path.divided(k + quarter_turns, 2)
    rest = angle(path) - k * path.constant(HALF_PI)
    keep_off_multiples(path, k, rest, r)
    return path.series(COS if quadrant % 2 else SIN, rest, r) * (1 if quadrant < 2 else -1)
