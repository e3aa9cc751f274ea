import math

import gmpy2

from log_core_proof import logarithm
from prover.claims import Claim, either_sign

# 1 + x is exact below -1/2. It rounds to 1 between -2^-54 and 2^-53, where the error peaks.
CUTS = [-1, math.nextafter(-1, 0), -0.5, -(2.0**-54), math.nextafter(2.0**-53, 1)]
CUTS += [*either_sign(1 / 64), 1, 4, 2.0**32, 2.0**64]
CLAIM = Claim(
    gmpy2.log1p,
    lambda path: logarithm(path, 1 + path.x),
    cuts=CUTS,
    halves_argument=True,
    octaves=(4, math.inf),
)
