"""Starts Python again, with the switch on."""

import os
import sys

from .packages import NO_LAPACK
from .settings import LIBRARY, switched_on

USAGE = """\
usage: python -m lastbit [--compare] [script.py | -m module | -c command | -] [argument ...]

Runs a program as `python` does, so that NumPy, SciPy, scikit-learn and PyTorch give the same bits
on every processor and with any number of threads. Python's own options may come before the program.

  --compare  run the program under settings that stand in for other machines, with the switch and
             without, and show which of them change its output"""

AT_SECURE = 23


def _obstacle() -> str | None:
    """The dynamic linker goes on without a library that it cannot preload."""
    from importlib.util import find_spec

    has_lapack = find_spec("lastbit_lapack")
    if os.path.exists(sys.path[0]) and os.path.samefile(sys.path[0], "."):
        del sys.path[0]  # which -m put there, and whose files may hide Python's own
    import ctypes

    if not os.path.exists(LIBRARY):
        return f"{LIBRARY} is missing. The switch is built on Linux, with LASTBIT_LIBM"
    if set(LIBRARY) & set(":;$"):
        return f"{LIBRARY} cannot be preloaded, since its path has one of the characters :;$"
    try:
        ctypes.CDLL(LIBRARY)
    except OSError as error:
        return str(error)
    if ctypes.CDLL(None).getauxval(AT_SECURE):
        return f"{sys.executable} has privileges, so no library can be preloaded into it"
    return None if has_lapack else NO_LAPACK


def _interpreter() -> list[str]:
    """With the options that came before our module's name, as in `python -u -m lastbit`."""
    *options, last = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    joined = last if last.startswith("-") else options.pop()  # as -m, -um or -umlastbit
    others = joined.partition("m")[0]
    return [sys.executable, *options] + [others] * (others != "-")


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
        sys.exit()
    if obstacle := _obstacle():
        sys.exit(f"lastbit: {obstacle}")
    if arguments[:1] != ["--compare"]:
        os.execve(sys.executable, _interpreter() + arguments, switched_on(dict(os.environ)))
    if len(arguments) == 1:
        print("lastbit: --compare needs a program", USAGE, sep="\n", file=sys.stderr)
        sys.exit(2)

    from .compare import compare

    sys.exit(compare(_interpreter() + arguments[1:]))
