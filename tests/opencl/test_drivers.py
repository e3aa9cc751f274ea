"""The OpenCL library and the command on real drivers, and on ones that pretend to fall short."""

import re

import pytest

from helpers.emulator import OPERATIONS
from helpers.shell import BUILD

PRETENDING = {"LD_PRELOAD": str(BUILD / "libpretend_device.so")}
PLACES = BUILD / "opencl_operations"


def test_every_operation_gives_the_cpus_bits(shell):
    run = shell.run(PLACES, timeout=1800)
    assert re.search(r"^(\d{4,}) of \1 cases", run.stdout, re.M)
    assert run.stderr == ""  # where a driver's compiler would print its warnings


@pytest.mark.parametrize("has_sums", [False, True], ids=["products and solves", "the rest"])
def test_there_are_no_races_or_stray_accesses(shell, has_sums):
    """Oclgrind's division is exact, though it does not say so. It lacks some of the LLVM intrinsics
    that inlining and optimising bring into the sums."""
    names = " ".join(row.name for row in OPERATIONS if has_sums != bool(row.routines))
    flags = "-O0 -Dalways_inline=unused" * has_sums
    run = f'LD_PRELOAD="{BUILD}/libpretend_device.so $LD_PRELOAD" {PLACES} few {names}'
    checks = ["--data-races", "--uniform-writes", "--check-api", "--build-options", flags]
    assert shell.run("oclgrind", *checks, "sh", "-c", run, env={"FLIP_F32": "128"}).stderr == ""


@pytest.mark.parametrize(
    ("lack", "kind", "words"),
    [
        ({"FLIP_F32": "1"}, "bf16", "flushes f32 subnormals"),
        ({"FLIP_F32": "128"}, "cf32", "has no exact f32 division"),
        ({"FLIP_F64": "all"}, "f64", "has no f64"),
        ({"SECRET_OPTIONS": "-cl-denorms-are-zero"}, "f32", "in f32; it flushes subnormals"),
        ({"SECRET_OPTIONS": "-cl-no-signed-zeros"}, "f32", "in f32; it loses NaN"),
        ({"SECRETLY_FUSES": "1"}, "f32", "self-test in f32; it fuses"),
    ],
)
def test_a_device_that_falls_short_is_named_and_refuses(shell, lack, kind, words):
    env = PRETENDING | lack
    assert words in shell.lastbit("info", env=env)
    shell.refused(f"verify exp {kind} --backend opencl", words, env=env)
    assert words in shell.run(PLACES, "few", "trsm", status=2, env=env).stderr
    shell.refused(f"verify sum {kind} --backend opencl", words, env=env)
    if kind == "f64":
        assert "4 of 4 digests" in shell.lastbit("verify exp --backend opencl", env=env)


def test_a_missing_driver_is_reported(shell):
    no_drivers = {"OCL_ICD_VENDORS": str(shell.folder)}
    assert "no OpenCL driver" in shell.lastbit("verify exp", env=no_drivers)
    shell.refused("verify --backend opencl", "no OpenCL driver", env=no_drivers)
