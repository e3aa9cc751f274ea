"""liblastbit_blas and liblastbit_linalg serve programs that were written for another BLAS."""

import re
from pathlib import Path

import pytest

from helpers.shell import BUILD, ROOT

HERE = Path(__file__).parent
ROUTINES = {2: ("trsv", "tbsv", "tpsv"), 3: ("trsm",)}
NAMES = [letter + routine for letter in "sdcz" for level in ROUTINES.values() for routine in level]
PRODUCTS = {2: ("gemv",), 3: ("gemm",)}
LINALG = BUILD / "liblastbit_linalg.so"


@pytest.fixture(params=["blas", "linalg"])
def routines(request, blas):
    """Those of the library that is to be preloaded, by their level."""
    blas.ours = BUILD / f"liblastbit_{request.param}.so"
    return ROUTINES if request.param == "blas" else PRODUCTS


@pytest.fixture
def run_tester(shell, netlib, blas, routines):
    """Runs one of Netlib's testers, with only our routines left switched on."""
    folder = netlib.library.parent
    if not (folder / "xblat2d").exists():
        pytest.skip("the Netlib testers (Debian's libblas-test) are not installed")

    # The CBLAS testers use a variable that only Netlib's library exports.
    shell.run("cc", "-shared", shell.write("flag.c", "int RowMajorStrg;"), "-o", "flag.so")
    env = blas.traced | {"LD_PRELOAD": f"{blas.traced['LD_PRELOAD']}:./flag.so"}

    def run(program, settings):
        text = (folder / settings).read_text()
        ours = "|".join(routines[2] + routines[3])
        text = re.sub(rf"(?im)^(?!\w*(?:{ours}) )([sdcz]\w+ +)T", r"\1F", text)
        return shell.run(folder / program, input=text, env=env)

    return run


def assert_passed(verdict, name, layouts):
    """The testers exit with 0 whatever they find, so their text is the verdict."""
    assert "***" not in verdict
    assert re.search(rf"{name} +PASSED THE TESTS OF ERROR-EXITS", verdict), verdict
    assert len(re.findall(rf"{name} +PASSED THE .*COMPUTATIONAL TESTS", verdict)) == layouts


@pytest.mark.parametrize("level", ROUTINES)
@pytest.mark.parametrize("letter", "sdcz")
def test_netlibs_fortran_tester_passes(shell, blas, run_tester, routines, letter, level):
    result = run_tester(f"xblat{level}{letter}", f"{letter}blat{level}.in")
    verdict = (shell.folder / f"{letter}blat{level}.out").read_text()
    for routine in routines[level]:
        assert_passed(verdict, f"{letter}{routine}".upper(), layouts=1)
        assert blas.bound_to_us(result, "xblat", f"{letter}{routine}_")


@pytest.mark.parametrize("level", ROUTINES)
@pytest.mark.parametrize("letter", "sdcz")
def test_netlibs_cblas_tester_passes(blas, run_tester, routines, letter, level):
    result = run_tester(f"x{letter}cblat{level}", f"{letter}in{level}")
    for routine in routines[level]:
        assert_passed(result.stdout, f"cblas_{letter}{routine}", layouts=2)
        assert blas.bound_to_us(result, "cblat", f"cblas_{letter}{routine}")


def with_netlibs_lapack(blas):
    """With DT_RPATH, unlike DT_RUNPATH, this LAPACK is found before the one beside OpenBLAS."""
    lapack = blas.library.parents[1] / "lapack"
    return [lapack / "liblapack.so.3", "-lm", f"-Wl,--disable-new-dtags,-rpath,{BUILD}:{lapack}"]


def test_lapacks_potrs_solves_with_our_factor(shell, blas):
    blas.ours = LINALG
    shell.run("cc", HERE / "factors.c", *with_netlibs_lapack(blas))
    result = shell.run("./a.out", env=blas.traced)
    for letter in "sdcz":
        assert blas.bound_to_us(result, "a.out", f"{letter}potrf_")
        assert re.search(rf"a.out \[0\] to \S*/lapack/liblapack.*`{letter}potrs_'", result.stderr)
    found = [line.split() for line in result.stdout.splitlines()]
    assert [(float(error) < 100, minor) for error, minor in found] == [(True, "201")] * 8

    refusals = shell.run("./a.out", "bad", env=blas.preloaded).stdout
    assert refusals == shell.run("./a.out", "bad", env=blas.plain).stdout
    assert refusals.startswith("SPOTRF 4\ninfo -4\n")


def test_lapack_calls_our_trsm_and_keeps_its_other_blas(shell, blas):
    includes = [f"-I{ROOT}/include", f"-I{BUILD}/generated/include"]
    shell.run(
        "cc", *includes, HERE / "cholesky.c", BUILD / "liblastbit.so", *with_netlibs_lapack(blas)
    )

    result = shell.run("./a.out", env=blas.traced)
    assert blas.bound_to_us(result, "liblapack", "dtrsm_")
    assert re.search(rf"liblapack\S* \[0\] to {blas.library} .*`dsyrk_'", result.stderr)
    assert float(result.stdout.split()[0]) < 1e-13
    assert result.stdout == shell.run("./a.out", "own", env=blas.preloaded).stdout
    assert result.stdout != shell.run("./a.out", env=blas.plain).stdout


def test_every_option_means_what_it_means_to_openblas(shell, openblas):
    """These include 'R' and CblasConjNoTrans, which Netlib's BLAS lacks."""
    shell.run("cc", HERE / "every_option.c", openblas.library)
    expected = shell.run("./a.out", env=openblas.plain).stdout
    assert "illegal" not in expected

    result = shell.run("./a.out", env=openblas.traced)
    assert result.stdout.splitlines() == expected.splitlines()
    for name in NAMES:
        assert openblas.bound_to_us(result, "a.out", f"{name}_")
        assert openblas.bound_to_us(result, "a.out", f"cblas_{name}")
