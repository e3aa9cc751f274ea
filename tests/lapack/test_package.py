"""The module lastbit_lapack, in one process with other people's BLAS and LAPACK."""

import re
import sys

from helpers.lapack import debians, needs_lapack, pinned
from helpers.manual import check_examples
from helpers.shell import BUILD

pytestmark = needs_lapack
MODULE = BUILD / "package/lastbit_lapack/liblastbit_lapack.so"

BAD_ARGUMENTS = """
import ctypes, lastbit_lapack
library, info = lastbit_lapack.library(), ctypes.c_int64()
bad = ctypes.byref(ctypes.c_int64(-1))
library.dgetrf_(bad, bad, None, bad, None, ctypes.byref(info))
library.dpotrf_64_(b"L", bad, None, bad, ctypes.byref(info))
library.cblas_dtrsv(102, 122, 111, 131, -1, None, 1, None, 1)
print(info.value)
"""


def test_it_has_the_pinned_bits(shell, drivers):
    first = {"LD_PRELOAD": str(debians("openblas-pthread/libopenblas.so.0"))}
    assert shell.run(drivers, MODULE, "_", "ordinary", env=first).stdout == pinned("ordinary")


def test_a_bad_argument_does_not_reach_a_handler_that_would_end_the_process(shell):
    ending = "".join(
        f"void {name}(void) {{ _Exit(0); }}" for name in ("xerbla_", "xerbla_64_", "cblas_xerbla")
    )
    shell.run("cc", "-shared", "-include", "stdlib.h", shell.write("end.c", ending), "-o", "end.so")
    result = shell.run(sys.executable, "-c", BAD_ARGUMENTS, env={"LD_PRELOAD": "./end.so"})
    assert result.stdout == "-2\n"
    assert re.findall(r"argument (\d) of (\w+)", result.stderr) == [
        ("1", "DGETRF"),
        ("2", "DPOTRF"),
        ("5", "cblas_dtrsv"),
    ]


def test_no_name_crosses_to_or_from_pytorch_numpy_or_scipy(shell):
    program = """import numpy, torch, lastbit_lapack
lastbit_lapack.library()
import scipy.linalg
torch.linalg.svd(torch.eye(3)), numpy.linalg.svd(numpy.eye(3)), scipy.linalg.svd(numpy.eye(3))"""
    shell.run(sys.executable, "-c", program, env={"LD_DEBUG": "bindings", "LD_DEBUG_OUTPUT": "log"})
    log = "".join(path.read_text() for path in shell.folder.glob("log.*"))
    ours = "\n".join(line for line in log.splitlines() if MODULE.name in line)
    pairs = set(re.findall(r"([^/\n]+) \[0\] to \S*/(\S+) \[0\]", ours))
    assert {user for user, _ in pairs} == {MODULE.name}
    assert {owner.split(".")[0] for _, owner in pairs} <= {"libc", "libm", "liblastbit"}


def test_it_obeys_the_settings(shell):
    program = """import ctypes, lastbit_lapack
library = lastbit_lapack.library()
library.lb_backend.restype = ctypes.c_char_p
print(library.lb_backend().decode(), library.lb_threads())"""
    settings = {"LASTBIT_BACKEND": "scalar", "LASTBIT_THREADS": "3"}
    assert shell.run(sys.executable, "-c", program, env=settings).stdout == "scalar 3\n"


def test_the_manual():
    check_examples("docs/lapack.md")
