"""The sums' ways with centred columns, NaNs, short axes and several axes, against fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

import lastbit
from helpers.numpy_checks import RANDOM, assert_same, hostile, numbers, warnings_of

REAL = [np.float32, np.float64]


@pytest.fixture(params=["best", "scalar"], autouse=True)
def _backend(request):
    if request.param == "scalar":
        lastbit.set_backend("scalar")


def nearest(exact, dtype):
    """A double is first rounded to odd, so that its conversion is the only rounding that shows."""
    x = float(exact)
    if dtype == np.float32 and x != exact and np.float64(x).view(np.int64) % 2 == 0:
        x = math.nextafter(x, math.inf if exact > x else -math.inf)
    return dtype(x)


def exactly(formula, x, axes):
    """A formula of each line's numbers as fractions, rounded to x's type."""
    moved = np.moveaxis(x, axes, range(-len(axes), 0))
    shape = moved.shape[: -len(axes)]
    lines = moved.reshape(math.prod(shape), -1).tolist()
    results = [nearest(formula(list(map(Fraction, line))), x.dtype.type) for line in lines]
    return np.array(results).reshape(shape)[()]


def mean(line):
    return sum(line) / len(line)


def variance(line):
    return (sum(x * x for x in line) - sum(line) * mean(line)) / (len(line) - 1)


@pytest.mark.parametrize("dtype", REAL)
def test_centred_columns(dtype):
    """The second panel is added carefully at once, and some columns are beyond even that."""
    x = numbers(dtype, 40, 290)
    x -= x.mean(0)
    x[:5, ::29] = np.array([2.0**120, 2.0**60, 2.0**-60, -(2.0**120), -(2.0**60)])[:, None]
    assert_same(lastbit.sum(x, 0), exactly(sum, x, [0]))
    assert_same(lastbit.mean(x, 0), exactly(mean, x, [0]))


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize("n", [1, 2, 3])
def test_short_columns_with_ties_and_zeros(dtype, n):
    x, half = numbers(dtype, n, 70), np.finfo(dtype).eps / 2
    x[:, :3] = np.array([[1, 1 + 2 * half, 1], [half, half, half], [0, 0, half**4]])[:n]
    expected = exactly(sum, x, [0])
    x[:, 40], expected[40] = -0.0, -0.0
    assert_same(lastbit.sum(x, 0), expected)
    assert_same(lastbit.sum(x, 0, out=np.empty(140, dtype)[::2]), expected)


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("axes", [(0, 1), (0,), (1,)])
def test_complex_columns(dtype, axes):
    z = numbers(dtype, 3, 35, 6)[:, :0:-1]
    for f, formula in ((lastbit.sum, sum), (lastbit.mean, mean)):
        assert_same(f(z, axes).real, exactly(formula, z.real, axes))
        assert_same(f(z, axes).imag, exactly(formula, z.imag, axes))


@pytest.mark.parametrize("axes", [(0, 2), (1, 3), (0, 2, 3), (0, 1, 3)])
def test_axes_that_make_no_run_of_memory(axes):
    shape = (3, 2, 5, 67)
    for x in (numbers(np.float32, *shape), hostile(*shape) / 2.0**500):
        assert_same(lastbit.sum(x, axes), exactly(sum, x, axes))
        assert_same(lastbit.mean(x, axes), exactly(mean, x, axes))
        assert_same(lastbit.var(x, axes, ddof=1), exactly(variance, x, axes))
        squares = exactly(lambda line: sum(y * y for y in line), x, axes)
        assert_same(lastbit.dot(x, np.asfortranarray(x), axis=axes), squares)


@pytest.mark.parametrize("cancels", [False, True])
def test_threads_share_the_terms_of_several_axes(cancels):
    x = RANDOM.integers(-1000, 1000, (11, 100_003)).astype(float)[:, :100_000]
    total = x.astype(np.int64).sum()
    if cancels:
        total -= x[0, :4].sum()
        x[0, :4] = 1e300, 1e200, -1e300, -1e200
    lastbit.set_threads(3)
    assert lastbit.sum(x) == total


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize("n", [2, 7, 40])
def test_variances_whose_mean_is_ever_larger(dtype, n):
    """So the first step decides the first lines, and must see that it cannot decide the last."""
    means = np.geomspace(1, 4 / np.finfo(dtype).eps, 150)
    x = (numbers(float, n, 150) + means).astype(dtype)
    x[:, 5] = x[0, 5]
    expected = exactly(variance, x, [0])
    assert_same(lastbit.var(x, 0, ddof=1), expected)
    assert_same(lastbit.var(x.T.copy(), 1, ddof=1), expected)


@pytest.mark.parametrize("scale", [2.0**-540, 2.0**-510, 2.0**478, 2.0**509])
def test_variances_near_the_ends_of_the_range(scale):
    x = numbers(float, 40, 20) * scale
    assert_same(lastbit.var(x, 0, ddof=1), exactly(variance, x, [0]))


@pytest.mark.parametrize("axis", [0, 1])
def test_integers_and_chosen_terms(axis):
    x, chosen = RANDOM.integers(-1000, 1000, (400, 500)), RANDOM.random((400, 500)) < 0.5
    sums = np.sum(x * chosen, axis).astype(float)
    for dtype in (np.int16, np.int64, np.float64):
        assert_same(lastbit.sum(x.astype(dtype), axis, where=chosen), sums)
    assert_same(lastbit.cumsum(x.T, axis), np.cumsum(x.T, axis).astype(float))
    assert lastbit.sum(np.full((4, 4), 2**62), axis).tolist() == [2.0**64] * 4


@pytest.mark.parametrize("axis", [0, 1])
def test_a_small_condition_hides_nans(axis):
    x, chosen = numbers(np.float32, 5, 6), RANDOM.random((5, 6)) < 0.5
    found = lastbit.sum(np.where(chosen, x, np.nan), axis, where=chosen)
    assert_same(found, exactly(sum, x * chosen, [axis]))


def test_a_plain_sum_is_rounded_once_to_its_dtype():
    x = np.array([1, 2.0**-24, 2.0**-60])
    assert_same(lastbit.sum(x, dtype=np.float32), np.float32(1 + 2.0**-23))
    assert_same(lastbit.sum(np.float32(x), dtype=np.float64), np.float64(1 + 2.0**-24))


# Terms in units of the largest float, their sum, and its warning.
SPECIALS = [
    ([np.nan], np.nan, None),
    ([-np.inf], -np.inf, None),
    ([np.inf, -np.inf], np.nan, "invalid"),
    ([np.inf, -np.inf, -np.nan], np.nan, None),
    ([1, 1], np.inf, "overflow"),
    ([1, 1, -1], 1, None),
    ([1, 1, -np.inf], -np.inf, None),
    ([np.inf, -1, -1, -1], np.inf, None),
]


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize(("terms", "total", "warning"), SPECIALS)
@pytest.mark.parametrize(("n", "gap"), [(5, 1), (70, 16), (1700, 520)])
def test_infinities_and_nans_are_told_from_overflow(dtype, terms, total, warning, n, gap):
    """The terms meet in one lane, one tile, or only in a merge. Other lines have NaNs or none."""
    largest = np.finfo(dtype).max
    x, expected = np.zeros((n, 21), dtype), np.zeros(21, dtype)
    x[-1, ::2] = expected[::2] = np.nan
    x[: len(terms) * gap : gap, 17] = np.array(terms, dtype) * largest
    expected[17] = total * largest
    layers = np.pad(x.reshape(5, -1, 21), [(0, 0), (0, 1), (0, 0)])[:, :-1]
    for y, axis in ((x, 0), (np.asfortranarray(x), 0), (layers, (0, 1))):
        assert_same(lastbit.sum(y, axis), expected)
        assert_same(lastbit.dot(y, np.ones_like(y), axis=axis), expected)
        assert warnings_of(lastbit.sum, y, axis) == {warning} - {None}
    assert np.isnan(lastbit.var(x, 0)).tolist() == (~np.isfinite(x)).any(0).tolist()


def prefixes(line, dtype):
    """Finite terms are added as fractions, and the others as floats."""
    total, special = Fraction(), 0.0
    for x in line:
        total, special = (
            (total + Fraction(x), special) if math.isfinite(x) else (total, special + x)
        )
        if special:
            yield dtype(np.nan if math.isnan(special) else special)
        elif abs(total) >= 2**1024 - 2**970:
            yield dtype(np.inf if total > 0 else -np.inf)
        else:
            yield nearest(total, dtype)


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize(("terms", "_total", "warning"), SPECIALS)
@pytest.mark.parametrize("gap", [1, 33])
def test_cumulative_sums_beside_infinities_and_nans(dtype, terms, _total, warning, gap):
    x = numbers(dtype, 105, 18)
    x[range(5, 23), range(18)] = np.resize([np.nan, np.inf, 1], 18)
    x[:, 11] = 0
    x[2 : 2 + len(terms) * gap : gap, 11] = np.array(terms, dtype) * np.finfo(dtype).max
    expected = np.array([list(prefixes(line, dtype)) for line in x.T.tolist()]).T
    warned = warnings_of(np.cumsum, x[:, 11]) - ({"invalid"} if terms[0] == 1 else set())
    assert warning is None or warning in warned
    for y in (x, np.asfortranarray(x)):
        assert_same(lastbit.cumsum(y, 0), expected)
        assert warnings_of(lastbit.cumsum, y, 0) == warned


@pytest.mark.parametrize("lines", [1, 16])
def test_a_prefix_that_only_rounds_to_infinity_comes_back(lines):
    x = np.zeros((600, lines))
    x[0], x[1], x[550] = np.finfo(float).max, 2.0**970, -(2.0**1023)
    expected = np.array(list(prefixes(x[:, 0].tolist(), np.float64)))
    assert_same(lastbit.cumsum(x, 0)[:, -1], expected)
