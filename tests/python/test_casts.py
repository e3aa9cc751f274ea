"""cast rounds once, gives one NaN, and keeps the kind of array."""

import dask.array
import numpy as np
import pandas as pd
import pytest
import xarray
from ml_dtypes import bfloat16

import lastbit
from helpers.numpy_checks import DTYPES, FLOATS, assert_same, warnings_of

ROUNDS_TWICE = np.array([1 + 2.0**-11 + 2.0**-40, 1 + 2.0**-8 + 2.0**-40, -np.nan])


def test_one_rounding():
    above = 1 + 2.0**-8 + 2.0**-40
    assert lastbit.cast(above, bfloat16) == 1 + 2.0**-7
    assert lastbit.cast(1 + 2.0**-11 + 2.0**-40, np.float16) == 1 + 2.0**-10
    for kind, power in ((np.int32, 30), (np.uint32, 31), (np.int64, 62), (np.uint64, 63)):
        midpoint = 2**power + 2 ** (power - 8)
        found = lastbit.cast(np.array([midpoint, midpoint + 1], kind), bfloat16)
        assert found.astype(float).tolist() == [2**power, 2**power + 2 ** (power - 7)]
    assert lastbit.cast(2**60 + 2**36 + 1, np.float32) == 2**60 + 2**37


@pytest.mark.parametrize("to", DTYPES.values())
@pytest.mark.parametrize("source", [*"?bBhHiIlLqQ", ">u8", ">f8", *FLOATS.values()])
def test_every_pair_of_types(source, to):
    x = np.arange(24).reshape(2, 3, 4).astype(source).T
    assert_same(lastbit.cast(x, to), x.astype(float).astype(to))


@pytest.mark.parametrize("to", DTYPES.values())
@pytest.mark.parametrize("source", DTYPES.values())
def test_every_nan_becomes_the_positive_quiet_one(source, to):
    source, to = np.dtype(source), np.dtype(to)
    x = np.frombuffer(b"\xff" * 3 * source.itemsize, source)  # negative, and with a payload
    if source.kind == "c" and to.kind != "c":
        x = x.real
    nan = complex(np.nan, np.nan) if x.dtype.kind == "c" else np.nan
    assert_same(lastbit.cast(x, to), np.full(3, nan, to))
    assert_same(lastbit.cast(x[0], to), to.type(nan))


def test_integers_and_refusals():
    x = np.array([np.nan, -2.75, 1e30], bfloat16)
    assert_same(lastbit.cast(x, np.int32), np.int32([0, -2, 2**31 - 1]))
    assert warnings_of(lastbit.cast, 1e6, np.float16) == {"overflow"}
    for value, to in (
        (1j, np.float32),
        (1j, bfloat16),
        (1.5, np.int32),
        (x, np.int8),
        ("1", float),
    ):
        with pytest.raises(TypeError, match="cannot round"):
            lastbit.cast(value, to)


@pytest.mark.parametrize("to", [np.float16, bfloat16, np.float32])
def test_underflow(to):
    assert warnings_of(lastbit.cast, [1, 1e-300], to) == {"underflow"}
    assert warnings_of(lastbit.cast, [0, 2.0**-24], to) == set()


@pytest.mark.parametrize("to", [np.float16, bfloat16, np.float32, np.complex64])
@pytest.mark.parametrize(
    "wrap",
    [
        np.ma.array,
        pd.Series,
        pd.DataFrame,
        xarray.DataArray,
        lambda x: xarray.DataArray(x).chunk(2),
        lambda x: dask.array.from_array(x, 2),
    ],
)
def test_containers_are_kept(wrap, to):
    x = wrap(ROUNDS_TWICE)
    found = lastbit.cast(x, to)
    assert type(found) is type(x)
    assert dask.is_dask_collection(found) == dask.is_dask_collection(x)
    assert_same(np.asarray(found).ravel(), lastbit.cast(ROUNDS_TWICE, to))


@pytest.mark.parametrize("to", [np.float16, np.float32])
def test_labels_and_masks_are_kept(to):
    x = xarray.DataArray([1.0, 2], {"t": [5, 6]}, name="x", attrs={"unit": "m"})
    assert lastbit.cast(x, to).identical(x)
    assert lastbit.cast(x.to_dataset(), to).x.dtype == to
    assert lastbit.cast(x.to_series(), to).index.tolist() == [5, 6]
    assert lastbit.cast(np.ma.array([1.0, 2], mask=[0, 1]), to).tolist() == [1, None]


@pytest.mark.parametrize("to", [np.float16, bfloat16, np.float32])
@pytest.mark.parametrize("kind", ["Int64", "Float64", "float64[pyarrow]", "category"])
def test_pandas_gives_the_type_that_was_asked_for(kind, to):
    column, expected = pd.Series([1, None], dtype=kind), np.array([1, np.nan], to)
    assert_same(lastbit.cast(column, to).to_numpy(), expected)
    assert_same(lastbit.cast(column.to_frame("x"), to).x.to_numpy(), expected)
    assert_same(lastbit.cast(pd.Index(column), to), expected)


def test_dask_does_not_hide_a_refusal():
    with pytest.raises(TypeError, match="cannot round complex128 to float32"):
        lastbit.cast(dask.array.ones(2, dtype=complex), np.float32)
