"""Writes a linker script that names each routine as NumPy's and SciPy's wheels call it.

usage: wheel_names.py SCRIPT NM OBJECT...
"""

import re
import subprocess
import sys
from pathlib import Path

ROUTINE = re.compile(r"(?!lb_|xerbla_(64_)?$|cblas_xerbla)([a-z]\w*_|cblas_\w+)")


def main() -> None:
    script, nm, *objects = sys.argv[1:]
    listing = subprocess.check_output([nm, "--extern-only", "--defined-only", *objects], text=True)
    names = sorted(set(re.findall(r" T (\w+)$", listing, re.MULTILINE)))
    lines = (f"scipy_{name} = {name};\n" for name in names if ROUTINE.fullmatch(name))
    Path(script).write_text("".join(lines))


if __name__ == "__main__":
    main()
