import gmpy2

from log_core_proof import LOG_CUTS, logarithm
from prover.claims import Claim

CLAIM = Claim(gmpy2.log, lambda path: logarithm(path, path.x), cuts=LOG_CUTS)
