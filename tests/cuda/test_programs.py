"""The CUDA test programs. They use no test library, so that they build on a bare GPU host."""

import subprocess

import pytest

from helpers.shell import BUILD

SKIPPED = 77


@pytest.mark.parametrize("name", ["arrays", "both_sides", "classes", "digests", "operations"])
def test_on_a_gpu(name):
    if not (BUILD / f"cuda_{name}").exists():
        pytest.skip("there is no CUDA toolkit")
    result = subprocess.run([BUILD / f"cuda_{name}"], capture_output=True, text=True, check=False)
    if result.returncode == SKIPPED:
        pytest.skip(result.stdout)
    assert result.returncode == 0, result.stdout + result.stderr
