"""The library inside a careless parent project, and its static form as others then find it."""

import sys

from helpers.digests import DIGESTS, check_digests
from helpers.shell import BUILD, EXAMPLE, EXAMPLE_OUTPUT, ROOT, WHAT_RUNS
from helpers.vector_loops import build_loops

PARENT = ROOT / "tests/packaging/parent"
LOOP_FLAGS = [f"-I{ROOT}/include/lastbit/m", f"-I{ROOT}/include", f"-I{BUILD}/generated/include"]
LOOP_FLAGS += [
    "-fno-builtin",
    f"-L{BUILD}",
    f"-Wl,-rpath,{BUILD}",
    "-llastbit_m",
    "-llastbit",
    "-lm",
]
CXX_PROJECT = f"""cmake_minimum_required(VERSION 3.21)
project(only CXX)
find_package(lastbit REQUIRED COMPONENTS blas linalg opencl)
add_executable(first {EXAMPLE})
set_source_files_properties({EXAMPLE} PROPERTIES LANGUAGE CXX)
target_link_libraries(first lastbit::lastbit lastbit::blas lastbit::linalg lastbit::opencl)
"""


def check_shared(shell, compiler, *more):
    options = [f"-DREPOSITORY={shell.repository()}", f"-DCMAKE_C_COMPILER={compiler}", *more]
    parent = shell.build(PARENT, *options, "-DBUILD_SHARED_LIBS=ON")
    assert shell.run(parent / "first").stdout == EXAMPLE_OUTPUT
    built = parent / "_deps/lastbit-build"
    assert [p.name for p in built.iterdir() if p.name in ("cli", "tests")] == []
    (library,) = [p for p in built.rglob("lib*") if p.suffix in (".a", ".so")]

    mode_after_loading = f"import ctypes; print(ctypes.CDLL('{library}').lb_selftest())"
    assert shell.run(sys.executable, "-c", mode_after_loading).stdout == "0\n"
    check_digests(shell.run(DIGESTS, env={"LD_PRELOAD": str(library)}), "scalar")
    return library


def test_by_clang(shell):
    library = check_shared(shell, "clang", "-DLASTBIT_WERROR=ON")
    build_loops(shell, "gcc", *LOOP_FLAGS)
    shell.run("./a.out", env={"LD_PRELOAD": str(library)})


def test_by_gcc_and_then_static(shell):
    check_shared(shell, "gcc", f"-D{WHAT_RUNS}")

    # The objects are the same, so this build has little left to compile.
    options = [f"-DLASTBIT_{name}=ON" for name in ("BLAS", "OPENCL", "INSTALL")]
    options += ["-DLASTBIT_BATCH=0"]
    options += ["--install-prefix", shell.folder / "prefix", "-DCMAKE_INSTALL_LIBDIR=lib"]
    parent = shell.build(PARENT, "-DBUILD_SHARED_LIBS=OFF", *options, targets=["install"])
    whole = ["-Wl,--whole-archive", "prefix/lib/liblastbit.a", "-Wl,--no-whole-archive"]
    shell.run("gcc", "-shared", *whole, "-lm", "-o", "whole.so")
    check_digests(shell.run(DIGESTS, env={"LD_PRELOAD": f"{shell.folder}/whole.so"}), "scalar")

    found = f"-Dlastbit_ROOT={shell.folder}/prefix"
    in_c = shell.build(ROOT / "examples", found, targets=["first", "batched_solve"])
    shell.write("CMakeLists.txt", CXX_PROJECT)
    in_cxx = shell.build(shell.folder, found)
    query = ["pkg-config", "--static", "--cflags", "--libs", "lastbit"]
    flags = shell.run(*query, env={"PKG_CONFIG_PATH": "prefix/lib/pkgconfig"}).stdout
    shell.run("cc", EXAMPLE, *flags.split())
    for program in (parent / "first", in_c / "first", in_cxx / "first", "./a.out"):
        assert shell.run(program).stdout == EXAMPLE_OUTPUT
        assert "liblastbit" not in shell.run("readelf", "-d", program).stdout
