import gmpy2

from exp_core_proof import EXP_OVERFLOW, natural_exponential
from prover.claims import Claim, either_sign

# k is zero below the first cut, and within 16 of zero below the last.
CUTS = either_sign(0.02, 0.022, 0.68, 1.37)
CLAIM = Claim(gmpy2.expm1, lambda path: natural_exponential(path) - 1, cuts=[*CUTS, EXP_OVERFLOW])
