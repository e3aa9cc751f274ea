"""Rules for evenly spaced numbers, which are computed on the host in f64."""

import math
from typing import Any

import torch
from torch import Tensor

from .. import _tracing
from .._chains import chained
from .._kernels import apply, dot, is_inexact
from .._moves import converted
from .._rules import amended, kernel


@chained
def _spaced(numbers: Tensor, step: float, start: float, dtype: torch.dtype) -> Any:
    return _tracing.convert(_tracing.apply("fma", torch.float64, numbers, step, start), dtype)


@amended("arange arange.start arange.start_step", integers=True)
def _arange(*bounds: Any, dtype: Any = None, device: Any = None, **options: Any) -> Tensor:
    has_floats = any(isinstance(x, float) for x in bounds)
    dtype = dtype or (torch.get_default_dtype() if has_floats else torch.int64)
    if not is_inexact(dtype):
        return torch.arange(*bounds, dtype=dtype, device=device, **options)
    start, _, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    count = len(torch.arange(*bounds, dtype=dtype, device="meta"))
    numbers = torch.arange(count, dtype=torch.float64, device="cpu")
    points: Tensor = _spaced(numbers, step, start, dtype)
    return points.to(device)


def _between(start: float, end: float, count: int) -> Tensor:
    """Point i is ((n - i) start + i end) / n. The numerator is rounded once, and the quotient is
    corrected by its remainder, so a point that is a float is found exactly."""
    points = torch.full((count,), start, dtype=torch.float64, device="cpu")
    points[1:] = end
    if (n := count - 1) < 2:
        return points
    unit = 2.0**-64 if max(abs(start), abs(end)) > 2.0**900 else 1.0  # so that no sum overflows
    i = torch.arange(1, n, device="cpu")
    weights = apply("mul", torch.float64, torch.stack([n - i, i, torch.full_like(i, -n)]), unit)
    terms = points.new_tensor([[start], [end], [0]]).repeat(1, n - 1)
    for _ in range(2 if math.isfinite(start) and math.isfinite(end) else 1):
        step = apply("div", torch.float64, dot(weights, terms, [0])[0], n * unit)
        terms[2] = apply("add", torch.float64, terms[2], step)
    points[1:-1] = terms[2]
    return points


def _device_and_ends(device: Any, *ends: Any) -> Any:
    device = device or next((x.device for x in ends if isinstance(x, Tensor)), None)
    return device, *(x.item() if isinstance(x, Tensor) else x for x in ends)


@kernel(
    "linspace linspace.Tensor_Tensor linspace.Tensor_Scalar linspace.Scalar_Tensor", integers=True
)
def _linspace(
    start: Any, end: Any, count: int, dtype: Any = None, device: Any = None, **_: Any
) -> Tensor:
    device, start, end = _device_and_ends(device, start, end)
    default = torch.get_default_dtype()
    if isinstance(start, complex) or isinstance(end, complex):
        parts = _between(start.real, end.real, count), _between(start.imag, end.imag, count)
        return converted(torch.complex(*parts), dtype or default.to_complex()).to(device)
    if dtype and not is_inexact(dtype):
        start, end = int(start), int(end)
    return converted(_between(float(start), float(end), count), dtype or default).to(device)


@kernel(
    "logspace logspace.Tensor_Tensor logspace.Tensor_Scalar logspace.Scalar_Tensor", integers=True
)
def _logspace(
    start: Any,
    end: Any,
    count: int,
    base: float = 10,
    dtype: Any = None,
    device: Any = None,
    **_: Any,
) -> Tensor:
    device, start, end = _device_and_ends(device, start, end)
    default, working = torch.get_default_dtype(), torch.float64
    if isinstance(start, complex) or isinstance(end, complex):
        default, working = default.to_complex(), torch.complex128
    if dtype and not is_inexact(dtype):
        start, end = int(start), int(end)
    powers = apply("pow", working, base, _linspace(start, end, count, working, "cpu"))
    return converted(powers, dtype or default).to(device)
