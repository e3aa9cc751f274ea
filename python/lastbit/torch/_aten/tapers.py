"""Rules for the windows of signal processing, which are computed on the host in f64.

A window that ends at point n is a function of m = min(i, n - i), so it is exactly symmetric. The
sums of cosines are written in the sine of half the angle, in which nothing cancels near the ends.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from .._operators import OPS
from .._rules import formula


def _hann(m: Tensor, n: int) -> Any:
    sine = OPS.sinpi(m / n)
    return sine * sine


def _hamming(m: Tensor, n: int, alpha: float = 0.54, beta: float = 0.46) -> Any:
    return (alpha - beta) + 2 * beta * _hann(m, n)


def _blackman(m: Tensor, n: int) -> Any:
    square = _hann(m, n)
    return square * (0.36 + 0.64 * square)


def _kaiser(m: Tensor, n: int, beta: float = 12) -> Tensor:
    return (beta * (2 * (m * (n - m)).sqrt() / n)).i0() / m.new_full((), beta).i0()


def _window(
    shape: Callable[..., Tensor],
    length: int,
    periodic: bool = True,
    *parameters: float,
    dtype: Any = None,
    device: Any = None,
    **_: Any,
) -> Tensor:
    i, n = torch.arange(length, device="cpu"), length if periodic else length - 1
    m = i.minimum(n - i).double()
    window = shape(m, n, *parameters) if length > 1 else torch.ones_like(m)
    return window.to(device, dtype or torch.get_default_dtype())


WINDOWS: dict[str, Callable[..., Tensor]] = {
    "bartlett_window bartlett_window.periodic": lambda m, n: 2 * m / n,
    "blackman_window blackman_window.periodic": _blackman,
    "hann_window hann_window.periodic": _hann,
    """hamming_window hamming_window.periodic hamming_window.periodic_alpha
    hamming_window.periodic_alpha_beta""": _hamming,
    "kaiser_window kaiser_window.periodic kaiser_window.beta": _kaiser,
}
for _names, _shape in WINDOWS.items():
    formula(_names, integers=True, precision=None)(partial(_window, _shape))
