import gmpy2

from exp_core_proof import exponential
from prover.algebra import Polynomial
from prover.claims import Claim, either_sign, first_above
from prover.identity import ROUNDER, Path


def identity(path: Path) -> Polynomial:
    k = path["exp10_shifted.return"] - ROUNDER
    return exponential(path, path.x * path.constant(gmpy2.log(10)), k, path["exp10_rest.return"])


OVERFLOW = first_above(1024 * gmpy2.log10(2))
CLAIM = Claim(gmpy2.exp10, identity, cuts=[-323.7, *either_sign(2**-7), OVERFLOW])
