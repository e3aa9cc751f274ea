"""What `cmake --install` and the Debian package give, used from outside."""

import re
import shutil

import pytest

from helpers.shell import BUILD, EXAMPLE_OUTPUT, ROOT

HAS_CUDA = (BUILD / "liblastbit_cuda.so").exists()


def test_the_examples_by_cmake(shell, library):
    built = shell.build(ROOT / "examples", f"-DCMAKE_PREFIX_PATH={library.parents[1]}")
    assert shell.run(built / "first").stdout == EXAMPLE_OUTPUT

    lines = shell.run(built / "line_impedance").stdout.splitlines()
    assert lines[0] == "Z0 = 50.005-0.265i ohm"
    assert lines[2].split()[1][:6] == lines[2].split()[-1]
    assert re.search(r"1000000  50\.005 -0\.265i +-?nan", lines[-1])

    assert "1024 of 1024 results" in shell.run(built / "gelu_opencl").stdout
    assert "560000 of 560000 results" in shell.run(built / "batched_solve").stdout
    assert (built / "mpi_sum").exists()
    assert (built / "gelu_cuda").exists() == HAS_CUDA


def test_pkg_config_of_the_parts(compile):
    compile("cc -std=c11", ROOT / "examples/batched_solve.c", package="lastbit-opencl")


def test_the_command_finds_its_library(shell, library):
    assert "in use" in shell.run(library.parents[1] / "bin/lastbit", "info").stdout


def test_the_library_exports_its_own_names_and_neither_prints_nor_exits(shell, library):
    symbols = shell.run("nm", "-D", library).stdout
    defined = re.findall(r" [TDB] (\w+)", symbols)
    assert [name for name in defined if not re.match(r"(_ZGV.N\d+v+_)?lb_", name)] == []
    allowed = (
        r"fe(holdexcept|setenv)|getenv|aligned_alloc|free|mem(cpy|move|set)|str(cmp|tol)|__\w+"
    )
    allowed += r"|pthread_(create|join|sigmask|setcancelstate)|sig(fill|del)set|clock_gettime"
    allowed += r"|pthread_mutex_(lock|unlock|destroy)|memcmp"
    allowed += r"|pthread_attr_(init|destroy|setaffinity_np)|sched_([gs]etaffinity|getcpu)"
    assert [n for n in re.findall(r" U (\w+)", symbols) if not re.fullmatch(allowed, n)] == []


def test_no_library_needs_openmp(shell, library):
    needed = shell.run("ldd", *library.parent.glob("liblastbit*.so")).stdout
    assert "libc.so" in needed
    assert not re.search(r"lib[gi]?omp", needed)


def test_no_symbol_has_gone(shell, library):
    """`make symbols` adds new ones to the list. BLAS and LAPACK have tests of their own."""
    listed = (ROOT / "tests/data/symbols.txt").read_text().split()
    ours = [
        p for p in library.parent.glob("liblastbit*.so") if not re.search("_blas|_linalg", p.name)
    ]
    table = shell.run("nm", "-D", "--defined-only", *ours).stdout
    assert set(re.findall(r" [A-Za-z] (\w+)", table)) == {
        name for name in listed if HAS_CUDA or not name.startswith("lb_cuda_")
    }
    assert "[liblastbit.so.0]" in shell.run("readelf", "-d", library).stdout


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no CUDA toolkit")
@pytest.mark.parametrize("project", [ROOT, ROOT / "examples"], ids=["library", "examples"])
def test_cudaarchs_chooses_the_gpus(shell, library, project):
    options = [f"-Dlastbit_ROOT={library.parents[1]}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    shell.run("cmake", "-S", project, "-B", "b", *options, env={"CUDAARCHS": "86"})
    commands = (shell.folder / "b/compile_commands.json").read_text()
    assert set(re.findall(r"arch=compute_(\d+)", commands)) == {"86"}


def test_the_debian_package_unpacks_and_runs(shell):
    shell.run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", shell.folder)
    (package,) = shell.folder.glob("lastbit_*.deb")
    assert "libgomp1" in shell.run("dpkg-deb", "-f", package, "Depends").stdout  # for the command
    shell.run("dpkg-deb", "-x", package, "root")
    assert "match" in shell.run("root/usr/bin/lastbit", "verify", "exp", "f32").stdout
    assert (shell.folder / "root/usr/include/lastbit/device.h").exists()
