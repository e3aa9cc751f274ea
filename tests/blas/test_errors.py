"""Who hears of a bad argument, and whether the program goes on."""

from pathlib import Path

import pytest

from helpers.shell import BUILD, exports_of

PROGRAM = Path(__file__).parent / "bad_argument.c"
ALONE = [BUILD / "liblastbit_blas.so", f"-Wl,-rpath,{BUILD}"]


@pytest.mark.parametrize("call", ["incx", "fortran"])
def test_the_blas_answers_as_it_does_without_us(shell, blas, call):
    """Netlib's CBLAS ends the process. The others print a message and return."""
    shell.run("cc", PROGRAM, blas.library)
    status = 255 if (blas.name, call) == ("Netlib", "incx") else 0
    plain = shell.run("./a.out", call, env=blas.plain, status=status)
    ours = shell.run("./a.out", call, env=blas.preloaded, status=status)
    assert "trsv" in (plain.stdout + plain.stderr).lower()
    assert (ours.stdout, ours.stderr) == (plain.stdout, plain.stderr)


@pytest.mark.parametrize(
    ("call", "heard"),
    [
        ("fortran", "xerbla_('DTRSV ', 8, 6)"),
        ("incx", "xerbla_('DTRSV ', 8, 6)"),
        ("layout", "xerbla_('DTRSV ', 0, 6)"),
        ("row-major m", "xerbla_('DTRSM ', 5, 6)"),
    ],
)
def test_the_programs_own_xerbla_hears_of_every_error(shell, blas, call, heard):
    shell.run("cc", "-DOWN_XERBLA", PROGRAM, blas.library)
    assert shell.run("./a.out", call, env=blas.preloaded).stdout == f"{heard}\nunchanged\n"


@pytest.mark.parametrize(
    ("call", "heard"),
    [
        ("incx", "cblas_xerbla(9, 'cblas_dtrsv', '')"),
        ("layout", "cblas_xerbla(1, 'cblas_dtrsv', '')"),
        ("row-major m", "cblas_xerbla(6, 'cblas_dtrsm', '')"),
    ],
)
def test_the_programs_own_cblas_xerbla_comes_first(shell, blas, call, heard):
    shell.run("cc", "-DOWN_XERBLA", "-DOWN_CBLAS_XERBLA", "-rdynamic", PROGRAM, blas.library)
    assert shell.run("./a.out", call, env=blas.preloaded).stdout == f"{heard}\nunchanged\n"


@pytest.mark.parametrize(
    ("call", "message"), [("incx", "argument 9 of cblas_dtrsv"), ("fortran", "argument 8 of DTRSV")]
)
def test_without_a_handler_a_bad_argument_is_printed(shell, call, message):
    shell.run("cc", PROGRAM, *ALONE)
    result = shell.run("./a.out", call)
    assert result.stderr == f"lastbit: {message} has an illegal value\n"
    assert result.stdout == "unchanged\n"


@pytest.mark.parametrize(
    ("flags", "out", "error"),
    [
        ([], "", "lastbit: argument 8 of DTRSV has an illegal value\n"),
        (["-DOWN_XERBLA"], "xerbla_('DTRSV ', 8, 6)\n", ""),
        (["-DOWN_XERBLA", "-DOWN_CBLAS_XERBLA"], "cblas_xerbla(9, 'cblas_dtrsv', '')\n", ""),
    ],
)
def test_as_the_systems_blas_it_has_handlers_that_return(shell, netlib, flags, out, error):
    shell.run("cc", *flags, PROGRAM, netlib.library)
    result = shell.run("./a.out", "incx", env={"LD_LIBRARY_PATH": str(BUILD / "blas")})
    assert (result.stdout, result.stderr) == (f"{out}unchanged\n", error)


@pytest.mark.parametrize("name", ["liblastbit_blas.so", "liblastbit_linalg.so"])
def test_a_library_that_may_be_preloaded_has_no_handler(shell, name):
    assert not {"xerbla_", "xerbla_64_", "cblas_xerbla"} & exports_of(shell, BUILD / name)
