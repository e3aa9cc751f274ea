"""What the proofs of the exponentials share."""

import gmpy2
from gmpy2 import mpfr

from prover.algebra import Polynomial
from prover.claims import first_above
from prover.identity import ROUNDER, Path
from prover.series import Series

EXP_OVERFLOW = first_above(1024 * gmpy2.const_log2())
EXPM1 = Series("expm1(x)", gmpy2.exp, (-0.0218, 0.0218), (0, 1), "exp_poly", degree=2)


def sixteenths(path: Path, k: Polynomial) -> Polynomial:
    """2^(k/16)."""
    n, j = path.divided(k, 4)
    return path.two_to(n) * path.constant(gmpy2.exp2(mpfr(j) / 16))


def exponential(path: Path, x: Polynomial, k: Polynomial, r: Polynomial) -> Polynomial:
    """e^x = 2^(k/16) e^(x - k log(2)/16), where r is about the second exponent."""
    rest = x - k * path.constant(gmpy2.const_log2() / 16)
    return sixteenths(path, k) * (1 + path.series(EXPM1, rest, r))


def natural_exponential(path: Path) -> Polynomial:
    k = path["exp_reduce.shifted"] - ROUNDER
    return exponential(path, path.x, k, path["exp_reduced_from.r"])
