"""The transforms beside NumPy's and FFTW's, on one thread: fft.py BUILD [PART...]

It needs Debian's libfftw3-dev. A part is an operation and a precision, such as fft:f64, irfft:f32
or square:f64. FFTW measures its plans, which takes minutes, so they are kept in BUILD. NumPy
transforms a batch of short lines in one call, which spares it the time of Python. The others take
one line in each call. NumPy's ufuncs are called directly, since numpy.fft.fft would take f32
through the slower loop of f64.
"""

import ctypes
import sys
import time
from collections.abc import Callable
from ctypes import byref, c_double, c_int, c_int64, c_long, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.fft import _pocketfft_umath as pocketfft  # type: ignore[attr-defined]
from numpy.typing import NDArray

LENGTHS = {
    "powers": [1 << k for k in (6, 7, 8, 9, 10, 12, 14, 16, 18, 20)],
    "composites": [100, 243, 400, 1000, 1001, 3600, 15625, 44100, 100_000, 1_000_000],
    "primes": [67, 127, 251, 509, 1009, 4099, 16381, 65537, 262_139, 1_048_573],
}
SIDE = 1024
OPERATIONS = {"fft": 28, "rfft": 29, "irfft": 30}
TYPES = {"float32": 3, "float64": 4, "complex64": 5, "complex128": 6}
FFTW_FORWARD, FFTW_MEASURE, FFTW_PRESERVE_INPUT = -1, 0, 16
BUILD = Path(sys.argv[1]).resolve()
LOOPS = ctypes.CDLL(str(BUILD / "libfft_loops.so"))  # and through it, liblastbit


class Tensor(ctypes.Structure):
    _fields_ = (
        *(("data", c_void_p), ("type", c_int), ("axes", c_int)),
        *(("shape", c_void_p), ("strides", c_void_p), ("offset", c_int64)),
    )


class Request(ctypes.Structure):
    _fields_ = (("operation", c_int), ("operands", Tensor * 8), ("attributes", c_double * 16))


def address(x: NDArray[Any]) -> c_void_p:
    return c_void_p(x.ctypes.data)


def aligned(shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    size = int(np.prod(shape)) * dtype.itemsize
    room = np.zeros(size + 64, np.uint8)
    return room[-room.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


def fftw(bits: str, count: int, kind: str, *arguments: object) -> Callable[[], object]:
    """`count` runs of a measured plan."""
    name = "fftwf" if bits == "f32" else "fftw"
    library = ctypes.CDLL(f"lib{name.replace('fftw', 'fftw3')}.so.3")
    wisdom = bytes(BUILD / f"{name}.wisdom")
    library[f"{name}_import_wisdom_from_filename"](wisdom)
    planner = library[f"{name}_plan_dft{kind}"]
    planner.restype = c_void_p
    plan = c_void_p(planner(*arguments, FFTW_MEASURE | FFTW_PRESERVE_INPUT))
    library[f"{name}_export_wisdom_to_filename"](wisdom)
    execute = library[f"{name}_execute"]
    return lambda: LOOPS.repeat_fftw(c_long(count), execute, plan)


def race(x: NDArray[Any], y: NDArray[Any], *contenders: Callable[[], object]) -> list[float]:
    """They take turns on the same arrays, and each keeps its best time. They must agree."""
    parts = x.view(x.real.dtype)
    parts[...] = np.random.default_rng(1).standard_normal(parts.shape)
    results = []
    for run in contenders:
        y[...] = 0
        run()
        results.append(y[0].copy())
    assert all(np.linalg.norm(r - results[0]) < 1e-5 * np.linalg.norm(r) for r in results)
    best, turns, deadline = [np.inf] * len(contenders), 0, time.perf_counter() + 0.1
    while (turns := turns + 1) <= 3 or time.perf_counter() < deadline:
        for i, run in enumerate(contenders):
            for _ in range(2):
                start = time.perf_counter()
                run()
                best[i] = min(best[i], time.perf_counter() - start)
    return best


def line(name: str, bits: str, n: int) -> list[float]:
    real = np.dtype(bits.replace("f", "float"))
    whole, half = (n, np.result_type(real, 1j)), (n // 2 + 1, np.result_type(real, 1j))
    sides = {"fft": (whole, whole), "rfft": ((n, real), half), "irfft": (half, (n, real))}[name]
    lines, count = max(16384 // n, 1), max(131072 // n, 1)
    x, y = (aligned((lines, length), dtype) for length, dtype in sides)
    plan = c_void_p()
    assert not LOOPS.lb_fft_create(byref(plan), OPERATIONS[name], TYPES[x.dtype.name], c_int64(n))
    kind = {"fft": "_1d", "rfft": "_r2c_1d", "irfft": "_c2r_1d"}[name]
    loop = getattr(pocketfft, f"rfft_n_{'odd' if n % 2 else 'even'}" if name == "rfft" else name)
    ours, numpy, theirs = race(
        x,
        y,
        lambda: LOOPS.repeat_ours(c_long(count), plan, address(x), address(y)),
        lambda: loop(x, real.type(1), out=y),
        fftw(bits, count, kind, n, address(x), address(y), *[FFTW_FORWARD] * (name == "fft")),
    )
    LOOPS.lb_fft_destroy(plan)
    return [ours / count, numpy / lines, theirs / count]


def square(bits: str) -> list[float]:
    """The rows, and then the columns in place."""
    dtype = np.result_type(np.dtype(bits.replace("f", "float")), 1j)
    x, y = aligned((SIDE, SIDE), dtype), aligned((SIDE, SIDE), dtype)
    shape, turned = np.array([SIDE, SIDE], np.int64), np.array([1, SIDE], np.int64)

    def request(source: NDArray[Any], strides: c_void_p | None) -> Request:
        sides = (
            Tensor(address(a), TYPES[dtype.name], 2, address(shape), strides) for a in (source, y)
        )
        return Request(OPERATIONS["fft"], tuple(sides))

    requests = request(x, None), request(y, address(turned))
    one = x.real.dtype.type(1)
    return race(
        x,
        y,
        lambda: [LOOPS.lb_compute(byref(r)) for r in requests],
        lambda: pocketfft.fft(pocketfft.fft(x, one, out=y).T, one, out=y.T),
        fftw(bits, 1, "_2d", SIDE, SIDE, address(x), address(y), FFTW_FORWARD),
    )


def show(title: object, seconds: list[float]) -> NDArray[np.float64]:
    ratios = np.array([s / seconds[0] for s in seconds[1:]])
    print(f"{title:>14}", *(f"{1e6 * s:10.3f}" for s in seconds), *(f"{r:8.2f}" for r in ratios))
    return ratios


def main() -> None:
    parts = [f"{name}:{bits}" for name in ("fft", "rfft", "square") for bits in ("f64", "f32")]
    LOOPS.lb_set_threads(1)
    LOOPS.lb_backend.restype = ctypes.c_char_p
    print(f"lastbit on {LOOPS.lb_backend().decode()}, and NumPy {np.__version__}.")
    print("Times are in microseconds. A ratio is the peer's time over ours.")
    for part in sys.argv[2:] or parts:
        name, bits = part.split(":")
        print(
            f"\n{part:14}", *(f"{c:>10}" for c in ("lastbit", "NumPy", "FFTW")), "   NumPy     FFTW"
        )
        if name == "square":
            show(f"{SIDE} x {SIDE}", square(bits))
            continue
        groups = {key: [show(n, line(name, bits, n)) for n in ns] for key, ns in LENGTHS.items()}
        groups["all"] = [ratios for group in groups.values() for ratios in group]
        for key, group in groups.items():
            means = np.exp(np.log(group).mean(0))
            print(f"{'geometric mean of ' + key:>47}", *(f"{r:8.2f}" for r in means))
        print(f"{'least':>47}", *(f"{r:8.2f}" for r in np.min(groups["all"], 0)))


main()
