"""Fixtures for every Python test."""

import gc

import pytest

from helpers.shell import BUILD, Shell, package_flags

gc.set_threshold(100_000)  # The frameworks make millions of objects that never die.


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
        flags = package_flags(shell, library, package)
        strict = f"{compiler} -O2 -Wall -Wextra -pedantic -Werror".split()
        return shell.run(*strict, *arguments, *flags, status=status)

    return run
