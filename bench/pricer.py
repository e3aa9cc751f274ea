"""Times examples/pricer.c beside glibc's functions, in one run: pricer.py [CC_FLAGS...].

pkg-config must find an installed lastbit-m. Each time is the least of many runs, less that of a run
with one block.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "examples/pricer.c"
BLOCKS, PATHS_IN_BLOCK = 4096, 512


def pkg_config(*words: str) -> list[str]:
    return subprocess.check_output(["pkg-config", *words, "lastbit-m"], text=True).split()


def seconds(program: Path, blocks: int) -> float:
    start = time.perf_counter()
    subprocess.run([program, str(blocks)], check=True, capture_output=True)
    return time.perf_counter() - start


def main(folder: Path) -> None:
    found_at = f"-Wl,-rpath,{pkg_config('--variable=libdir')[0]}"
    ways = {
        "lastbit": [*pkg_config("--cflags", "--libs"), found_at],
        "lastbit, by link order alone": [*pkg_config("--libs"), found_at],
        "glibc": ["-lm"],
        "libmvec under -ffast-math": ["-ffast-math", "-lm"],
    }
    level = sys.argv[1:] or ["-O3", "-march=native"]
    for name, flags in ways.items():
        subprocess.run(["gcc", *level, SOURCE, "-o", folder / name, *flags], check=True)
    runs = [
        {(name, n): seconds(folder / name, n) for name in ways for n in (1, BLOCKS + 1)}
        for _ in range(25)
    ]
    least = {key: min(run[key] for run in runs) for key in runs[0]}
    each = {
        name: (least[name, BLOCKS + 1] - least[name, 1]) / (BLOCKS * PATHS_IN_BLOCK)
        for name in ways
    }
    for name, taken in each.items():
        print(f"{name}: {1e9 * taken:.2f} ns a path, {taken / each['lastbit']:.2f} times lastbit's")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
