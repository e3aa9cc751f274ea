"""The ufuncs beside the C array calls and beside NumPy's own: numpy_ufuncs.py LIBLASTBIT_SO."""

import ctypes
import sys
import warnings
from functools import partial

import numpy as np
from numpy.typing import NDArray
from turns import best_seconds

import lastbit

COUNT = 100_000
REAL = "add exp exp:masks exp:nan log log:relu sin asinh mul:3 pow:2 pow:0.5 pow:-1"
CASES: dict[str, tuple[type[np.inexact], str]] = {
    "f32": (np.float32, REAL),
    "f64": (np.float64, REAL),
    "cf32": (np.complex64, "div sqrt log log:nan asinh"),
    "cf64": (np.complex128, "div sqrt log log:nan asinh"),
}
# The share of the first argument that each kind of untidy data replaces, and with what.
UNTIDY = {"masks": (0.5, -1e9), "nan": (0.05, np.nan), "relu": (0.5, 0.0)}
RANDOM = np.random.default_rng(1)


def ordinary(dtype: type[np.inexact]) -> NDArray[np.inexact]:
    if np.dtype(dtype).kind == "c":
        return RANDOM.uniform(-4, 4, 2 * COUNT).view(np.complex128).astype(dtype)
    return RANDOM.uniform(0.1, 4, COUNT).astype(dtype)


def measure(library: ctypes.CDLL, case: str, kind: str, dtype: type[np.inexact]) -> list[float]:
    """A case is a function, with a kind of untidy data or a scalar second argument."""
    name, _, variant = case.partition(":")
    ours = getattr(lastbit, name)
    arrays = [ordinary(dtype) for _ in range(ours.nargs)]
    operands: list[object] = [*arrays]
    if variant in UNTIDY:
        share, value = UNTIDY[variant]
        arrays[0][RANDOM.random(COUNT) < share] = value
    elif variant:
        operands[1] = arrays[1][:] = float(variant)
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays]
    in_c = partial(library[f"lb_{name}_{kind}_array"], ctypes.c_size_t(COUNT), *pointers)
    theirs = getattr(np, ours.__name__)
    times = best_seconds(partial(ours, *operands), in_c, partial(theirs, *operands))
    return [seconds / COUNT * 1e9 for seconds in times]


def main(library: ctypes.CDLL) -> None:
    warnings.simplefilter("ignore")  # they are still found, as under NumPy's default settings
    print(f"ns an element, on {lastbit.backend()}, with NumPy {np.__version__}")
    print(f"{'':15} {'ufunc':>7} {'C':>7} {'NumPy':>7} {'over C':>7} {'faster':>7}")
    for kind, (dtype, cases) in CASES.items():
        for case in cases.split():
            mine, c, numpy = measure(library, case, kind, dtype)
            times = f"{mine:7.2f} {c:7.2f} {numpy:7.2f}"
            print(f"{case:9} {kind:5} {times} {mine / c - 1:7.0%} {numpy / mine:6.2f}x")


if __name__ == "__main__":
    main(ctypes.CDLL(sys.argv[1]))
