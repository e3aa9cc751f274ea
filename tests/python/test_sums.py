"""lastbit.sum and its relatives on NumPy's own arrays."""

import itertools
import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
import scipy.special
from ml_dtypes import bfloat16

import lastbit
from helpers.numpy_checks import DTYPES, FLOATS, RANDOM, assert_same, hostile, numbers, warnings_of
from lastbit import _lines

AXES = [None, (), 0, 1, -1, (0, 2), (2, 1), (0, 1, 2)]
FAMILY = ["softmax", "log_softmax", "logsumexp"]


@pytest.fixture(params=["whole", "in blocks"])
def _any_blocks(request, monkeypatch):
    """Small blocks take small arrays down the paths of large ones."""
    if request.param == "in blocks":
        monkeypatch.setattr(_lines, "BLOCK", 7)
        monkeypatch.setattr(_lines, "FEW_LINES", 4)


def layouts(x):
    """The same values, stored in many ways."""
    yield x
    yield np.asfortranarray(x)
    yield x[::-1, :, ::-1].copy()[::-1, :, ::-1]
    yield x.transpose(1, 2, 0).copy().transpose(2, 0, 1)
    yield np.pad(x, 1)[1:-1, 1:-1, 1:-1]
    yield x.astype(x.dtype.newbyteorder())
    packed = np.zeros(x.shape, [("tag", "i1"), ("x", x.dtype)])
    packed["x"] = x
    yield packed["x"]


def by_lines(function, axis, *arrays):
    """A function of flat lines, along some axes."""
    ndim = arrays[0].ndim
    axes = np.lib.array_utils.normalize_axis_tuple(range(ndim) if axis is None else axis, ndim)
    moved = [np.moveaxis(x, axes, range(-len(axes), 0)) for x in arrays]
    shape = moved[0].shape[: ndim - len(axes)]
    results = [function(*(x[i].ravel() for x in moved)) for i in np.ndindex(shape)]
    return np.array(results).reshape(shape)[()]


def exact_mean(line):
    return float(sum(map(Fraction, line)) / len(line)) if len(line) else math.nan


def exact_dot(a, b):
    return float(sum(Fraction(x) * Fraction(y) for x, y in zip(a, b, strict=True)))


@pytest.mark.usefixtures("_any_blocks")
@pytest.mark.parametrize("axis", AXES)
def test_exact_on_any_axes_and_strides(axis):
    x, y = hostile(4, 5, 6), numbers(float, 4, 5, 6)
    sums, means = by_lines(math.fsum, axis, x), by_lines(exact_mean, axis, x)
    dots, norms = by_lines(exact_dot, axis, x, y), by_lines(lastbit.norm, axis, x)
    for a, b in zip(layouts(x), itertools.cycle([y, np.asfortranarray(y)])):
        assert_same(lastbit.sum(a, axis), sums)
        assert_same(lastbit.add.reduce(a, axis), sums)
        assert_same(lastbit.mean(a, axis), means)
        assert_same(lastbit.dot(a, b, axis=axis), dots)
        assert_same(lastbit.norm(a, axis=axis), norms)


@pytest.mark.usefixtures("_any_blocks")
@pytest.mark.parametrize("axis", AXES)
def test_where_and_initial_are_exact(axis):
    x = hostile(4, 5, 6)
    where = np.broadcast_to(RANDOM.random((5, 6)) < 0.7, x.shape)
    sums = by_lines(lambda a, w: math.fsum(a[w]), axis, x, where)
    assert_same(lastbit.sum(x, axis, where=where[0]), sums)
    means = by_lines(lambda a, w: exact_mean(a[w]), axis, x, where)
    assert_same(lastbit.mean(x, axis, where=where), means)
    more = by_lines(lambda a, w: math.fsum([0.1, *a[w]]), axis, x, where)
    assert_same(lastbit.add.reduce(x, axis, initial=0.1, where=where), more)


@pytest.mark.usefixtures("_any_blocks")
@pytest.mark.parametrize("dtype", DTYPES.values())
def test_every_type(dtype):
    x = np.round(numbers(np.complex128 if np.dtype(dtype).kind == "c" else float, 4, 2, 8))
    for axis, a in itertools.product([None, 0, (0, 2)], list(layouts(x.astype(dtype)))[:5]):
        assert_same(lastbit.sum(a, axis), x.sum(axis).astype(dtype))
        assert_same(lastbit.mean(a, axis), x.mean(axis).astype(dtype))
        assert_same(lastbit.dot(a, a, axis=axis), (x * x).sum(axis).astype(dtype))
        squares = (x.conj() * x).sum(axis)
        assert_same(lastbit.dot(a, a, axis=axis, conjugate=True), squares.astype(dtype))
        assert_same(lastbit.norm(a, axis=axis), lastbit.cast(np.sqrt(squares.real), a.real.dtype))


def test_a_result_is_rounded_once_to_its_own_type():
    ones = np.ones(6001, np.float16)
    assert_same(lastbit.sum(ones), np.float16(6000))
    assert_same(lastbit.add.reduce(ones), np.float16(6000))
    assert_same(lastbit.sum(ones, dtype=np.float32), np.float32(6001))
    assert_same(lastbit.sum(ones, out=np.empty((), float)), np.array(6001.0))
    assert_same(lastbit.sum([1, 2.0**-8, 2.0**-90], dtype="bfloat16"), bfloat16(1.0078125))
    assert_same(lastbit.norm(np.float32([3e38, 1e38])), np.float32(math.hypot(3e38, 1e38)))
    assert_same(lastbit.dot(np.ones(2, np.float16), np.ones(2, bfloat16)), np.float32(2))
    assert_same(lastbit.mean([True, False, 2]), np.float64(1))


@pytest.mark.parametrize("name", ["sum", "mean"])
@pytest.mark.parametrize("shape", [(), (0,), (0, 3), (3, 0), (1, 1), (2, 0, 2), (2, 4)])
def test_shapes_are_numpys(name, shape):
    x = np.ones(shape)
    for axis, keepdims in itertools.product([None, *range(len(shape))], [False, True]):
        expected = np.sum(x, axis, keepdims=keepdims)
        expected = expected if name == "sum" else np.where(expected, 1.0, np.nan)[()]
        found = getattr(lastbit, name)(x, axis, keepdims=keepdims)
        assert type(found) is type(expected)
        assert_same(found, expected)


def test_out_may_be_strided_or_overlap():
    x = hostile(6, 6)
    expected = lastbit.sum(x, 0)
    for out in (np.empty(12)[::-2], np.empty(6, ">f8"), x[0]):
        assert lastbit.sum(x, 0, out=out) is out
        assert_same(out.astype(float), expected)
    scores = numbers(np.float32, 5, 2000)
    expected = lastbit.softmax(scores)
    assert_same(lastbit.softmax(scores, out=scores[::-1]), expected)
    expected = lastbit.softmax(scores)
    assert_same(lastbit.softmax(scores, out=scores), expected)


def test_dot_lines_up_as_numpy_does():
    a, v = np.round(numbers(float, 3, 3)), np.array([1.0, 2, 4])
    assert_same(lastbit.dot(a, v), np.dot(a, v))
    assert_same(lastbit.dot(a, v, axis=0), np.vecdot(a, v, axis=0))
    assert_same(lastbit.dot(v, a, axis=0), np.dot(v, a))
    assert_same(lastbit.dot(a[:, None], a, axis=-1), a @ a.T)


@pytest.mark.usefixtures("_any_blocks")
@pytest.mark.parametrize("name", FAMILY)
@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2)])
def test_the_softmax_family_is_scipys_on_any_strides(name, axis):
    x, f = numbers(float, 3, 4, 5) * 30, getattr(lastbit, name)
    expected = f(x, axis)
    np.testing.assert_allclose(expected, getattr(scipy.special, name)(x, axis), 1e-13, 1e-15)
    for same_values in layouts(x):
        assert_same(f(same_values, axis), expected)
    assert_same(f(x, axis, where=x > 0), f(np.where(x > 0, x, -np.inf), axis))


@pytest.mark.parametrize("dtype", FLOATS.values())
def test_masked_rows(dtype):
    x = np.array([[-np.inf, -np.inf], [-np.inf, 7]], dtype)
    assert_same(lastbit.softmax(x), np.array([[0, 0], [0, 1]], dtype))
    assert_same(lastbit.logsumexp(x, 1), x[:, 1])
    assert warnings_of(lastbit.log_softmax, x) == set()


def test_masked_arrays():
    x = np.ma.masked_invalid([[1, np.nan, 2], [np.inf, np.nan, 5]])
    assert lastbit.sum(x) == 8
    assert lastbit.mean(x, 0).tolist() == [1, None, 3.5]
    assert lastbit.dot(x, [1, 2, 3]).tolist() == [7, 15]
    assert lastbit.sum(x[:, 1]) is np.ma.masked
    assert lastbit.softmax(x)[1].tolist() == [None, None, 1]
    assert warnings_of(lastbit.mean, x, 0) == set()


@pytest.mark.usefixtures("_any_blocks")
@pytest.mark.parametrize("options", [{}, {"where": np.ones(20, bool)}])
@pytest.mark.parametrize(
    ("ends", "expected"),
    [
        ((1e308, 1e308), {"overflow"}),
        ((np.inf, -np.inf), {"invalid"}),
        ((np.inf, 1), set()),
        ((np.inf, np.nan), set()),
        ((1e308, -1e308), set()),
    ],
)
def test_warnings(ends, expected, options):
    x = np.array([ends[0], *[0] * 18, ends[1]])
    assert warnings_of(lastbit.sum, x, **options) == expected
    assert warnings_of(lastbit.add.reduce, x, **options) == expected


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: lastbit.sum(["1"]), TypeError, "cannot sum numbers of type <U1"),
        (lambda: lastbit.sum(np.ones(2, np.longdouble)), TypeError, "cannot sum"),
        (lambda: lastbit.sum([1j], dtype=float), TypeError, "complex128 to float64"),
        (lambda: lastbit.sum([1], dtype=int), TypeError, "to int64"),
        (lambda: lastbit.sum([1], 1), np.exceptions.AxisError, "out of bounds"),
        (lambda: lastbit.sum([1], out=np.empty(1)), ValueError, "out has the shape"),
        (lambda: lastbit.sum([1], out=np.broadcast_to(0.0, ())), ValueError, "read-only"),
        (lambda: lastbit.sum([1], where=np.ones(1)), TypeError, "bool"),
        (lambda: lastbit.softmax([1j]), TypeError, "real numbers"),
        (lambda: lastbit.dot(np.eye(2), np.eye(2)), ValueError, "not a matrix product"),
        (lambda: lastbit.dot([1, 2], [1]), ValueError, "different lengths"),
    ],
)
def test_errors(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
def test_memory_does_not_grow_with_the_array(dtype):
    x = np.ones((2001, 4001), dtype)[1:, 1:]
    tracemalloc.start()
    totals = lastbit.sum(x), lastbit.sum(x, 0).max(), lastbit.mean(x, 1, where=x[0] > 0).max()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert totals == (8e6, 2000, 1)
    assert peak < 4 << 20


def test_a_star_import_hides_nothing_new():
    names = {}
    exec("from numpy import dot; from lastbit import *", names)
    assert (names["exp"], names["cast"], names["dot"]) == (lastbit.exp, lastbit.cast, np.dot)
    assert "sum" not in names
