"""Runs clang-tidy on the C and C++ units of a configured build: tidy.py BUILD_FOLDER.

The kernels are compiled many times over. Each is checked once for each lane header and precision,
and without the path analyser, which takes minutes on code that is all inlined.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GCC_ONLY = re.compile(
    r" \"?-m((move|store)-max|tune-ctrl)=\S+| -fsched\S+| -maccumulate\S+"
    r"| --param=\S+| -Winvalid-pch -include \S+"
)
REPEATED = re.compile(
    r"lastbit_scalar_fma_|_(products|solves)_(f16|f64|cf32)|primitives_scalar_fma"
)
NOT_OURS = (".cu", "cmake_pch.h.c", "empty.c")


def is_clean(command: str, files: list[str]) -> bool:
    """The batches of one target are checked as one unit, so that their headers are read once."""
    flags = shlex.split(command)[1:] + [f"-include{file}" for file in files[1:]]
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
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(is_clean, (command for command, _ in units), units.values()))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} units are clean")
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
