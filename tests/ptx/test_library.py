"""The operations' kernels, on the emulated GPU."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers.emulator import BACKWARDS, DRIVER, OPERATIONS, PTX, SHARE, needs_emulator

pytestmark = needs_emulator


def for_each_operation(run):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(run, OPERATIONS))


@pytest.mark.parametrize("order", [{}, BACKWARDS], ids=["forwards", "backwards"])
def test_they_give_the_cpus_bytes(shell, order):
    """A share of the run has all the cases in one order, and a few of each kind in the other."""
    few = ["few"] if SHARE > 1 and order else []

    def run(row):
        return shell.run(PTX / "cuda_operations", *few, row.name, env=order, timeout=3000).stdout

    assert all("give the CPU's bytes" in text for text in for_each_operation(run))


def test_the_command_finds_the_recorded_digests(shell):
    """A share of the run takes one type of each."""

    def verify(row):
        kind = "f32" if "f32" in row.types else row.types[0]
        words = f"verify {row.name} {kind * (SHARE > 1)} --backend cuda --threads 1"
        count = 1 if SHARE > 1 else len(row.types)
        printed = shell.lastbit(words, env=DRIVER, timeout=3000)
        assert printed == f"cuda    {count} of {count} digests match the records\n"

    for_each_operation(verify)


def test_the_command_says_why_it_cannot_load_the_library(shell):
    shell.write("liblastbit_cuda.so.0", "damaged")
    places = {"LD_LIBRARY_PATH": f"{shell.folder}:{DRIVER['LD_LIBRARY_PATH']}"}
    shell.refused("verify gemm --backend cuda", "cannot load liblastbit_cuda", env=places)


# The least share of the bytes that must move so many at a time. A run of 16-bit numbers has 8, as
# has a complex f32 in a transform. The rest is mostly a solve's diagonal, a product's last slice,
# or a complex product that is stored by columns.
WIDE_ACCESSES = {
    "sum f32": (16, 0.99),
    "dot f64": (16, 0.99),
    "softmax f32": (16, 0.99),
    "softmax bf16": (8, 0.99),
    "layer_norm f32": (16, 0.99),
    "gemm f32": (16, 0.95),
    "gemm bf16": (8, 0.95),
    "gemm f64": (16, 0.95),
    "gemm cf64": (16, 0.85),
    "trsm f32": (16, 0.8),
    "attention f32": (8, 0.85),
    "attention_gradients f32": (16, 0.95),
    "adam f32": (16, 0.9),
    "fft cf32": (8, 0.95),
    "irfft cf64": (16, 0.95),
}


@pytest.mark.parametrize("case", WIDE_ACCESSES)
def test_dense_operands_move_in_wide_accesses(shell, case):
    run = shell.run(PTX / "cuda_operations", "dense", *case.split(), env={"PTX_TRAFFIC": "1"})
    moved = {int(size): int(n) for n, size in re.findall(r"(\d+) bytes moved (\d+)", run.stdout)}
    least_size, share = WIDE_ACCESSES[case]
    assert sum(n for size, n in moved.items() if size >= least_size) > share * sum(moved.values())
