"""The same bits from other processors."""

import platform

import pytest

from helpers.digests import DIGESTS, check_digests
from helpers.shell import LASTBIT, ROOT

on_x86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason="this is not x86-64")


@on_x86_64
def test_x86_64_without_avx_or_fma(shell):
    emulator = ["qemu-x86_64", "-cpu", "qemu64"]
    check_digests(shell.run(*emulator, DIGESTS), "scalar")
    refusal = shell.run(*emulator, LASTBIT, "verify", "--backend", "avx2", status=2)
    assert "does not run avx2" in refusal.stderr


@on_x86_64
def test_arm_at_ofast(shell):
    options = ["--toolchain", ROOT / "cmake/aarch64.cmake", "-DCMAKE_C_FLAGS_RELEASE=-Ofast"]
    options += [f"-DLASTBIT_{part}=OFF" for part in ("REFERENCE", "OPENCL", "CUDA")]
    options += ["-DLASTBIT_WERROR=ON", "-DLASTBIT_BATCH=0"]
    built = shell.build(ROOT, *options, targets=["short_digests"])
    emulator = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
    check_digests(shell.run(*emulator, built / "short_digests"), "scalar neon")
