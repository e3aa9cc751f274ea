"""From LAPACK's archive to the units that are compiled.

A unit joins the routines whose names begin alike, which saves starting the compiler 2,000 times.
"""

import re
import tarfile
from collections import defaultdict
from pathlib import Path, PurePosixPath

INTRINSICS = Path(__file__).resolve().parents[2] / "src/lapack/intrinsics.f"

WANTED = re.compile(
    r"SRC/(DEPRECATED/)?\w+\.(f|F|f90|F90)|INSTALL/(.lamch|.roundup_lwork|ilaver)\.f"
)
OURS = re.compile(r".potrf|xerbla|xerbla_array")
ROTATIONS = "lasr.f"  # the unit of the only loops that are worth vectorising
MODULES = ("la_constants", "la_xisnan")

# This version's faults, as patterns for the routines and for their text, and what that becomes.
BALANCING = r"CALL .GEBAL\(.*IERR \)\n"
MENDS = [
    # From the right, a reflector along the last axis should scale the last column, not the first.
    ("dlarf1l", r"ONE - TAU, C, 1\)", "ONE - TAU, C(1,LASTV), 1)"),
    # An infinity makes the threshold a NaN, and the search for a zero then never ends.
    (".bdsqr", r"ABSE.LE.THRESH", "ABSE.LE.THRESH .OR. ABSE.EQ.ZERO"),
    # At a NaN, gebal leaves its two indices unset. If xerbla returns, the drivers write by those.
    (".geev", BALANCING, r"\g<0>      IF( IERR.NE.0 ) INFO = -4\n      IF( IERR.NE.0 ) RETURN\n"),
    (".geevx", BALANCING, r"\g<0>      IF( IERR.NE.0 ) INFO = -6\n      IF( IERR.NE.0 ) RETURN\n"),
]

# The intrinsics that src/lapack/intrinsics.f defines, with its names for them.
DEFINED = {
    "max": "larger",
    "min": "smaller",
    "sign": "signed",
    "dsign": "signed",
    "int": "truncated",
    "nint": "rounded",
    "idnint": "rounded",
}

# Comments are taken out first, so a statement is a line with its continuations in either form.
COMMENT = re.compile(r"^(\*|[cC](?!ontains)| *!).*\n|^ *\n", re.MULTILINE)
REST = r"(.*&\s*\n|.*\n {5}[^\w\s])*.*\n"
HEADING = re.compile(rf"^(?! *end)[\w *]*\b(subroutine|function) +\w+ *\({REST}", re.I | re.M)
INTRINSIC = re.compile(rf"^ *intrinsic\b{REST}", re.I | re.M)


def routines(archive: Path) -> dict[PurePosixPath, str]:
    """The text of each file that is compiled. Those that need XBLAS are left out, as by default."""
    with tarfile.open(archive) as tar:
        texts = {
            name: file.read().decode("latin-1")
            for member in tar
            if (name := member.name.partition("/")[2]).startswith(("SRC/", "INSTALL/"))
            and (file := tar.extractfile(member))
        }
    lists = re.findall(r"set\([SDCZ]XLASRC(.*?)\)", texts["SRC/CMakeLists.txt"], re.DOTALL)
    need_xblas = " ".join(lists).split()
    paths = (PurePosixPath(name) for name in sorted(texts) if WANTED.fullmatch(name))
    return {
        path: texts[str(path)]
        for path in paths
        if path.name not in need_xblas and not OURS.fullmatch(path.stem)
    }


def licence(archive: Path) -> bytes:
    with tarfile.open(archive) as tar:
        file = tar.extractfile(next(m for m in tar if m.name.partition("/")[2] == "LICENSE"))
        assert file
        return file.read()


def intrinsics_module() -> str:
    """The module `defined_intrinsics`. Each unit has a copy, so that its functions are inlined."""
    lines = []
    for name, one in (("single", "1e0"), ("double", "1d0")):
        lines += [f"module in_{name}", "implicit none", f"integer, parameter :: wp = kind({one})"]
        lines += [f"\n{INTRINSICS.read_text()}", "end module"]
    lines.append("module defined_intrinsics")
    for intrinsic, ours in DEFINED.items():
        lines += [f"use in_{name}, only: {intrinsic} => {ours}" for name in ("single", "double")]
    lines.append("end module")
    return "".join(f"      {line}\n" for line in lines)


def edited(name: str, text: str) -> str:
    """A routine with its mends, which uses our intrinsics in place of those that it declares."""
    for routine, wrong, right in MENDS:
        if re.fullmatch(routine, name):
            text, count = re.subn(wrong, right, text)
            assert count == 1, name
    text = INTRINSIC.sub("", COMMENT.sub("", text + "\n"))
    called = [each for each in DEFINED if re.search(rf"\b{each} *\(", text, re.I)]
    uses = "".join(f"      use defined_intrinsics, only: {each}\n" for each in called)
    text, count = HEADING.subn(rf"\g<0>{uses}", text)
    assert count, name
    return text


def units(archive: Path) -> dict[str, str]:
    """Each unit's file name and text. The few files that are not plain .f share a unit for each
    form, and LAPACK's two modules are at the head of the one that uses them."""
    parts: dict[str, list[str]] = defaultdict(list)
    for path, text in routines(archive).items():
        if path.stem in MODULES:
            parts["free_form.F90"].insert(MODULES.index(path.stem), text)
        elif path.name[1:] == ROTATIONS:
            parts[ROTATIONS].append(edited(path.stem, text))
        else:
            unit = {".f": f"{path.stem[:3]}.f", ".F": "fixed_form.F", ".f90": "free_form.F90"}
            parts[unit[path.suffix]].append(edited(path.stem, text))
    head = intrinsics_module()
    return {name: head + "".join(texts) for name, texts in parts.items()}
