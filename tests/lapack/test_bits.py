"""LAPACK's drivers have one hash, and its code has nothing that could give them another."""

import re

import pytest

from helpers.lapack import LINALG, debians, needs_lapack, pinned
from helpers.shell import BUILD

pytestmark = needs_lapack
NETLIB = BUILD / "src/lapack/lapack.o"


@pytest.fixture(params=["scalar", "avx2", "avx512", "neon"])
def backend(request, shell):
    if not re.search(rf"{request.param} +(available|in use)", shell.lastbit("info")):
        pytest.skip(f"this processor does not run {request.param}")
    return request.param


@pytest.mark.parametrize("threads", "123")
def test_large_problems(shell, drivers, backend, threads):
    settings = {"LASTBIT_BACKEND": backend, "LASTBIT_THREADS": threads}
    assert shell.run(drivers, LINALG, "_", "large", env=settings).stdout == pinned("large")


@pytest.mark.parametrize("kind", ["ordinary", "special"])
def test_small_problems(shell, drivers, backend, kind):
    settings = {"LASTBIT_BACKEND": backend}
    assert shell.run(drivers, LINALG, "_", kind, env=settings, timeout=100).stdout == pinned(kind)


@pytest.mark.parametrize("kind", ["ordinary", "large"])
def test_64_bit_integers_give_the_same_bits(shell, drivers, kind):
    if "dgesv_64_" not in shell.run("nm", NETLIB).stdout:
        pytest.skip("LASTBIT_LAPACK_64 is off")
    assert shell.run(drivers, LINALG, "_64_", kind).stdout == pinned(kind)


@pytest.mark.parametrize("other", ["lapack/liblapack.so.3", "openblas-pthread/libopenblas.so.0"])
def test_a_lapack_that_was_loaded_first_changes_nothing(shell, drivers, other):
    first = {"LD_PRELOAD": str(debians(other))}
    assert shell.run(drivers, LINALG, "_", "ordinary", env=first).stdout == pinned("ordinary")
    theirs = shell.run(drivers, debians(other), "_", "ordinary").stdout
    assert len(set(theirs.splitlines()) & set(pinned("ordinary").splitlines())) <= 1


def test_the_audit_finds_nothing(shell):
    assert "Nothing found" in shell.lastbit("audit", LINALG)


def test_it_needs_no_runtime_of_fortran_and_no_inexact_function(shell):
    table = shell.run("nm", "-D", "--undefined-only", LINALG).stdout
    exact = r"(sqrt|frexp|l?l?round|floor|ceil|trunc|fma|ldexp|scalbn|copysign)f?"
    libm = shell.run("nm", "-D", "--defined-only", debians("libm.so.6")).stdout
    of_libm = set(re.findall(r" U (\w+)", table)) & set(re.findall(r" [TWi] (\w+)", libm))
    assert [name for name in of_libm if not re.fullmatch(exact, name)] == []
    assert "gfortran" not in table


def test_only_lacon_keeps_anything_between_calls(shell):
    """Its interface needs that, and nothing in LAPACK calls it. Tables are in .data, not .bss."""
    variables = set(re.findall(r" [bB] (\w+)", shell.run("nm", NETLIB).stdout))
    of_lacon = {"absxi", "altsgn", "estold", "i", "iter", "j", "jlast", "jump", "safmin", "temp"}
    assert "jump" in variables
    assert variables <= of_lacon
