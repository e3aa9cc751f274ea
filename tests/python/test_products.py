"""matmul, cholesky and cho_solve beside NumPy's and SciPy's."""

import threading
import tracemalloc

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import xarray as xr
from ml_dtypes import bfloat16, finfo

import lastbit
from helpers.numpy_checks import DTYPES, assert_same, numbers
from lastbit import cho_solve, cholesky, matmul

WIDE = (np.float32, np.float64, np.complex64, np.complex128)
SHAPES = [
    ((5,), (5,)),
    ((5,), (5, 3)),
    ((4, 5), (5,)),
    ((5,), (2, 3, 5, 1)),
    ((2, 4, 5), (5,)),
    ((3, 1, 140), (140, 20)),
    ((2, 3, 11, 140), (140, 20)),
    ((11, 140), (3, 140, 20)),
    ((2, 1, 3, 12, 7), (4, 1, 7, 10)),
    ((3, 1), (1, 4)),
    ((3, 0), (0, 4)),
    ((0,), (0,)),
    ((0, 2, 3), (3, 4)),
    ((2, 3), (3, 0)),
]


def unaligned(x):
    copy = np.empty(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    copy[...] = x
    return copy


def in_records(x):
    records = np.empty(x.shape, [("value", x.dtype), ("other", x.real.dtype)])
    records["value"] = x
    return records["value"]


LAYOUTS = [
    np.asfortranarray,
    lambda x: np.ascontiguousarray(x.swapaxes(-1, -min(x.ndim, 2))).swapaxes(-1, -min(x.ndim, 2)),
    lambda x: np.flip(np.flip(x).copy()),
    lambda x: x[::-1].copy()[::-1],
    lambda x: np.repeat(x, 2, -1)[..., ::2],
    lambda x: np.repeat(x, 2, 0)[::2],
    lambda x: np.concatenate([x, x], -1)[..., : x.shape[-1]],
    lambda x: x.astype(x.dtype.newbyteorder()) if x.dtype != bfloat16 else x,
    unaligned,
    in_records,
]


@pytest.mark.parametrize(("left", "right"), SHAPES)
@pytest.mark.parametrize("dtype", DTYPES.values())
def test_numpys_shapes_on_any_strides(dtype, left, right):
    a, b = numbers(dtype, *left), numbers(dtype, *right)
    c, exact = matmul(a, b), a.astype(complex) @ b.astype(complex)
    assert (c.dtype, c.shape, np.isscalar(c)) == (
        dtype,
        exact.shape,
        not c.shape,
    )
    roundings = (left[-1] + 2) * min(float(finfo(dtype).eps), 2**-23) + float(finfo(dtype).eps)
    sizes = abs(a.astype(complex)) @ abs(b.astype(complex))
    assert np.all(abs(c.astype(complex) - exact) <= roundings * sizes)
    for layout in LAYOUTS:
        assert_same(matmul(layout(a), b), c)
        assert_same(matmul(a, layout(b)), c)
    for out in (np.empty(c.shape, dtype), np.empty((*c.shape, 2), dtype)[..., 0]):
        assert matmul(a, b, out=out) is out
        assert_same(out[()], c)


@pytest.mark.parametrize("dtype", DTYPES.values())
def test_a_row_is_the_same_alone_in_any_batch_and_on_any_back_end(dtype):
    a, b = numbers(dtype, 4, 30, 300), numbers(dtype, 300, 400)
    c = matmul(a, b)
    assert_same(matmul(a[2, 7], b), c[2, 7])
    assert_same(matmul(a[1], b[:, 5]), c[1, :, 5])
    assert_same(matmul(a[:, :3], np.broadcast_to(b, (4, 300, 400))), c[:, :3])
    assert_same(matmul(np.broadcast_to(a[0, 0], (9, 300)), b), c[0, [0] * 9])
    lastbit.set_threads(2)
    lastbit.set_backend("scalar")
    assert_same(matmul(a, b), c)


@pytest.mark.parametrize("dtype", [np.float16, bfloat16])
def test_sixteen_bits_are_summed_in_float32_and_rounded_once(dtype):
    a, b = numbers(dtype, 9, 200), numbers(dtype, 200, 17)
    wide = matmul(a.astype(np.float32), b.astype(np.float32))
    assert_same(matmul(a, b, dtype=np.float32), wide)
    assert_same(matmul(a, b.astype(np.float32)), wide)
    assert_same(matmul(a, b), lastbit.cast(wide, dtype))


def test_types():
    one = np.ones((1, 1))
    for left, right in [("?", "f"), ("b", "e"), ("l", "f"), ("e", "F"), ("d", "F")]:
        assert matmul(one.astype(left), one.astype(right)).dtype == np.result_type(left, right)
    assert_same(matmul([[1, 2]], [3, 4]), np.array([11.0]))
    assert matmul(one.astype(bfloat16), one.astype("e")).dtype == np.float32
    assert matmul(one, one, dtype="bfloat16").dtype == bfloat16
    assert_same(
        matmul(np.float32([2**24, 1]), np.float32([1, 1]), dtype=float), np.float64(2**24 + 1)
    )


def test_out_may_be_an_operand():
    a = numbers(float, 40, 40)
    expected = matmul(a, a)
    assert_same(matmul(a, a, a), expected)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: matmul(2, [1]), ValueError, "scalars"),
        (lambda: matmul(np.eye(2), np.eye(3)), ValueError, "core dimension"),
        (lambda: matmul(np.ones((2, 1, 1)), np.ones((3, 1, 1))), ValueError, "broadcast"),
        (lambda: matmul(np.eye(2), np.eye(2), np.empty((3, 2, 2))), ValueError, "shape"),
        (
            lambda: matmul(np.eye(2), np.eye(2), np.broadcast_to(0.0, (2, 2))),
            ValueError,
            "read-only",
        ),
        (lambda: matmul(np.eye(2), np.eye(2), np.empty((2, 2), int)), TypeError, "cast"),
        (lambda: matmul(["1"], [1]), TypeError, "type <U1"),
        (lambda: matmul([1j], [1], dtype=float), TypeError, "complex128 in float64"),
        (lambda: matmul(np.ma.masked_equal([1.0, 2], 1), [1, 1]), ValueError, "masked"),
        (lambda: matmul(xr.DataArray([1.0]), [1]), TypeError, "DataArray"),
        (lambda: cholesky([1.0]), np.linalg.LinAlgError, "square"),
        (lambda: cholesky([[1.0]], True, upper=True), ValueError, "contradict"),
        (lambda: cholesky([[1, 2], [2, 1]]), np.linalg.LinAlgError, "order 2 of the matrix"),
        (lambda: cholesky([[[1]], [[np.nan]]]), np.linalg.LinAlgError, r"order 1 of matrix \(1,\)"),
    ],
)
def test_errors_name_their_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_pandas_labels_are_matched_and_kept():
    a = pd.DataFrame(numbers(float, 2, 3), ["p", "q"], ["x", "y", "z"])
    b = pd.DataFrame(numbers(float, 3, 2), ["z", "x", "y"], ["u", "v"])
    for left, right in [(a, b), (a, b["u"]), (a.loc["p"], b), (a, b.to_numpy()), (a.to_numpy(), b)]:
        ours, theirs = matmul(left, right), left @ right
        (pd.testing.assert_frame_equal if ours.ndim == 2 else pd.testing.assert_series_equal)(
            ours, theirs, check_names=False
        )
    assert_same(matmul(a, b).to_numpy(), matmul(a.to_numpy(), b.to_numpy()[[1, 2, 0]]))
    assert np.isnan(matmul(pd.Series([1, None], dtype="Int64"), [1, 1]))
    with pytest.raises(ValueError, match="labels"):
        matmul(a, a)


@pytest.mark.parametrize(("left", "right"), SHAPES[:9])
def test_dasks_chunks_make_no_difference(left, right):
    a, b = numbers(np.float32, *left), numbers(np.float32, *right)
    for x, y in [(da.from_array(a, 50), da.from_array(b, 9)), (a, da.from_array(b, 70))]:
        lazy = matmul(x, y)
        assert isinstance(lazy, da.Array)
        assert_same(np.asarray(lazy.compute()), np.asarray(matmul(a, b)))


def test_a_shared_or_transposed_matrix_is_not_copied():
    a, b = numbers(float, 100, 1, 300), np.broadcast_to(numbers(float, 300, 300).T, (100, 300, 300))
    tracemalloc.start()
    try:
        matmul(a, b)
        assert tracemalloc.get_traced_memory()[1] < b[0].nbytes
    finally:
        tracemalloc.stop()


def test_the_gil_is_released():
    """If it were held, this thread could not see the product half written."""
    a, c = np.ones((200, 150, 150)), np.zeros((200, 150, 150))
    worker = threading.Thread(target=matmul, args=(a, a, c))
    worker.start()
    seen = False
    while worker.is_alive() and not seen:
        seen = c[0, 0, 0] != 0 and c[-1, 0, 0] == 0
    worker.join()
    assert seen


def definite(dtype, *shape):
    x = numbers(dtype, *shape, shape[-1])
    return x @ x.conj().mT + 16 * shape[-1] * np.eye(shape[-1], dtype=dtype)


@pytest.mark.parametrize("dtype", WIDE)
def test_cholesky_is_numpys_and_reads_one_triangle(dtype):
    a = definite(dtype, 2, 3, 140)
    lower, upper = cholesky(a), cholesky(a, upper=True)
    np.testing.assert_allclose(lower, np.linalg.cholesky(a), rtol=0, atol=400 * np.finfo(dtype).eps)
    np.testing.assert_allclose(
        upper, np.linalg.cholesky(a, upper=True), rtol=0, atol=400 * np.finfo(dtype).eps
    )
    assert_same(cholesky(a, lower=False), upper)
    assert_same(cholesky(np.tril(a[1, 2]) + np.triu(np.full_like(a[1, 2], np.nan), 1)), lower[1, 2])
    for layout in LAYOUTS:
        assert_same(cholesky(layout(a)), lower)


def test_cholesky_of_lists_and_empty_stacks():
    assert_same(cholesky([[4, 2], [2, 10]]), np.array([[2.0, 0], [1, 3]]))
    assert cholesky(np.empty((3, 0, 0))).shape == (3, 0, 0)
    assert cholesky(np.empty((0, 2, 2), np.float32)).dtype == np.float32


@pytest.mark.parametrize("dtype", WIDE)
def test_cho_solve_takes_our_factor_or_scipys_pair(dtype):
    a, b = definite(dtype, 3, 40), numbers(dtype, 40)
    x, tolerance = cho_solve(cholesky(a), b), np.finfo(dtype).eps
    np.testing.assert_allclose(x, np.linalg.solve(a, b), rtol=0, atol=tolerance)
    assert_same(cho_solve((cholesky(a[1]), True), np.stack([b, b], 1))[:, 1], x[1])
    for pair in (scipy.linalg.cho_factor(a[1]), (cholesky(a[1], upper=True), False)):
        np.testing.assert_allclose(cho_solve(pair, b), x[1], rtol=0, atol=tolerance)
        np.testing.assert_allclose(scipy.linalg.cho_solve(pair, b), x[1], rtol=0, atol=tolerance)
    assert_same(cho_solve([[2, 0], [0, 1]], [8, 1]), np.array([2.0, 1]))
