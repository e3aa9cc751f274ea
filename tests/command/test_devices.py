"""The command on devices, and on users' own kernels."""

import json
import re
import shutil

import pytest

from helpers.shell import ROOT


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no CUDA toolkit")
def test_a_users_cuda_source(shell):
    run = "ulp log10 f32 --symbol mine --evaluations 1000 --source"
    shell.write("bad.cu", "float mine(float x) { return y; }")
    shell.refused(f"{run} bad.cu", '"y" is undefined')
    shell.write(
        "good.cu",
        "#include <lastbit/device.h>\n__device__ float mine(float x) { return lb_log10_f32(x); }",
    )
    if "cuda:0" in shell.lastbit("info"):
        assert shell.json(f"{run} good.cu")["max_ulp"] < 1
    else:
        shell.refused(f"{run} good.cu", "the CUDA source compiles, but")


def test_a_users_opencl_function_is_hunted(shell):
    shell.write("mine.cl", "\ufefffloat naive(float x)\r\n{ return log(1 + x); }\r\n// no newline")
    found = shell.json("ulp log1p f32 --source mine.cl --symbol naive --evaluations 20000")
    assert found["max_ulp"] > 1e6


def test_a_users_function_can_call_ours(shell):
    shell.write(
        "mine.cl",
        "#include <lastbit/device.h>\n"
        "float2 mine(float2 z) { lb_cf32 w = lb_asinh_cf32((lb_cf32){z.x, z.y});"
        " return (float2)(w.re, w.im); }",
    )
    run = "ulp asinh cf32 --evaluations 20000"
    theirs = shell.json(f"{run} --source mine.cl --symbol mine")
    assert theirs["components"] == shell.json(run)["components"]


def test_mistakes_come_with_the_log(shell):
    run = "ulp exp f32 --source " + shell.write("bad.cl", "float f(float x)\n{ return oops; }")
    shell.refused(f"{run} --symbol f", ":2:", "oops")
    shell.refused(f"{run} --symbol f(0);g", "not the name of a function")
    shell.write("bad.cl", "float f(float x) { return x; }")
    shell.refused(f"{run} --symbol missing_one", "missing_one")


def test_verify_sees_other_bits(shell):
    run = "verify exp f64 --backend opencl --flags -Dget_global_id=get_local_id"
    assert "DIFFERENT BITS" in shell.lastbit(run, status=1)


@pytest.mark.parametrize("function", ["sincos f16", "from_bf16 f64", "isnan bf16"])
def test_exhaustive_digests_are_summed_on_the_device(shell, function):
    output = shell.lastbit(f"verify {function} --exhaustive --backend opencl")
    assert "the recorded bits on all 2^16 inputs" in output


def test_report(shell):
    output = shell.lastbit("report log10")
    assert re.search(r"log10 +f32 +0\.94", output)
    assert re.search(r"scalar.*opencl", output)
    bound = json.loads((ROOT / "records.json").read_text())["records"]["log10 f64"].get(
        "proved_ulp"
    )
    shown = re.search(r"Proved for every input, in ulp: log10 f64 ([\d.]+)\.\n", output)
    assert (shown and float(shown[1])) == bound
