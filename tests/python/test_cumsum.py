"""lastbit.cumsum, beside exact fractions."""

import itertools
import math
import warnings
from fractions import Fraction

import numpy as np
import pytest

import lastbit


def exact_prefixes(line):
    return [float(total) for total in itertools.accumulate(map(Fraction, line))]


def test_each_prefix_is_rounded_once():
    assert lastbit.cumsum([1e100, 1, -1e100, 2**-53, 2**-1074]).tolist() == [
        1e100,
        1e100,
        1,
        1,
        1 + 2**-52,
    ]
    signs = np.signbit(lastbit.cumsum([-0.0, -0.0, 0.0, -1.0, 1.0]))
    assert signs.tolist() == [True, True, False, True, False]


@pytest.mark.parametrize("spread", [0, 60, 900])
def test_long_lines_along_any_axis(spread):
    """A doubt in one block must not spoil the quick step in the next."""
    random = np.random.default_rng(spread)
    x = random.standard_normal((2500, 5))
    x[::700] *= 2.0 ** random.integers(-spread, spread + 1, (4, 5))
    x[1::700] = -x[::700]
    wanted = np.array([exact_prefixes(column) for column in x.T.tolist()]).T
    assert np.array_equal(lastbit.cumsum(x, 0), wanted)
    assert np.array_equal(lastbit.cumsum(x.T.copy(), -1), wanted.T)
    assert np.array_equal(lastbit.cumsum(x[::-1].copy()[::-1, :2], 0), wanted[:, :2])
    assert np.array_equal(lastbit.cumsum(x - 1j * x, 0), wanted - 1j * wanted)


def test_numpys_arguments():
    x = np.arange(6, dtype=np.float32).reshape(2, 3)
    for a, axis in [(x, None), (x.T, None), (x, 1), (x, -2), (x[0, 1], None), (x[0, 1], 0)]:
        found, wanted = lastbit.cumsum(a, axis), np.cumsum(a, axis)
        assert found.dtype == np.float32
        assert np.array_equal(found, wanted)
    assert lastbit.cumsum(np.ones((0, 3)), 0).shape == (0, 3)
    assert lastbit.cumsum(np.ones(3000, np.float16))[-1] == 3000
    assert lastbit.cumsum(np.float32([1, 2**-30]), dtype=float)[1] == 1 + 2**-30
    assert lastbit.cumsum([1 + 2**-24, 2**-80], dtype=np.float32).tolist() == [1, 1 + 2**-23]
    with pytest.raises(TypeError, match="one axis"):
        lastbit.cumsum(x, (0, 1))
    with pytest.raises(np.exceptions.AxisError):
        lastbit.cumsum(x, 2)


def test_out_may_be_the_input():
    x = np.tile([1e100, 1, 2**-80, -1e100], 600)
    wanted = exact_prefixes(x.tolist())
    assert lastbit.cumsum(x, out=x) is x
    assert x.tolist() == wanted


def test_integers_are_not_rounded_first():
    x = [2**62 + 1, 2, -(2**62)]
    assert lastbit.cumsum(np.array([x, x]).T, 0).T.tolist() == [exact_prefixes(x)] * 2
    assert lastbit.cumsum([True, False, True]).tolist() == [1, 1, 2]


@np.errstate(all="warn")
def test_an_overflow_that_comes_back_still_warns():
    with pytest.warns(RuntimeWarning, match="overflow encountered in cumsum"):
        assert lastbit.cumsum([1e308, 1e308, -1e308]).tolist() == [1e308, math.inf, 1e308]
    with pytest.warns(RuntimeWarning, match="invalid"):
        lastbit.cumsum(np.float32([[1, 1], [1, math.inf], [1, -math.inf]]), 0)
    with warnings.catch_warnings(action="error"):
        assert np.isnan(lastbit.cumsum([1, math.inf, math.nan])[2])


def test_masked_entries_add_nothing():
    found = lastbit.cumsum(np.ma.MaskedArray([[1.0, 2], [4, 8]], [[0, 1], [0, 0]]))
    assert found.tolist() == [1, None, 5, 13]


def test_labels_and_chunks():
    pandas, xarray = pytest.importorskip("pandas"), pytest.importorskip("xarray")
    dask = pytest.importorskip("dask.array")
    x = np.array([[1e100, 1], [1, 2], [-1e100, 3]])
    wanted, frame = [[1e100, 1], [1e100, 3], [1, 6]], pandas.DataFrame(x, list("abc"))
    assert lastbit.cumsum(frame, "index").equals(pandas.DataFrame(wanted, list("abc"), dtype=float))
    assert lastbit.cumsum(frame[0])["c"] == 1
    labelled = xarray.DataArray(x, dims=("time", "place"))
    assert lastbit.cumsum(labelled, "time").identical(labelled.copy(data=wanted))
    assert lastbit.cumsum(dask.from_array(x, 1), 0).compute().tolist() == wanted
    assert lastbit.cumsum(dask.from_array(x, 1)).compute()[-1] == 7
    for whole in (frame, labelled):
        with pytest.raises(ValueError, match="needs an axis"):
            lastbit.cumsum(whole)
