"""Each way of installing lastbit-lapack, in a fresh virtual environment."""

import re
import sys

from helpers.lapack import pinned
from helpers.shell import ROOT, WHAT_RUNS

# An unoptimised liblastbit has the same bits, and is much quicker to make.
SETTINGS = {"SKBUILD_CMAKE_BUILD_TYPE": "None", "SKBUILD_CMAKE_DEFINE": WHAT_RUNS, "PYTHONPATH": ""}
SMOKE = """
import lastbit_lapack
assert lastbit_lapack.library().lb_threads() == 3
print(lastbit_lapack.PATH, end="")
"""


def python(shell, *words):
    shell.run(sys.executable, "-B", "-m", *words, env=SETTINGS, timeout=3600)


def install_afresh(shell, drivers, package):
    python(shell, "venv", "--without-pip", "env")
    python(shell, "pip", "--python", "env/bin/python", "install", package)
    module = shell.run(
        "env/bin/python", "-c", SMOKE, env=SETTINGS | {"LASTBIT_THREADS": "3"}
    ).stdout
    assert "site-packages" in module
    for suffix in ("_", "_64_"):
        assert shell.run(drivers, module, suffix, "ordinary").stdout == pinned("ordinary")
    needed = re.findall(r"NEEDED.*\[(\w+)", shell.run("readelf", "-d", module).stdout)
    assert set(needed) <= {"libc", "libm", "ld"}
    licences = shell.folder.glob("env/**/lastbit_lapack-*.dist-info/licenses/*")
    assert {path.name for path in licences} == {"LICENSE.lapack", "LICENSE.lastbit"}


def test_sdist_then_wheel(shell, drivers):
    python(shell, "build", "--outdir", "dist", ROOT / "lapack")
    (wheel,) = shell.folder.glob("dist/lastbit_lapack-*-py3-none-*.whl")
    install_afresh(shell, drivers, wheel)


def test_from_git(shell, drivers):
    """pip builds in the folder of its clone, as it does in a checkout."""
    install_afresh(shell, drivers, f"git+{shell.repository()}#subdirectory=lapack")
