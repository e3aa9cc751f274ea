"""The BLAS and LAPACK of lastbit, with the same bits everywhere."""

import ctypes
import functools
from pathlib import Path

__all__ = ["PATH", "library"]

PATH = Path(__file__).with_name("liblastbit_lapack.so")


@functools.cache
def library() -> ctypes.CDLL:
    """The routines under their Fortran and CBLAS names, such as `dgesv_` and `cblas_dgemm`.

    Those with 64-bit integers are named as `dgesv_64_` is. A bad argument prints a line, sets
    `info` and returns. The library calls no other BLAS, and no other library sees its names.
    """
    return ctypes.CDLL(str(PATH), ctypes.RTLD_LOCAL)
