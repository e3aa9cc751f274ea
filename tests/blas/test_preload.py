"""liblastbit_blas and liblastbit_linalg serve programs that were written for another BLAS."""

from pathlib import Path

from helpers.shell import BUILD, ROOT

HERE = Path(__file__).parent
SOLVES = [letter + routine for letter in "sdcz" for routine in ("trsv", "tbsv", "tpsv", "trsm")]
LINALG = BUILD / "liblastbit_linalg.so"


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
    found = [line.split() for line in result.stdout.splitlines()]
    assert [(float(error) < 100, minor) for error, minor in found] == [(True, "201")] * 8

    refusals = shell.run("./a.out", "bad", env=blas.preloaded).stdout
    assert refusals == shell.run("./a.out", "bad", env=blas.plain).stdout
    assert refusals.startswith("SPOTRF 4\ninfo -4\n")


def test_the_systems_lapack_calls_our_blas(shell, blas):
    includes = [f"-I{ROOT}/include", f"-I{BUILD}/generated/include"]
    shell.run(
        "cc", *includes, HERE / "cholesky.c", BUILD / "liblastbit.so", *with_netlibs_lapack(blas)
    )

    result = shell.run("./a.out", env=blas.traced)
    assert blas.bound_to_us(result, "liblapack", "dtrsm_")
    assert blas.bound_to_us(result, "liblapack", "dsyrk_")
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
    for name in SOLVES:
        assert openblas.bound_to_us(result, "a.out", f"{name}_")
        assert openblas.bound_to_us(result, "a.out", f"cblas_{name}")


def test_levels_1_and_2_keep_their_bits(shell, netlib):
    """tests/packaging checks the same on Arm."""
    shell.run("cc", "-O2", HERE / "digest.c", netlib.library)
    recorded = (ROOT / "tests/data/blas_digests.txt").read_text()
    assert shell.run("./a.out", env=netlib.preloaded).stdout == recorded
