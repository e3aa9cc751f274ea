"""LAPACK on AArch64, under QEMU."""

import re

import pytest

from helpers.lapack import DRIVERS, pinned
from helpers.shell import BUILD, ROOT, Shell

BUILT = BUILD / "lapack-arm"
LIBRARY = BUILT / "liblastbit_linalg.so"
OBJDUMP = "aarch64-linux-gnu-objdump"


@pytest.fixture(scope="module")
def shell():
    BUILT.mkdir(exist_ok=True)
    shell = Shell(BUILT)
    options = [f"-DLASTBIT_{part}=OFF" for part in ("COMMAND", "OPENCL", "CUDA", "LAPACK_64")]
    shell.run("cmake", "--toolchain", ROOT / "cmake/aarch64.cmake", *options, ROOT)
    shell.run("cmake", "--build", ".", "--target", "lastbit_linalg", timeout=3600)
    shell.run("aarch64-linux-gnu-gcc", "-O2", "-ffp-contract=off", DRIVERS, "-lm")
    return shell


@pytest.mark.parametrize(
    ("kind", "backend", "threads"),
    [
        ("ordinary", "neon", "1"),
        ("ordinary", "scalar", "1"),
        ("special", "neon", "1"),
        ("large", "neon", "3"),
    ],
)
def test_the_drivers_have_the_pinned_bits(shell, kind, backend, threads):
    command = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "a.out", LIBRARY, "_", kind]
    settings = {"LASTBIT_BACKEND": backend, "LASTBIT_THREADS": threads}
    assert shell.run(*command, env=settings, timeout=3600).stdout == pinned(kind)


def test_the_audit_finds_nothing(shell):
    assert "Nothing found" in shell.lastbit("audit", LIBRARY, env={"OBJDUMP": OBJDUMP})


def test_no_routine_has_arms_own_max_or_min(shell):
    code = shell.run(OBJDUMP, "--disassemble", BUILT / "src/lapack/lapack.o").stdout
    assert "\tfmul\t" in code
    assert not re.search(r"\tf(max|min)", code)
