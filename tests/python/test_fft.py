"""lastbit.fft, beside numpy.fft. The kernels have tests of their own."""

import inspect
import itertools
import warnings

import gmpy2
import numpy as np
import pytest

import lastbit
from helpers.numpy_checks import assert_same, numbers, warnings_of
from lastbit import fft

ALONG_ONE = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
ALONG_MANY = tuple(name + form for name in ALONG_ONE[:4] for form in "2n")
NORMS = (None, "backward", "ortho", "forward")

NUMPYS_TESTS = """
import sys, numpy, pytest, lastbit

for name in numpy.fft.__all__:
    setattr(numpy.fft, name, getattr(lastbit.fft, name))
numpy.fft._pocketfft.pfu = None
numpy.random.seed(33)
sys.exit(pytest.main(["-q", "--noconftest", "-p", "no:cacheprovider", "--pyargs", "numpy.fft"]))
"""


def input_for(name, dtype, *shape):
    is_real = name.startswith(("rfft", "ihfft"))
    return numbers(dtype if is_real else np.promote_types(dtype, np.complex64), *shape)


def test_numpys_own_tests_pass_without_its_kernels(python):
    summary = python(NUMPYS_TESTS).stdout.splitlines()[-1]
    assert int(summary.split()[0]) > 140 and summary.split()[1:3] == ["passed", "in"]


@pytest.mark.parametrize("name", np.fft.__all__)
def test_the_parameters_are_numpys(name):
    ours, theirs = (inspect.signature(getattr(m, name)).parameters.values() for m in (fft, np.fft))
    assert [(p.name, p.default) for p in ours] == [(p.name, p.default) for p in theirs]


def outcome(function, x, options):
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        try:
            return function(x, **options), [w.category for w in heard]
        except Exception as error:
            return error, None


def check_like_numpy(name, x, **options):
    __tracebackhide__ = True
    (ours, heard), (theirs, expected) = (
        outcome(getattr(m, name), x, options) for m in (fft, np.fft)
    )
    if isinstance(theirs, Exception):
        kind = next(
            k for k in (TypeError, IndexError, ValueError, MemoryError) if isinstance(theirs, k)
        )
        assert isinstance(ours, kind), f"{ours!r}, where NumPy has {theirs!r}, for {options}"
        return
    assert not isinstance(ours, Exception), f"{ours!r} for {options}"
    assert (type(ours), ours.dtype, ours.shape, heard) == (
        type(theirs),
        theirs.dtype,
        theirs.shape,
        expected,
    )
    if ours.size and ours.dtype.kind in "fc":
        is_short = np.asarray(x).dtype == np.float16  # NumPy rounds the scale to that type.
        eps = np.finfo(np.float16 if is_short else ours.dtype).eps
        assert abs(ours - theirs).max() <= 8 * eps * abs(theirs).max()


@pytest.mark.parametrize("name", ALONG_ONE + ALONG_MANY)
def test_types_are_numpys(name):
    for dtype in [*"?bBhiqQefdgFDGOU", ">f4", ">c16", "m8[s]"]:
        check_like_numpy(name, (np.arange(24).reshape(4, 6) % 5).astype(dtype))
    for x in ([[1, 2, 3], [4, 5, 6]], np.ma.ones((2, 3)), np.ones((0, 4)), np.ones((4, 0)), 3.0):
        check_like_numpy(name, x)


@pytest.mark.parametrize("name", ALONG_ONE)
def test_lengths_axes_and_norms_are_numpys(name):
    x = input_for(name, np.float64, 3, 5, 4)
    for n in (None, 1, 2, 7, np.int8(8), 0, -1, 2.0, "2", 2**62):
        for axis in (0, -2, 2):
            check_like_numpy(name, x, n=n, axis=axis)
    for axis in (3, -4, 1.0, None):
        check_like_numpy(name, x, axis=axis)
        check_like_numpy(name, x, n=4, axis=axis)
    for norm in (*NORMS, "other", 1):
        check_like_numpy(name, x, norm=norm)
    check_like_numpy(name, x[..., :0], n=3, axis=0)
    for y, n in itertools.product(
        (x, x.astype(x.dtype.char.replace("d", "g"))), (2**30 + 1, 2**64)
    ):
        with pytest.raises(ValueError, match=r"at most 2\^30"):
            getattr(fft, name)(y, n)
    assert not getattr(fft, name)(x[..., :0], 3).any()


@pytest.mark.parametrize("name", ALONG_MANY)
def test_shapes_and_lists_of_axes_are_numpys(name):
    x = input_for(name, np.float64, 3, 5, 4)
    for s in (None, (), (6,), (2, 7), (-1, -1), (None, 3), (0, 2), np.array([4, 4, 4]), 3):
        for axes in (None, (), (1,), (2, 0), (0, 0), [-1, 0, 1], (0, 3), 1):
            check_like_numpy(name, x, s=s, axes=axes)
    assert getattr(fft, name)(np.asfortranarray(x)).flags.f_contiguous


def test_a_warning_names_the_callers_line_and_f16_has_the_scale_of_f32():
    x = numbers(np.float16, 3, 3)
    with pytest.warns(DeprecationWarning) as heard:
        y = fft.ifftn(x, (3, 3))
    assert heard[0].filename == __file__
    assert_same(y, fft.ifftn(x.astype(np.float32)))


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_each_axis_is_a_step_with_its_own_scale(dtype, norm):
    x, s, axes = numbers(dtype, 5, 6, 7), (9, 4, 6), (2, 0, 1)

    def in_turn(y, *steps):
        for function, k in steps:
            y = function(y, s[k], axes[k], norm)
        return y

    for whole, steps in {
        fft.fftn: [(fft.fft, 2), (fft.fft, 1), (fft.fft, 0)],
        fft.ifftn: [(fft.ifft, 2), (fft.ifft, 1), (fft.ifft, 0)],
        fft.rfftn: [(fft.rfft, 2), (fft.fft, 1), (fft.fft, 0)],
        fft.irfftn: [(fft.ifft, 0), (fft.ifft, 1), (fft.irfft, 2)],
    }.items():
        assert_same(whole(x, s, axes, norm), in_turn(x, *steps))


def unaligned(x):
    copy = np.frombuffer(bytearray(x.nbytes + 1), x.dtype, offset=1).reshape(x.shape)
    copy[...] = x
    return copy


def in_records(x):
    records = np.zeros(x.shape, [("x", x.dtype), ("padding", "f4")])
    records["x"] = x
    return records["x"]


LAYOUTS = (
    np.copy,
    np.asfortranarray,
    unaligned,
    in_records,
    lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    lambda x: x.astype(x.dtype.newbyteorder()),
)


@pytest.mark.parametrize("name", ALONG_ONE + ALONG_MANY)
def test_no_layout_changes_a_bit_or_the_input(name):
    function, x = getattr(fft, name), input_for(name, np.float32, 6, 10)
    right = function(x)
    for layout in LAYOUTS:
        given, out = layout(x), layout(np.zeros_like(right))
        assert_same(function(given), right)
        assert function(given, out=out) is out
        assert_same(out.astype(right.dtype), right)
        assert_same(given.astype(x.dtype), x)
    wider = np.zeros(right.shape, np.clongdouble)
    assert (function(x, out=wider) == right).all()


@pytest.mark.parametrize("name", ALONG_ONE)
def test_the_short_way_has_the_bits_and_layout_of_the_general_one(name, monkeypatch):
    function, x = getattr(fft, name), input_for(name, np.float64, 4, 10, 3)
    arrays = (
        x,
        x.real.astype("f"),
        x.T,
        x.transpose(1, 2, 0)[::-2],
        np.broadcast_to(x[0], x.shape),
    )
    calls = list(itertools.product(arrays, (None, 3, 23), (0, 1), NORMS))
    found = [function(*call) for call in calls]
    written = [
        function(*call, out=np.empty_like(y)[::-1]) for call, y in zip(calls, found, strict=True)
    ]
    monkeypatch.setattr(fft._arrays, "_transform_plainly", lambda *_: None)
    for call, y, out in zip(calls, found, written, strict=True):
        right = function(*call)
        assert_same(y, right)
        assert_same(out, right)
        assert y.strides == right.strides


def test_out_may_share_memory_with_the_input():
    for x in (numbers(np.complex128, 6, 6), numbers(np.clongdouble, 6, 6)):
        for view in (lambda y: y, np.transpose, np.flipud, lambda y: y[:]):
            y = x.copy()
            assert (fft.ifft2(y, out=view(y)) == fft.ifft2(x)).all()
            y = x.copy()
            assert (fft.fft(y, out=view(y)) == fft.fft(x)).all()
        y = x.copy()
        assert (fft.fft(y[:-1], out=y[1:]) == fft.fft(x[:-1])).all()
        y = x.copy()
        assert (fft.fft(y[:, :4], 6, out=y) == fft.fft(x[:, :4], 6)).all()
        y, options = x.copy(), {"s": (6, 9, 6), "axes": (0, 0, 1)}
        assert (fft.fftn(y, **options, out=y) == fft.fftn(x, **options)).all()
        y = x.copy()
        assert (fft.irfft(y, 6, out=y.real) == fft.irfft(x, 6)).all()


def test_a_refused_out_is_left_alone():
    x, frozen = numbers(np.complex128, 2, 4), np.broadcast_to(0j, (2, 4))
    for error, out in (
        (ValueError, frozen),
        (ValueError, np.zeros((2, 5), complex)),
        (ValueError, np.zeros((3, 4), complex)),
        (TypeError, np.zeros((2, 4))),
        (TypeError, [[0j] * 4] * 2),
    ):
        for function in (fft.fft, fft.fft2):
            with pytest.raises(error):
                function(x, out=out)
        assert not np.any(out)
    assert_same(fft.fft(x[:1], out=np.zeros((3, 4), complex)), fft.fft(x[[0, 0, 0]]))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ["fft", "rfft", "irfft", "fft2"])
def test_warnings_follow_errstate(name, threads):
    lastbit.set_threads(threads)
    function, x = getattr(fft, name), np.ones((256, 512), np.float32)
    for last, expected in ((1, set()), (np.nan, set()), (np.inf, {"invalid"})):
        x[-1] = last
        assert set(warnings_of(function, x)) == expected
    x[-1] = 3e38
    with np.errstate(over="raise"), pytest.raises(FloatingPointError, match="overflow"):
        function(x)


def exactly(x):
    return gmpy2.mpc(
        *(gmpy2.mpfr(gmpy2.mpq(*part.as_integer_ratio())) for part in (x.real, x.imag))
    )


@pytest.mark.parametrize("n", [1, 2, 7, 64, 101, 4099])
@pytest.mark.parametrize("exponent", [0, np.finfo("g").maxexp - 20, np.finfo("g").minexp + 90])
def test_long_double_keeps_its_digits(n, exponent):
    """Beside MPC, at a few terms of a long transform."""
    x = numbers(np.clongdouble, n) / 3 * np.ldexp(np.longdouble(1), exponent)
    y = fft.fft(x)
    with gmpy2.context(precision=200):
        terms, roots = list(map(exactly, x)), [gmpy2.root_of_unity(n, -k % n) for k in range(n)]
        size = gmpy2.sqrt(sum(map(gmpy2.norm, terms)))
        for k in range(0, n, n // 9 + 1):
            right = sum(term * roots[j * k % n] for j, term in enumerate(terms))
            assert abs(exactly(y[k]) - right) < 3 * float(np.finfo("g").eps) * size


def test_a_line_of_long_doubles_does_not_feel_the_others():
    x = numbers(np.clongdouble, 3, 10)
    x[0, 3], x[1] = np.inf, x[1] * 1e300
    y = fft.fft(x)
    assert not np.isfinite(y[0]).any() and (y[2] == fft.fft(x[2])).all()
