"""Runs programs under `python -m lastbit`."""

import sys

from helpers.shell import ROOT

PROGRAMS = ROOT / "tests/switch/programs"
PACKAGES = ("numpy", "scipy", "pandas", "scikit-learn")
SWITCH = (sys.executable, "-m", "lastbit")

# Each stands in for another machine in several ways at once.
WITHOUT_AVX512 = "X86_V4 AVX512_ICL AVX512_SPR"
MACHINES = {
    "as it is": {"OMP_NUM_THREADS": "2", "OPENBLAS_CORETYPE": ""},
    "AVX2": {"NPY_DISABLE_CPU_FEATURES": WITHOUT_AVX512, "LASTBIT_BACKEND": "avx2"},
    "Nehalem": {
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",
        "LASTBIT_BACKEND": "scalar",
        "NPY_DISABLE_CPU_FEATURES": f"X86_V3 {WITHOUT_AVX512}",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_CORETYPE": "Nehalem",
    },
}


def pinned(name):
    return (ROOT / f"tests/data/switch_{name}.txt").read_text().splitlines()
