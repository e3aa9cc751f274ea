"""A model's results for one prompt have one hash. `make model-check` adds the real models."""

import os
import runpy
import sys

import pytest
import torch

import lastbit
import lastbit.torch
from helpers import models
from helpers.models import (
    HAS_DOWNLOADS,
    STAND_INS,
    alone,
    downloads,
    in_batch,
    model_named,
    with_cache,
)
from helpers.shell import ROOT
from helpers.torch_checks import hash_of

# If these change, so have the bits of users' models. A new version of transformers may change them.
SMALL = {
    "gpt2": "3f08863bb6e12df9",
    "bert": "34d3f4a67a579b3a",
    "llama": "3ba12a2d8798f0c0",
    "mixtral": "96fdf08884144a8a",
}
REAL = {
    "distilbert/distilgpt2": "512868e063a8226a",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "5363d915efdaf9d3",
    "sentence-transformers/all-MiniLM-L6-v2": "a92b0be4e8e0a14a",
}
HASHES = SMALL | REAL
TRAINED = "978e0aa66c08c1fc"

every_model = pytest.mark.parametrize(
    "name", [*SMALL, *(pytest.param(name, marks=downloads) for name in REAL)]
)


@pytest.fixture
def exact():
    with torch.no_grad(), lastbit.torch.exact():
        yield


@every_model
@pytest.mark.parametrize("backend", ["scalar", "avx2", "avx512", "neon"])
def test_each_back_end_and_number_of_threads(exact, name, backend):
    try:
        lastbit.set_backend(backend)
    except ValueError:
        pytest.skip(f"this processor lacks {backend}")
    for theirs, ours in ((1, 1), (2, 1), (1, 2), (3, 2)):
        torch.set_num_threads(theirs)
        lastbit.set_threads(ours)
        assert hash_of(alone(model_named(name))) == HASHES[name]


@every_model
@pytest.mark.parametrize("attention", ["sdpa", "eager"])
def test_batches_padding_and_the_cache(exact, name, attention):
    torch.set_num_threads(2)
    model = model_named(name, attention)
    for size, left, right in ((2, 0, 0), (2, 131, 0), (2, 0, 37), (8, 9, 0), (8, 0, 5), (1, 3, 2)):
        assert hash_of(in_batch(model, size, left, right)) == HASHES[name], (size, left, right)
    if not models.is_encoder(name):
        assert hash_of(with_cache(model, 1 if name in REAL else 115)) == HASHES[name]


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
def test_bfloat16(exact, attention):
    model = model_named("llama", attention, torch.bfloat16)
    assert (
        len(
            {hash_of(x) for x in (alone(model), in_batch(model, 2, 131, 4), with_cache(model, 125))}
        )
        == 1
    )


@every_model
@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_with_autograd_and_in_inference_mode(name, mode):
    model = model_named(name)
    with mode(), lastbit.torch.exact():
        assert hash_of(in_batch(model, 2, 5, 0)) == HASHES[name]


@pytest.mark.parametrize(
    "capability", ["default", *(pytest.param(c, marks=downloads) for c in ("avx2", "avx512"))]
)
def test_each_of_pytorchs_own_kernels(shell, capability):
    if capability == "avx512" and torch.backends.cpu.get_cpu_capability() != "AVX512":
        pytest.skip("this processor lacks avx512")
    hashes = HASHES if HAS_DOWNLOADS else SMALL
    path = f"{os.environ['PYTHONPATH']}:{ROOT}/tests"
    run = shell.run(
        sys.executable,
        "-m",
        "helpers.models",
        *hashes,
        env=STAND_INS | {"ATEN_CPU_CAPABILITY": capability, "PYTHONPATH": path},
    )
    assert run.stdout.split() == list(hashes.values())


def errors_of(name):
    """Ours and then PyTorch's, each as the root mean square and the largest, beside float64."""
    with torch.no_grad():
        right, theirs = alone(model_named(name, dtype=torch.float64)), alone(model_named(name))
        with lastbit.torch.exact():
            ours = alone(model_named(name))
    return [
        [(x - right).square().mean().sqrt().item(), (x - right).abs().max().item()]
        for x in (ours, theirs)
    ]


@pytest.mark.parametrize("name", SMALL)
def test_the_recorded_results_are_right(name):
    ours, theirs = errors_of(name)
    print(name, ours, theirs)
    assert ours[1] < 4e-6


@downloads
@pytest.mark.parametrize("name", REAL)
def test_the_error_is_no_larger_than_pytorchs(name):
    ours, theirs = errors_of(name)
    print(name, ours, theirs)
    assert ours[0] <= theirs[0]


def test_the_training_example(shell, capsys):
    slowest = {
        "LASTBIT_BACKEND": "scalar",
        "ATEN_CPU_CAPABILITY": "default",
        "OMP_NUM_THREADS": "1",
    }
    printed = shell.run(sys.executable, ROOT / "examples/train.py", env=slowest).stdout
    lines = printed.splitlines()
    assert float(lines[-2].split()[-1]) < float(lines[0].split()[-1]) / 2
    assert lines[-1].split()[-1] == TRAINED
    torch.set_num_threads(2)
    lastbit.set_threads(2)
    runpy.run_path(str(ROOT / "examples/train.py"))
    assert capsys.readouterr().out == printed


@downloads
def test_the_generating_example_and_the_readme(shell):
    text = (ROOT / "README.md").read_text().split("```python\n")[2].split("```")[0]
    printed = shell.run(sys.executable, shell.write("readme.py", text)).stdout.strip()
    assert f"# {printed}\n" in text
    assert printed in shell.run(sys.executable, ROOT / "examples/one_hash.py").stdout
