"""The README's three lines, in a fresh virtual environment, from git and from built wheels."""

import sys
from importlib.metadata import version

from helpers.shell import ROOT, WHAT_RUNS
from helpers.switch import PACKAGES, PROGRAMS, pinned

# An unoptimised build has the same bits, and is much quicker to make.
SETTINGS = {
    "SKBUILD_CMAKE_BUILD_TYPE": "None",
    "SKBUILD_CMAKE_DEFINE": f"{WHAT_RUNS};LASTBIT_CUDA=OFF",
    "PYTHONPATH": "",
}


def python(shell, *words):
    shell.run(sys.executable, "-B", "-m", *words, env=SETTINGS, timeout=3600)


def check_afresh(shell, package, lapack):
    def install(*names):
        python(shell, "pip", "--python", "my env/bin/python", "install", "--no-compile", *names)

    python(shell, "venv", "--without-pip", "my env")
    switch = ["my env/bin/python", "-m", "lastbit", PROGRAMS / "analysis.py"]
    install(package, *(f"{name}=={version(name)}" for name in PACKAGES))
    assert "lastbit-lapack is not installed" in shell.run(*switch, env=SETTINGS, status=1).stderr
    install(lapack)
    assert shell.run(*switch, env=SETTINGS, timeout=3600).stdout.splitlines() == pinned("analysis")


def test_from_git(shell):
    url = f"git+{shell.repository()}"
    check_afresh(shell, url, f"{url}#subdirectory=lapack")


def test_from_wheels(shell):
    for source in (ROOT, ROOT / "lapack"):
        python(shell, "build", "--outdir", "dist", source)
    check_afresh(shell, *sorted(shell.folder.glob("dist/*.whl")))
