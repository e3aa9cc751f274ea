"""solve_triangular beside SciPy's."""

import threading
import tracemalloc

import numpy as np
import pytest
import scipy.linalg

from helpers.numpy_checks import assert_same, numbers
from lastbit import solve_triangular

TYPES = (np.float32, np.float64, np.complex64, np.complex128)


def systems(dtype, *shape):
    return numbers(dtype, *shape, shape[-1]) / (4 * shape[-1]) + 2 * np.eye(shape[-1], dtype=dtype)


@pytest.mark.parametrize("unit_diagonal", [False, True])
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("trans", [0, "T", 2])
@pytest.mark.parametrize("dtype", TYPES)
def test_every_option_and_order(dtype, trans, lower, unit_diagonal):
    a, b, options = systems(dtype, 37), numbers(dtype, 37, 5), (trans, lower, unit_diagonal)
    x, theirs = solve_triangular(a, b, *options), scipy.linalg.solve_triangular(a, b, *options)
    assert x.dtype == theirs.dtype
    np.testing.assert_allclose(x, theirs, rtol=0, atol=64 * np.finfo(dtype).eps)
    assert_same(solve_triangular(np.asfortranarray(a), np.asfortranarray(b), *options), x)
    assert_same(solve_triangular(np.repeat(a, 2, 1)[:, ::2], b[:, 3], *options), x[:, 3])


@pytest.mark.parametrize(("n", "k"), [(6, 2), (6, 1), (1, 1)])
@pytest.mark.parametrize(
    ("a_stack", "b_stack"),
    [
        ((40,), (40,)),
        ((), (3,)),
        ((2, 1), (3,)),
        ((4,), ()),
        ((40, 1), (3,)),
        ((2, 1, 3, 1), (5, 1, 2)),
        ((1, 3), (2, 1)),
    ],
)
def test_stacks_broadcast_and_keep_the_bits(a_stack, b_stack, n, k):
    a, b = systems(np.float32, *a_stack, n), numbers(np.float32, *b_stack, n, k)
    x = solve_triangular(a, b)
    a, b = (np.broadcast_to(y, x.shape[:-2] + y.shape[-2:]) for y in (a, b))
    assert_same(solve_triangular(a, b), x)
    assert_same(solve_triangular(a.mT, b, "T", lower=True), x)
    for i in np.ndindex(x.shape[:-2]):
        assert_same(x[i], solve_triangular(a[i], b[i]))


def test_a_vector_serves_every_system():
    assert solve_triangular(systems(float, 4, 6), np.ones(6)).shape == (4, 6)


@pytest.mark.parametrize(
    "repeat",
    [
        lambda a: a[:, None],
        lambda a: np.broadcast_to(a[:, None], (2, 100, 200, 200)),
        lambda a: np.broadcast_to(a[0].astype(np.float32), (2, 100, 200, 200)),
    ],
)
def test_a_broadcast_matrix_is_not_copied_for_each_system(repeat):
    a, b = repeat(systems(float, 2, 200)), numbers(float, 2, 100, 200, 1)
    tracemalloc.start()
    try:
        solve_triangular(a, b)
        assert tracemalloc.get_traced_memory()[1] < 2**20  # the copies would take 64 MB
    finally:
        tracemalloc.stop()


def test_the_gil_is_released():
    """If it were held, this thread could not see the solution half written."""
    a, b = 2 * np.eye(300), np.ones((200, 300, 100))
    worker = threading.Thread(target=solve_triangular, args=(a, b), kwargs={"overwrite_b": True})
    worker.start()
    seen = False
    while worker.is_alive() and not seen:
        seen = b[0, 0, 0] != 1 and b[-1, 0, 0] == 1
    worker.join()
    assert seen


def test_types_and_empty_systems():
    assert_same(solve_triangular([[2, 1], [0, 4]], [4, 8]), np.array([1.0, 2]))
    assert solve_triangular(np.float32([[2]]), [1j]).dtype == complex
    assert solve_triangular(np.empty((0, 0)), np.empty((0, 3))).shape == (0, 3)
    with pytest.raises(TypeError):
        solve_triangular([["2"]], [1])


def test_b_is_kept_unless_it_is_offered():
    a, b = systems(float, 5), numbers(float, 5)
    before = b.copy()
    x = solve_triangular(a, b)
    assert_same(b, before)
    assert np.shares_memory(solve_triangular(a, b, overwrite_b=True), b)
    assert_same(b, x)
    assert_same(solve_triangular(a.copy(), a.copy()), solve_triangular(a, a, overwrite_b=True))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (np.eye(3)[:2], np.eye(3)[:2]),
        (np.eye(3), np.eye(3)[:2]),
        (np.diag([1.0, 0, 0]), np.eye(3)),
        (np.eye(3), [1, np.inf, 1]),
    ],
)
def test_errors_are_scipys(a, b):
    with pytest.raises(ValueError) as theirs:
        scipy.linalg.solve_triangular(a, b)
    with pytest.raises(theirs.type) as ours:
        solve_triangular(a, b)
    assert str(ours.value) == str(theirs.value)


def test_our_own_errors_and_the_ways_around_them():
    eye, singular = np.eye(3), np.diag([1.0, 0, 0])
    with pytest.raises(np.linalg.LinAlgError, match=r"diagonal 1 of system \(1,\)"):
        solve_triangular([eye, singular], eye)
    with pytest.raises(ValueError, match="trans"):
        solve_triangular(eye, eye, "H")
    assert_same(solve_triangular(singular, eye, unit_diagonal=True), eye)
    assert np.isnan(solve_triangular(eye, [1, np.nan, 1], check_finite=False)[0])
