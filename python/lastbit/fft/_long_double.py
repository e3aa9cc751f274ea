"""Transforms in long double, as a formula over those in f64.

Bluestein's identity, 2jk = j^2 + k^2 - (k - j)^2, makes a transform a convolution with a chirp.
Both factors are cut into digits so short that f64 transforms convolve them exactly. What is left
is a few products in long double, which no processor fuses. So the bits depend only on that type's
format, and not on the C library.
"""

from collections.abc import Sequence
from math import factorial
from typing import Any

import numpy as np

from .._core import multiply
from .._launch import NUMPY
from .._lines import Array
from ._steps import FFT, IFFT, Step, along, fitted

ONE = np.longdouble(1)
BITS = np.finfo(np.longdouble).nmant + 1
PI = np.longdouble("3.14159265358979323846264338327950288420")
TERMS = 16  # of each series, which leave less than 2^-120 at pi / 4


def cispi(k: Array, n: int) -> Array:
    """exp(i pi k / n) for integers, by Taylor's series about the nearest multiple of pi / 2."""
    quarters = (4 * k + n) // (2 * n)
    x = PI * ((2 * k - quarters * n) / (2 * n * ONE))
    square, sine, cosine = x * x, 0 * x, 0 * x
    for j in range(TERMS, 0, -1):
        sine = square * (ONE / factorial(2 * j + 1) - sine)
        cosine = square * (ONE / factorial(2 * j) - cosine)
    turns: Array = np.array([1, 1j, -1, -1j])[quarters % 4]
    return turns * ((1 - cosine) + 1j * (x - x * sine))  # type: ignore[no-any-return]


def scale_for(n: int, halves: int) -> Any:
    return (ONE, np.sqrt(ONE / n), ONE / n)[halves]


def _fft(x: Array, size: int, is_inverse: bool = False) -> Array:
    step = Step(IFFT if is_inverse else FFT, x.ndim - 1, size)
    result: Array = along(NUMPY, step, x, "complex128", 1 / size if is_inverse else 1)
    return result


def _spectra_of_digits(x: Array, bits: int, count: int, size: int) -> list[Array]:
    """x, whose parts are at most 1, is nearly the sum of digit[d] 2^(-bits (d + 1))."""
    spectra = []
    for _ in range(count):
        x = x * 2**bits
        digit = np.rint(x)
        spectra.append(_fft(digit.astype(np.complex128), size))
        x = x - digit
    return spectra


def _convolution(x: Array, chirp: Array) -> Array:
    """The sums of x[j] chirp[|k - j|].

    An f64 convolution is within about 2^-53 13 log2(size) of the product of its factors' norms
    (Percival, 2003), and that product is at most 3 n 4^bits. So a sum of `count` of them is within
    1/2 of its integer. The digits go log2(n) bits past the type's, since n remainders are dropped.
    """
    n = len(chirp)
    size = 1 << (2 * n - 2).bit_length()
    bits = (36 - n.bit_length()) // 2
    count = -(-(BITS + n.bit_length() + 4) // bits)
    wrapped = np.concatenate([chirp, np.zeros(size - 2 * n + 1), chirp[:0:-1]])
    a, b = (_spectra_of_digits(factor, bits, count, size) for factor in (x, wrapped))
    total = np.zeros_like(x)
    for d in reversed(range(count)):
        spectrum: Any = sum(multiply(a[i], b[d - i]) for i in range(d + 1))
        total = total / 2**bits + np.rint(_fft(spectrum, size, True)[..., :n])
    return total / 4**bits  # type: ignore[no-any-return]


def _scaled(x: Array, exponent: Array) -> Array:
    result = np.empty_like(x)
    result.real, result.imag = np.ldexp(x.real, exponent), np.ldexp(x.imag, exponent)
    return result


def _complex(x: Array, is_inverse: bool, scale: Any) -> Array:
    """Along the last axis. A line that holds an infinity or a NaN becomes NaN."""
    n = x.shape[-1]
    largest = np.maximum(abs(x.real), abs(x.imag)).max(-1, keepdims=True)
    is_finite = np.isfinite(largest)
    exponent = np.frexp(np.where(is_finite, largest, 0))[1] + 1
    chirp = cispi(np.arange(n) ** 2 % (2 * n) * (1 if is_inverse else -1), n)
    terms = _scaled(np.where(is_finite, x, 0), -exponent) * chirp
    result = _scaled(_convolution(terms, chirp.conj()) * chirp * scale, exponent)
    return np.where(is_finite, result + 0, complex(np.nan, np.nan))


def lines(step: Step, x: Array, scale: Any) -> Array:
    kind, axis, n = step
    taken, given = kind.lengths(n)
    x = fitted(NUMPY, x, axis, taken, x.dtype.char).swapaxes(axis, -1).astype(np.clongdouble)
    if kind.row == "irfft":
        x.imag[..., [0] if n % 2 else [0, -1]] = 0
        x = np.concatenate([x, x[..., (n - 1) // 2 : 0 : -1].conj()], -1)
    y = _complex(x, kind.is_inverse, scale)[..., :given]
    if kind.row == "rfft":
        y.imag[..., [0] if n % 2 else [0, -1]] = 0
    return (y.real if kind.row == "irfft" else y).swapaxes(axis, -1).copy()


def transform(steps: Sequence[Step], x: Array, halves: int) -> Array:
    for step in steps:
        x = lines(step, x, scale_for(step.n, halves))
    return x
