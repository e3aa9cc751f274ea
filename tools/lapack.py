"""Builds reference LAPACK into one object for liblastbit_linalg, and copies out its licence.

CMake runs this in every build, and it soon finds when there is nothing to do. If the source cannot
be had, it says so, and gives the object that --otherwise names or fails. It reads two variables:
LASTBIT_LAPACK_ARCHIVE is a copy of the source's archive, and LASTBIT_LAPACK_CACHE is a folder in
which builds share the archive and the compiled units.
"""

import argparse
import fcntl
import os
import sys
from pathlib import Path

from netlib import archive, objects, sources


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        path.write_bytes(content)


def build(options: argparse.Namespace, cache: Path) -> None:
    compiler = objects.Compiler(options.gfortran, options.processor, not options.quick, cache)
    recipe = [*sorted(Path(sources.__file__).parent.glob("*.py")), sources.INTRINSICS]
    key = objects.digest(compiler.identity, options.widths, [path.read_text() for path in recipe])
    whole, licence = cache / f"lapack.{key}.o", cache / "LICENSE"
    if not (whole.exists() and licence.exists()):
        source = archive.obtain(cache)
        print(f"lastbit: compiling LAPACK {archive.VERSION}, which takes minutes", flush=True)
        licence.write_bytes(sources.licence(source))
        compiler.build(sources.units(source), options.widths, whole)
    write_if_changed(options.folder / "lapack.o", whole.read_bytes())
    write_if_changed(options.folder / "LICENSE.lapack", licence.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where lapack.o and LICENSE.lapack go")
    parser.add_argument("--gfortran", default="gfortran")
    parser.add_argument("--processor", default=os.uname().machine)
    parser.add_argument("--widths", type=int, nargs="+", choices=(32, 64), default=[32, 64])
    parser.add_argument("--quick", action="store_true", help="do not optimise")
    parser.add_argument("--otherwise", type=Path, help="the object that stands in for LAPACK")
    options = parser.parse_args()
    cache = Path(os.environ.get("LASTBIT_LAPACK_CACHE") or options.folder / "cache").resolve()
    cache.mkdir(parents=True, exist_ok=True)
    try:
        with open(cache / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            build(options, cache)
    except archive.Missing as cause:
        if not options.otherwise:
            sys.exit(f"lastbit: LAPACK cannot be built, since {cause}")
        print(f"lastbit: liblastbit_linalg has no LAPACK but potrf, since {cause}")
        write_if_changed(options.folder / "lapack.o", options.otherwise.read_bytes())
        (options.folder / "LICENSE.lapack").unlink(missing_ok=True)


if __name__ == "__main__":
    main()
