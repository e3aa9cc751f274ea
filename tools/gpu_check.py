"""Everything that needs an NVIDIA GPU, the most valuable first. `make gpu-check` runs this from the
project's root, and docs/gpus.md describes the steps."""

import argparse
import math
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from generator import registry
from steps import Runner, Step

BUILD = "build-gpu"
PYTHON = shlex.quote(sys.executable)
LIBRARIES = ("products", "solves", "sums")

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


def sanitized(tool: str, programs: list[str]) -> Step:
    start = f"compute-sanitizer --error-exitcode 1 --tool {tool} {BUILD}/cuda_"
    needs = {"compute-sanitizer on the PATH": "command -v compute-sanitizer"}
    return Step(f"sanitize/{tool}", 90, {name: start + name for name in programs}, needs)


def hunt(command: str) -> Step:
    include = Path(shutil.which("nvcc") or "").resolve().parent.parent / "include"
    flags = shlex.quote(f"-DCOMPLEX -I{include} -I{include}/cccl")
    symbols = {f"{name} f32": f"{name}f" for name in THEIR_REAL.split()}
    symbols |= {f"{name} f64": name for name in THEIR_REAL.split()}
    for kind in ("cf32", "cf64"):
        symbols |= {f"{n} {kind}": f"std_{n} --flags {flags}" for n in THEIR_COMPLEX.split()}
    options = "--seconds 3 --threads 1 --timeout 60 --source bench/cuda_math.cu --symbol"
    return Step(
        "hunt",
        90,
        {key: f"{command} ulp {key} {options} {symbol}" for key, symbol in symbols.items()},
        {"a lastbit command built with MPFR, MPC and Arb": f"{command} eval exp f32 1"},
    )


def all_steps(architecture: str, hunter: str) -> list[Step]:
    def build(more: str = "") -> str:
        options = f"-DCMAKE_CUDA_ARCHITECTURES={architecture}-real -DPython3_EXECUTABLE={PYTHON}"
        return f"make gpu-build GPU_OPTIONS={shlex.quote(options + more)}"

    def one(name: str, seconds: float, command: str, needs: dict[str, str] | None = None) -> Step:
        return Step(name, seconds, {name: command}, needs or {})

    programs = [*LIBRARIES, "arrays", "both_sides", "classes"]
    cublas = {"cuBLAS": f"test -e {BUILD}/cuda_bench_library"}
    torch = {"PyTorch with CUDA": python("import torch; torch.cuda.init()")}
    binding = {
        "PyTorch 2.11 or later, with CUDA": python(
            "import torch; assert torch.__version__ >= '2.11', torch.__version__; torch.cuda.init()"
        ),
        "pytest, ml_dtypes and transformers": python("import pytest, ml_dtypes, transformers"),
    }
    model = {
        "distilbert/distilgpt2 in Hugging Face's cache": python(
            "from huggingface_hub import hf_hub_download as find; "
            "find('distilbert/distilgpt2', 'model.safetensors', local_files_only=True)"
        )
    }
    with_module = (
        f"{build(' -DLASTBIT_PYTHON=ON')} && HF_HUB_OFFLINE=1 LASTBIT_BUILD=$PWD/{BUILD} "
        f"LD_LIBRARY_PATH=$PWD/{BUILD}:$LD_LIBRARY_PATH "
        f"PYTHONPATH={BUILD}/package:tests:$PYTHONPATH {PYTHON} -B"
    )
    tensors = "-m pytest -v tests/pytorch/test_cuda.py -k 'not pretend'"
    return [
        Step("build", 240, {"build": f"{build()} && test -e {BUILD}/cuda_arrays"}, is_vital=True),
        Step("tests", 90, {name: f"{BUILD}/cuda_{name}" for name in programs}),
        Step("verify", 90, digests("")),
        one("bench/functions", 20, f"{BUILD}/cuda_bench_functions"),
        one("bench/library", 40, f"{BUILD}/cuda_bench_library", cublas),
        one("bench/sums", 20, f"{BUILD}/cuda_bench_sums"),
        one("bench/arrays", 60, f"{PYTHON} bench/torch_cuda.py {BUILD}", torch),
        one("tensor-cores", 10, f"{BUILD}/cuda_tensor_cores"),
        Step("verify-fast-math", 90, digests(" --flags --use_fast_math")),
        one("torch/model", 90, f"{with_module} tests/cuda/model_hash.py", model | binding),
        sanitized("memcheck", ["solves", "products", "sums few", "arrays"]),
        sanitized("racecheck", [f"{name} few" for name in LIBRARIES]),
        hunt(hunter),
        one("torch/tensors", 120, f"{with_module} {tensors}", binding),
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", help="such as bench or bench/sums; the default is all")
    parser.add_argument("--results", type=Path, default=Path(BUILD, "results.txt"))
    parser.add_argument("--commit", default="", help="the sources' commit, for the results")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--patience", type=float, default=1, help="multiplies each step's limit")
    parser.add_argument("--total", type=float, default=math.inf, help="seconds for the whole run")
    parser.add_argument("--hunter", default=f"{BUILD}/lastbit", help="the command that hunts")
    given = parser.parse_args()
    if min(given.jobs, given.patience, given.total) <= 0:
        parser.error("the jobs, the patience and the total must be positive")

    card, driver, capability = first_card()
    architecture = capability.replace(".", "")
    steps = all_steps(architecture, given.hunter)
    names = {step.name: {step.name, step.name.partition("/")[0]} for step in steps}
    if unknown := set(given.steps).difference(*names.values()):
        parser.error(f"there is no step {min(unknown)}; the steps are {', '.join(names)}")
    chosen = [
        replace(step, seconds=step.seconds * given.patience)
        for step in steps
        if step.is_vital or not given.steps or names[step.name].intersection(given.steps)
    ]
    commit = given.commit or "unknown (outside git, give COMMIT)"
    now = f"{datetime.now(timezone.utc):%Y-%m-%d %H:%M} UTC"
    os.environ["PYTHONUNBUFFERED"] = "1"
    given.results.parent.mkdir(parents=True, exist_ok=True)
    with given.results.open("a", encoding="utf-8") as results:
        title = f"{card} (sm_{architecture}), driver {driver}, commit {commit}, {now}"
        sys.exit(not Runner(results, given.jobs, given.total).run(title, chosen))


if __name__ == "__main__":
    main()
