"""Each way of installing the Python package, in a fresh virtual environment."""

import re
import shutil
import sys
from importlib.metadata import version

from helpers.shell import BUILD, ROOT, WHAT_RUNS
from helpers.switch import PROGRAMS, pinned

# An unoptimised build has the same bits, and is much quicker to make.
UNOPTIMISED = {
    "SKBUILD_CMAKE_BUILD_TYPE": "None",
    "SKBUILD_CMAKE_DEFINE": WHAT_RUNS,
    "CUDAARCHS": "90-virtual",
    "PYTHONPATH": "",
}
SMOKE = """
import importlib.util, lastbit
assert not importlib.util.find_spec("ml_dtypes")
assert lastbit.divide(1e308 + 1e308j, 1e308 + 1e308j) == 1
assert "lb_selftest" in lastbit.device_source()
"""
HAS_CUDA = """
import lastbit._devices, subprocess
library = lastbit._devices.cuda_library()
assert "site-packages" in library._name
assert b"lastbit.so" not in subprocess.check_output(["ldd", library._name])
assert library.lb_cuda_exp_f32_array(None, 1, None, None) and b"buffer" in library.lb_cuda_error()
"""


def python(shell, *words, env=UNOPTIMISED):
    shell.run(sys.executable, "-B", "-m", *words, env=env)


def install_afresh(shell, *package):
    python(shell, "venv", "--without-pip", "env")
    python(shell, "pip", "--python", "env/bin/python", "install", "--no-compile", *package)
    shell.run("env/bin/python", "-B", "-c", SMOKE, env=UNOPTIMISED)
    (module,) = shell.folder.glob("env/**/site-packages/lastbit/_core.*.so")
    assert not re.search(r"lib[gi]?omp", shell.run("ldd", module).stdout)


def check_the_switch(shell):
    """With the main build's LAPACK. `make switch-check` installs that from a wheel too."""
    if (lapack := BUILD / "package/lastbit_lapack").exists():
        (shell.folder / "lastbit_lapack").symlink_to(lapack)
        loops = ["env/bin/python", "-B", "-m", "lastbit", PROGRAMS / "every_loop.py", "portable"]
        found = shell.run(*loops, env={"PYTHONPATH": str(shell.folder)}).stdout.splitlines()
        assert found == pinned("every_loop")


def test_sdist_then_wheel(shell):
    python(shell, "build", "--outdir", "dist", "-Ccmake.define.LASTBIT_WERROR=ON", ROOT)
    (wheel,) = shell.folder.glob("dist/*.whl")
    install_afresh(shell, wheel, f"numpy=={version('numpy')}")
    if shutil.which("nvcc"):
        shell.run("env/bin/python", "-B", "-c", HAS_CUDA, env=UNOPTIMISED | {"LD_LIBRARY_PATH": ""})
    check_the_switch(shell)
    python(shell, "pip", "install", "--no-deps", "--target", "site", wheel)
    tests = [ROOT / f"tests/python/test_{name}.py" for name in ("bits", "examples", "pandas")]
    python(shell, "pytest", *tests, env={"PYTHONPATH": f"{shell.folder}/site"})


def test_from_git(shell):
    """The wheel's test has compiled what this leaves out."""
    lean = [f"-Ccmake.define.LASTBIT_{part}=OFF" for part in ("CUDA", "AVX512")]
    install_afresh(shell, *lean, f"git+{shell.repository()}")
    assert not list(shell.folder.glob("env/**/liblastbit_cuda.so"))
