"""Rules for torch.fft. PyTorch makes `stft`, `istft` and all the gradients out of three operators,
whose `normalization` is the number of halves in lastbit.fft's scale."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ...fft._steps import FFT, IFFT, IRFFT, RFFT, Kind, steps_of, transform
from .._dispatch import usual_way
from .._kernels import NARROW, Unserved, apply, convert, device_of, name_of, resolved
from .._rules import kernel, overload_named, result_type
from .._whole import in_steps

TAKEN = (torch.float32, torch.float64, torch.complex64, torch.complex128)


def _transform(
    kind: Kind, x: Tensor, dims: Sequence[int], halves: int, last: int | None = None
) -> Any:
    if x.dtype not in TAKEN:
        raise Unserved(f"lastbit's transforms do not take {x.dtype}")
    lengths = [x.shape[dim] for dim in dims]
    lengths[-1:] = [last] if last else lengths[-1:]
    steps = steps_of(kind, [dim % x.ndim for dim in dims], lengths)
    return transform(device_of(x), steps, resolved(x), name_of(x.dtype), halves)


def _complex(x: Tensor) -> Tensor:
    return x.to(x.dtype.to_complex())


@kernel("_fft_c2c")
def _fft(x: Tensor, dims: Sequence[int], halves: int, forward: bool) -> Any:
    return _transform(FFT if forward else IFFT, x, dims, halves) if dims else x.clone()


@kernel("_fft_r2c")
def _rfft(x: Tensor, dims: Sequence[int], halves: int, onesided: bool) -> Any:
    """As in NumPy, the whole spectrum of real numbers is their complex transform."""
    return _transform(RFFT, x, dims, halves) if onesided else _fft(_complex(x), dims, halves, True)


@kernel("_fft_c2r")
def _irfft(x: Tensor, dims: Sequence[int], halves: int, last: int) -> Any:
    return _transform(IRFFT, x, dims, halves, last)


def _frequencies(
    is_whole: bool, n: int, d: float = 1, dtype: Any = None, device: Any = None, **_: Any
) -> Tensor:
    """NumPy's formula in f64, rounded once."""
    k = torch.arange(n if is_whole else n // 2 + 1, device="cpu")
    k = torch.where(2 * k < n, k, k - n) if is_whole else k
    step = apply("recip", torch.float64, apply("mul", torch.float64, k.new_full((), n), d))
    return convert(apply("mul", torch.float64, k, step), dtype or torch.get_default_dtype()).to(
        device
    )


kernel("fft_fftfreq", integers=True)(partial(_frequencies, True))
kernel("fft_rfftfreq", integers=True)(partial(_frequencies, False))


def _of_complex(op: Any, x: Tensor, *arguments: Any, **options: Any) -> Any:
    """PyTorch would conjugate the forward transform of real numbers."""
    if x.is_complex() or x.dtype in NARROW:
        return NotImplemented
    return op(_complex(x.to(result_type(x))), *arguments, **options)


def _with_one_zero(op: Any, *arguments: Any, out: Tensor | None = None) -> Any:
    """PyTorch ends these with a conjugation, which leaves a minus sign on a zero or a NaN. Along
    a single axis, its `ihfftn` also forgets to write to `out`."""
    return torch.add(usual_way(op, *arguments), 0, out=out)


for _name in ("fft_ifft", "fft_ifft.out"):
    in_steps(_name)(partial(_of_complex, overload_named(_name)))
for _name in ("fft_ihfft", "fft_ihfft2", "fft_ihfftn"):
    in_steps(f"{_name} {_name}.out")(partial(_with_one_zero, overload_named(_name)))
