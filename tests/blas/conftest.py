"""The BLAS libraries that liblastbit_blas is preloaded over, in Debian's folders."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from helpers.shell import BUILD

OURS = BUILD / "liblastbit_blas.so"
FOLDERS = {"Netlib": "blas", "OpenBLAS": "openblas-pthread", "BLIS": "blis-pthread"}


@dataclass
class Blas:
    name: str
    library: Path

    @property
    def plain(self):
        """The environment in which a program finds this BLAS."""
        return {"LD_LIBRARY_PATH": str(self.library.parent)}

    @property
    def preloaded(self):
        return self.plain | {"LD_PRELOAD": str(OURS)}

    @property
    def traced(self):
        """The same, with the loader saying on standard error where it finds each symbol."""
        return self.preloaded | {"LD_DEBUG": "bindings"}

    @staticmethod
    def bound_to_us(result, user, symbol):
        return re.search(rf"{user}\S* \[0\] to {OURS}\S* \[0\]: .*`{symbol}'", result.stderr)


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
