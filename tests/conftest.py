"""Fixtures for every Python test."""

import pytest

from helpers.shell import BUILD, Shell, package_flags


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
