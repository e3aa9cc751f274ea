"""Unchanged C, C++ and Fortran, built against an installation with the flags that it gives."""

import math
import platform
import re
from pathlib import Path

import pytest

from helpers.pricers import C_PRICER, FORTRAN_PRICER, PRICE
from helpers.shell import ROOT, package_flags
from helpers.vector_loops import build_loops, vectorised

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="this is not x86-64")
FEATURES = Path("/proc/cpuinfo").read_text().split()
PACKAGES = {"gcc": "lastbit-m", "clang": "lastbit-m-clang", "gfortran": "lastbit-m-fortran"}


@pytest.mark.parametrize(
    ("letter", "feature"), [("b", "sse2"), ("c", "avx"), ("d", "avx2"), ("e", "avx512f")]
)
def test_every_vector_form(shell, library, letter, feature):
    flags = package_flags(shell, library, "lastbit-m")
    if letter == "e":  # which our specs take from a GCC that would fuse with it
        flags = [flag for flag in flags if not flag.startswith("-specs")]
    names = build_loops(shell, "gcc", f"-m{feature}", *flags)
    assert vectorised(shell, letter) == set(names)
    if feature not in FEATURES:
        pytest.skip(f"it links, but this processor lacks {feature}")
    assert "scalar" in shell.run("./a.out").stdout
    if letter != "e":
        oldest = {"b": "qemu64", "c": "SandyBridge", "d": "Haswell,-fma"}[letter]
        assert shell.run("qemu-x86_64", "-cpu", oldest, "./a.out").stdout == "scalar "


@pytest.mark.parametrize("compiler", PACKAGES)
@pytest.mark.parametrize("level", ["-O0", "-O2", "-O3", "-O3 -march=native"])
def test_the_pricers_have_one_hash(shell, library, compiler, level):
    source, traps = (
        (FORTRAN_PRICER, ["-ffpe-trap=invalid,zero,overflow"])
        if compiler == "gfortran"
        else (C_PRICER, [])
    )
    shell.run(
        compiler, *level.split(), *traps, source, *package_flags(shell, library, PACKAGES[compiler])
    )
    for backend in ("scalar", "avx2", "avx512"):
        assert shell.run("./a.out", env={"LASTBIT_BACKEND": backend}).stdout == PRICE
    if "-O3" in level:
        assert vectorised(shell, "[b-e]") == {"exp", "log", "cos"}
        assert "libmvec" not in shell.run("ldd", "a.out").stdout


def test_the_recorded_price_is_black_and_scholess():
    spread = 0.2 * math.sqrt(1.5)
    d = (math.log(100 / 105) + 0.03 * 1.5) / spread + spread / 2
    normal = [math.erfc(-x / math.sqrt(2)) / 2 for x in (d, d - spread)]
    right = 100 * normal[0] - 105 * math.exp(-0.03 * 1.5) * normal[1]
    assert float(PRICE.split()[1].rstrip(",")) == pytest.approx(right, abs=0.15)  # three deviations


def test_link_order_and_preloading(shell, library):
    shell.run("clang", "-O2", C_PRICER, *package_flags(shell, library, "lastbit-m"))
    assert shell.run("./a.out").stdout == PRICE
    shell.run("gcc", "-O2", "-ffp-contract=off", "-fno-builtin", C_PRICER, "-lm")
    assert shell.run("./a.out").stdout != PRICE
    assert (
        shell.run("./a.out", env={"LD_PRELOAD": str(library.with_name("liblastbit_m.so"))}).stdout
        == PRICE
    )


def test_cmake(shell, library):
    project = f"""cmake_minimum_required(VERSION 3.21)
        project(mine C Fortran)
        find_package(lastbit REQUIRED COMPONENTS m)
        link_libraries(lastbit::m)
        add_executable(pricer {C_PRICER})
        add_executable(pricer_fortran {FORTRAN_PRICER})"""
    shell.write("CMakeLists.txt", project)
    built = shell.build(
        shell.folder, f"-Dlastbit_ROOT={library.parents[1]}", "-DCMAKE_BUILD_TYPE=Release"
    )
    for program in ("pricer", "pricer_fortran"):
        assert shell.run(built / program).stdout == PRICE
        assert vectorised(shell, "b", built / program) == {"exp", "log", "cos"}


# A compiler that knows these arguments may evaluate the calls itself, or rewrite them.
CONSTANTS = {
    "c": """#include <math.h>
        #include <stdio.h>
        int main(int count, char **words) {
            double x = count * 0.37;
            (void)words;
            _Pragma("GCC unroll 60") for (int i = 1; i < 60; i++)
                printf("%a %a %a %a %a\\n", exp(i * 0.11), (double)expf((float)i * 0.11F),
                    cos(i * 0.7), pow(2, x * i), sin(x * i) * cos(x * i));
        }""",
    "cpp": """#include <cmath>
        #include <complex>
        #include <cstdio>
        void show(std::complex<double> z) { std::printf("%a %a", z.real(), z.imag()); }
        #define EACH(z) show(exp(z)), show(log(z)), show(sqrt(z)), show(sin(z)), show(cos(z)), \\
            show(tan(z)), show(sinh(z)), show(cosh(z)), show(tanh(z)), show(asin(z)), \\
            show(acos(z)), show(atan(z)), show(asinh(z)), show(acosh(z)), show(atanh(z)), \\
            show(pow(z, z)), show(std::complex<double>(abs(z), arg(z)))
        __attribute__((flatten)) int main() {
            _Pragma("GCC unroll 60") for (int i = 1; i < 60; i++)
                std::printf("%a %a %a\\n", std::exp(i * 0.11F), std::tan(i), std::cos(i * 0.7));
            _Pragma("GCC unroll 8") for (int i = 1; i < 8; i++) {
                EACH(std::complex<double>(i * 0.37, 0.7));
                EACH(std::complex<float>(i * 0.37F, 0.7F));
            }
        }""",
    "f90": """real :: x
        integer :: i
        x = 0.11
        !GCC$ unroll 60
        do i = 1, 59
            call show(exp(x * i), cos(x * i), tanh(x * i))
        end do
        end
        subroutine show(a, b, c)
            print '(3z9)', a, b, c
        end""",
}


@pytest.mark.parametrize(
    ("compiler", "suffix"),
    [("gcc", "c"), ("clang", "c"), ("g++", "cpp"), ("clang++", "cpp"), ("gfortran", "f90")],
)
def test_the_compiler_does_not_evaluate_our_functions(shell, library, compiler, suffix):
    source, printed = shell.write(f"constants.{suffix}", CONSTANTS[suffix]), set()
    for level in ("-O0", "-O3"):
        shell.run(
            compiler,
            level,
            source,
            *package_flags(shell, library, PACKAGES.get(compiler, "lastbit-m")),
        )
        printed.add(shell.run("./a.out").stdout)
    assert len(printed) == 1


@pytest.mark.parametrize(("compiler", "suffix"), [("clang", "c"), ("g++", "cpp")])
def test_hiding_an_argument_keeps_the_sign_of_zero(shell, compile, compiler, suffix):
    source = """#include <fenv.h>
        #include <math.h>
        volatile float zero;
        int main(void) { fesetround(FE_DOWNWARD); return signbit(sin(zero)) != 0; }\n"""
    compile(compiler, shell.write(f"zero.{suffix}", source), package="lastbit-m")
    shell.run("./a.out")


@pytest.mark.parametrize("header", ["cmath", "math.h"])
def test_cxx(shell, compile, header):
    loops = "".join(
        f"void f({t} *x, int n) {{ for (int i = 0; i < n; i++) x[i] = std::{name}(x[i]); }}\n"
        for t, name in (("double", "exp"), ("float", "tanh"))
    )
    source = shell.write(
        "loops.cpp", f"#include <{header}>\n#include <complex>\n{loops}int main() {{}}"
    )
    compile("clang++", source, package="lastbit-m-clang")
    compile("g++", "-O3", source, package="lastbit-m")
    assert vectorised(shell, "b") == {"exp", "tanhf"}


@pytest.mark.parametrize("compiler", ["gcc -std=c99", "clang -std=c11", "gcc -std=gnu2x"])
def test_the_headers_take_no_names_of_the_programs(shell, compile, compiler):
    own = (
        "static double rsqrt(double x) { return x; }"
        if "2x" not in compiler
        else "#define rsqrt sqrt"
    )
    source = f"#include <tgmath.h>\n{own}\nint main(void) {{ return (int)exp(rsqrt(0)) - 1; }}\n"
    compile(compiler, shell.write("own.c", source), package="lastbit-m")
    shell.run("./a.out")


def test_cpythons_own_tests_with_the_library_preloaded(shell, library):
    ours = library.with_name("liblastbit_m.so")
    settings = {
        "LD_PRELOAD": str(ours),
        "LD_DEBUG": "bindings",
        "LD_DEBUG_OUTPUT": "bound",
        "PYTHONPATH": "",
    }
    run = shell.run(
        "/usr/bin/python3", "-m", "unittest", "test.test_math", "test.test_cmath", env=settings
    )
    assert int(re.search(r"Ran (\d+) tests", run.stderr)[1]) > 90
    bindings = "".join(path.read_text() for path in shell.folder.glob("bound.*"))
    called = re.findall(rf"python\S* \[0\] to {ours} \[0\]: normal symbol `(\w+)'", bindings)
    assert {"exp", "log", "pow", "sin", "atan2", "erf", "cbrt", "fmod"} <= set(called)


def test_the_fortran_module(shell, library):
    module = library.parents[1] / "include/lastbit/lastbit.f90"
    strict = ["-std=f2018", "-Wall", "-Werror", "-fcheck=all", "-ffpe-trap=invalid,zero,overflow"]
    shell.run(
        "gfortran",
        *strict,
        module,
        ROOT / "tests/libm/module.f90",
        *package_flags(shell, library, "lastbit"),
    )
    assert shell.run("./a.out").stdout.split() == ["passed"]
    for fault, message in (
        ("shapes", "lb_atan2: the shapes"),
        ("letter", "not one of UL"),
        ("minor", "not positive definite"),
    ):
        assert message in shell.run("./a.out", fault, status=1).stderr
