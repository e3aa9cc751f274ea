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

GCC_ONLY = re.compile(r"-m(move|store)-max=.*")
REPEATED = re.compile(r"lastbit_scalar_fma_|_solves_(f64|cf32)")


def is_clean(unit: dict[str, str]) -> bool:
    flags = [word for word in shlex.split(unit["command"])[1:] if not GCC_ONLY.fullmatch(word)]
    flags = flags[: flags.index("-o")]
    checks = ["--checks=-clang-analyzer-*"] if "-DLB_BUILD=" in unit["command"] else []
    result = subprocess.run(
        ["clang-tidy", "--quiet", *checks, unit["file"], "--", *flags],
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        print(result.stdout or result.stderr)
    return result.returncode == 0


def main(build: Path) -> None:
    units = json.loads((build / "compile_commands.json").read_bytes())
    units = [u for u in units if not (u["file"].endswith(".cu") or REPEATED.search(u["command"]))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(is_clean, units))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} units are clean")
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
