"""Every ufunc runs our loop on pandas' containers, which pick operators by a ufunc's name."""

import dask.array
import numpy as np
import pandas as pd
import pytest
import xarray

import lastbit
from helpers.numpy_checks import (
    UFUNCS,
    as_tuple,
    assert_plain_bits,
    assert_same,
    hard_arguments,
    loop_types,
    numbers,
)

HUGE = 1e308 + 1e308j


def test_the_quotient_that_numpy_loses():
    s = pd.Series([HUGE], index=["a"], name="z")
    pd.testing.assert_series_equal(lastbit.divide(s, s), pd.Series([1 + 0j], ["a"], name="z"))
    assert s.to_frame().assign(q=lastbit.divide(pd.col("z"), HUGE)).q.item() == 1


@pytest.mark.parametrize("wrap", [pd.Series, pd.DataFrame, pd.arrays.NumpyExtensionArray])
def test_every_ufunc(ufunc, wrap):
    assert_plain_bits(ufunc, wrap)


def test_every_ufunc_on_an_index(ufunc):
    dtypes = [dtype for dtype in loop_types(ufunc) if dtype != np.float16]  # which it cannot hold
    if dtypes:
        assert_plain_bits(ufunc, pd.Index, dtypes=dtypes)
    else:
        with pytest.raises(TypeError, match="not supported for the input types"):
            ufunc(*[pd.Index([1.0])] * ufunc.nin)


def test_every_ufunc_on_a_sparse_array(ufunc):
    for dtype in loop_types(ufunc):
        arguments = hard_arguments(ufunc, dtype)
        found = ufunc(*(pd.arrays.SparseArray(x, fill_value=x.dtype.type(0)) for x in arguments))
        for y, expected in zip(as_tuple(found), as_tuple(ufunc(*arguments)), strict=True):
            # It holds all NaNs, even a complex one with an infinite part, as one missing value.
            dense, missing = np.asarray(y, y.dtype.subtype), np.isnan(expected)
            assert_same(np.isnan(dense), missing)
            assert_same(dense[~missing], expected[~missing])


@pytest.mark.parametrize("wrap", [pd.Series, pd.DataFrame])
@pytest.mark.parametrize("kind", ["Float32", "Float64", "float32[pyarrow]", "float64[pyarrow]"])
def test_every_ufunc_on_columns_with_missing_values(kind, wrap):
    dtype = pd.api.types.pandas_dtype(kind).numpy_dtype
    real = [f for f in UFUNCS.values() if "d" * f.nin + "->" + "d" * f.nout in f.types]
    assert len(real) > 40
    for f in real:
        arguments = [abs(numbers(dtype, 40)) / 4 + (f is lastbit.arccosh) for _ in range(f.nin)]
        columns = [wrap(pd.array([None, *x], kind)) for x in arguments]
        for found, expected in zip(as_tuple(f(*columns)), as_tuple(f(*arguments)), strict=True):
            found = found.squeeze()
            assert found.dtype == kind, f
            assert found[0] is pd.NA, f
            assert_same(found[1:].to_numpy(dtype), expected)


def test_each_column_keeps_its_type():
    columns = {"a": numbers(np.float32, 50), "b": numbers(complex, 50), "c": np.arange(50)}
    frame, row = pd.DataFrame(columns), np.float32([3, 5, 7])
    for other, parts in (
        (frame, columns.values()),
        (0.3, [0.3] * 3),
        (row, row),
        (pd.Series(row[::-1], ["c", "b", "a"]), row),
    ):
        found = lastbit.power(other, frame)
        for (name, x), part in zip(columns.items(), parts, strict=True):
            assert_same(found[name].to_numpy(), lastbit.power(part, x))
    assert_same(lastbit.sincos(frame[["a", "c"]])[1].a.to_numpy(), lastbit.cos(columns["a"]))


@pytest.mark.parametrize("kind", ["float64", "Float64"])
def test_labels_align_as_for_an_operator(kind):
    a = pd.DataFrame([[1, 2], [3, 4]], ["x", "y"], ["b", "a"], kind).rename_axis(columns="k")
    b = pd.DataFrame([[5, 6], [7, 8]], ["z", "y"], ["a", "b"], kind).rename_axis(columns="k")
    twice = pd.concat([a, a], axis=1)
    for x, y in ((a, b), (a, b.loc["y"]), (b.loc["y"], a), (twice, twice), (a, [1, 2])):
        pd.testing.assert_frame_equal(lastbit.subtract(x, y), x - y)
    pd.testing.assert_frame_equal(lastbit.add(a, b[["a"]]), (a + b[["a"]]).astype(kind))
    pd.testing.assert_series_equal(lastbit.subtract(a.a, b.a), a.a - b.a)


@pytest.mark.parametrize("f", [lastbit.add, lastbit.multiply])
def test_reductions(f):
    z = lastbit.polar(1, numbers(np.float32, 300, 200))
    for wrap in (pd.Series, pd.Index):
        assert f.reduce(wrap(z[0])) == f.reduce(z[0])
    assert_same(f.accumulate(pd.Series(z[0])).to_numpy(), f.accumulate(z[0]))
    for kind in ("Float32", "float32[pyarrow]"):
        assert f.reduce(pd.Series(z[0].real, dtype=kind)) == f.reduce(z[0].real)
        assert f.reduce(pd.Series([1, None], dtype=kind)) is pd.NA

    frame = pd.DataFrame(z).add_prefix("column")
    for axis in (0, 1):
        assert f.reduce(frame, axis).index.equals(frame.axes[1 - axis])
        assert_same(f.reduce(frame, axis).to_numpy(), f.reduce(z, axis))
    assert f.reduce(frame, axis=None) == f.reduce(z, axis=None)
    mixed = pd.DataFrame({"a": z[0].real, "b": pd.array([None, *range(199)], "Float64")})
    assert f.reduce(mixed).a == f.reduce(z[0].real)
    assert pd.isna(f.reduce(mixed).b)


@pytest.mark.parametrize("wrap", [list, xarray.DataArray, dask.array.from_array])
@pytest.mark.parametrize("kind", ["float64", "Float64"])
def test_other_arrays_beside_a_series(wrap, kind):
    x = abs(numbers(float, 9))
    s = pd.Series(x, dtype=kind)
    for found in (lastbit.power(s, wrap(x)), lastbit.power(wrap(x), s)):
        assert_same(found.to_numpy(), lastbit.power(x, x))


def test_out():
    s, out = pd.Series([HUGE, HUGE]), np.zeros(2, complex)
    lastbit.divide(s, s, out=out, where=np.array([True, False]))
    assert out.tolist() == [1, 0]
    lastbit.divide(s, s, s)
    assert s.tolist() == [1, 1]


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int64])
def test_a_row_beside_a_frame_of_one_type(dtype):
    frame = pd.DataFrame(np.float32([[1, 2, 3], [4, 5, 6.1]]), ["p", "q"], ["a", "c", "b"])
    frame.attrs["unit"] = "metres"
    row = pd.Series([7, 9, 11], frame.columns, dtype)
    for found, expected in (
        (lastbit.divide(frame, row), frame.to_numpy() / row.to_numpy()),
        (lastbit.subtract(row, frame), row.to_numpy() - frame.to_numpy()),
    ):
        labelled = pd.DataFrame(expected, frame.index, frame.columns)
        pd.testing.assert_frame_equal(found, labelled, check_exact=True)
        assert found.attrs == frame.attrs
