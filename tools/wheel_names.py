"""Writes a linker script that names each routine as NumPy's and SciPy's wheels call it.

usage: wheel_names.py SCRIPT NM OBJECT...
"""

import re
import subprocess
import sys
from pathlib import Path

ROUTINE = re.compile(r"(?!lb_)([a-z]\w*_|cblas_\w+)")
NAMED_ALREADY = re.compile(r"cblas_[sdcz]dot(._sub)?64_")  # by src/lapack/python_dots.c


def main() -> None:
    script, nm, *objects = sys.argv[1:]
    listing = subprocess.check_output([nm, "--extern-only", "--defined-only", *objects], text=True)
    names = sorted(set(re.findall(r" T (\w+)$", listing, re.MULTILINE)))
    names = [name for name in names if ROUTINE.fullmatch(name) and not NAMED_ALREADY.match(name)]
    Path(script).write_text("".join(f"scipy_{name} = {name};\n" for name in names))


if __name__ == "__main__":
    main()
