"""The cosine and sine transforms of types 1 to 4, as formulas over the FFT.

Each works along the last axis of real lines, and has SciPy's definition: twice the sum of the
terms, save for the ends of types 1 and 3. The FFT applies the scale, and the complex products are
ours, since NumPy's fuse on some processors.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from .. import _core
from .._launch import NUMPY
from .._lines import Array
from . import _long_double
from ._arrays import input_type
from ._steps import FFT, IRFFT, RFFT, Kind, Step, along

SHORT = 32  # terms of a line, below which the lines are laid side by side
MOST_KEPT = 1 << 16  # twiddles in one table of the cache


def _is_long(x: Array) -> bool:
    return x.real.itemsize > 8


def _ufuncs(x: Array) -> Any:
    """Ours do not feel the processor's rounding mode, but they lack long double."""
    return np if _is_long(x) else _core


def _fft(kind: Kind, x: Array, n: int, scale: Any) -> Array:
    step = Step(kind, x.ndim - 1, n)
    if (dtype := input_type(kind, x.dtype)[1]) is None:
        return _long_double.lines(step, x, scale)
    result: Array = along(NUMPY, step, x, dtype, scale, x if kind is FFT else None)
    return result


def _new_twiddles(numerators: range, n: int, dtype: np.dtype[Any]) -> Array:
    k = np.arange(numerators.start, numerators.stop, numerators.step)
    if dtype.itemsize > 16:
        return _long_double.cispi(k, n)
    twiddles, turns = np.empty(len(k), dtype), _core.divide(k, n)
    twiddles.real, twiddles.imag = _core.cospi(turns), _core.sinpi(turns)
    return twiddles


_kept_twiddles = lru_cache(maxsize=16)(_new_twiddles)


def _turned(z: Array, first: int, step: int, n: int) -> Array:
    """Multiplies z[k] in place by exp(i pi (first + step k) / n)."""
    count = z.shape[-1]
    make = _kept_twiddles if count <= MOST_KEPT else _new_twiddles
    twiddles = make(range(first, first + step * count, step), n, z.dtype)
    return _ufuncs(z).multiply(z, twiddles, out=z)  # type: ignore[no-any-return]


def _complex(real: Array, count: int) -> Array:
    return np.empty_like(
        real, np.promote_types(real.dtype, np.complex64), shape=(*real.shape[:-1], count)
    )


def _cosine_1(x: Array, scale: Any) -> Array:
    """The transform of the even extension is real."""
    even = np.concatenate([x, x[..., -2:0:-1]], -1)
    return _fft(RFFT, even, even.shape[-1], scale).real.copy("K")


def _sine_1(x: Array, scale: Any) -> Array:
    """That of the odd extension is imaginary."""
    zero = np.zeros_like(x[..., :1])
    odd = np.concatenate([zero, -x, zero, x[..., ::-1]], -1)
    return _fft(RFFT, odd, odd.shape[-1], scale).imag[..., 1:-1].copy("K")


def _cosine_2(x: Array, scale: Any) -> Array:
    """Makhoul's method (1980). Take the even terms, and then the odd ones backwards. If V is their
    transform, then y[k] - i y[n - k] = 2 V[k] exp(-i pi k / 2n)."""
    n = x.shape[-1]
    y = np.concatenate([x[..., ::2], x[..., 1::2][..., ::-1]], -1)
    z = _turned(_fft(RFFT, y, n, 2 * scale), 0, -1, 2 * n)
    y[..., : n // 2 + 1] = z.real
    _ufuncs(x).subtract(0, z.imag[..., (n - 1) // 2 : 0 : -1], out=y[..., n // 2 + 1 :])
    return y


def _cosine_3(x: Array, scale: Any) -> Array:
    """The steps of type 2, backwards."""
    n = x.shape[-1]
    z, y = _complex(x, n // 2 + 1), np.empty_like(x)
    z.real, z.imag[..., 0] = x[..., : n // 2 + 1], 0
    np.negative(x[..., : (n - 1) // 2 : -1], out=z.imag[..., 1:])
    v = _fft(IRFFT, _turned(z, 0, 1, 2 * n), n, scale)
    y[..., ::2], y[..., 1::2] = v[..., : (n + 1) // 2], v[..., : (n - 1) // 2 : -1]
    return y


def _cosine_4(x: Array, scale: Any) -> Array:
    """For an even n, let Z be the transform of (x[2j] + i x[n - 1 - 2j]) exp(-i pi (4j + 1) / 4n).
    Then y[2k] - i y[n - 1 - 2k] = 2 Z[k] exp(-i pi k / n). For an odd n, y is every other term of
    type 2 at twice the length."""
    n = x.shape[-1]
    if n % 2:
        return _cosine_2(np.concatenate([x, np.zeros_like(x)], -1), scale)[..., 1::2].copy("K")
    z, y = _complex(x, n // 2), np.empty_like(x)
    z.real, z.imag = x[..., ::2], x[..., ::-2]
    z = _turned(_fft(FFT, _turned(z, -1, -4, 4 * n), n // 2, 2 * scale), 0, -1, n)
    y[..., ::2] = z.real
    _ufuncs(x).subtract(0, z.imag, out=y[..., ::-2])
    return y


def _alternated(x: Array) -> Array:
    """In place."""
    _ufuncs(x).subtract(0, x[..., 1::2], out=x[..., 1::2])
    return x


def _sine_2(x: Array, scale: Any) -> Array:
    return _cosine_2(_alternated(x.copy("K")), scale)[..., ::-1].copy("K")


def _sine_3(x: Array, scale: Any) -> Array:
    return _alternated(_cosine_3(x[..., ::-1], scale))


def _sine_4(x: Array, scale: Any) -> Array:
    return _alternated(_cosine_4(x[..., ::-1], scale))


# Each has its formula; what is added to n for half the period; and the terms of its input and of
# its result that weigh differently from the rest, unless it is made orthogonal.
Formula = Callable[[Array, Any], Array]
TRANSFORMS: dict[tuple[str, int], tuple[Formula, int, list[int], list[int]]] = {
    ("dct", 1): (_cosine_1, -1, [0, -1], [0, -1]),
    ("dct", 2): (_cosine_2, 0, [], [0]),
    ("dct", 3): (_cosine_3, 0, [0], []),
    ("dct", 4): (_cosine_4, 0, [], []),
    ("dst", 1): (_sine_1, 1, [], []),
    ("dst", 2): (_sine_2, 0, [], [-1]),
    ("dst", 3): (_sine_3, 0, [-1], []),
    ("dst", 4): (_sine_4, 0, [], []),
}


def transform(name: str, type: int, x: Array, halves: int, orthogonalize: bool) -> Array:
    """A new array. The scale counts the points of a whole period."""
    formula, added, heavy_inputs, heavy_results = TRANSFORMS[name, type]
    period, ufuncs = 2 * (x.shape[-1] + added), _ufuncs(x)
    if not period:
        raise ValueError("a cosine transform of type 1 needs at least two points")
    if x.shape[-1] < SHORT and x.strides[-1] == x.itemsize:
        x = np.asfortranarray(x)
    if orthogonalize and heavy_inputs:
        x = x.copy("K")
        x[..., heavy_inputs] = ufuncs.multiply(x[..., heavy_inputs], ufuncs.sqrt(x.dtype.type(2)))
    y = formula(x, (_long_double.scale_for if _is_long(x) else _core._scale_for)(period, halves))
    if orthogonalize and heavy_results:
        y[..., heavy_results] = ufuncs.divide(y[..., heavy_results], ufuncs.sqrt(x.dtype.type(2)))
    return y
