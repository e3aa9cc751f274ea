"""Evenly spaced numbers, by each of their ways, against the formula in rational arithmetic."""

import math
from fractions import Fraction

import pytest
import torch

from helpers.torch_checks import assert_bits
from lastbit.torch import exact
from lastbit.torch._aten import ranges


@pytest.fixture(autouse=True)
def short_rows(monkeypatch):
    monkeypatch.setattr(ranges, "ROW", 16)


def point(start, end, i, n):
    total = (n - i) * Fraction(start) + i * Fraction(end)
    quotient = float(total) / n
    return quotient + float(total - n * Fraction(quotient)) / n


@pytest.mark.parametrize("count", [3, 16, 64, 1001])
@pytest.mark.parametrize(
    ("start", "end", "digits"),
    [
        (0.0, 1.0, 1),
        (7.5, -7.5, 1),
        (0.0, 0.0, 1),
        (-math.e, math.pi, 2),
        (0.1, 1e3 / 3, 2),
        (-0.3, 0.7, 2),
        (1e-50, -3e-50, 2),
        (1e-20, 1.0, None),
        (1e-300, 0.0, None),
    ],
)
def test_linspace_follows_its_formula(start, end, digits, count):
    numbers = ranges._numerators(start, end, count - 1)
    assert digits == (numbers and 1 + any(numbers[2:]))
    points = [point(start, end, i, count - 1) for i in range(count)]
    for dtype in (torch.float64, torch.float32):
        right = torch.tensor(points, dtype=dtype)
        with exact():
            assert_bits(torch.linspace(start, end, count, dtype=dtype), right)


@pytest.mark.parametrize("end", [1.0, 6.45, 9.0])
def test_arange_rounds_each_point_once(end):
    with exact():
        found = torch.arange(0.1, end, 0.1, dtype=torch.float64)
    points = [float((i + 1) * Fraction(0.1)) for i in range(math.ceil((end - 0.1) / 0.1))]
    assert_bits(found, torch.tensor(points, dtype=torch.float64))
