"""Everything that needs an NVIDIA GPU, the most valuable first. Run this from the project's root,
as `make gpu-check` does. docs/contributing/gpu_check.md describes the steps."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from generator import registry
from generator.table import OPERATIONS
from steps import Runner, Step

BUILD = "build-gpu"
PYTHON = shlex.quote(sys.executable)
TOTAL = 570  # seconds, for each of the two visits
# cuda_operations runs once for each program of kernels, side by side.
PROGRAMS = {
    program.name: " ".join(row.name for row in OPERATIONS if row.program == program)
    for program in (row.program for row in OPERATIONS)
}

# What is hunted of CUDA's math library, and of cuda::std::complex through bench/cuda_math.cu.
THEIR_REAL = """sqrt rsqrt cbrt hypot exp exp2 exp10 expm1 log log2 log10 log1p pow sin cos sincos
    tan sinpi cospi asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc"""
THEIR_COMPLEX = (
    "mul div sqrt exp log log10 pow sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh"
)


def python(statements: str) -> str:
    return f"{PYTHON} -c {shlex.quote(statements)}"


def digests(flags: str) -> dict[str, str]:
    """Most of the time goes to NVRTC, on one core, so each function has a process."""
    return {
        f.name: f"{BUILD}/lastbit verify {f.name} --backend cuda --exhaustive --threads 1{flags}"
        for f in registry.load()
    }


def comparisons(extent: str = "") -> dict[str, str]:
    return {name: f"{BUILD}/cuda_operations {extent}{rows}" for name, rows in PROGRAMS.items()}


def programs(*names: str) -> dict[str, str]:
    return {name: f"{BUILD}/cuda_{name}" for name in names}


def sanitized(tool: str, commands: dict[str, str]) -> Step:
    start = f"compute-sanitizer --error-exitcode 1 --tool {tool} "
    needs = {"compute-sanitizer on the PATH": "command -v compute-sanitizer"}
    return Step(f"sanitize/{tool}", 85, {name: start + c for name, c in commands.items()}, needs)


def hunt(hunter: str, kept: Path) -> Step:
    """Without a hunter, it keeps a sample of the results."""
    include = Path(shutil.which("nvcc") or "").resolve().parent.parent / "include"
    flags = shlex.quote(f"-DCOMPLEX -I{include} -I{include}/cccl")
    subjects = {f"{name} f32": (f"{name}f", "''") for name in THEIR_REAL.split()}
    subjects |= {f"{name} f64": (name, "''") for name in THEIR_REAL.split()}
    for kind in ("cf32", "cf64"):
        subjects |= {f"{n} {kind}": (f"std_{n}", flags) for n in THEIR_COMPLEX.split()}

    def command(function: str, symbol: str, more: str) -> str:
        source, options = "bench/cuda_math.cu", "--seconds 3 --threads 1 --timeout 60"
        search = f"{hunter} ulp {function} {options} --source {source} --symbol {symbol} --flags"
        keep = f"{BUILD}/cuda_kept_results keep {shlex.quote(str(kept))} {source} {function}"
        can_judge = f"{hunter} eval exp f32 1 >/dev/null 2>&1"
        return f"if {can_judge}; then {search} {more}; else {keep} {symbol} {more}; fi"

    return Step("hunt", 120, {key: command(key, *subject) for key, subject in subjects.items()})


def build_command(architecture: str, jobs: int, options: str) -> str:
    """The Python module is built if this interpreter has what that takes."""
    probe = "import numpy, os, sysconfig; os.stat(sysconfig.get_path('include') + '/Python.h')"
    settings = dict.fromkeys(["CUDA_CHECKS", "REFERENCE"], "ON")
    settings |= dict.fromkeys(["BLAS", "LIBM", "OPENCL"], "OFF")
    settings["PYTHON"] = f"$({python(probe)} 2>/dev/null && echo ON || echo OFF)"
    words = [f"-DLASTBIT_{name}={value}" for name, value in settings.items()]
    words += [f"-DCMAKE_CUDA_ARCHITECTURES={architecture}-real", f"-DPython3_EXECUTABLE={PYTHON}"]
    generator = "CMAKE_GENERATOR=Ninja " if shutil.which("ninja") else ""
    return (
        f"{generator}cmake -S . -B {BUILD} -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON {' '.join(words)} "
        f"{options} && cmake --build {BUILD} --parallel {jobs} && test -e {BUILD}/cuda_arrays"
    )


def one(name: str, seconds: float, command: str, needs: dict[str, str] | None = None) -> Step:
    return Step(name, seconds, {name: command}, needs or {})


def first_steps() -> list[Step]:
    cublas = {"cuBLAS": f"test -e {BUILD}/cuda_bench_library"}
    torch = {"PyTorch with CUDA": python("import torch; torch.cuda.init()")}
    binding = {
        "the Python module, which takes NumPy and Python's headers": f"test -e {BUILD}/package",
        "PyTorch 2.11 or later, transformers, ml_dtypes and pytest": python(
            "from importlib.metadata import version as v; list(map(v, ['transformers', "
            "'ml_dtypes', 'pytest'])); assert list(map(int, v('torch').split('.')[:2])) >= [2, 11]"
        ),
    }
    with_module = f"LASTBIT_BUILD=$PWD/{BUILD} PYTHONPATH={BUILD}/package:$PYTHONPATH {PYTHON} -B"
    pytest = f"{with_module} -m pytest -q --tb=short"
    tensors = {
        kind: f"{pytest} tests/cuda/test_tensors.py -k '{kind} and not emulated'"
        for kind in ("torch", "cupy")
    }
    tensors["instructions"] = f"{pytest} tests/ptx/test_instructions.py -k card"
    tests = Step(
        "tests", 50, comparisons() | programs("arrays", "digests", "both_sides", "classes")
    )
    operations = {r.name: f"{BUILD}/lastbit verify {r.name} --backend cuda" for r in OPERATIONS}
    avx512 = {"a processor with AVX-512": "grep -q avx512vl /proc/cpuinfo"}
    return [
        tests,
        one("bench/functions", 10, f"{BUILD}/cuda_bench_functions"),
        one("bench/library", 30, f"{BUILD}/cuda_bench_library", cublas),
        one("bench/sums", 10, f"{BUILD}/cuda_bench_sums"),
        Step("tensors", 70, tensors, binding | torch),
        one("bench/arrays", 30, f"{PYTHON} bench/torch_cuda.py {BUILD}", torch),
        one("bench/model", 40, f"{with_module} bench/torch_cuda_model.py kernels", binding),
        Step("verify", 130, operations | digests("")),
        replace(
            one("avx512", 40, f"{BUILD}/lastbit verify --backend avx512", avx512), is_optional=True
        ),
        one("tensor-cores", 10, f"{BUILD}/cuda_tensor_cores"),
    ]


def later_steps(hunter: str, kept: Path) -> list[Step]:
    return [
        Step("verify-fast-math", 130, digests(" --flags --use_fast_math")),
        sanitized("memcheck", comparisons() | programs("arrays")),
        sanitized("racecheck", comparisons("few ")),
        hunt(hunter, kept),
    ]


def first_card() -> list[str]:
    """The name, driver and compute capability of CUDA's device 0."""
    os.environ["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"  # as nvidia-smi counts
    which = os.environ.get("CUDA_VISIBLE_DEVICES", "0").partition(",")[0]
    query = "--query-gpu=name,driver_version,compute_cap --format=csv,noheader"
    status, text = subprocess.getstatusoutput(f"nvidia-smi --id={shlex.quote(which)} {query}")
    if status or text.count(", ") != 2:
        sys.exit(f"These checks need an NVIDIA GPU and its driver, and none was found: {text}")
    return text.split(", ")


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("steps", nargs="*", default=["first"], help="first, rest, or such as bench or bench/sums")
    add("--results", type=Path, default=Path(BUILD, "results.txt"))
    add("--commit", default="", help="the sources' commit, for the results")
    add("--jobs", type=int, default=os.cpu_count())
    add("--patience", type=float, default=1, help="multiplies each limit")
    add("--total", type=float, help=f"seconds for the whole run; {TOTAL} times the patience")
    add("--hunter", default=f"{BUILD}/lastbit", help="the command that hunts")
    add("--options", default="", help="more options for CMake")
    add("--build-for", metavar="90", help="only builds for this architecture, with no card")
    add("--built", action="store_true", help=f"takes {BUILD} as it is")
    return parser


def main() -> None:
    parser = arguments()
    given = parser.parse_args()
    total = TOTAL * given.patience if given.total is None else given.total
    if min(given.jobs, given.patience, total) <= 0:
        parser.error("the jobs, the patience and the total must be positive")
    if given.build_for:
        command = build_command(shlex.quote(given.build_for), given.jobs, given.options)
        sys.exit(subprocess.call(command, shell=True))

    card, driver, capability = first_card()
    architecture = capability.replace(".", "")
    build = one("build", 150, build_command(architecture, given.jobs, given.options))
    kept = given.results.with_suffix(".kept")
    visits = {"first": first_steps(), "rest": later_steps(given.hunter, kept)}
    known = [
        (s, {visit, s.name, s.name.partition("/")[0]}) for visit in visits for s in visits[visit]
    ]
    if unknown := set(given.steps).difference(*(names for _, names in known)):
        listed = ", ".join(step.name for step, _ in known)
        parser.error(f"there is no step {min(unknown)}; the steps are {listed}")
    steps = [] if given.built else [replace(build, is_vital=True)]
    steps += [step for step, names in known if names.intersection(given.steps)]
    if any(step.name == "hunt" for step in steps):
        kept.unlink(missing_ok=True)

    commit = given.commit or "unknown (outside git, give --commit)"
    now = f"{datetime.now(timezone.utc):%Y-%m-%d %H:%M} UTC"
    os.environ["PYTHONUNBUFFERED"] = "1"
    given.results.parent.mkdir(parents=True, exist_ok=True)
    with given.results.open("a", encoding="utf-8") as results:
        title = f"{card} (sm_{architecture}), driver {driver}, commit {commit}, {now}"
        patient = [replace(step, seconds=step.seconds * given.patience) for step in steps]
        sys.exit(Runner(results, given.jobs, total).run(title, patient))


if __name__ == "__main__":
    main()
