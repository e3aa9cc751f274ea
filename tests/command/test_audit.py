"""lastbit audit, on small programs whose faults are known."""

import platform

import pytest

from helpers.pricers import C_PRICER, FORTRAN_PRICER
from helpers.shell import BUILD, ROOT, package_flags

on_x86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason="this is not x86-64")
SHARED = ("-shared", "-fPIC")
FUSING = "double plain(double x) { return x + x; } double fusing(double x) { return x * x + 1; }"


def findings(shell, file="a.out", **options):
    """The items under each heading."""
    found = {}
    for block in shell.lastbit("audit", file, status=1, **options).split("\n\n")[:-1]:
        heading, *items, _ = block.split("\n")
        found[heading.rsplit("/", 1)[-1]] = {item.strip() for item in items}
    return found


@pytest.mark.parametrize(
    ("command", "source", "package"),
    [
        ("gcc -O3 -march=native", C_PRICER, "lastbit-m"),
        ("gcc -O3 -shared -fPIC -s", C_PRICER, "lastbit-m"),
        ("gfortran -O3", FORTRAN_PRICER, "lastbit-m-fortran"),
    ],
)
def test_a_build_that_follows_the_manual(shell, library, command, source, package):
    shell.run(*command.split(), source, *package_flags(shell, library, package))
    is_sanitized = "libasan" in shell.run("ldd", library).stdout  # which loads libubsan too
    others = ", with the 2 other libraries that it loads" * is_sanitized
    assert shell.lastbit("audit a.out") == f"Nothing found in a.out{others}.\n"


@pytest.mark.parametrize("kind", [(), ("-static",), ("-s",), ("-c",), SHARED])
def test_the_systems_names(shell, kind):
    shell.run("gcc", *kind, C_PRICER, "-o", "a.out", "-lm")
    names = findings(shell)["a.out: names that may bind to another library"]
    assert names - {"sin"} == {"exp", "log", "cos"}  # A static cos brings sin with it.


def test_link_order_alone_serves_a_program_and_not_a_library(shell):
    ours = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-llastbit_m", "-lm"]
    shell.run("gcc", C_PRICER, *ours)
    shell.lastbit("audit a.out")
    for other in (["-lm", *ours], [*SHARED, *ours]):
        shell.run("gcc", C_PRICER, *other)
        assert list(findings(shell).values()) == [{"exp", "log", "cos"}]


def test_our_own_definitions_pass(shell):
    assert "Nothing found" in shell.lastbit("audit", BUILD / "liblastbit_m.so")


def test_names_that_we_lack(shell, compile):
    source = """#include <math.h>
        double y1(double x) { return x; }
        double f(double x) { return j0(x) + (double)expl(x) + y1(x) + fmod(x, 3) + exp(x); }\n"""
    compile("gcc", *SHARED, shell.write("a.c", source), package="lastbit-m")
    assert findings(shell) == {"a.out: functions that lastbit lacks": {"j0", "expl"}}


@on_x86_64
def test_fast_math(shell):
    loop = "void f(float *x) { for (int i = 0; i < 64; i++) x[i] = expf(x[i]) / sqrtf(x[i]); }"
    source = shell.write("a.c", f"#include <math.h>\n{loop} int main(void) {{}}")
    shell.run("gcc", "-Ofast", source, "-lm")
    found = findings(shell)
    assert "_ZGVbN4v_expf" in found["a.out: names that may bind to another library"]
    assert "a.out: reciprocal estimates, by function" in found
    assert "a.out: code that turns on flush-to-zero" in found


@on_x86_64
@pytest.mark.parametrize(("prefix", "target"), [("", "-mfma"), ("aarch64-linux-gnu-", "-O2")])
def test_fused_instructions(shell, prefix, target):
    shell.run(f"{prefix}gcc", "-O2", target, *SHARED, shell.write("a.c", FUSING))
    found = findings(shell, env={"OBJDUMP": f"{prefix}objdump"})
    assert found == {"a.out: fused instructions, by function": {"fusing: 1"}}
    if prefix:
        shell.refused("audit a.out", "OBJDUMP", env={"OBJDUMP": "x86_64-linux-gnu-objdump"})


def test_the_libraries_that_it_loads(shell):
    shell.run("gcc", *SHARED, C_PRICER, "-Dmain=price", "-lm", "-o", "libprice.so")
    source = shell.write("a.c", "int price(int, char **); int main(void) { return price(1, 0); }")
    shell.run("gcc", source, "-L.", "-lprice")
    assert findings(shell) == {"a.out: what could not be read": {"libprice.so"}}
    found = findings(shell, env={"LD_LIBRARY_PATH": str(shell.folder)})
    assert found == {"libprice.so: names that may bind to another library": {"exp", "log", "cos"}}


def test_another_blas(shell):
    source = shell.write("a.c", "void dgemm_(void); int main(void) { dgemm_(); }")
    shell.run("gcc", source, "-l:libblas.so.3")
    assert "libblas.so.3: another BLAS" in findings(shell)
    shell.lastbit("audit a.out", env={"LD_LIBRARY_PATH": str(BUILD / "blas")})
    shell.run("gcc", source, *SHARED)
    assert findings(shell) == {"a.out: another BLAS": {"dgemm_"}}
    shell.run("gcc", source, f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-llastbit_linalg")
    shell.lastbit("audit a.out")


def test_a_stripped_static_program_does_not_pass(shell):
    shell.run("gcc", "-static", "-s", shell.write("a.c", "int main(void) {}"))
    assert "a.out: what could not be read" in findings(shell)


@pytest.mark.parametrize("name", ["a b; $(c)", "@options", "it's (0x1) => here"])
def test_a_files_name_stays_text(shell, name):
    shell.run("gcc", C_PRICER, "-lm", "-o", f"./{name}")
    assert list(findings(shell, name).values()) == [{"exp", "log", "cos"}]


def test_refusals(shell):
    shell.refused("audit", "usage: lastbit audit FILE")
    shell.refused("audit missing", "No such file")
    for file in (ROOT / "LICENSE", shell.write("empty", ""), "."):
        shell.refused(f"audit {file}", "cannot read")
    shell.refused(f"audit {BUILD}/lastbit", "cannot run objdump", env={"PATH": "/nowhere"})
