"""LAPACK's own tests, over our BLAS and over the reference BLAS. FOLDER keeps what they print."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from helpers.shell import BUILD, ROOT, Shell

sys.path.insert(0, str(ROOT / "tools"))
from netlib import archive

FOLDER = BUILD / "netlib"
SOURCE = FOLDER / f"lapack-{archive.VERSION}"
KNOWN = {"csep.out": ["1"], "cse2.out": ["1"], "stest_rfp.out": ["1"]}
REFERENCE_BLAS = FOLDER / "libblas.so"
MAKE = ["make", f"-j{os.cpu_count()}", "FFLAGS=-frecursive", "BLASLIB="]
MAKE += [f"LAPACKLIB={BUILD}/liblapack_for_testers.so", "-C"]


def build(shell):
    if not SOURCE.exists():
        shell.run("tar", "xf", archive.obtain(Path(os.environ["LASTBIT_LAPACK_CACHE"])))
    if not REFERENCE_BLAS.exists():
        shutil.copy(SOURCE / "make.inc.example", SOURCE / "make.inc")
        blas = sorted(SOURCE.glob("BLAS/SRC/*.f*"))
        shell.run("gfortran", "-O1", "-fPIC", "-shared", *blas, "-o", REFERENCE_BLAS)
    for part in ("MATGEN", "LIN", "EIG"):
        shell.run(*MAKE, SOURCE / "TESTING" / part, timeout=None)


def counts(shell, name, env):
    """How many tests ran, how many were over their threshold, and how many failed otherwise."""
    shell.run(*MAKE, SOURCE / "TESTING", "cleantest")
    shell.run(*MAKE, SOURCE / "TESTING", env=env, timeout=None)
    (FOLDER / name).mkdir(exist_ok=True)
    for path in SOURCE.glob("TESTING/*.out"):
        path.rename(FOLDER / name / path.name)
    summary = shell.run(sys.executable, SOURCE / "lapack_testing.py", "-s", "-d", name).stdout
    print(f"\n{name}{summary}")
    totals = re.search(r"ALL PRECISIONS\s+(\d+)\s+(\d+)\s+\S+\s+(\d+)", summary)
    return [int(count) for count in totals.groups()]


def failures(name):
    found = {
        path.name: re.findall(r"(\d+) out of +\d+ tests failed", path.read_text())
        for path in (FOLDER / name).glob("*.out")
    }
    return {file: counts for file, counts in found.items() if counts}


def test_they_pass_as_on_the_reference_blas():
    FOLDER.mkdir(exist_ok=True)
    shell = Shell(FOLDER)
    build(shell)
    run, inaccurate, errors = counts(shell, "ours", {})
    _, inaccurate_there, errors_there = counts(
        shell, "reference", {"LD_PRELOAD": str(REFERENCE_BLAS)}
    )
    assert run > 5_000_000
    assert errors <= errors_there
    if inaccurate > inaccurate_there:
        assert failures("ours") == KNOWN
        pytest.xfail(f"{inaccurate} ratios are over their threshold, as docs/lapack.md says")
