"""The transforms' root-mean-square error, beside pocketfft's on the same random lines.

The reference is NumPy's transform in a wider type. pocketfft is called through NumPy's ufuncs,
since numpy.fft.fft would compute an f32 transform in f64.
With -s, this prints the manual's figures.
"""

import ctypes
import os
import platform

import numpy as np
import pytest
from numpy.fft import _pocketfft_umath as pocketfft

from helpers.shell import BUILD

C = ctypes.CDLL(BUILD / "liblastbit.so")
OPERATIONS = {"fft": 28, "rfft": 29, "irfft": 30}
TYPES = {"float32": 3, "float64": 4, "complex64": 5, "complex128": 6}
# Each kind of radix, both sides of the limits of a large one, and Bluestein's method with little
# padding and with much.
LONG = [4096, 6561, 15625, 16807, 44100, 65536, 4 * 331, 9 * 397, 16 * 521, 16 * 541, 128 * 199]
LONG += [2039, 4093, 4099, 2 * 8191, 65537]
if os.environ.get("LASTBIT_LONG_TRANSFORMS"):
    LONG += [1 << 18, 1 << 20, 1 << 22, 3**12, 10**6, 509**2, 1024 * 1021, 262_139, 1_048_573]


def peer(name, x, n):
    loop = f"rfft_n_{'odd' if n % 2 else 'even'}" if name == "rfft" else name
    dtype = x.real.dtype if name == "irfft" else np.result_type(x, 1j)
    y = np.empty((len(x), n // 2 + 1 if name == "rfft" else n), dtype)
    return getattr(pocketfft, loop)(x, x.real.dtype.type(1), out=y)


def ours(name, x, n, y):
    plan, pointer = ctypes.c_void_p(), ctypes.c_void_p
    kind = TYPES[x.dtype.name]
    assert not C.lb_fft_create(ctypes.byref(plan), OPERATIONS[name], kind, ctypes.c_int64(n))
    for a, b in zip(x, y, strict=True):
        arrays = pointer(a.ctypes.data), pointer(b.ctypes.data)
        assert not C.lb_fft_run(plan, *arrays, 0, ctypes.c_double(1))
    C.lb_fft_destroy(plan)
    return y


def errors(name, real, n):
    """Ours and pocketfft's, relative to the results, in units of half an epsilon."""
    parts = {"fft": 2 * n, "rfft": n, "irfft": n // 2 * 2 + 2}[name]
    x = np.random.default_rng(n).standard_normal((-(-4000 // n), parts)).astype(real)
    x = x if name == "rfft" else x.view(np.result_type(x, 1j))
    wider = np.float64 if real is np.float32 else np.longdouble
    exact, theirs = peer(name, x.astype(np.result_type(x, wider)), n), peer(name, x, n)
    unit = np.linalg.norm(exact) * np.finfo(real).eps / 2
    results = ours(name, x, n, np.empty_like(theirs)), theirs
    return [float(np.linalg.norm(y - exact) / unit) for y in results]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the bar is set by x86-64's pocketfft")
@pytest.mark.parametrize("real", [np.float32, np.float64])
@pytest.mark.parametrize("name", OPERATIONS)
def test_the_error_is_at_most_a_tenth_above_pocketfft(name, real):
    assert errors(name, real, 1)[0] == 0
    found = {n: errors(name, real, n) for n in [*range(2, 1025), *LONG]}
    ratios = {n: mine / theirs for n, (mine, theirs) in found.items()}
    worst, largest = max(ratios, key=ratios.get), max(found, key=lambda n: found[n][0])
    print(
        f"\n{name} {real.__name__}: {found[1024][0]:.1f} u at 1024, {found[largest][0]:.1f} u at "
        f"{largest}; over pocketfft's, {np.mean([*ratios.values()]):.2f} on average and "
        f"{ratios[worst]:.2f} at {worst}"
    )
    assert ratios[worst] <= 1.1, worst
