"""What the tests of LAPACK share."""

from pathlib import Path

import pytest

from helpers.shell import BUILD, ROOT

LINALG = BUILD / "liblastbit_linalg.so"
DRIVERS = ROOT / "tests/lapack/digests.c"
needs_lapack = pytest.mark.skipif(
    not (BUILD / "src/lapack/LICENSE.lapack").exists(), reason="this build has left LAPACK out"
)


def pinned(kind):
    lines = (ROOT / "tests/data/lapack_digests.txt").read_text().splitlines(keepends=True)
    return "".join(line for line in lines if line.startswith(kind))


def debians(name):
    """Such as lapack/liblapack.so.3, which is Netlib's."""
    found = list(Path("/usr/lib").glob(f"*/{name}"))
    if not found:
        pytest.skip(f"Debian's {name} is not installed")
    return found[0]
