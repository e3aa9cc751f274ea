"""Rules for evenly spaced numbers, which are computed on the host in f64."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from .. import _tracing
from .._chains import chained
from .._kernels import REAL, apply, dot, is_inexact
from .._moves import converted
from .._rules import amended, kernel

ROW = 1 << 14  # indices, which stay in the cache


def _f64(function: str, *operands: Any) -> Any:
    return _tracing.apply(function, torch.float64, *operands)


def _of_indices(formula: Callable[..., Any]) -> Callable[..., Tensor]:
    """From a formula of an index and some numbers, a function of a count, a type and the numbers.
    Many indices are made in the chain, as a row's first one and a place in the row."""
    of_few = chained(lambda i, dtype, *numbers: _tracing.convert(formula(i, *numbers), dtype))
    of_rows = chained(lambda first, place, *others: of_few(_f64("add", first, place), *others))
    indices = partial(torch.arange, dtype=torch.float64, device="cpu")

    def run(count: int, dtype: torch.dtype, *numbers: Any) -> Any:
        if count <= ROW or dtype not in REAL:
            return of_few(indices(count), dtype, *numbers)
        points, whole = torch.empty(count, dtype=dtype, device="cpu"), count - count % ROW
        rows = points[:whole].view(-1, ROW)
        parts = torch.broadcast_tensors(indices(0, whole, ROW)[:, None], indices(ROW))
        rows.copy_(of_rows(*parts, dtype, *numbers, over=rows))
        points[whole:] = of_few(indices(whole, count), dtype, *numbers)
        return points

    return run


_spaced = _of_indices(partial(_f64, "fma"))


@amended("arange arange.start arange.start_step", integers=True)
def _arange(*bounds: Any, dtype: Any = None, device: Any = None, **options: Any) -> Tensor:
    has_floats = any(isinstance(x, float) for x in bounds)
    dtype = dtype or (torch.get_default_dtype() if has_floats else torch.int64)
    if not is_inexact(dtype):
        return torch.arange(*bounds, dtype=dtype, device=device, **options)
    start, _, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    count = len(torch.arange(*bounds, dtype=dtype, device="meta"))
    return _spaced(count, dtype, step, start).to(device)


@_of_indices
def _quotients(i: Tensor, n: int, step: float, first: float, *low: float) -> Any:
    """The steps of `_between`, where the numerator is i step + first exactly, or that and an exact
    low part of the same form. The quotient of one float is the nearest, and needs no correction."""
    high = _f64("fma", i, step, first)
    if not any(low):
        return _f64("div", high, n)
    rest = _f64("fma", i, *low)
    total = _f64("add", high, rest)
    dropped = _f64("sub", rest, _f64("sub", total, high))
    quotient = _f64("div", total, n)
    remainder = _f64("add", _f64("fma", quotient, -n, total), dropped)
    return _f64("add", quotient, _f64("div", remainder, n))


def _numerators(start: float, end: float, n: int) -> tuple[float, ...] | None:
    """The numbers that `_quotients` takes, if there are any. Each end is cut into two digits, so
    short that n times a digit, or the difference of two, is a float."""
    if not all(2.0**-200 < abs(x) < 2.0**200 or repr(x) == "0.0" for x in (start, end)):
        return None
    width = 52 - n.bit_length()
    unit = math.frexp(max(abs(start), abs(end)))[1]
    numbers: list[float] = []
    for _ in range(2):
        unit -= width
        a, b = (math.ldexp(math.trunc(math.ldexp(x, -unit)), unit) for x in (start, end))
        numbers += b - a, n * a
        start, end = start - a, end - b
    return None if start or end else tuple(numbers)


def _points(start: float, end: float, count: int, dtype: torch.dtype) -> Tensor:
    if count < 3 or not (numbers := _numerators(start, end, count - 1)):
        return converted(_between(start, end, count), dtype)
    working = dtype if dtype in REAL else torch.float64
    return converted(_quotients(count, working, count - 1, *numbers), dtype)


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
    return _points(float(start), float(end), count, dtype or default).to(device)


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
