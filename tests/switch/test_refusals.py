"""The switch stops, and names the cause, wherever it cannot keep its promise."""

import shutil
import sys

import pytest

from helpers.lapack import debians
from helpers.shell import BUILD
from helpers.switch import SWITCH


def refused(shell, program, *causes, **options):
    result = shell.run(*SWITCH, "-c", f"{program}\nprint('went on')", status=1, **options)
    assert all(cause in result.stderr.splitlines()[-1] for cause in causes), result.stderr
    return result.stdout


def library(shell, name, source, *flags):
    shell.run(
        "cc", "-shared", "-fPIC", "-fno-builtin", shell.write("a.c", source), *flags, "-o", name
    )
    return f"import ctypes, os\nctypes.CDLL('./{name}'"


def test_without_lastbit_lapack(shell):
    (shell.folder / "site").mkdir()
    (shell.folder / "site/lastbit").symlink_to(BUILD / "package/lastbit")
    assert not refused(shell, "", "lastbit-lapack is not installed", env={"PYTHONPATH": "site"})
    program = "import sys; sys.modules['lastbit_lapack'] = None; import numpy"
    assert not refused(shell, program, "lastbit-lapack is not installed")


def test_a_lastbit_lapack_that_lacks_a_routine(shell):
    """It has one, so that NumPy's first module is seen to call it."""
    source = "void lb_set_threads(int n) {} void scipy_cblas_dgemm64_(void) {}"
    shutil.copytree(BUILD / "package/lastbit_lapack", shell.folder / "lastbit_lapack")
    library(shell, "lastbit_lapack/liblastbit_lapack.so", source)
    assert not refused(shell, "import numpy", "_multiarray_umath", "calls OpenBLAS's scipy_cblas")


def test_a_child_that_cannot_import_lastbit(shell):
    child = "[sys.executable, '-E', '-c', 'import numpy']"
    refused(shell, f"import os, sys; os.execv(sys.executable, {child})", "cannot import lastbit")


def test_another_blas(shell):
    blas = debians("openblas-pthread/libopenblas.so.0")
    load = library(shell, "solver.so", "void dgemm_(); void f(void) { dgemm_(); }", blas) + ")"
    assert not refused(shell, load, "libopenblas", "another BLAS", "LASTBIT_ALLOW=libopenblas")
    shell.run(*SWITCH, "-c", load, env={"LASTBIT_ALLOW": "other, libopenblas"})


def test_a_refusal_that_is_caught_or_comes_late_ends_the_program_with_an_error(shell):
    blas = debians("blis-pthread/libblis.so.4")
    caught = f"import ctypes\ntry: ctypes.CDLL('{blas}')\nexcept Exception: pass"
    opener = f'void *dlopen(); void f(void) {{ dlopen("{blas}", 2); }}'
    for program in (caught, library(shell, "opener.so", opener) + ").f()"):
        assert refused(shell, program, "lastbit: ", "libblis", "another BLAS") == "went on\n"


@pytest.mark.parametrize(("name", "mode"), [("exp", "os.RTLD_DEEPBIND"), ("j0", "0")])
def test_a_call_that_reaches_the_systems_libm(shell, name, mode):
    source = f"double {name}(double); double f(double x) {{ return {name}(x); }}"
    load = library(shell, "model.so", source, "-lm")
    assert not refused(shell, f"{load}, {mode})", f"model.so calls the system's {name}")
    if name == "exp":
        shell.run(*SWITCH, "-c", f"{load})")


def test_a_library_that_flushes_subnormals(shell):
    startup = shell.run("cc", "-print-file-name=crtfastmath.o").stdout.strip()
    load = library(shell, "hasty.so", "", startup) + ")"
    assert not refused(shell, load, "hasty.so", "-ffast-math")


def test_a_framework_with_kernels_of_its_own(shell):
    assert not refused(shell, "import jax", "LASTBIT_ALLOW=jax")
    shell.run(*SWITCH, "-c", "try: import jax\nexcept ImportError: pass")
    shell.run(*SWITCH, "-c", "import importlib.util as u; assert u.find_spec('jax').origin")


@pytest.mark.parametrize(
    ("spoiling", "cause"),
    [
        ("_core._replace_sorts = lambda: None", "did not take hold"),
        ("_core._replace_scalar_arithmetic = lambda: None", "power of scalars did not take hold"),
        ("_core._replace_loop = lambda *_: None", "did not take hold"),
        ("ours.opt_func_info = lambda: {'erf': ['dd']}", "erf depends on the processor"),
    ],
)
def test_a_replacement_that_does_not_take_hold(shell, spoiling, cause):
    program = f"from lastbit import _core\nfrom lastbit._switch import numpy as ours\n{spoiling}"
    message = shell.run(sys.executable, "-c", f"{program}\nours.replace()", status=1).stderr
    assert cause in message.splitlines()[-1]


def test_a_scipy_that_ignores_its_back_end(shell):
    program = """import scipy.fft
from lastbit._switch.packages import AFTER
scipy.fft.set_global_backend = lambda *_, **__: None
AFTER["scipy.fft"](scipy.fft)"""
    assert "did not take hold" in shell.run(sys.executable, "-c", program, status=1).stderr


def test_a_package_of_an_unknown_version(shell):
    shell.write("joblib.py", "")
    assert not refused(shell, "import joblib", "does not know this version of joblib")


def test_a_finder_that_goes_around_the_switch(shell):
    program = "import sys; from importlib.machinery import PathFinder\n"
    program += "sys.meta_path.insert(0, PathFinder); import numpy"
    assert not refused(shell, program, "numpy was imported by a finder")
