"""The BLAS: a table of its routines, and the entry points that are made from it."""

from . import entries, level1, level2, level3
from .rows import Routine

# LAPACK has it, and so it is in liblastbit_linalg alone.
POTRF = Routine("potrf", "spotrf dpotrf cpotrf zpotrf", "layout uplo n &a lda", "info", lda="n")


def files() -> dict[str, str]:
    blas = [*level1.ROUTINES, *level2.ROUTINES, *level3.ROUTINES]
    return {
        "blas/routines.h": entries.declarations([*blas, POTRF]),
        "blas/entries.c": entries.definitions(blas),
        "blas/potrf_entries.c": entries.definitions([POTRF]),
    }
