"""lastbit.fft as SciPy's back end."""

import itertools
import threading

import mpmath
import numpy as np
import pytest
import scipy.fft
import scipy.signal

import lastbit
from helpers.numpy_checks import assert_same, numbers

DISPATCHED = [n for n in scipy.fft.__all__ if hasattr(getattr(scipy.fft, n), "arg_extractor")]
COSINES = [(name, type) for name in ("dct", "idct", "dst", "idst") for type in (1, 2, 3, 4)]


def ours(name, *arguments, **options):
    with scipy.fft.set_backend(lastbit.fft, only=True):
        return getattr(scipy.fft, name)(*arguments, **options)


def error_of(found, right):
    return np.sqrt((abs(found - right) ** 2).sum() / (abs(right) ** 2).sum())


def check_like_scipy(name, x, tolerance=8, **options):
    __tracebackhide__ = True
    try:
        right = getattr(scipy.fft, name)(x, **options)
    except (TypeError, IndexError, ValueError, NotImplementedError) as error:
        with pytest.raises(type(error)):
            ours(name, x, **options)
        return
    found = ours(name, x, **options)
    assert (found.dtype, found.shape) == (right.dtype, right.shape), options
    assert found.flags.c_contiguous or not right.flags.c_contiguous, options
    assert error_of(found, right) <= tolerance * np.finfo(right.dtype).eps, options


def test_every_function_is_served():
    assert len(DISPATCHED) >= 28
    x = numbers(np.float64, 4, 6)
    for name in DISPATCHED:
        check_like_scipy(name, x, 100, **({"dln": 0.1, "mu": 0.5} if "fht" in name else {}))
        check_like_scipy(name, x.T, 100, **({"dln": 0.1, "mu": 0.5} if "fht" in name else {}))
    assert_same(ours("fft", x=x), ours("fft", x))
    assert_same(ours("ifht", A=x, dln=0.1, mu=0), ours("ifht", x, 0.1, 0))


def test_a_function_of_a_later_scipy_is_refused():
    def dht(x):
        return ()

    later = scipy.fft._basic._dispatch(dht)
    with scipy.fft.set_backend(lastbit.fft), pytest.raises(NotImplementedError, match="no dht"):
        later([1.0])


@pytest.mark.parametrize("name", [name for name in DISPATCHED if "fht" not in name])
def test_arguments_are_scipys(name):
    x = numbers(np.float64, 3, 5, 4)
    for dtype in [*"?hefgFDG", ">f8"]:
        check_like_scipy(name, x.astype(dtype))
    if name.endswith(("2", "n")):
        for s in (None, 6, (2, 7), (-1, 3), (0, 2), (2, 2, 2, 2), (2.0, 2)):
            for axes in (None, 1, (2, 0), (0, 0), (0, 3), "a"):
                check_like_scipy(name, x, s=s, axes=axes)
    else:
        for n, axis in itertools.product((None, 1, 7, -1), (0, -2, 3)):
            check_like_scipy(name, x, n=n, axis=axis)
        for n in (0, 2**30 + 1):  # SciPy's irfft and hfft take 0 for 1.
            with pytest.raises(ValueError, match="points"):
                ours(name, x, n=n)
    for key, values in {
        "norm": ("backward", "ortho", "forward", "other"),
        "workers": (1, 2, -1, 0, -(10**6), 10**6),
        "plan": (None, "plan"),
        "type": (0, 5),
    }.items():
        for value in values:
            check_like_scipy(name, x, **{key: value})


@pytest.mark.parametrize("name", [name for name in DISPATCHED if hasattr(lastbit.fft, name)])
def test_the_bits_are_those_under_numpys_names(name):
    x = numbers(np.float32 if name.startswith(("rfft", "ihfft")) else np.complex64, 3, 5, 6)
    right, frozen = getattr(lastbit.fft, name)(x, norm="ortho"), np.broadcast_to(x, x.shape)
    for given, overwrite_x in ((x, False), (x.copy(), True), (frozen, True), (x, False)):
        assert_same(ours(name, given, norm="ortho", overwrite_x=overwrite_x, workers=2), right)


def test_workers_belong_to_one_call_on_one_thread(monkeypatch):
    seen = []

    def look(*_):
        other = threading.Thread(target=lambda: seen.append(lastbit.threads()))
        seen.append(lastbit.threads())
        other.start()
        other.join()

    lastbit.set_threads(3)
    monkeypatch.setattr(lastbit.fft._steps, "run", look)
    ours("dst", [1, 2], workers=5)
    with scipy.fft.set_workers(7):
        ours("dct", [1, 2])
    ours("dct", [1, 2])
    assert seen == [5, 3, 7, 3, 3, 3]


@pytest.mark.parametrize(("name", "type"), COSINES)
def test_cosines_have_scipys_definitions(name, type):
    for n, dtype in itertools.product((2, 3, 4, 5, 6, 9), "fdg"):
        x = numbers(dtype, n, 4)
        for norm, orthogonalize in itertools.product((None, "ortho", "forward"), (False, True)):
            options = {"type": type, "norm": norm, "orthogonalize": orthogonalize}
            check_like_scipy(name, x, axis=0, **options)
            check_like_scipy(f"{name}n", x, **options)
    z = numbers(np.complex128, 7)
    found = ours(name, z, type, orthogonalize=True)  # which SciPy forgets for complex numbers
    assert_same(found.imag, ours(name, z.imag, type, orthogonalize=True))
    if type > 1 or "dst" in name:
        check_like_scipy(name, np.ones(1), type=type)
    else:
        with pytest.raises(ValueError, match="two points"):
            ours(name, [1], type)


@pytest.mark.skipif(np.finfo("g").nmant < 60, reason="the reference needs a long double")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("name", "type"), [case for case in COSINES if case[0][0] != "i"])
def test_the_error_of_cosines_is_near_scipys(name, type, dtype):
    """The reference is SciPy's own long double."""
    ratios = []
    for n in (8, 15, 64, 101, 360, 1000, 1024, 4099):
        x, function = numbers(dtype, 4096 // n + 1, n), getattr(scipy.fft, name)
        right = function(x.astype(np.longdouble), type)
        ratios.append(error_of(ours(name, x, type), right) / error_of(function(x, type), right))
    assert np.mean(ratios) < 1 and max(ratios) < 1.1


@pytest.mark.parametrize(
    ("mu", "bias"), [(0, 0), (0.5, 0.3), (40, -1), (-0.7, -0.6), (-3, 0), (-5, 2), (-41.3, 0.5)]
)
def test_the_hankel_transform_beside_mpmath(mu, bias):
    n, dln, offset = 9, 0.2, 0.1
    x, places = numbers(np.float64, n), (np.arange(n) - 4) * dln
    with mpmath.workprec(200):
        u = []
        for y in (mpmath.pi * m / (n * mpmath.mpf(dln)) + mpmath.mpf(1e-40) for m in range(5)):
            a, b = ((mpmath.mpf(mu) + 1 + q) / 2 for q in (bias, -bias))
            ratio = mpmath.gamma(a + 1j * y) / mpmath.gamma(b - 1j * y)
            ratio *= -1 if y < 1e-30 and a <= 0 and mpmath.isint(a) else 1  # along the real axis
            u.append(complex(2**bias * mpmath.expj(2 * y * (mpmath.ln2 - offset)) * ratio))
    right = np.fft.irfft(np.fft.rfft(x * np.exp(-bias * places)) * u, n)[::-1]
    found = ours("fht", x, dln, mu, offset, bias)
    assert error_of(found, right * np.exp(-bias * (places + offset))) < 1e-13
    assert error_of(ours("ifht", found, dln, mu, offset, bias), x) < 1e-14
    check_like_scipy("fht", x, 1000, dln=dln, mu=mu, offset=offset, bias=bias)


def test_a_singular_hankel_transform_warns():
    for name, mu, bias in (("fht", -0.5, -0.5), ("ifht", -0.5, 0.5)):
        with pytest.warns(UserWarning, match="singular"):
            check_like_scipy(name, numbers(np.float64, 8), 1000, dln=0.1, mu=mu, bias=bias)


def test_scipys_signal_processing_runs_on_our_kernels(monkeypatch):
    x = numbers(np.float64, 1000)
    calls = (
        lambda: scipy.signal.fftconvolve(x, x[:77]),
        lambda: scipy.signal.welch(x)[1],
        lambda: scipy.signal.ShortTimeFFT(np.ones(64), 16, 1).stft(x),
        lambda: scipy.signal.resample(x, 333),
        lambda: scipy.signal.hilbert(x),
    )
    expected = [call() for call in calls]
    monkeypatch.setattr(scipy.fft._backend._ScipyBackend, "__ua_function__", None)
    with scipy.fft.set_backend(lastbit.fft):
        for call, right in zip(calls, expected, strict=True):
            assert error_of(call(), right) < 2e-15
