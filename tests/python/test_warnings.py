"""A ufunc gives the floating-point warnings that its results deserve, and no others."""

import itertools
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

import lastbit
from helpers.numpy_checks import DTYPES, FLOATS, RANDOM, as_tuple, warnings_of

GRID = [0, -0.0, 1e-320, 1e-42, 1e-7, 0.5, -1, 1, 80, 6e4, -3e38, 1e308, np.inf, np.nan]


def assert_warns_anywhere(f, values, dtype, expected):
    """The arguments give these warnings alone, and at either end of ordinary ones, and in place."""
    for n, place in ((1, 0), (20001, 0), (20001, 20000)):
        arguments = np.full((f.nin, n), 0.5, dtype)
        arguments[:, place] = values
        assert warnings_of(f, *arguments) == expected, (f, values)
        assert warnings_of(f, *arguments, out=arguments[0]) == expected, (f, values)


@pytest.mark.parametrize("dtype", FLOATS.values())
@pytest.mark.parametrize(
    ("f", "values", "expected"),
    [
        (lastbit.log, [0], {"divide"}),
        (lastbit.log, [-1], {"invalid"}),
        (lastbit.exp, [1000], {"overflow"}),
        (lastbit.exp, [np.inf], set()),
        (lastbit.sin, [np.inf], {"invalid"}),
        (lastbit.arcsin, [np.nan], set()),
        (lastbit.arctanh, [1], {"divide"}),
        (lastbit.sqrt, [-1], {"invalid"}),
        (lastbit.divide, [1, 0], {"divide"}),
        (lastbit.divide, [0, 0], {"invalid"}),
        (lastbit.reciprocal, [0], {"divide"}),
        (lastbit.power, [0, -1], {"divide"}),
        (lastbit.power, [100, 1000], {"overflow"}),
    ],
)
def test_each_kind(f, values, expected, dtype):
    assert_warns_anywhere(f, values, dtype, expected)


@pytest.mark.parametrize("dtype", DTYPES.values())
@pytest.mark.parametrize("name", ["log", "exp", "sin", "arctanh", "power", "divide"])
def test_one_warning_is_found_among_other_special_values(name, dtype):
    f = getattr(lastbit, name)
    values = np.array([0, -1, 1, 6e4, -np.inf, np.inf, np.nan]).astype(dtype)
    alone = {}
    for point in itertools.product(values, repeat=f.nin):
        kinds = frozenset(warnings_of(f, *point, under="ignore"))
        alone.setdefault((kinds, str(f(*point))), point)
    assert any(kinds for kinds, _ in alone)
    for ((usual, _), crowd), ((odd, _), point) in itertools.product(alone.items(), repeat=2):
        arguments = np.array(crowd, dtype)[:, None].repeat(20000, axis=1)
        arguments[:, 17001] = point
        assert warnings_of(f, *arguments, under="ignore") == usual | odd, (crowd, point)


def test_complex_arguments():
    assert warnings_of(lastbit.log, 0j) == {"divide"}
    assert warnings_of(lastbit.absolute, 1.5e308 + 1.5e308j) == {"overflow"}
    assert warnings_of(lastbit.tanh, np.array([1e-300, 1e300j, 700])) == set()


def test_a_finite_result_or_a_nan_argument_gives_none_but_underflow(ufunc):
    for dtype in DTYPES.values():
        values = np.array(GRID)
        if np.dtype(dtype).kind == "c":
            values = np.array([complex(a, b) for a in values for b in values])
        arguments = [x.ravel() for x in np.meshgrid(*[values.astype(dtype)] * min(ufunc.nin, 2))]
        arguments += arguments[: ufunc.nin - len(arguments)]
        try:
            result = as_tuple(ufunc(*arguments))[0]
        except TypeError:
            continue
        quiet = np.isfinite(result) | (np.isnan(arguments[0]) & (result.dtype.kind != "c"))
        assert warnings_of(ufunc, *(x[quiet] for x in arguments)) <= {"underflow"}, dtype
        if result.dtype != bool:
            larger_part = np.maximum(abs(result.real), abs(result.imag))
            normal = quiet & (larger_part > ml_dtypes.finfo(result.dtype).smallest_normal)
            assert warnings_of(ufunc, *(x[normal] for x in arguments)) == set(), dtype


@pytest.mark.parametrize("place", [0, -1])
@pytest.mark.parametrize("dtype", DTYPES.values())
def test_threads_report_what_they_meet_in_place(dtype, place):
    lastbit.set_threads(2)
    limits = ml_dtypes.finfo(dtype)
    for f, value, expected in (
        (lastbit.multiply, limits.max, "overflow"),
        (lastbit.add, limits.max, "overflow"),
        (lastbit.multiply, limits.smallest_normal, "underflow"),
        (lastbit.subtract, np.inf, "invalid"),
    ):
        x = np.ones(2**20, dtype)
        x[place] = value
        assert warnings_of(f, x, x, out=np.empty_like(x)) == {expected}
        assert warnings_of(f, x, x, out=x) == {expected}


def test_underflow_follows_the_error_state():
    for mode in ("raise", "ignore", "raise"):
        np.seterr(under=mode)
        if mode == "ignore":
            assert lastbit.exp(-800.0) == 0
            continue
        with pytest.raises(FloatingPointError, match="underflow encountered in exp"):
            lastbit.exp(-800.0)
        with pytest.raises(FloatingPointError, match="underflow encountered in reduce"):
            lastbit.power.reduce([0.1, 800])


@pytest.mark.parametrize("dtype", FLOATS.values())
def test_an_inexact_tiny_result_underflows(dtype):
    limits = ml_dtypes.finfo(dtype)
    least, huge = float(limits.smallest_subnormal), float(limits.max)
    bottom = np.log2(least)
    for f, *values in [
        (lastbit.exp, -800),
        (lastbit.exp, np.log(5 * least)),
        (lastbit.exp2, bottom + 5.5),
        (lastbit.exp2, -30000),
        (lastbit.exp10, -400),
        (lastbit.sigmoid, -800),
        (lastbit.erfc, 30),
        (lastbit.sin, least),
        (lastbit.log1p, 3 * least),
        (lastbit.arctan2, least, 8),
        (lastbit.hypot, least, least),
        (lastbit.power, 0.5, 30000),
        (lastbit.power, 0.5, -bottom - 5.5),
        (lastbit.multiply, least, least),
        (lastbit.multiply, 3 * least, 0.5),
        (lastbit.divide, 4 * least, 3),
        (lastbit.reciprocal, 0.75 * huge),
        (lastbit.fma, least, least, 0),
        (lastbit.fma, least, least, least),
    ]:
        assert_warns_anywhere(f, values, dtype, {"underflow"})


@pytest.mark.parametrize("dtype", FLOATS.values())
def test_an_exact_tiny_result_does_not(dtype):
    limits = ml_dtypes.finfo(dtype)
    least = float(limits.smallest_subnormal)
    bottom = np.log2(least)
    for f, *values in [
        (lastbit.sin, 0),
        (lastbit.sinpi, 3),
        (lastbit.cospi, 0.5),
        (lastbit.log, 1),
        (lastbit.arccos, 1),
        (lastbit.exp, -np.inf),
        (lastbit.erfc, np.inf),
        (lastbit.rsqrt, np.inf),
        (lastbit.exp2, bottom),
        (lastbit.arctan2, 0, 8),
        (lastbit.arctan2, 8, np.inf),
        (lastbit.hypot, 0, least),
        (lastbit.hypot, 3 * least, 4 * least),
        (lastbit.power, 0, 3),
        (lastbit.power, 2, bottom),
        (lastbit.power, least, 1),
        (lastbit.add, least, least),
        (lastbit.subtract, 1, 1),
        (lastbit.multiply, 3, 0),
        (lastbit.multiply, 4 * least, 0.75),
        (lastbit.divide, 0, 3),
        (lastbit.divide, 3 * least, 3),
        (lastbit.reciprocal, 2.0 ** (limits.maxexp - 1)),
        (lastbit.fma, 2, 3, -6),
        (lastbit.fma, 0, 3, least),
    ]:
        assert_warns_anywhere(f, values, dtype, set())


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_a_complex_result_underflows_as_a_whole(dtype):
    limits = np.finfo(dtype)
    least, huge = limits.smallest_subnormal, limits.max
    for underflows, f, *values in [
        (True, lastbit.exp, -800 + 1j),
        (True, lastbit.multiply, least * 1j, 0.25 + 0.25j),
        (True, lastbit.divide, least, 3j),
        (True, lastbit.reciprocal, complex(huge, huge)),
        (True, lastbit.power, 0.5j, 30000),
        (True, lastbit.absolute, complex(least, least)),
        (True, lastbit.angle, complex(8, least)),
        (False, lastbit.exp, 1),
        (False, lastbit.exp, -np.inf),
        (False, lastbit.log, 1),
        (False, lastbit.cos, complex(least, least)),
        (False, lastbit.multiply, 0, 3 + 1j),
        (False, lastbit.multiply, least * 1j, 3 + 1j),
        (False, lastbit.divide, complex(2 * least, 4 * least), 1 + 1j),
        (False, lastbit.absolute, least * 1j),
        (False, lastbit.angle, 8),
    ]:
        assert warnings_of(f, *map(dtype, values)) == ({"underflow"} if underflows else set()), f
    assert warnings_of(lastbit.polar, least, limits.dtype.type(1)) == {"underflow"}
    assert warnings_of(lastbit.polar, least, limits.dtype.type(0)) == set()


@pytest.mark.parametrize("dtype", [FLOATS["f16"], FLOATS["bf16"]])
@pytest.mark.parametrize(
    ("f", "exactly"),
    [
        (lastbit.multiply, lambda a, b: a * b),
        (lastbit.divide, lambda a, b: a / b),
        (lastbit.fma, lambda a, b, c: a * b + c),
    ],
)
def test_16_bit_underflow_beside_exact_arithmetic(f, exactly, dtype):
    limits, seen = ml_dtypes.finfo(dtype), set()
    tiny = RANDOM.integers(-12, 13, 12) * float(limits.smallest_subnormal)
    factors = [0.25, -0.75, 1, 1.5, 3, 2**-14, 2**14]
    for values in itertools.product(*(tiny, factors, tiny)[: f.nin]):
        result = float(f(*map(dtype, values)))
        inexact = result != exactly(*map(Fraction, values))
        underflows = inexact and abs(result) < float(limits.smallest_normal)
        assert ("underflow" in warnings_of(f, *map(dtype, values))) == underflows, values
        seen.add(underflows)
    assert seen == {False, True}
