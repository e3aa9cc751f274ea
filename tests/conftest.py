"""Fixtures for every Python test."""

import pytest
from helpers.shell import BUILD, Shell


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """liblastbit.so, in a fresh installation whose prefix is two folders up."""
    prefix = tmp_path_factory.mktemp("prefix")
    Shell(prefix).run("cmake", "--install", BUILD, "--prefix", prefix)
    (found,) = prefix.glob("lib*/liblastbit.so")
    return found


@pytest.fixture
def compile(shell, library):
    """Builds a.out against the installation, strictly, with the flags that pkg-config gives."""

    def run(compiler, *arguments, status=0, package="lastbit"):
        places = {"PKG_CONFIG_PATH": f"{library.parent}/pkgconfig"}
        flags = shell.run("pkg-config", "--cflags", "--libs", package, env=places).stdout.split()
        strict = f"{compiler} -O2 -Wall -Wextra -pedantic -Werror".split()
        return shell.run(*strict, *arguments, *flags, f"-Wl,-rpath,{library.parent}", status=status)

    return run
