"""The Python examples in the manual and in examples/."""

import sys
from pathlib import Path

import pytest

import lastbit
from helpers.manual import check_examples
from helpers.shell import ROOT


def test_pyopencl(shell):
    run = shell.run(sys.executable, ROOT / "examples/gelu_pyopencl.py")
    assert "1024 of 1024 results" in run.stdout
    assert (Path(lastbit.get_include()) / "lastbit/device.h").exists()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual(page):
    check_examples(page)
