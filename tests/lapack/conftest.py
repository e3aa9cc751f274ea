import pytest

from helpers.lapack import DRIVERS
from helpers.shell import Shell


@pytest.fixture(scope="session")
def drivers(tmp_path_factory):
    """The program of digests.c, which loads the library that it is given."""
    shell = Shell(tmp_path_factory.mktemp("drivers"))
    shell.run("cc", "-O2", "-ffp-contract=off", DRIVERS, "-lm")
    return shell.folder / "a.out"
