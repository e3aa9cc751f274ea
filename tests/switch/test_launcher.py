"""`python -m lastbit` behaves as `python` does, and its children inherit the switch."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from helpers.shell import BUILD
from helpers.switch import PROGRAMS, SWITCH

# Only our dot product is exact, and only our log(-1) is a positive NaN.
PROBE = """import numpy as np
with np.errstate(all="ignore"):
    print(np.dot([1e30, 1, -1e30], np.ones(3)), np.signbit(np.log(-1.0)))
"""
INSIDE = "1.0 False\n"
SELF = """import sys
print(__name__, sys.argv, sys.path, sys.orig_argv[1:], sys.flags, repr(sys.stdin.read()))
ours = ("lastbit._switch", "atexit", "__future__")
print(sorted(name for name in sys.modules if not name.startswith(ours)))
"""


def outcome(shell, *command, input="some\ninput"):
    settings = {"cwd": shell.folder, "env": os.environ | {"PYTHONHASHSEED": "5"}, "text": True}
    run = subprocess.run(command, input=input, capture_output=True, **settings)
    return run.returncode, run.stdout, run.stderr


@pytest.mark.parametrize(
    "words",
    [
        ["my script.py", "-m", "--compare", "", "a b", "é"],
        ["-m", "module", "-c", "x"],
        ["-c", SELF, "--help"],
        ["-I", "-u", "my script.py"],
        ["-X", "dev", "-W", "error", "-c", "print(1)"],
        ["-c", "raise SystemExit(7)"],
        ["-c", "import os, signal; os.kill(os.getpid(), signal.SIGTERM)"],
        ["-c", "def f(): 1 / 0\nf()"],
        ["-c", "import subprocess; subprocess.run(['./absent'], env={})"],
        ["-c", "import ctypes; ctypes.CDLL('./absent.so')"],
        ["-c", "import broken"],
        ["absent.py"],
        ["--no-such-option"],
    ],
)
def test_as_python_does(shell, words):
    shell.write("my script.py", SELF), shell.write("module.py", SELF), shell.write("broken.so", "")
    assert outcome(shell, *SWITCH, *words) == outcome(shell, sys.executable, *words)


@pytest.mark.parametrize("words", [[], ["-", "x"]])
def test_a_program_on_standard_input(shell, words):
    assert outcome(shell, *SWITCH, *words, input=PROBE) == (0, INSIDE, "")
    assert outcome(shell, sys.executable, *words, input=PROBE)[1] != INSIDE


@pytest.mark.parametrize("start", ["-O -m lastbit", "-Om lastbit", "-W error -Omlastbit"])
def test_pythons_own_options_are_kept(shell, start):
    assert shell.run(sys.executable, *start.split(), "-c", "print(__debug__)").stdout == "False\n"


def test_an_interrupt_reaches_the_program():
    program = "import time; print(flush=True); time.sleep(60)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([*SWITCH, "-c", program], preexec_fn=restore, **pipes) as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        assert run.communicate()[1].endswith(b"KeyboardInterrupt\n")
    assert run.returncode == -signal.SIGINT


@pytest.mark.parametrize("first", ["lastbit", "lastbit.fft", "numpy.fft", "scipy.fft"])
def test_any_order_of_imports(shell, first):
    assert shell.run(*SWITCH, "-c", f"import {first}\n{PROBE}").stdout == INSIDE


def test_numpy_may_be_imported_again(shell):
    program = f"import numpy, sys\ndel sys.modules['numpy']\n{PROBE}"
    assert shell.run(*SWITCH, "-c", program).stdout == INSIDE


def test_the_working_folder_hides_no_module_from_a_script_in_another(shell):
    (shell.folder / "source").mkdir()
    shell.write("numbers.py", "1 / 0"), shell.write("struct.py", "1 / 0")
    assert shell.run(*SWITCH, shell.write("source/run.py", PROBE)).stdout == INSIDE


def test_a_set_of_strings_has_one_order(shell):
    assert len({shell.run(*SWITCH, "-c", "print(hash('a'))").stdout for _ in range(2)}) == 1


def test_threads(shell):
    settings = {"OMP_NUM_THREADS": "3"}
    found = shell.run(*SWITCH, PROGRAMS / "threads.py", env=settings).stdout.splitlines()
    assert found == ["ours 3 2", "openmp 1", "child 3", "numba 1", "arrow 1", "jobs True"]


def test_importing_lastbit_changes_nothing(shell):
    program = f"import lastbit, lastbit.__main__, lastbit_lapack\nlastbit_lapack.library()\n{PROBE}"
    found = shell.run(sys.executable, "-c", program).stdout
    assert found == shell.run(sys.executable, "-c", PROBE).stdout != INSIDE


def test_children(shell):
    lines = shell.run(*SWITCH, PROGRAMS / "children.py").stdout.splitlines()
    ways = "fork spawn forkserver joblib dask shell environment posix_spawn"
    assert lines == [f"{way} 1.0" for way in ways.split()]


def test_a_folder_with_a_space_in_its_name(shell):
    site = shell.folder / "my packages"
    shutil.copytree(BUILD / "package", site)
    child = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {PROBE!r}])"
    assert shell.run(*SWITCH, "-c", child, env={"PYTHONPATH": str(site)}).stdout == INSIDE


def test_a_jupyter_kernel(shell):
    assert shell.run(sys.executable, PROGRAMS / "notebook.py", PROBE).stdout == INSIDE
