"""What the switch takes from the environment, and what it puts there."""

from __future__ import annotations

import os

LIBRARY = os.path.join(os.path.dirname(os.path.dirname(__file__)), "liblastbit_switch.so")

# The libraries, packages and operators for which the user gives up the hash.
ALLOWED = frozenset(os.environ.get("LASTBIT_ALLOW", "").replace(",", " ").split())


class Refusal(RuntimeError):
    """The program cannot have one hash."""

    __module__ = "lastbit"


def with_advice(cause: str, name: str) -> str:
    return f"{cause}. To run it all the same, and give up the hash, set LASTBIT_ALLOW={name}"


def threads(*variables: str) -> int:
    """As many as the library that we stand for would have had, which reads these variables."""
    for name in ("LASTBIT_THREADS", *variables, "OMP_NUM_THREADS"):
        count = os.environ.get(name, "").partition(",")[0].strip()
        if count.isdecimal() and int(count):
            return min(int(count), 1024)
    return min(len(os.sched_getaffinity(0)), 1024)


def _prepend(environment: dict[str, str], name: str, value: str) -> None:
    others = [each for each in environment.get(name, "").split(":") if each and each != value]
    environment[name] = ":".join([value, *others])


def switched_on(environment: dict[str, str]) -> dict[str, str]:
    """The dynamic linker splits a path in LD_PRELOAD at a space, but not one that it searches."""
    environment = {"PYTHONHASHSEED": "0", **environment}  # which orders a set of strings
    folder, name = os.path.split(LIBRARY)
    if " " in folder:
        _prepend(environment, "LD_LIBRARY_PATH", folder)
    _prepend(environment, "LD_PRELOAD", name if " " in folder else LIBRARY)
    return environment
