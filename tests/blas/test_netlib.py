"""Netlib's own testers pass on ours, as libblas.so.3 and preloaded over another BLAS."""

import re

import pytest

from helpers.shell import BUILD, exports_of


@pytest.fixture
def testers(netlib):
    if not (netlib.library.parent / "xblat2d").exists():
        pytest.skip("the Netlib testers (Debian's libblas-test) are not installed")
    return netlib.library.parent


def verdict_of(shell, testers, env, interface, letter, level):
    """The testers exit with 0 whatever they find, so their text is the verdict. Also gives the
    routines that were to be tested, which at level 1 the tester names itself."""
    is_c = interface == "cblas"
    program = testers / (f"x{letter}cblat{level}" if is_c else f"xblat{level}{letter}")
    settings = testers / (f"{letter}in{level}" if is_c else f"{letter}blat{level}.in")
    text = settings.read_text() if level > 1 else ""
    result = shell.run(program, input=text, env=env | {"LD_DEBUG": "bindings"})
    out = shell.folder / f"{letter}blat{level}.out"
    verdict = out.read_text() if level > 1 and not is_c else result.stdout
    pattern = r"(?m)^(\w+) +T PUT F" if level > 1 else r"subprogram number +\d+ +(\w+)"
    names = re.findall(pattern, text or verdict)
    for name in names:
        symbol = name.lower() + "_" * (not is_c)
        found = re.search(rf"blat\S* \[0\] to (\S+) \[0\]: .*`{symbol}(_sub)?'", result.stderr)
        assert found, symbol
        assert "lastbit" in found[1]
    return verdict, names


def assert_passed(verdict, names, interface, level):
    assert len(names) >= 6
    assert not re.search(r"\*\*\*|FAIL", verdict), verdict
    if level == 1:
        assert verdict.count("-- PASS --") == len(names), verdict
        return
    assert verdict.count("PASSED THE TESTS OF ERROR-EXITS") == len(names), verdict
    for name in names:
        passes = re.findall(rf"{name} +PASSED THE .*COMPUTATIONAL TESTS", verdict)
        assert len(passes) == (2 if interface == "cblas" else 1), verdict


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("letter", "sdcz")
@pytest.mark.parametrize("interface", ["fortran", "cblas"])
def test_as_the_systems_blas(shell, testers, library, interface, letter, level):
    env = {"LD_LIBRARY_PATH": str(library.parent / "lastbit")}
    assert_passed(*verdict_of(shell, testers, env, interface, letter, level), interface, level)


@pytest.mark.parametrize("name", ["blas", "linalg"])
@pytest.mark.parametrize("interface", ["fortran", "cblas"])
def test_preloaded_over_another(shell, testers, blas, interface, name):
    blas.ours = BUILD / f"liblastbit_{name}.so"
    assert_passed(*verdict_of(shell, testers, blas.preloaded, interface, "d", 2), interface, 2)


def test_it_exports_all_that_netlibs_does(shell, netlib, library):
    ours = exports_of(shell, library.parent / "lastbit/libblas.so.3")
    assert exports_of(shell, netlib.library) <= ours
    assert exports_of(shell, BUILD / "liblastbit_blas.so") == ours - {"xerbla_", "cblas_xerbla"}


def test_a_program_links_it_as_any_blas(shell, library):
    folder = library.parent / "lastbit"
    source = """double cblas_dasum(int, const double *, int);
    int main(void) { return cblas_dasum(3, (double[]){1, 0x1p-53, -0x1p-99}, 1) != 1 + 0x1p-52; }"""
    shell.run("cc", shell.write("a.c", source), f"-L{folder}", "-lblas", f"-Wl,-rpath,{folder}")
    shell.run("./a.out")
