"""cast() to and from ml_dtypes' 8-bit floats."""

import dask.array as da
import ml_dtypes
import numpy as np
import pytest

import lastbit
from helpers.numpy_checks import DTYPES, assert_same, numbers

E4M3, E5M2 = ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2
pytestmark = pytest.mark.parametrize("dtype", [E4M3, E5M2])


def every(dtype):
    size = np.dtype(dtype).itemsize
    x = np.arange(256**size).astype(f"u{size}").view(dtype)
    return x[~np.isnan(x)]


@pytest.mark.parametrize("source", [np.float16, ml_dtypes.bfloat16, np.int16, E4M3, E5M2])
def test_every_short_number_rounds_as_in_ml_dtypes(dtype, source):
    expected = every(source).astype(np.float32).astype(dtype)
    expected[np.isnan(expected)] = np.nan
    assert_same(lastbit.cast(every(source), dtype), expected)


@pytest.mark.parametrize("to", DTYPES.values())
def test_widening_is_exact(dtype, to):
    assert_same(lastbit.cast(every(dtype), to), every(dtype).astype(np.float32).astype(to))


def test_a_double_is_rounded_once(dtype):
    epsilon = float(ml_dtypes.finfo(dtype).eps)
    assert float(lastbit.cast(1 + epsilon / 2 + 2**-40, np.dtype(dtype).name)) == 1 + epsilon


def test_saturation(dtype):
    most = float(ml_dtypes.finfo(dtype).max)
    found = lastbit.cast([np.inf, -1e9, 1, np.nan], dtype, saturate=True)
    assert_same(found, np.array([most, -most, 1, np.nan], dtype))
    assert float(lastbit.cast(np.uint64(2**63), dtype, saturate=True)) == most
    assert lastbit.cast(found, np.int32).tolist() == [most, -most, 1, 0]
    with pytest.raises(ValueError, match="saturate is for float8"):
        lastbit.cast(found, np.float16, saturate=True)
    with pytest.raises(TypeError, match="cannot round complex"):
        lastbit.cast(1j, dtype)


def test_strides_and_containers(dtype):
    x = numbers(np.float32, 300, 200) * 200
    expected = lastbit.cast(x, dtype, saturate=True)
    assert_same(lastbit.cast(x.T[::-3], dtype, saturate=True), expected.T[::-3])
    assert_same(lastbit.cast(expected[::2, ::3], np.float64), expected[::2, ::3].astype(float))
    assert_same(lastbit.cast(da.from_array(x, 77), dtype, saturate=True).compute(), expected)
    assert_same(lastbit.cast(np.ma.masked_less(x, 0), dtype).mask, x < 0)
