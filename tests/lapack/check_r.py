"""Debian's R, unchanged, under settings that stand in for other machines."""

import re

from helpers.shell import ROOT

STAND_INS = [
    {},
    {"OPENBLAS_CORETYPE": "Haswell", "LASTBIT_BACKEND": "avx2"},
    {"OPENBLAS_NUM_THREADS": "2", "LASTBIT_THREADS": "2"},
    {"OPENBLAS_NUM_THREADS": "3", "LASTBIT_THREADS": "3", "OPENBLAS_CORETYPE": "Sandybridge"},
    {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA"},
    {"OPENBLAS_CORETYPE": "Nehalem", "LASTBIT_BACKEND": "scalar"},
]


def results(shell, env):
    command, plain = ["Rscript", ROOT / "examples/pca.R"], {"OPENBLAS_NUM_THREADS": "1"}
    return {shell.run(*command, env=plain | env | each).stdout for each in STAND_INS}


def test_one_hash_with_us_and_several_without(shell, library):
    page = (ROOT / "docs/lapack.md").read_text()
    preloaded, printed = re.search(
        r'LD_PRELOAD="(.*)" Rscript examples/pca.R\n(.*\n)', page
    ).groups()
    ours = results(shell, {"LD_LIBRARY_PATH": str(library.parent), "LD_PRELOAD": preloaded})
    theirs = results(shell, {})
    print(f"\n{len(STAND_INS)} settings gave {len(theirs)} hashes, and {len(ours)} with lastbit")
    assert ours == {printed}
    assert len(theirs) > 1
    assert {line.split(",")[0] for line in theirs} == {printed.split(",")[0]}
