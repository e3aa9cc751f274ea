"""The same bits from other processors."""

import platform

import pytest

from helpers.digests import DIGESTS, check_digests
from helpers.pricers import C_PRICER, FORTRAN_PRICER, OPERATORS, PRICE
from helpers.shell import LASTBIT, ROOT, package_flags
from helpers.vector_loops import build_loops, vectorised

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
    options += [f"-DLASTBIT_{part}=OFF" for part in ("REFERENCE", "OPENCL", "CUDA", "LAPACK")]
    options += ["-DLASTBIT_WERROR=ON", "-DCMAKE_INSTALL_LIBDIR=lib"]
    options += ["-DLASTBIT_COMMAND=OFF", "-DLASTBIT_DIGESTS=ON", "--install-prefix", shell.folder]
    built = shell.build(ROOT, *options, targets=["short_digests"])
    (built / "partial").touch()  # as `make run` leaves it, so the installation builds liblastbit_m
    shell.run("cmake", "--install", built)
    emulator = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
    check_digests(shell.run(*emulator, built / "short_digests"), "scalar neon")

    library = shell.folder / "lib/liblastbit.so"
    blas = package_flags(shell, library, "lastbit-blas")
    shell.run("aarch64-linux-gnu-gcc", "-O2", ROOT / "tests/blas/digest.c", *blas)
    assert (
        shell.run(*emulator, "a.out").stdout == (ROOT / "tests/data/blas_digests.txt").read_text()
    )

    flags = package_flags(shell, library, "lastbit-m")
    names = build_loops(shell, "aarch64-linux-gnu-gcc", *flags, mixed=False)
    assert vectorised(shell, "n") == set(names)
    assert shell.run(*emulator, "a.out").stdout == "scalar neon "
    shell.run("aarch64-linux-gnu-gcc", ROOT / "tests/libm/operators.c", *flags)
    assert shell.run(*emulator, "a.out").stdout == OPERATORS
    for compiler, source, package in (
        ("gcc", C_PRICER, "m"),
        ("gfortran", FORTRAN_PRICER, "m-fortran"),
    ):
        for level in ("-O0", "-O3 -march=armv8.2-a+sve"):
            shell.run(
                f"aarch64-linux-gnu-{compiler}",
                *level.split(),
                source,
                "-lm",
                *package_flags(shell, library, f"lastbit-{package}"),
            )
            assert shell.run(*emulator, "a.out").stdout == PRICE
        assert vectorised(shell, "n") == {"exp", "log", "cos"}
