"""SciPy's fast Hankel transform, which is Hamilton's FFTLog (2000), as a formula in f64.

It multiplies the spectrum of a sequence by u = 2^q (2 / kr)^(2iy) Gamma(a + iy) / Gamma(b - iy), at
y = pi m / (n dln). Here q is the bias, ln kr the offset, and a and b are (mu + 1 +- q) / 2.
"""

import math
import warnings
from typing import Any

import numpy as np

from .._core import divide, exp, exp2, gammasgn, lgamma, log, multiply, polar, reciprocal
from .._lines import Array
from ._arrays import real_type
from ._numpy import irfft, rfft

LOG_2, LOG_2_PI = 0.6931471805599453, 1.8378770664093456

# B(2k) / (2k (2k - 1)), from the last. Where Re z >= FAR, the next term is below 2^-59.
STIRLING = [43867 / 244188, -3617 / 122400, 1 / 156, -691 / 360360, 1 / 1188]
STIRLING += [-1 / 1680, 1 / 1260, -1 / 360, 1 / 12]
FAR = 9


def _complex(real: Any, imag: Array) -> Array:
    z = np.empty(imag.shape, np.complex128)
    z.real, z.imag = real, imag
    return z


def _log_gamma(x: float, y: Array) -> Any:
    """A logarithm of Gamma(x + iy), for y other than 0."""
    if x < 0:  # Gamma(z) Gamma(1 - z) = 2 pi i exp(i pi z) / (exp(2 pi i z) - 1), for y > 0
        angle, size = math.pi * math.fmod(x, 2), math.pi * abs(y)
        product = _complex(LOG_2_PI - size, np.full_like(y, angle + math.pi / 2))
        product -= log(exp(_complex(-2 * size, np.full_like(y, 2 * angle))) - 1)
        return np.where(y < 0, product.conj(), product) - _log_gamma(1 - x, -y)
    shift = max(0, math.ceil(FAR - x))
    z, series = _complex(x + shift, y), np.zeros_like(y)
    inverse = reciprocal(z)
    square = multiply(inverse, inverse)
    for coefficient in STIRLING:
        series = multiply(series, square) + coefficient
    far = multiply(z - 0.5, log(z)) - z + LOG_2_PI / 2 + multiply(series, inverse)
    return far - sum(log(_complex(x + k, y)) for k in range(shift))


def _gamma_ratio(a: float, b: float) -> Any:
    """Between two poles, it is the ratio of their residues."""
    is_pole = [x <= 0 and x == math.floor(x) for x in (a, b)]
    if all(is_pole):
        return (-1 if (a - b) % 2 else 1) * _gamma_ratio(1 - b, 1 - a)
    if any(is_pole):
        return math.inf if is_pole[0] else 0
    return gammasgn(a) * gammasgn(b) * exp(lgamma(a) - lgamma(b))


def _coefficients(n: int, dln: float, mu: float, offset: float, bias: float) -> Array:
    a, b = (mu + 1 + bias) / 2, (mu + 1 - bias) / 2
    y = np.arange(1, n // 2 + 1) * (math.pi / (n * dln))
    above, below = _log_gamma(a, y), _log_gamma(b, y)
    size = exp(above.real - below.real + bias * LOG_2)
    u = polar(size, above.imag + below.imag + y * (2 * (LOG_2 - offset)))
    if n % 2 == 0:
        u.imag[-1] = 0
    return np.concatenate([[exp2(bias) * _gamma_ratio(a, b)], u])


def transform(
    is_inverse: bool, x: Array, dln: float, mu: float, offset: float, bias: float
) -> Array:
    """Along the last axis. As in SciPy, f32 stays f32 unless there is a bias."""
    dln, mu, offset, bias = map(float, (dln, mu, offset, bias))
    if not all(map(math.isfinite, (dln, mu, offset, bias))) or not dln:
        raise ValueError("dln, mu, offset and bias must be finite, and dln must not be 0")
    if real_type(x.dtype).itemsize > 8:
        raise TypeError("the Hankel transform is computed in f64: convert the long doubles first")
    n = x.shape[-1]
    places = (np.arange(n) - (n - 1) / 2) * dln
    weights = [exp(-bias * places), exp(-bias * (places + offset))] if bias else []
    before, after = (weights[::-1] if is_inverse else weights) or (None, None)
    apply = divide if is_inverse else multiply

    spectrum = rfft(x if before is None else apply(x, before))
    u = _coefficients(n, dln, mu, offset, bias)
    is_singular = u[0] == 0 if is_inverse else np.isinf(u[0])
    if is_singular:
        what = "singular inverse transform" if is_inverse else "singular transform"
        warnings.warn(f"{what}: its constant term is dropped, so try another bias", stacklevel=4)
        u[0] = np.inf if is_inverse else 0
    apply(spectrum, u.conj() if is_inverse else u, out=spectrum)
    y: Array = irfft(spectrum, n)[..., ::-1]
    return y if after is None else apply(y, after)
