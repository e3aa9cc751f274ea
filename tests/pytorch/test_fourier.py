"""torch.fft inside exact(). test_op_db.py compares it with PyTorch's own."""

import itertools

import numpy as np
import pytest
import scipy.fft
import torch

import lastbit
from helpers import signals
from helpers.manual import check_examples
from helpers.numpy_checks import hostile, numbers
from helpers.torch_checks import assert_bits
from lastbit.torch import exact

NAMES = [
    kind + form
    for kind in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
    for form in ("", "2", "n")
]
WINDOWS = ("bartlett", "blackman", "hamming", "hann", "kaiser")


def arguments_for(name):
    if name[-1] == "t":
        return [(None, -1), (8, 0), (3, 1)]
    pairs = [(None, (1, 2)), ((9, 4), (2, 0)), ((7,), (1,))]
    return pairs + [(None, (0, 1, 2)), ((4, 8, 5), (2, 0, 1))] * (name[-1] == "n")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("dtype", [np.float32, np.complex64, np.complex128])
def test_the_bits_are_those_of_lastbit_fft(name, dtype):
    """Zeros keep their signs too, and a NaN its bits."""
    x = numbers(dtype, 5, 6, 7)
    x = x.real if name.startswith(("rfft", "ihfft")) else x
    with_nan, function = np.where(x == x.flat[0], np.nan, x), getattr(torch.fft, name)
    cases = [(x, "backward"), (x, "ortho"), (x, "forward"), (-0.0 * x, None), (with_nan, None)]
    for (y, norm), (lengths, axes) in itertools.product(cases, arguments_for(name)):
        with scipy.fft.set_backend(lastbit.fft):
            right = getattr(scipy.fft, name)(y, lengths, axes, norm)
        out = torch.from_numpy(np.full_like(right, 7))
        with exact():
            assert_bits(function(torch.from_numpy(y), lengths, axes, norm), right)
            assert function(torch.from_numpy(y), lengths, axes, norm, out=out) is out
        assert_bits(out, right)


@pytest.mark.parametrize("name", ["fft", "ifft", "ihfft", "irfft2"])
def test_integers_flagged_views_and_vmap(name):
    x, function = torch.randint(9, (3, 4, 6)), getattr(torch.fft, name)
    with exact():
        right = function(x.float())
        assert_bits(function(x), right)
        assert torch.vmap(function)(x.float()).equal(right)  # A conjugated zero is negative here.
        assert_bits(function(torch.complex(x.float(), -x.float()).conj().imag), right)


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_the_frequencies_are_numpys_rounded_once(name):
    function = getattr(torch.fft, name)
    for n, d in itertools.product((1, 2, 7, 400), (1, 0.3, -1 / 16000)):
        right = getattr(np.fft, name)(n, d)
        with exact():
            assert_bits(function(n, d, dtype=torch.float64), right)
            assert_bits(function(n, d), right.astype(np.float32))
            assert_bits(function(n, d, out=torch.empty(0, dtype=torch.float64)), right)
    for n, options in ((0, {}), (3, {"dtype": torch.complex64}), (3, {"device": "meta"})):
        with exact():
            ours = function(n, **options)
        torch.testing.assert_close(ours, function(n, **options), equal_nan=True)
    with exact(), pytest.raises(RuntimeError):
        function(3, dtype=torch.int32)


@pytest.mark.parametrize(("size", "step"), [(5, 2), (6, 3), (2, 5), (11, 1), (13, 4), (0, 1)])
def test_overlapping_frames_are_added_exactly(size, step):
    """That is `istft`'s last step. Each place has its own `sum`, which starts from 0."""
    places = torch.arange(13).unfold(0, size, step)
    frames = torch.from_numpy(hostile(2, len(places), 3, size + 1)[..., :size])
    frames[1] = -0.0
    with exact():
        found = torch.ops.aten.unfold_backward(frames, (2, 13, 3), 1, size, step)
    for i in range(13):
        terms = frames.transpose(1, 2)[:, :, places == i].numpy()
        assert_bits(found[:, i], lastbit.sum(terms, -1) + 0)


def spectral_layer(x, weights):
    """That of a Fourier neural operator."""
    spectrum = torch.fft.rfft2(x)
    kept = torch.einsum("bixy,ioxy->boxy", spectrum[..., :3, :3], weights)
    return torch.fft.irfft2(kept, x.shape[-2:])


def remixed(x, gains, onesided=True):
    """Takes a spectrogram apart, and puts it together again."""
    options = {"window": torch.hann_window(16, dtype=x.dtype), "onesided": onesided}
    z = torch.stft(x, 16, 4, return_complex=True, **options)
    z = torch.polar(z.abs() ** 0.7, 2 * z.angle()) * gains + z.conj() * z.sgn() / (1 + z * z.conj())
    return torch.istft(z, 16, 4, return_complex=not onesided, **options)


PROGRAMS = {
    "layer": (spectral_layer, (2, 3, 8, 7), (3, 2, 3, 3)),
    "one side": (remixed, (2, 61), (9, 1)),
    "two sides": (lambda x, gains: remixed(x, gains, False), (2, 61), (16, 1)),
    "hermitian": (
        lambda x, w: torch.fft.hfft2(torch.fft.ihfft2(x) * torch.fft.ifft(x)[:, :4] * w),
        (5, 6),
        (4,),
    ),
}


def with_gradients(function, *inputs):
    """And a second derivative."""
    inputs = [torch.from_numpy(x).requires_grad_() for x in inputs]
    y = function(*inputs)
    slopes = torch.autograd.grad(y.abs().square().sum(), inputs, create_graph=True)
    return y, *slopes, *torch.autograd.grad(slopes[1].abs().sum(), inputs)


@pytest.mark.parametrize("name", PROGRAMS)
def test_programs_on_spectra_agree_with_pytorch_and_have_one_result(name):
    function, *shapes = PROGRAMS[name]
    inputs = numbers(np.float64, *shapes[0]), numbers(np.complex128, *shapes[1])
    with exact():
        ours = with_gradients(function, *inputs)
        lastbit.set_backend("scalar")
        torch.set_num_threads(2)
        again = with_gradients(function, *inputs)
    for x, y, right in zip(ours, again, with_gradients(function, *inputs), strict=True):
        assert_bits(x, y)
        assert (x - right).abs().max() < 1e-11 * right.abs().max()


def test_a_frame_of_stft_is_the_transform_of_its_own_samples():
    x = torch.from_numpy(numbers(np.float32, 3, 2000))
    with exact():
        window = torch.hann_window(400)
        frames = torch.stft(x, 400, 160, window=window, center=False, return_complex=True)
    assert_bits(frames[2, :, 5], lastbit.fft.rfft(x[2, 800:1200] * window))


@pytest.mark.parametrize("n", [0, 1, 2, 33])
def test_every_window_agrees_with_pytorch(n):
    extras = {"general_cosine": {"a": [0.5, 0.3, 0.2]}}
    calls = [
        (getattr(torch, f"{name}_window"), {"periodic": p})
        for name in WINDOWS
        for p in (False, True)
    ]
    for name, sym in itertools.product(torch.signal.windows.windows.__all__, (False, True)):
        calls.append((getattr(torch.signal.windows, name), {"sym": sym} | extras.get(name, {})))
    for (function, options), dtype in itertools.product(calls, (torch.float32, torch.float64)):
        with exact():
            ours = function(n, dtype=dtype, **options)
        torch.testing.assert_close(ours, function(n, dtype=dtype, **options))


def test_whispers_features_do_not_feel_numpys_exp_and_log(monkeypatch):
    """Its mel filters come from those, in f64. Another machine's may be a few ulps away."""

    def moved(function):
        return lambda x: function(x) * (1 + 2.0**-52 * random.integers(-4, 5, np.shape(x)))

    random, sound = np.random.default_rng(33), signals.waveform()
    with exact():
        right = signals.features(sound)
        assert_bits(signals.features([sound[::-1].copy(), sound])[1:], right)
        monkeypatch.setattr(np, "exp", moved(np.exp))
        monkeypatch.setattr(np, "log", moved(np.log))
        for _ in range(8):
            assert_bits(signals.features(sound), right)
    torch.testing.assert_close(signals.features(sound), right, rtol=0, atol=1e-4)


def test_the_manual():
    check_examples("docs/fft_python.md")
