"""Models of vision, sound and sequences have one hash. `make model-check` adds the real ones."""

import os
import sys

import pytest
import torch

import lastbit
import lastbit.torch
from helpers import families, linear_algebra
from helpers.models import HAS_DOWNLOADS, STAND_INS, downloads
from helpers.shell import ROOT
from helpers.torch_checks import hash_of
from lastbit.torch import _lapack

# If these change, so have the bits of users' models. A new version of transformers may change them.
SMALL = {"cnn": "74436df191171a14", "unet": "3c7a9d753c4a2a39", "lstm": "bdbd067b06d0643f"}
TRAINED = {
    "train-cnn": "efe7977449331c55",
    "train-unet": "8b0d151abad6c8fa",
    "train-lstm": "220f73f2a2b3b652",
}
REAL = {
    "microsoft/resnet-50": "5f0440ab562094ed",
    "google/vit-base-patch16-224": "80cb12747b7437a1",
    "openai/whisper-tiny": "1b1d7e38e3f08356",
    "facebook/wav2vec2-base-960h": "964ad31c90c4bdc0",
}
SIGNALS = {"transforms": "a0a6ab4fd5b1c669", "features": "414f873f7bf02834"}
LINALG = {"linalg": "7023d9fa5ed50e18"} if linear_algebra.HAS_LAPACK else {}
HASHES = SMALL | TRAINED | SIGNALS | LINALG | REAL | {"transcript": "3e493ece301f90e5"}
MODELS = [*SMALL, *(pytest.param(name, marks=downloads) for name in REAL)]


@pytest.mark.parametrize(
    "name", [*MODELS, *TRAINED, *SIGNALS, pytest.param("transcript", marks=downloads)]
)
@pytest.mark.parametrize("backend", ["scalar", "avx2", "avx512", "neon"])
def test_each_back_end_and_number_of_threads(name, backend):
    try:
        lastbit.set_backend(backend)
    except ValueError:
        pytest.skip(f"this processor lacks {backend}")
    for threads in (1, 2):
        torch.set_num_threads(threads)
        assert families.hash_for(name) == HASHES[name]


@linear_algebra.needs_lapack
@pytest.mark.parametrize(
    ("backend", "threads"), [("scalar", 1), ("avx2", 2), ("avx512", 3), ("neon", 3)]
)
def test_linear_algebra_on_each_back_end(backend, threads):
    """LAPACK's package has a copy of the library, with a back end of its own."""
    routines, before = _lapack.library(), lastbit.backend()
    if routines.lb_set_backend(backend.encode()):
        pytest.skip(f"this processor lacks {backend}")
    lastbit.set_backend(backend)
    torch.set_num_threads(threads)
    try:
        assert families.hash_for("linalg") == LINALG["linalg"]
    finally:
        routines.lb_set_backend(before.encode())


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_in_a_batch(name, mode):
    x = families.inputs_of(name)
    families.model_named(name)
    with mode(), lastbit.torch.exact():
        assert hash_of(families.results(name, x)) == HASHES[name]
        if x.ndim == 4:
            x = x.contiguous(memory_format=torch.channels_last)
            assert hash_of(families.results(name, x)) == HASHES[name]


def test_as_on_another_machine(shell):
    hashes = HASHES if HAS_DOWNLOADS else SMALL | TRAINED | SIGNALS | LINALG
    path = f"{os.environ['PYTHONPATH']}:{ROOT}/tests"
    run = shell.run(
        sys.executable, "-m", "helpers.families", *hashes, env=STAND_INS | {"PYTHONPATH": path}
    )
    assert run.stdout.split() == list(hashes.values())


@pytest.mark.parametrize("name", MODELS)
def test_the_error_is_no_larger_than_pytorchs(name):
    """A small model has too few results to show that, so it need only be right."""
    x = families.inputs_of(name)

    def on_each(dtype=torch.float32):
        return torch.stack([families.results(name, one[None], dtype) for one in x])

    with torch.no_grad():
        right, theirs = on_each(torch.float64), on_each()
        with lastbit.torch.exact():
            ours = on_each()
    ours, theirs = ((y - right).square().mean().sqrt().item() for y in (ours, theirs))
    print(name, ours, theirs)
    assert ours <= (theirs if name in REAL else 2e-7)


@pytest.mark.parametrize("name", SMALL)
def test_training_follows_pytorchs(name):
    theirs, _ = families.trained(name)
    with lastbit.torch.exact():
        ours, _ = families.trained(name)
    assert ours[-1] < 0.95 * ours[0]
    torch.testing.assert_close(ours, theirs, rtol=1e-3, atol=0)
