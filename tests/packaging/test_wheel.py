"""Each way of installing the Python package, in a fresh virtual environment; then its own tests."""

import re
import sys

from helpers.shell import ROOT

UNOPTIMISED = {"SKBUILD_CMAKE_BUILD_TYPE": "None"}  # the same bits, and much quicker to build
SMOKE = """
import importlib.util, lastbit
assert not importlib.util.find_spec("ml_dtypes")
assert lastbit.divide(1e308 + 1e308j, 1e308 + 1e308j) == 1
assert "lb_selftest" in lastbit.device_source()
"""


def python(shell, *words, env=UNOPTIMISED):
    shell.run(sys.executable, "-B", "-m", *words, env=env)


def install_afresh(shell, package):
    python(shell, "venv", "--without-pip", "env")
    python(shell, "pip", "--python", "env/bin/python", "install", "--no-compile", package)
    shell.run("env/bin/python", "-B", "-c", SMOKE)
    (module,) = shell.folder.glob("env/**/site-packages/lastbit/_core.*.so")
    assert not re.search(r"lib[gi]?omp", shell.run("ldd", module).stdout)


def test_sdist_then_wheel_then_the_suite(shell):
    python(shell, "build", "--outdir", "dist", "-Ccmake.define.LASTBIT_WERROR=ON", ROOT)
    (wheel,) = shell.folder.glob("dist/*.whl")
    install_afresh(shell, wheel)
    python(shell, "pip", "install", "--no-deps", "--target", "site", wheel)
    python(shell, "pytest", ROOT / "tests/python", env={"PYTHONPATH": f"{shell.folder}/site"})


def test_from_git(shell):
    install_afresh(shell, f"git+{shell.repository()}")
