"""Integer exponents, real factors of complex numbers, and the names that NumPy has too."""

import math

import dask.array as da
import numpy as np
import pandas as pd
import pytest

import lastbit
from helpers.numpy_checks import FLOATS, RANDOM, assert_same, numbers, warnings_of


@pytest.mark.parametrize("dtype", FLOATS.values())
@pytest.mark.parametrize("n", [257, 2049, 2**24 + 1, -(2**53) - 1, 2**64 + 1, 10**400 + 1])
def test_a_python_exponent_keeps_its_last_bit(dtype, n):
    x = np.array([-1, 1, -0.0, -np.inf], dtype)
    odd = np.array([-1, 1, -0.0, -np.inf] if n > 0 else [-1, 1, -np.inf, -0.0], dtype)
    assert_same(lastbit.power(x, n), odd)
    assert_same(lastbit.power(x, n + 1), abs(odd))
    assert_same(lastbit.power(x[0], n), odd[0])


def test_a_large_exponent_with_options_and_containers():
    n, x = 2**24 + 1, np.float32([-1, 1])
    assert_same(lastbit.power(x, n, dtype=np.float64), np.float64([-1, 1]))
    assert_same(lastbit.power(np.float64(x), n, dtype=np.float32), x)
    assert_same(lastbit.power(x, n, out=np.zeros_like(x), where=[True, False]), np.float32([-1, 0]))
    assert_same(lastbit.power(pd.Series(x), n).to_numpy(), x)
    assert_same(lastbit.power(da.from_array(x), n).compute(), x)
    assert_same(lastbit.power([-1, 1], n), np.float64([-1, 1]))
    assert_same(lastbit.power(np.complex64(1j), 2**20), np.complex64(1))


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32, np.float64])
@pytest.mark.parametrize("kind", [np.int64, np.uint64])
def test_an_array_of_exponents_gives_numpys_type(dtype, kind):
    n = np.array([2**53 + 1, 2**53 + 2, np.iinfo(kind).max, 3], kind)
    assert_same(lastbit.power(np.array([-1, -1, -1, 2], dtype), n), np.float64([-1, 1, -1, 8]))


@pytest.mark.parametrize("dtype", FLOATS.values())
@pytest.mark.parametrize("kind", [int, np.int8, np.uint32, np.int32, np.int64])
def test_pown_and_ldexp_keep_the_type_of_their_base(dtype, kind):
    x = np.array([1.5, -2], dtype)
    assert_same(lastbit.pown(x, kind(3)), np.array([3.375, -8], dtype))
    assert_same(lastbit.ldexp(x, kind(3)), np.array([12, -16], dtype))
    assert_same(lastbit.ldexp(x, -(2**40)), np.array([0, -0.0], dtype))
    assert_same(lastbit.ldexp(*lastbit.frexp(x)), x)
    with pytest.raises(TypeError):
        lastbit.pown(x, 0.5)


@pytest.mark.parametrize("z", [complex, np.complex64, np.complex128])
@pytest.mark.parametrize("x", [int, float, np.int16, np.int64, np.float16, np.float32, np.float64])
def test_a_real_operand_meets_each_part_alone(z, x):
    z, x = z(complex(np.inf, -1)), x(2)
    kind = np.result_type(z, x).type
    assert_same(lastbit.multiply(z, x), kind(complex(np.inf, -2)))
    assert_same(lastbit.multiply(x, z), kind(complex(np.inf, -2)))
    assert_same(lastbit.divide(z, x), kind(complex(np.inf, -0.5)))
    assert_same(lastbit.multiply(z, x, dtype=np.complex128), np.complex128(complex(np.inf, -2)))
    assert warnings_of(lastbit.multiply, z, x) == set()


@pytest.mark.parametrize("name", ["floor", "ceil", "trunc", "rint", "fmod", "mod", "copysign"])
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_the_exact_functions_agree_with_numpys(name, dtype):
    arguments = [numbers(dtype, 5000) * dtype(9), numbers(dtype, 5000)][: getattr(np, name).nin]
    assert_same(getattr(lastbit, name)(*arguments), getattr(np, name)(*arguments))


def test_round_and_remainder_are_cs():
    assert lastbit.round([0.5, 2.5, -2.5]).tolist() == [1, 3, -3]
    a, b = RANDOM.uniform(-9, 9, (2, 500))
    assert lastbit.remainder(a, b).tolist() == list(map(math.remainder, a, b))
    assert not {"round", "remainder", "floor", "logaddexp"} & set(lastbit.__all__)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("lgamma", [-3.0], {"divide"}),
        ("lgamma", [1e308], {"overflow"}),
        ("lgamma", [[0, 1, 2, -np.inf]], {"divide"}),
        ("tgamma", [-3.0], {"invalid"}),
        ("tgamma", [-200.5], {"underflow"}),
        ("digamma", [-0.0], {"divide"}),
        ("digamma", [-3.0], {"invalid"}),
        ("digamma", [1e-320], {"overflow"}),
        ("ndtr", [-39.0], {"underflow"}),
        ("log_ndtr", [-1e155], {"overflow"}),
        ("log_ndtr", [[-np.inf, np.inf]], set()),
        ("ndtri", [[0, 0.5, 1]], {"divide"}),
        ("i0", [714.0], {"overflow"}),
        ("tanpi", [0.5], {"divide"}),
        ("pown", [0.0, -1], {"divide"}),
        ("pown", [2.0, -1074], set()),
        ("ldexp", [1.0, -1074], set()),
        ("ldexp", [1.5, -1074], {"underflow"}),
        ("ldexp", [np.ones(999), 2000], {"overflow"}),
        ("fmod", [1.0, 0.0], {"invalid"}),
        ("frexp", [np.full(999, np.inf)], set()),
        ("logaddexp", [-np.inf, [-np.inf, 0]], set()),
        ("gelu", [[-np.inf, 0]], set()),
    ],
)
def test_warnings(name, arguments, expected):
    assert warnings_of(getattr(lastbit, name), *arguments) == expected
