"""Whole calls of lastbit.fft beside numpy.fft, and of the back end beside SciPy, on one thread."""

from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
import scipy.fft
from turns import best_seconds

import lastbit

LENGTHS = [64, 67, 100, 256, 1000, 1009, 4096, 10007, 44100, 65537, 1 << 20]
OF_SCIPY: list[tuple[str, tuple[int, ...], dict[str, Any]]] = [
    ("rfft", (1000, 512), {}),
    ("fft2", (16, 16), {}),
    ("dct", (64,), {}),
    *(("dct", (1000, 257 if type == 1 else 256), {"type": type}) for type in (1, 2, 3, 4)),
    ("dctn", (512, 512), {}),
    ("dctn", (4096, 8, 8), {"axes": (1, 2)}),
]


def numbers(dtype: Any, *shape: int) -> Any:
    parts = np.random.default_rng(1).standard_normal((2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def race(label: str, ours: Callable[[], Any], theirs: Callable[[], Any]) -> float:
    mine, peer = (1e6 * seconds for seconds in best_seconds(ours, theirs))
    print(f"{label:44} {mine:9.2f} {peer:9.2f} {peer / mine:7.2f}x")
    return peer / mine


def beside_numpy(name: str, x: Any, **options: Any) -> float:
    ours, theirs = (partial(getattr(m.fft, name), x, **options) for m in (lastbit, np))
    return race(f"{name} {x.dtype} {x.shape}", ours, theirs)


def through(backend: Any, name: str, x: Any, options: dict[str, Any]) -> Any:
    with scipy.fft.set_backend(backend):
        return getattr(scipy.fft, name)(x, **options)


def main() -> None:
    lastbit.set_threads(1)
    print(f"on {lastbit.backend()}, with NumPy {np.__version__} and SciPy {scipy.__version__}")
    print(f"{'microseconds':44} {'lastbit':>9} {'peer':>9} {'faster':>8}")
    for name, dtype in (("fft", np.complex128), ("rfft", np.float64)):
        ratios = [beside_numpy(name, numbers(dtype, n)) for n in LENGTHS]
        print(f"{'geometric mean':64} {geometric_mean(ratios):7.2f}x")
    beside_numpy("fft2", numbers(np.complex128, 1024, 1024))
    beside_numpy("fft", numbers(np.clongdouble, 1024))
    for name, shape, options in OF_SCIPY:
        x = numbers(np.float64, *shape)
        ours, theirs = (partial(through, b, name, x, options) for b in (lastbit.fft, "scipy"))
        race(f"scipy.fft.{name} {shape} {options or ''}", ours, theirs)


if __name__ == "__main__":
    main()
