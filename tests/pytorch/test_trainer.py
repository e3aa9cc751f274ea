"""Hugging Face's Trainer gives one hash."""

import os
import sys

import pytest
import torch

from helpers.shell import ROOT
from helpers.torch_checks import hash_of
from helpers.trainer import trained

# If this changes, so have the bits of users' training. A new version of transformers may change it.
TRAINED = "c8e008c430cb444e"

ANOTHER_MACHINE = {
    "LASTBIT_BACKEND": "scalar",
    "OMP_NUM_THREADS": "1",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",
    "ATEN_CPU_CAPABILITY": "default",
    "MKL_CBWR": "COMPATIBLE",
    "ONEDNN_MAX_CPU_ISA": "SSE41",
}

pytestmark = pytest.mark.filterwarnings("ignore:.*pin_memory")


@pytest.mark.parametrize("threads", [1, 2])
def test_the_defaults(threads):
    torch.set_num_threads(threads)
    before, after = trained()
    assert 1e-4 < (after - before).abs().max() < 2e-4  # The rates add up to 1.75e-4.
    assert hash_of(after) == TRAINED


def test_the_optimiser_that_is_not_fused():
    assert hash_of(trained(optim="adamw_torch")[1]) == TRAINED


def test_another_machines_settings(shell):
    path = {"PYTHONPATH": f"{os.environ['PYTHONPATH']}:{ROOT}/tests"}
    run = shell.run(sys.executable, "-m", "helpers.trainer", env=ANOTHER_MACHINE | path)
    assert run.stdout.split()[-1] == TRAINED
