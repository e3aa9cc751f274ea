"""Prints a dot product that only lastbit gets right, from each kind of child process."""

import multiprocessing
import os
import subprocess
import sys


def dot():
    import numpy as np

    return np.dot([1e30, 1, -1e30], np.ones(3))


def main():
    for method in ("fork", "spawn", "forkserver"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(method, pool.apply(dot))

    import dask
    import joblib

    print("joblib", *joblib.Parallel(2)([joblib.delayed(dot)()]))
    print("dask", dask.delayed(dot)().compute(scheduler="processes", num_workers=1), flush=True)
    subprocess.run(["sh", "-c", '"$0" "$1" shell', sys.executable, __file__], check=True)
    own = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    subprocess.run(["nice", sys.executable, __file__, "environment"], env=own, check=True)
    os.waitpid(os.posix_spawn(sys.executable, [sys.executable, __file__, "posix_spawn"], own), 0)


if __name__ == "__main__":
    print(sys.argv[1], dot()) if sys.argv[1:] else main()
