"""Fourier transforms with the same bits everywhere, under the names of numpy.fft.

A transform's bits depend on its length and its data alone. The module is also a back end for
SciPy, as in `scipy.fft.set_backend(lastbit.fft)`, which adds the cosine, sine and Hankel
transforms.
"""

# These only move data, or round each result by the same operations on every machine.
from numpy.fft import fftfreq, fftshift, ifftshift, rfftfreq

from ._numpy import (
    fft,
    fft2,
    fftn,
    hfft,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)
from ._scipy import serve

__ua_domain__, __ua_function__ = "numpy.scipy.fft", serve
del serve

__all__ = ["fft", "fft2", "fftn", "hfft", "ifft", "ifft2", "ifftn", "ihfft"]
__all__ += ["irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftn"]
__all__ += ["fftfreq", "fftshift", "ifftshift", "rfftfreq"]
