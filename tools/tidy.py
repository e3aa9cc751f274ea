"""Runs clang-tidy on the C and C++ units of a configured build: tidy.py BUILD_FOLDER.

The kernels are compiled many times over. Each is checked once for each lane header and precision,
and without the path analyser, which takes minutes on code that is all inlined.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

from passed import all_pass

ROOT = Path(__file__).resolve().parents[1]
Unit = tuple[str, list[str]]  # a command, and the files that are checked together with it

GCC_ONLY = re.compile(
    r" \"?-m((move|store)-max|tune-ctrl)=\S+| -fsched\S+| -maccumulate\S+"
    r"| --param=\S+| -Winvalid-pch -include \S+"
)
REPEATED = re.compile(
    r"lastbit_scalar_fma_|_(products|solves)_(f16|f64|cf32)|primitives_scalar_fma"
)
NOT_OURS = (".cu", "cmake_pch.h.c", "empty.c")


def flags_of(unit: Unit) -> list[str]:
    """The batches of one target are checked as one unit, so that their headers are read once."""
    command, files = unit
    return shlex.split(command)[1:] + [f"-include{file}" for file in files[1:]]


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


VERSION = output_of("clang-tidy", "--version").splitlines()[0]


def inputs_of(unit: Unit, build: Path) -> list[str]:
    """The checks, the flags and every file but the system's, wherever the project lies."""
    files = output_of("clang", "-MM", "-w", *flags_of(unit), unit[1][0]).split()[1:]
    paths = [Path(__file__), ROOT / ".clang-tidy", *(Path(file) for file in files if file != "\\")]
    texts = [VERSION, *flags_of(unit), *(path.read_text(encoding="utf-8") for path in paths)]
    return [text.replace(str(build), "build").replace(str(ROOT), ".") for text in texts]


def is_clean(unit: Unit) -> bool:
    (command, files), flags = unit, flags_of(unit)
    is_kernel = "-DLB_BITS=" in command or "/Unity/" in files[0]
    checks = ["--checks=-clang-analyzer-*"] if is_kernel else []
    result = subprocess.run(
        ["clang-tidy", "--quiet", *checks, files[0], "--", *flags],
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        print(result.stdout or result.stderr)
    return result.returncode == 0


def main(build: Path) -> None:
    units: dict[tuple[str, str], list[str]] = {}
    for unit in json.loads((build / "compile_commands.json").read_bytes()):
        file = unit["file"]
        if not (file.endswith(NOT_OURS) or REPEATED.search(unit["command"])):
            command = GCC_ONLY.sub("", unit["command"].split(" -o ")[0])
            units.setdefault((command, "" if "/Unity/" in file else file), []).append(file)
    listed = [(command, list(dict.fromkeys(files))) for (command, _), files in units.items()]
    sys.exit(not all_pass("tidy", listed, lambda unit: inputs_of(unit, build), is_clean))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
