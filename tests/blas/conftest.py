"""The BLAS libraries that ours are preloaded over, in Debian's folders."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from helpers.shell import BUILD

FOLDERS = {"Netlib": "blas", "OpenBLAS": "openblas-pthread", "BLIS": "blis-pthread"}


@dataclass
class Blas:
    name: str
    library: Path
    ours: Path = BUILD / "liblastbit_blas.so"

    @property
    def plain(self):
        """The environment in which a program finds this BLAS."""
        return {"LD_LIBRARY_PATH": str(self.library.parent)}

    @property
    def preloaded(self):
        return self.plain | {"LD_PRELOAD": str(self.ours)}

    @property
    def traced(self):
        """The same, with the loader saying on standard error where it finds each symbol."""
        return self.preloaded | {"LD_DEBUG": "bindings"}

    def bound_to_us(self, result, user, symbol):
        return re.search(rf"{user}\S* \[0\] to {self.ours}\S* \[0\]: .*`{symbol}'", result.stderr)


def installed(name):
    libraries = list(Path("/usr/lib").glob(f"*/{FOLDERS[name]}/libblas.so.3"))
    if not libraries:
        pytest.skip(f"Debian's build of {name} is not installed")
    return Blas(name, libraries[0])


@pytest.fixture(params=FOLDERS)
def blas(request):
    return installed(request.param)


@pytest.fixture
def netlib():
    return installed("Netlib")


@pytest.fixture
def openblas():
    return installed("OpenBLAS")
