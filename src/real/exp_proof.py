import gmpy2

from exp_core_proof import EXP_OVERFLOW, natural_exponential
from prover.claims import Claim, either_sign

CLAIM = Claim(gmpy2.exp, natural_exponential, cuts=[-745.2, *either_sign(2**-6), EXP_OVERFLOW])
