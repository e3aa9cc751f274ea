"""Inputs and comparisons for the tests of the Python package."""

import numpy as np
from ml_dtypes import bfloat16

import lastbit

FLOATS = {"f16": np.float16, "bf16": bfloat16, "f32": np.float32, "f64": np.float64}
DTYPES = FLOATS | {"cf32": np.complex64, "cf64": np.complex128}
UFUNCS = {f.__name__: f for f in vars(lastbit).values() if isinstance(f, np.ufunc)}
RANDOM = np.random.default_rng()


def seed():
    RANDOM.bit_generator.state = np.random.default_rng(9).bit_generator.state


def numbers(dtype, *shape):
    x = RANDOM.uniform(-4, 4, shape)
    if np.dtype(dtype).kind == "c":
        x = x + 1j * RANDOM.uniform(-4, 4, shape)
    return x.astype(dtype)


def hostile(*shape):
    """Doubles from most of the range, of which most cancel in pairs."""
    size = int(np.prod(shape))
    x = np.ldexp(RANDOM.uniform(-1, 1, size), RANDOM.integers(-1074, 1000, size))
    x[: size // 2] = -x[size - size // 2 :]
    x[:3] = x[-3:] = RANDOM.uniform(-1, 1, 3)
    return RANDOM.permutation(x).reshape(shape)


def loop_types(f):
    """The first input's type in each of a ufunc's loops, but for bfloat16."""
    return [np.dtype(kind) for kind in dict.fromkeys(types[0] for types in f.types)]


def input_types(f, dtype):
    """The types of the first loop whose first input has this one."""
    dtype = np.dtype(dtype)
    mixed = next((types for types in f.types if np.dtype(types[0]) == dtype), f.types[0])
    return [dtype if kind == mixed[0] else np.dtype(kind) for kind in mixed[: f.nin]]


def hard_arguments(f, dtype, n=60):
    """Arguments on which NumPy's function of the same name has other bits, if it ever has."""
    arguments = [numbers(kind, n) for kind in input_types(f, dtype)]
    huge = np.finfo(dtype).max / 1.5
    for x in (x for x in arguments if x.dtype.kind != "i"):
        x[:4] = huge + huge * 1j if x.dtype.kind == "c" else huge, np.inf, 0, -np.nan
    return arguments


def as_tuple(results):
    return results if isinstance(results, tuple) else (results,)


def assert_same(found, expected):
    """The two have one type and shape, and the same bits."""
    __tracebackhide__ = True
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape), f"{found!r} {expected!r}"
    assert found.tobytes() == expected.tobytes(), f"{found} is not {expected}"


def assert_plain_bits(f, wrap, unwrap=np.asarray, dtypes=None):
    """A ufunc gives the plain call's bits on arrays that `wrap` has put into a container."""
    for dtype in dtypes or loop_types(f):
        arguments = hard_arguments(f, dtype)
        wrapped = [wrap(x) for x in arguments]
        for found, expected in zip(as_tuple(f(*wrapped)), as_tuple(f(*arguments)), strict=True):
            assert type(found) is type(wrapped[0]), f"{f} on {dtype} gave a {type(found)}"
            assert_same(unwrap(found).ravel(), expected)


def warnings_of(f, *arguments, under="call", **options):
    """The kinds of floating-point warning that a call gives."""
    seen = set()
    with np.errstate(all="call", under=under, call=lambda kind, _: seen.add(kind.split()[0])):
        f(*arguments, **options)
    return seen
