"""What can be checked of the CUDA code with no GPU."""

import re

import pytest
from helpers.shell import BUILD, ROOT

needs_toolkit = pytest.mark.skipif(
    not (BUILD / "liblastbit_cuda.so").exists(), reason="there is no CUDA toolkit"
)


@needs_toolkit
def test_the_host_side(shell):
    shell.run(BUILD / "cuda_both_sides", "host")


def test_nothing_uses_managed_memory():
    """Not every GPU host has it."""
    folders = ("bench", "cli", "examples", "src", "tests")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.[ch]*")]
    assert len(sources) > 100
    managed = re.compile(rb"AllocManaged|MallocManaged|__managed__")
    assert [p for p in sources if p.suffix != ".pyc" and managed.search(p.read_bytes())] == []
