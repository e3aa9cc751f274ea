"""The same bits from other processors, compilers and flags, and as someone's subproject."""

import functools
import platform
import subprocess

import pytest
from helpers.shell import BUILD, EXAMPLE_OUTPUT, LASTBIT, ROOT

DIGESTS = BUILD / "short_digests"
on_x86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason="this is not x86-64")


@functools.cache
def expected():
    """This build's, whose long digests are checked against the records."""
    return subprocess.run([DIGESTS], capture_output=True, text=True, check=True).stdout.splitlines()


def check_digests(result, backends):
    assert backends in result.stderr
    assert len(expected()) > 290
    assert result.stdout.splitlines() == expected()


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


def subproject(shell, compiler, shared):
    """The library, as a careless parent project builds it."""
    options = [f"-DREPOSITORY={shell.repository()}", f"-DCMAKE_C_COMPILER={compiler}"]
    options += [f"-DBUILD_SHARED_LIBS={shared}", "-DLASTBIT_BATCH=0"]
    parent = shell.build(ROOT / "tests/packaging/parent", *options)
    assert shell.run(parent / "first").stdout == EXAMPLE_OUTPUT
    built = parent / "_deps/lastbit-build"
    assert [p.name for p in built.iterdir() if p.name in ("cli", "tests")] == []
    (library,) = [p for p in built.rglob("lib*") if p.suffix in (".a", ".so")]
    return library


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_shared_subproject_leaves_the_mode_alone(shell, compiler):
    library = subproject(shell, compiler, "ON")
    loaded = f"import ctypes; print(ctypes.CDLL('{library}').lb_selftest())"
    assert shell.run("python3", "-c", loaded).stdout == "0\n"
    check_digests(shell.run(DIGESTS, env={"LD_PRELOAD": str(library)}), "scalar")


def test_a_static_subproject(shell):
    whole = ["-Wl,--whole-archive", subproject(shell, "gcc", "OFF"), "-Wl,--no-whole-archive"]
    shell.run("gcc", "-shared", *whole, "-lm", "-o", "whole.so")
    check_digests(shell.run(DIGESTS, env={"LD_PRELOAD": f"{shell.folder}/whole.so"}), "scalar")
