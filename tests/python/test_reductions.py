"""reduce, accumulate and reduceat go in order, one element at a time, but for add.reduce."""

import functools

import numpy as np
import pytest

import lastbit
from helpers.numpy_checks import DTYPES, RANDOM, assert_same, numbers, warnings_of


def test_reductions_go_in_order():
    x = numbers(np.float32, 5000)
    assert_same(lastbit.add.accumulate(x), np.add.accumulate(x))
    for y in (x, x.reshape(50, 100)):
        assert_same(lastbit.subtract.reduce(y), np.subtract.accumulate(y)[-1])
    assert lastbit.hypot.reduce([3.0, 4, 12, 84]) == 85


@pytest.mark.parametrize("f", [lastbit.multiply, lastbit.subtract])
@pytest.mark.parametrize("dtype", DTYPES.values())
def test_all_axes_go_in_c_order_whatever_the_strides(f, dtype):
    x = numbers(dtype, 2, 3, 4)
    expected = functools.reduce(f, x.flat)
    for same_values in (x, np.asfortranarray(x), x[::-1].copy()[::-1], x.tolist()):
        assert_same(f.reduce(same_values, axis=None, dtype=dtype), expected)


@pytest.mark.parametrize("axis", [None, (), (1,), (2, 0), (-1, 1), (0, 1, 2)])
@pytest.mark.parametrize(
    "options", [{}, {"keepdims": True}, {"initial": 7}, {"where": [1, 0, 1, 1]}]
)
@pytest.mark.parametrize("name", ["add", "multiply"])
def test_options_are_numpys(name, axis, options):
    x = np.arange(24.0).reshape(2, 3, 4) % 5 + 1  # whose results are exact in any order
    f, expected = getattr(lastbit, name), getattr(np, name).reduce(x, axis, **options)
    assert_same(f.reduce(x, axis, **options), expected)
    out = np.empty_like(expected)
    assert f.reduce(x, axis, out=out, **options) is out
    assert_same(out, expected)


@pytest.mark.parametrize("given", [*DTYPES.values(), np.int8])
@pytest.mark.parametrize("dtype", DTYPES.values())
@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
def test_add_converts_its_terms_to_dtype_first(given, dtype):
    x = numbers(given, 50)
    for name in (dtype, np.dtype(dtype).name, type(np.dtype(dtype))):
        assert_same(lastbit.add.reduce(x, dtype=name), lastbit.sum(x.astype(dtype)))


@pytest.mark.parametrize("dtype", DTYPES.values())
def test_nothing_reduces_to_the_identity(dtype):
    assert_same(lastbit.add.reduce(np.empty(0, dtype)), dtype(0))
    assert_same(lastbit.add.reduce(np.empty((0, 3), dtype)), np.zeros(3, dtype))
    assert_same(lastbit.multiply.reduce(np.empty((2, 0), dtype), axis=None), dtype(1))
    with pytest.raises(ValueError, match="no identity"):
        lastbit.subtract.reduce(np.empty(0, dtype))


def test_a_sum_of_negative_zeros_is_negative():
    assert_same(lastbit.add.reduce([-0.0, -0.0]), np.float64(-0.0))
    assert_same(lastbit.add.reduce([[-0.0], [-0.0]], axis=None), np.float64(-0.0))


@pytest.mark.parametrize("name", ["add", "multiply", "subtract", "divide", "power"])
@pytest.mark.parametrize("code", "?bBhHiIlLqQ")
def test_integers_reduce_in_float64(name, code):
    f, x = getattr(lastbit, name), np.array([100, 3, 100, 2], code)
    assert_same(f.reduce(x), f.reduce(x.astype(float)))
    assert_same(f.reduce(x.tolist()), f.reduce(x.astype(float)))
    assert_same(f.accumulate(x), f.accumulate(x.astype(float)))
    assert_same(f.reduceat(x, [0, 2]), f.reduceat(x.astype(float), [0, 2]))


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((), {}),
        (([1.0], 0), {"axis": 0}),
        (([1.0], 1), {}),
        (([[1.0]], (0, 0)), {}),
        (([[1.0]], (0, 2)), {}),
        (([1.0],), {"axes": 0}),
    ],
)
def test_errors_are_numpys(arguments, options):
    with pytest.raises((TypeError, ValueError)) as theirs:
        np.add.reduce(*arguments, **options)
    with pytest.raises(theirs.type):
        lastbit.add.reduce(*arguments, **options)


ARITHMETIC = ["add", "subtract", "multiply", "divide"]


def canonical(x):
    return np.where(np.isnan(x), x.dtype.type(np.nan), x)[()]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ARITHMETIC)
def test_arithmetic_in_order_is_numpys_with_the_one_nan(name, dtype):
    ours, theirs, x = getattr(lastbit, name), getattr(np, name), numbers(dtype, 300)
    x[[200, 210, 220, 230]] = np.inf, -np.inf, 0, -np.nan
    assert_same(ours.accumulate(x[::-1]), canonical(theirs.accumulate(x[::-1])))
    assert_same(ours.accumulate(x), canonical(theirs.accumulate(x)))
    assert_same(ours(x[::2], x[1::2]), canonical(theirs(x[::2], x[1::2])))
    assert_same(ours(x[228:232], x[:4]), canonical(theirs(x[228:232], x[:4])))
    ends = [theirs.accumulate(part)[-1] for part in (x[:100], x[100:])]
    assert_same(ours.reduceat(x, [0, 100]), canonical(np.array(ends)))
    assert warnings_of(ours.accumulate, x) == warnings_of(theirs.accumulate, x)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ARITHMETIC)
def test_at_is_numpys(name, dtype):
    places, values = RANDOM.integers(-20, 20, 200), numbers(dtype, 400)[::2]
    places[:4], values[:4] = 3, [np.inf, -np.inf, 0, np.inf]
    found = numbers(dtype, 40)
    expected = found.copy()
    warned = warnings_of(getattr(lastbit, name).at, found[::-2], places, values)
    assert warned == warnings_of(getattr(np, name).at, expected[::-2], places, values)
    assert "invalid" in warned
    assert_same(found, canonical(expected))


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("name", ["add", "subtract"])
def test_complex_sums_in_order_are_numpys(name, dtype):
    ours, theirs, z = getattr(lastbit, name), getattr(np, name), numbers(dtype, 100)
    assert_same(ours.accumulate(z), theirs.accumulate(z))
    found, expected, places = z[:9].copy(), z[:9].copy(), RANDOM.integers(9, size=100, dtype="i2")
    ours.at(found, places, z)
    theirs.at(expected, places, z)
    assert_same(found, expected)


@pytest.mark.parametrize("dtype", [np.float16, np.complex64, np.complex128])
def test_a_long_chain_of_products_and_its_warning(dtype):
    """Its factors are units times powers of two, so NumPy's products are exact."""
    x = np.resize([2, -1, 0.5], 200) * (RANDOM.choice([1, 1j], 200) if dtype != np.float16 else 1)
    x = x.astype(dtype)
    assert (lastbit.multiply.accumulate(x) == np.multiply.accumulate(x)).all()
    assert lastbit.multiply.reduce(x) == np.multiply.reduce(x)
    assert warnings_of(lastbit.multiply.reduce, x) == set()
    x[127:129] = np.finfo(dtype).max
    assert "overflow" in warnings_of(lastbit.multiply.reduce, x)


def test_at_reads_its_values_first_and_changes_nothing_if_a_place_is_bad():
    x = np.array([1.0, 2, 4])
    lastbit.add.at(x, np.array([1, 2, 0]), x)
    assert x.tolist() == [5, 3, 6]
    for bad in (3, -4, 2**63 - 1, -(2**63)):
        with pytest.raises(IndexError):
            lastbit.add.at(x, np.array([0, bad]), np.ones(2))
    assert x.tolist() == [5, 3, 6]
