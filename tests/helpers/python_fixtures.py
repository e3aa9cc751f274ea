"""Fixtures for the tests of the Python package, which CTest takes from build/package."""

import sys

import numpy as np
import pytest

import lastbit
from helpers import numpy_checks

__all__ = ["_fresh_state", "python", "ufunc"]


@pytest.fixture(autouse=True)
def _fresh_state():
    """Each test has the same random numbers, hears no warnings, and leaves the settings alone."""
    numpy_checks.seed()
    backend, threads = lastbit.backend(), lastbit.threads()
    with np.errstate(all="ignore"):
        yield
    lastbit.set_backend(backend)
    lastbit.set_threads(threads)


@pytest.fixture(params=numpy_checks.UFUNCS)
def ufunc(request):
    """Each ufunc in turn."""
    return numpy_checks.UFUNCS[request.param]


@pytest.fixture
def python(shell):
    """Runs a program in a new interpreter, where a crash or a hang is only a failure."""
    return lambda text: shell.run(sys.executable, "-B", shell.write("main.py", text), timeout=120)
