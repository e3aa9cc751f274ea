"""pytest runs these under the switch. Python's own arithmetic and sorts are the references."""

import math
import operator
from functools import reduce

import numpy as np
import pytest
import scipy.fft

import lastbit

DRAWS = np.random.default_rng(34)
UNTIDY = [0.0, -0.0, 1.0, -1.0, 0.5, np.inf, -np.inf]


def same(found, wanted):
    assert found.tobytes() == np.array(wanted, found.dtype).tobytes()


def signed(x):
    return (1, 0, 0) if x != x else (0, x, math.copysign(1, x))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f4", ">f8", "i2", "i4", "u8"])
@pytest.mark.parametrize("n", [2, 30, 700])
def test_ties(dtype, n):
    choices = [*UNTIDY, np.nan, -np.nan] if "f" in dtype else [0, 1, 2, 300]
    table = DRAWS.choice(choices, (n, 3)).astype(dtype)
    column = [x if x == x else math.nan for x in table[:, 1].tolist()]
    order = sorted(range(n), key=lambda i: signed(column[i])[:2])
    for line in (table[:, 1], table[:, 1].copy()):
        same(np.sort(line), sorted(column, key=signed))
        same(line.argsort(), order)
    same(np.sort(table, axis=0)[:, 1], sorted(column, key=signed))
    same(table.argsort(0, "heapsort")[:, 1], order)
    same(table[:, 1:2].argsort(axis=None), order)
    for stable in ({"kind": "stable"}, {"kind": "mergesort"}, {"stable": True}):
        same(np.sort(table[:, 1], **stable), table[order, 1])
    for kth in (n // 2, [-1], np.array(0)):
        assert np.array_equal(np.partition(column, kth)[kth], np.sort(column)[kth], equal_nan=True)


def test_a_sorts_errors_are_numpys():
    x = np.zeros(5)
    for error, call in [
        (np.exceptions.AxisError, lambda: x.sort(axis=1)),
        (TypeError, lambda: x.sort(axis=None)),
        (TypeError, lambda: x.argsort(axis="0")),
        (ValueError, lambda: x.argsort(kind="bubble")),
        (ValueError, lambda: np.broadcast_to(x, (2, 5)).sort()),
        (TypeError, lambda: x.partition(0.5)),
        (TypeError, lambda: x.partition()),
        (ValueError, lambda: x.argpartition([[1]])),
        (ValueError, lambda: x.argpartition(kth=5)),
    ]:
        with pytest.raises(error):
            call()


@pytest.mark.parametrize("dtype", "fd")
@pytest.mark.parametrize("name", ["maximum", "minimum", "fmax", "fmin"])
def test_extremes(name, dtype):
    def one(a, b):
        numbers = [x for x in (a, b) if x == x]
        is_nan = len(numbers) < (1 if name[0] == "f" else 2)
        return math.nan if is_nan else (max if "max" in name else min)(numbers, key=signed)

    ufunc, (a, b) = getattr(np, name), DRAWS.choice([*UNTIDY, -np.nan], (2, 301)).astype(dtype)
    same(ufunc(a, b), list(map(one, a, b)))
    same(ufunc(a[::2], -0.0), [one(x, -0.0) for x in a[::2]])
    for terms in (a, a[a == a], a[a == 0], a[a == 0][::2]):
        same(ufunc.reduce(terms), reduce(one, terms))
        same(ufunc.accumulate(terms)[-1], reduce(one, terms))


def test_a_complex_product_is_not_fused_and_scalars_agree_with_arrays():
    z, w = DRAWS.standard_normal((2, 99, 2)).view("D")[..., 0]
    re, im = z.real * w.real - z.imag * w.imag, z.real * w.imag + z.imag * w.real
    same(z * w, np.stack([re, im], -1).view("D"))
    for operation in (operator.mul, operator.truediv, operator.pow):
        for dtype in "FD":
            a, b = z.astype(dtype), w.astype(dtype)
            same(operation(a, b), list(map(operation, a, b)))
            same(operation(a, 3), [operation(x, 3) for x in a])


@pytest.mark.parametrize("dtype", "fdFD")
@pytest.mark.parametrize("dot", [np.dot, np.matmul, np.vecdot])
def test_a_dot_product_warns(dot, dtype):
    ones, huge = np.ones(2, dtype), np.full(4, np.finfo(dtype).max, dtype)[::2]
    with np.errstate(all="ignore", over="raise"), pytest.raises(FloatingPointError):
        dot(huge, ones)
    with np.errstate(all="raise"):
        assert np.isnan(dot(np.array([np.nan, 1], dtype), ones))
        assert dtype in "FD" or dot(np.array([np.inf, 1], dtype), ones) == np.inf
        with pytest.raises(FloatingPointError, match="invalid"):
            dot(np.array([np.inf, -np.inf], dtype), ones)


def test_the_functions_and_transforms_are_lastbits():
    x = DRAWS.random((6, 90))
    same(np.sin(x), lastbit.sin(x))
    same(lastbit.erf(x[0]), [math.erf(each) for each in x[0]])
    same(x @ x.T, lastbit.matmul(x, x.T))
    for name in ("fft", "rfft2", "irfft", "ifftn"):
        same(getattr(np.fft, name)(x), getattr(lastbit.fft, name)(x))
        same(getattr(scipy.fft, name)(x), getattr(lastbit.fft, name)(x))
