"""Times a script under `python -m lastbit` beside plain Python, on one thread, and the start-up.

usage: switch.py SCRIPT [ROUNDS]
"""

import os
import subprocess
import sys
import time

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def seconds(*words: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *words], env=ONE_THREAD, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> None:
    script, rounds = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 7
    programs = {text: ["-c", text] for text in ("pass", "import numpy", "import torch")}
    print(f"{'least seconds':<28}{'plain':>8}{'switch':>8}{'added':>8}{'ratio':>8}")
    for title, words in (programs | {os.path.basename(script): [script]}).items():
        pairs = [(seconds(*words), seconds("-m", "lastbit", *words)) for _ in range(rounds)]
        plain, ours = (min(times) for times in zip(*pairs, strict=True))
        print(f"{title:<28}{plain:8.2f}{ours:8.2f}{ours - plain:8.2f}{ours / plain:8.2f}")


if __name__ == "__main__":
    main()
