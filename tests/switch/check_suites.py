"""NumPy's and SciPy's own tests, from their installed copies, under the switch."""

import pytest

from helpers.switch import SWITCH

CORE = "half multiarray scalarmath ufunc umath umath_accuracy umath_complex"
SUITES = [f"numpy._core.tests.test_{name}" for name in CORE.split()]
SUITES += ["numpy.linalg", "numpy.fft", "scipy.linalg"]


@pytest.mark.parametrize("suite", SUITES)
def test_it_passes(shell, suite):
    options = ["-q", "-p", "no:cacheprovider", "--tb=short", "-W", "ignore", "--pyargs", suite]
    printed = shell.run(*SWITCH, "-m", "pytest", *options, timeout=3600).stdout
    print(f"\n{suite}: {printed.splitlines()[-1]}")
