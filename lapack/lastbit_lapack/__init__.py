"""The BLAS and LAPACK of lastbit, with the same bits everywhere."""

import ctypes
import functools
from pathlib import Path
from typing import Any

__all__ = ["PATH", "library"]

PATH = Path(__file__).with_name("liblastbit_lapack.so")


class _Library(ctypes.CDLL):
    """The file has each routine under the prefix with which NumPy's and SciPy's wheels call it."""

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(name if name.startswith("lb_") else f"scipy_{name}")


@functools.cache
def library() -> ctypes.CDLL:
    """The routines under their Fortran and CBLAS names, such as `dgesv_` and `cblas_dgemm`.

    Those with 64-bit integers are named as `dgesv_64_` is. A bad argument prints a line, sets
    `info` and returns. The library calls no other BLAS, and no other library sees its names.
    """
    return _Library(str(PATH), ctypes.RTLD_LOCAL)
