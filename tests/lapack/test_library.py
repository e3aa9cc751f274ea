"""liblastbit_linalg as a program's LAPACK."""

import ctypes
import re
from pathlib import Path

import numpy as np
import pytest
import scipy

from helpers.lapack import LINALG, debians, needs_lapack
from helpers.shell import ROOT

pytestmark = needs_lapack


def call(name, *arguments):
    def address(x):
        if isinstance(x, np.ndarray):
            return ctypes.c_void_p(x.ctypes.data)
        return x if isinstance(x, bytes) else ctypes.byref(ctypes.c_int(x))

    lengths = [ctypes.c_size_t(1) for x in arguments if isinstance(x, bytes)]
    getattr(ctypes.CDLL(LINALG), name)(*map(address, arguments), *lengths)


def names(shell, library, which):
    return set(
        shell.run("nm", "-D", "-j", "--without-symbol-versions", which, library).stdout.split()
    )


def test_it_has_every_name_of_debians_lapack(shell):
    theirs = names(shell, debians("lapack/liblapack.so.3"), "--defined-only")
    assert len(theirs) > 1900
    lacking = theirs - names(shell, LINALG, "--defined-only")
    assert {name for name in lacking if not name.startswith("_")} == {"xerbla_"}


@pytest.mark.parametrize("package", [np, scipy])
def test_it_has_every_routine_that_the_wheels_import(shell, package):
    ours = names(shell, LINALG, "--defined-only")
    if package is np and "dgesv_64_" not in ours:
        pytest.skip("LASTBIT_LAPACK_64 is off")
    modules = sorted(Path(package.__file__).parent.rglob("*.so"))
    table = shell.run("nm", "-D", "--undefined-only", *modules).stdout
    wanted = set(re.findall(r" U scipy_((?!cblas)\w+_)$", table, re.M))
    assert len(wanted) > 30
    assert wanted - ours == set()


def test_a_program_that_was_built_for_another_lapack(shell, library):
    """It gets the same bits by liblapack.so.3, by preloading and by linking."""
    source, netlib = ROOT / "examples/eigenvalues.c", debians("lapack/liblapack.so.3")
    shell.run(
        "cc", source, library.with_name("liblastbit_linalg.so"), f"-Wl,-rpath,{library.parent}"
    )
    linked = shell.run("./a.out").stdout
    shell.run("cc", source, netlib)
    theirs = shell.run("./a.out").stdout
    assert theirs.split(",")[0] == linked.split(",")[0]
    assert theirs != linked
    for setting in (
        {"LD_LIBRARY_PATH": str(library.parent / "lastbit")},
        {"LD_PRELOAD": str(library.with_name("liblastbit_linalg.so"))},
    ):
        assert shell.run("./a.out", env=setting).stdout == linked
    assert "Tennessee" in (library.parents[1] / "share/doc/lastbit/LICENSE.lapack").read_text()


BAD_ORDER = """
#include <stdio.h>
void dgesv_(int *, int *, double *, int *, int *, double *, int *, int *);
#ifdef HANDLER
void xerbla_(const char *name, const int *position, size_t length)
{
    printf("%.*s%d ", (int)length, name, *position);
}
#endif
int main(void)
{
    int n = 2, one = 1, pivots[2], info;
    double a[4] = {1, 2, 3, 4}, b[2] = {5, 6};
    dgesv_(&n, &one, a, &one, pivots, b, &n, &info);
    printf("%d %g %g", info, a[1], b[0]);
}
"""


def test_a_bad_argument_is_reported_and_changes_nothing(shell):
    program = [shell.write("bad.c", BAD_ORDER), LINALG, f"-Wl,-rpath,{LINALG.parent}"]
    shell.run("cc", *program)
    result = shell.run("./a.out")
    assert result.stdout == "-4 2 5"
    assert result.stderr == "lastbit: argument 4 of DGESV has an illegal value\n"
    shell.run("cc", "-DHANDLER", *program)
    result = shell.run("./a.out")
    assert (result.stdout, result.stderr) == ("DGESV 4 -4 2 5", "")


def test_the_drivers_call_our_potrf():
    import lastbit

    x = np.random.default_rng(1).standard_normal((150, 150))
    a = np.asfortranarray(x @ x.T + np.eye(150))
    expected, info = lastbit.cholesky(a), np.ones(1, np.int32)
    call("dposv_", b"L", 150, 1, a, 150, np.ones(150), 150, info)
    assert info == 0
    assert np.array_equal(np.tril(a), expected)


@pytest.mark.parametrize(("letter", "dtype"), list(zip("sdcz", "fdFD", strict=True)))
@pytest.mark.parametrize("side", [b"L", b"R"])
def test_a_reflector_along_the_last_axis(letter, dtype, side):
    """As it is released, dlarf1l negates the first column here."""
    c = np.arange(1, 10).astype(dtype).reshape(3, 3, order="F")
    h = np.diag([1, 1, -1])
    expected = h @ c if side == b"L" else c @ h
    v, tau = np.array([0, 0, 1], dtype), np.array([2], dtype)
    call(f"{letter}larf1l_", side, 3, 3, v, 1, tau, c, 3, np.zeros(3, dtype))
    assert np.array_equal(c, expected)


def test_geev_refuses_a_nan():
    a, info = np.ones((4, 4)), np.zeros(1, np.int32)
    a[1, 2] = np.nan
    real, imaginary, unused, work = np.zeros((4, 100))
    call("dgeev_", b"N", b"N", 4, a, 4, real, imaginary, unused, 1, unused, 1, work, 100, info)
    assert info == -4


@pytest.mark.parametrize(("letter", "dtype"), list(zip("sdcz", "fdFD", strict=True)))
@pytest.mark.parametrize("sign", [-1, 1])
def test_an_indefinite_system_whose_squares_leave_the_range(letter, dtype, sign):
    """The factorisation calls syr or her on its columns, with the reciprocal of a pivot."""
    scale = 2.0 ** (sign * (np.finfo(dtype).maxexp * 3 // 4))
    a = (np.array([[4, 2, 1], [2, -3, 0.5], [1, 0.5, 8.25]]) * scale).astype(dtype)
    b, info = (a @ np.array([1, 2, 4])).astype(dtype), np.ones(1, np.int32)
    name = letter + ("sysv_" if letter in "sd" else "hesv_")
    call(name, b"L", 3, 1, a, 3, np.zeros(3, np.int32), b, 3, np.zeros(9, dtype), 9, info)
    assert info == 0
    assert np.array_equal(b, [1, 2, 4])
