"""With our flags, no compiler fuses a program's own arithmetic."""

import platform
import re

import pytest

from helpers.shell import ROOT, package_flags

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="this is not x86-64")
FUSED = re.compile(r"\b(vfn?m(add|sub)|fcmla|fn?ml[as]\b|fn?m(add?|sub|sb)\b)")

# GCC's vectoriser finds its patterns both in loops and in straight code.
C = """void rotate(int n, double *restrict p, double c, double s) {
        for (int k = 0; k < 2 * n; k += 2) {
            double x = p[k], y = p[k + 1];
            p[k] = c * x - s * y, p[k + 1] = c * y + s * x;
        }
    }
    void product(double *restrict z, const double *a, const double *b) {
        z[0] = a[0] * b[0] - a[1] * b[1], z[1] = a[0] * b[1] + a[1] * b[0];
    }
    void products(int n, double *restrict z, const double *a, const double *b) {
        for (int k = 0; k < n; k++) product(z + 2 * k, a + 2 * k, b + 2 * k);
    }"""
FORTRAN = """subroutine products(n, z, a, b)
        complex(8) z(n), a(n), b(n)
        z = a * b
    end"""


def fuses(shell, compiler, *flags):
    source = shell.write("a.f90", FORTRAN) if "fortran" in compiler else shell.write("a.c", C)
    return bool(FUSED.search(shell.run(compiler, "-O3", "-S", "-o-", source, *flags).stdout))


def compiling(shell, library, package):
    return [f for f in package_flags(shell, library, package) if not re.match("-(Wl|l|L)", f)]


@pytest.mark.parametrize(
    ("compiler", "package"),
    [("gcc", "lastbit-m"), ("gfortran", "lastbit-m-fortran"), ("clang", "lastbit-m-clang")],
)
@pytest.mark.parametrize(
    "target",
    [
        "-march=haswell",
        "-march=skylake-avx512",
        "-march=bdver1",
        "-mavx2 -mfma",
        "-mavx512f",
        "-march=haswell -fno-tree-vectorize -ftree-slp-vectorize",
    ],
)
def test_x86_64(shell, library, compiler, package, target):
    assert fuses(shell, compiler, *target.split(), "-ffp-contract=fast")
    assert not fuses(shell, compiler, *compiling(shell, library, package), *target.split())


@pytest.mark.parametrize("compiler", ["aarch64-linux-gnu-gcc", "aarch64-linux-gnu-gfortran"])
@pytest.mark.parametrize(
    "target", ["-march=armv8.3-a", "-march=armv8.2-a+sve", "-march=armv9-a", "-mcpu=neoverse-v1"]
)
def test_aarch64(shell, compiler, target):
    assert fuses(shell, compiler, target)
    specs = f"-specs={ROOT}/src/libm/aarch64.specs"
    assert not fuses(shell, compiler, "-ffp-contract=off", specs, target)


def test_a_file_that_is_not_vectorised_keeps_its_intrinsics(shell, library):
    source = "#include <immintrin.h>\n__m256 f(__m256 x) { return _mm256_fmadd_ps(x, x, x); }"
    flags = ["-mfma", "-fno-tree-vectorize", *compiling(shell, library, "lastbit-m")]
    shell.run("gcc", "-c", shell.write("own.c", source), *flags)


def test_cmake(shell, library):
    project = f"""cmake_minimum_required(VERSION 3.21)
        project(mine C)
        find_package(lastbit REQUIRED COMPONENTS m)
        add_library(mine SHARED {shell.write("a.c", C)} {ROOT}/examples/pricer.c)
        target_compile_options(mine PRIVATE -O3 -march=haswell)
        target_link_libraries(mine m lastbit::m)"""
    shell.write("CMakeLists.txt", project)
    built = shell.build(shell.folder, f"-Dlastbit_ROOT={library.parents[1]}")
    assert "Nothing found" in shell.lastbit("audit", built / "libmine.so")
