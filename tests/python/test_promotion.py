"""Which loop a mix of types takes."""

import itertools

import numpy as np
import pytest
from ml_dtypes import bfloat16

import lastbit
from helpers.numpy_checks import DTYPES, UFUNCS, as_tuple, assert_same

LIKE_DIVIDE = ("add", "subtract", "multiply", "divide", "power", "fma", "reciprocal")
PYTHON_NUMBERS = [True, 3, 2.5, 2j]
OPERANDS = [np.full(2, 3, code) for code in "?bBhHiIlLqQefdFD"] + PYTHON_NUMBERS


def expected_loop(f, operands):
    """The input type of the first loop that the operands fit, or None."""
    common = np.result_type(*operands)
    if common.kind in "biu" and f.__name__ in LIKE_DIVIDE:
        return np.dtype(float)
    # A Python number counts only if no array is of its kind or a higher one.
    arrays = [x for x in operands if isinstance(x, np.ndarray | bool)]
    adapts = arrays and np.result_type(*arrays) == common
    needed = [np.asarray(x).dtype for x in arrays] if adapts else [common]
    fitting = (t[0] for t in f.types if all(np.can_cast(dtype, t[0]) for dtype in needed))
    return next(map(np.dtype, fitting), None)


def test_integers_do_not_crash(python):
    python("import lastbit; assert (lastbit.reciprocal(2), lastbit.fma(1, 2, 3)) == (0.5, 5)")


@pytest.mark.parametrize(
    "ufunc", [f for f in UFUNCS.values() if len(set(f.types[0][: f.nin])) == 1]
)
def test_every_mix_of_types(ufunc):
    """test_mixed_operands.py has the functions whose arguments are of two kinds."""
    for operands in itertools.product(OPERANDS, repeat=ufunc.nin):
        dtype = expected_loop(ufunc, operands)
        if dtype is None:
            with pytest.raises(TypeError, match="not supported for the input types"):
                ufunc(*operands)
            continue
        found, expected = ufunc(*operands), ufunc(*(np.asarray(x, dtype) for x in operands))
        for y, right in zip(as_tuple(found), as_tuple(expected), strict=True):
            assert y.dtype == right.dtype, operands
            assert_same(y, right)


@pytest.mark.parametrize("name", ["exp", "divide", "arctan2"])
def test_promotion_is_numpys(name):
    kinds = [bool, np.int8, np.uint16, np.int32, np.uint64, *DTYPES.values()]
    operands = [np.ones(2, kind) for kind in kinds] + [2, 2.5, 2j, np.float32(2), np.float64(2)]
    for given in itertools.product(operands, repeat=UFUNCS[name].nin):
        try:
            expected = getattr(np, name)(*given).dtype
        except TypeError:
            with pytest.raises(TypeError):
                UFUNCS[name](*given)
        else:
            assert UFUNCS[name](*given).dtype == expected, given


def test_integer_results_do_not_wrap():
    assert_same(lastbit.multiply(np.int8([99]), np.int8([99])), np.float64([9801]))


def test_python_numbers_keep_bfloat16():
    x = np.array([3], bfloat16)
    for operands in itertools.product((x, 3, 3.0), repeat=3):
        if any(operand is x for operand in operands):
            assert_same(lastbit.fma(*operands), np.array([12], bfloat16))
    assert lastbit.less(x, 3.5, dtype=bool)


@pytest.mark.parametrize("dtype", DTYPES.values())
@pytest.mark.parametrize("given", [3, 3.0, np.int8(3), np.float32(3)])
def test_dtype_chooses_the_loop(given, dtype):
    assert_same(lastbit.divide(1, given, dtype=dtype), lastbit.divide(dtype(1), dtype(3)))


@pytest.mark.parametrize("given", [np.array(["1"]), np.ones(1, object), np.ones(1, "m8[s]"), None])
def test_other_types_are_refused(given):
    for f in UFUNCS.values():
        with pytest.raises(TypeError, match=f.__name__):
            f(*[given] * f.nin)
