import gmpy2

from exp_core_proof import exponential, sixteenths
from prover.algebra import Polynomial
from prover.claims import Claim
from prover.identity import Path
from prover.series import Series

ROUNDER = 1.5 * 2**48
LOG_2 = gmpy2.const_log2()
EXP2M1 = Series(
    "2^x - 1", lambda x: LOG_2 * gmpy2.exp2(x), (-1 / 32, 1 / 32), (), "exp2_poly", degree=1
)


def identity(path: Path) -> Polynomial:
    if path.is_rare:
        k = 16 * (path["real_exp2_rare.shifted"] - ROUNDER)
        return exponential(path, path.x * path.constant(LOG_2), k, path["real_exp2_rare.r"])
    k = 16 * (path["exp2_normal.shifted"] - ROUNDER)
    return sixteenths(path, k) * (1 + path.series(EXP2M1, path.x - k / 16, path["exp2_normal.f"]))


CLAIM = Claim(gmpy2.exp2, identity, cuts=[-1075.1, -1 / 32, 1 / 32, 1024])
