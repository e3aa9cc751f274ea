"""Compiles LAPACK's units into one object, whose calls all lead to lastbit."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .archive import Missing
from .sources import ROTATIONS

# No flag of the user's is taken, and no optimisation here may change a result.
FLAGS = [
    "-fno-tree-vectorize",  # with which GCC 12.2 changes the results of shgeqz
    "-ffp-contract=off",
    "-frounding-math",  # so that the compiler evaluates none of our functions itself
    "-fno-frontend-optimize",  # which rewrites expressions, differently in each version
    "-nostdinc",  # or glibc's pre-include file would bring its vector functions
    "-frecursive",  # or large local arrays would be static, and shared between threads
    "-fno-optimize-sibling-calls",  # since callers in C often leave out the lengths of strings
    "-fPIC",
    "-fno-semantic-interposition",
    # A unit shows the compiler that LAPACK passes workspace of one type for another.
    "-std=legacy",
    "-fno-strict-aliasing",
    "-w",
]
# These lack the fused instructions that GCC's vectoriser makes in spite of the flag (docs/libm.md).
BASELINES = {"x86_64": ["-march=x86-64", "-mtune=generic"], "aarch64": ["-march=armv8-a"]}

# What the compiled code imports besides Fortran's names: what is exact, and what we replace.
OF_C = re.compile(
    r"mem(cmp|cpy|move|set)|malloc|free|(sqrt|frexp|l?l?round|floor|ceil|trunc)f?"
    r"|_GLOBAL_OFFSET_TABLE_|__stack_chk_(fail|guard)"
)
REPLACED = {
    f"{name}{letter}": f"lb_{name}_{type_}"
    for name in ("atan2", "cos", "log", "log10", "pow", "sin", "sincos")
    for letter, type_ in (("f", "f32"), ("", "f64"))
} | {
    theirs: f"lb_lapack_{ours}"  # in src/lapack/runtime.c
    for theirs, ours in {
        "cabsf": "abs_cf32",
        "cabs": "abs_cf64",
        "csqrtf": "sqrt_cf32",
        "csqrt": "sqrt_cf64",
        "cexpf": "cis_f32",
        "cexp": "cis_f64",
        "__powisf2": "pown_f32",
        "__powidf2": "pown_f64",
        "_gfortran_compare_string": "compare_strings",
        "_gfortran_concat_string": "join_strings",
        "xerbla_": "xerbla",
    }.items()
}
REPLACED_IF_WIDE = {
    "_gfortran_pow_r4_i8": "lb_pown_f32",
    "_gfortran_pow_r8_i8": "lb_pown_f64",
    "xerbla_": "lb_lapack_xerbla_64",
}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def output(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True)


class Compiler:
    """gfortran with its binutils. What it makes stays in the cache, by a hash of its inputs."""

    def __init__(self, gfortran: str, processor: str, optimise: bool, cache: Path) -> None:
        if not shutil.which(gfortran):
            raise Missing(f"{gfortran} is not installed.")
        self.gfortran, self.cache = gfortran, cache
        machine = output(gfortran, "-dumpmachine").strip()
        version = output(gfortran, "-dumpfullversion").strip()
        if not machine.startswith(processor):
            raise Missing(f"{gfortran} compiles for {machine}. Set LASTBIT_GFORTRAN in CMake.")
        self.flags = ["-O2"] * optimise + FLAGS + BASELINES.get(processor, [])
        self.identity = digest(machine, version, self.flags)

    def binutil(self, name: str, *words: str | Path) -> str:
        return output(output(self.gfortran, f"-print-prog-name={name}").strip(), *words)

    def join(self, objects: list[Path], joined: Path) -> None:
        output(self.gfortran, "-r", "-nostdlib", *objects, "-o", joined)

    def compile(self, name: str, text: str, wide: bool) -> Path:
        kept = self.cache / f"{name}.{digest(self.identity, text, wide)}.o"
        if not kept.exists():
            with tempfile.TemporaryDirectory(dir=self.cache) as scratch:
                folder = Path(scratch)
                (folder / name).write_text(text, encoding="latin-1")
                flags = self.flags + ["-fdefault-integer-8"] * wide
                flags += ["-ftree-loop-vectorize"] * (name == ROTATIONS)
                output(self.gfortran, *flags, "-c", name, "-o", "unit.o", cwd=folder)
                self.binutil("objcopy", "-w", "--localize-symbol=__*_MOD_*", folder / "unit.o")
                (folder / "unit.o").rename(kept)
        return kept

    def rename(self, joined: Path, wide: bool) -> None:
        """Leads the runtime libraries' names to ours, and ends a 64-bit routine's name in _64_."""
        replaced = REPLACED | (REPLACED_IF_WIDE if wide else {})
        names = {}
        for line in self.binutil("nm", "--extern-only", joined).splitlines():
            name = line.split()[-1]
            if name in replaced:
                names[name] = replaced[name]
            elif re.fullmatch(r"[a-z]\w*_", name):
                names[name] = f"{name}64_" if wide else name
            elif not OF_C.fullmatch(name):
                raise Missing(f"{self.gfortran} calls {name}, whose bits lastbit cannot vouch for.")
        table = joined.with_suffix(".names")
        table.write_text("".join(f"{old} {new}\n" for old, new in names.items() if old != new))
        self.binutil("objcopy", f"--redefine-syms={table}", joined)

    def build(self, units: dict[str, str], widths: list[int], result: Path) -> None:
        longest_first = sorted(units.items(), key=lambda unit: -len(unit[1]))
        jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
        with (
            tempfile.TemporaryDirectory(dir=self.cache) as scratch,
            ThreadPoolExecutor(jobs) as pool,
        ):
            parts = [Path(scratch, f"{width}.o") for width in widths]
            for width, part in zip(widths, parts, strict=True):
                work = [pool.submit(self.compile, *unit, width == 64) for unit in longest_first]
                self.join([each.result() for each in work], part)
                self.rename(part, width == 64)
            self.join(parts, Path(scratch, "whole.o"))
            Path(scratch, "whole.o").rename(result)
