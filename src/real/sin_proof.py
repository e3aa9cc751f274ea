import gmpy2

from prover.claims import Claim
from reduce_angle_proof import HUGE
from sincos_core_proof import SINCOS_CUTS, sine

CLAIM = Claim(
    gmpy2.sin,
    lambda path: sine(path, 0),
    is_monotonic=False,
    parity=-1,
    cuts=SINCOS_CUTS,
    lemmas=[HUGE],
)
