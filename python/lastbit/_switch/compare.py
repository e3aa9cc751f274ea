"""`python -m lastbit --compare`: which stand-ins for another machine change a program's output."""

import os
import platform
import subprocess
import sys
import threading
from contextlib import suppress
from itertools import zip_longest
from typing import IO, Any

import numpy as np

from .settings import LIBRARY, switched_on

THREADS = ("OMP", "OPENBLAS", "MKL", "NUMBA")
AGAIN, ONE_CORE = "the same again", "one core"


def stand_ins() -> dict[str, dict[str, str]]:
    extensions: Any = np.show_config("dicts")["SIMD Extensions"]
    targets = [*extensions.get("found", []), *extensions.get("not found", [])]
    found = {
        AGAIN: {},
        ONE_CORE: {},
        **{
            title: {f"{name}_NUM_THREADS": count for name in THREADS} | {"LASTBIT_THREADS": count}
            for title, count in (("one thread", "1"), ("two threads", "2"))
        },
        "NumPy's baseline": {"NPY_DISABLE_CPU_FEATURES": " ".join(targets)},
        "lastbit's scalar code": {"LASTBIT_BACKEND": "scalar"},
        "PyTorch's baseline": {"ATEN_CPU_CAPABILITY": "default"},
    }
    if platform.machine() != "x86_64":
        return found | {"OpenBLAS's baseline": {"OPENBLAS_CORETYPE": "ARMV8"}}
    found["PyTorch's baseline"] |= {"MKL_CBWR": "COMPATIBLE", "ONEDNN_MAX_CPU_ISA": "SSE41"}
    return found | {
        "OpenBLAS for Nehalem": {"OPENBLAS_CORETYPE": "Nehalem"},
        "glibc without FMA": {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA"},
    }


class _Input:
    """Gives every run our standard input, without waiting for the end of one that none reads."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []
        self.lock = threading.Lock()

    def _chunk(self, k: int) -> bytes:
        if k == len(self.chunks):
            with self.lock:
                if k == len(self.chunks):
                    self.chunks.append(b"" if os.isatty(0) else os.read(0, 1 << 16))
        return self.chunks[k]

    def feed(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            k = 0
            while chunk := self._chunk(k):
                pipe.write(chunk)
                pipe.flush()
                k += 1


class _Failure(Exception):
    """A run that did not end well."""


def _lines(command: list[str], environment: dict[str, str], given: _Input) -> list[bytes]:
    reader, writer = os.pipe()
    threading.Thread(target=given.feed, args=[open(writer, "wb")], daemon=True).start()  # noqa: SIM115
    with open(reader, "rb") as stdin:
        run = subprocess.run(command, env=environment, stdin=stdin, capture_output=True)
    if run.returncode:
        sys.stderr.buffer.write(run.stderr)
        raise _Failure(f"ended with status {run.returncode}")
    if not run.stdout:
        raise _Failure("printed nothing, and only its standard output is compared")
    return run.stdout.splitlines()


def _changed(first: list[bytes], other: list[bytes]) -> list[int]:
    return [k for k, (a, b) in enumerate(zip_longest(first, other)) if a != b]


def _cell(changed: list[int], lines: int) -> str:
    return f"{len(changed)} of {lines} lines change" if changed else "same"


def compare(command: list[str]) -> int:
    """The exit status is 0 if the switch gives one output, 1 if not, and 2 if a run failed."""
    if os.path.basename(LIBRARY) in os.environ.get("LD_PRELOAD", ""):
        print("lastbit: --compare cannot run inside the switch", file=sys.stderr)
        return 2
    given, sides = _Input(), ("python", "python -m lastbit")
    cores = os.sched_getaffinity(0)
    firsts: dict[str, list[bytes]] = {}
    changes: dict[str, dict[str, list[int]]] = {side: {} for side in sides}
    for title, settings in {"as it is": {}, **stand_ins()}.items():
        cells = []
        os.sched_setaffinity(0, [min(cores)] if title == ONE_CORE else cores)
        plain = dict(os.environ) | settings
        for side, environment in zip(sides, (plain, switched_on(plain)), strict=True):
            try:
                lines = _lines(command, environment, given)
            except _Failure as failure:
                print(f"lastbit: under {side} ({title}), the program {failure}", file=sys.stderr)
                return 2
            first = firsts.setdefault(side, lines)
            changes[side][title] = _changed(first, lines)
            cells.append(_cell(changes[side][title], max(len(first), len(lines))))
        row = ["", *sides] if title == "as it is" else [title, *cells]
        print("{:<24}{:<28}{}".format(*row), flush=True)

    theirs, ours = (sorted(set().union(*changes[side].values())) for side in sides)
    print(f"\nLines that change: {len(theirs)} without the switch, and {len(ours)} with it.")
    if ours:
        first = firsts["python -m lastbit"]
        shown = first[ours[0]].decode(errors="replace")[:100] if ours[0] < len(first) else ""
        print(f"The first is line {ours[0] + 1}: {shown!r}")
    if changes["python -m lastbit"][AGAIN]:
        print("Some change with no setting at all. Look for a time, or a generator with no seed.")
    return int(bool(ours))
