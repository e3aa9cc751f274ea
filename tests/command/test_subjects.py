"""Other people's functions: whatever one does, the command never passes what it did not judge."""

import json
import subprocess

import pytest

from helpers.shell import LASTBIT

PRELUDE = """
#include <fenv.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static int deep(volatile char *above) { volatile char page[999] = {*above}; return deep(page) + 1; }
"""
MINE = "--library mine.so --symbol mine"
# AddressSanitizer would change how the subject ends, by catching its crash or checking its exit.
PLAIN_CRASHES = {"ASAN_OPTIONS": "handle_segv=0:detect_leaks=0"}
SANITIZED = b"__asan_report" in LASTBIT.read_bytes()


def build(shell, source, *flags):
    shell.write("mine.c", PRELUDE + source)
    shell.run("cc", "-shared", "-fPIC", "-o", "mine.so", "mine.c", *flags, "-lm")


def misbehave(shell, deed, when="x == 1.5f"):
    build(shell, f"float mine(float x) {{ if ({when}) {{ {deed}; }} return sqrtf(x); }}")


def failing(shell, words):
    return shell.run(LASTBIT, *words.split(), status=1, env=PLAIN_CRASHES, timeout=60)


@pytest.mark.parametrize(
    "run", ["eval sqrt f32 1.5", "ulp sqrt f32 --range 1.48 1.52 --threads 3 --max-ulp 1"]
)
@pytest.mark.parametrize(
    "deed, cause",
    [
        ("exit(0)", "exited with status 0"),
        ("_exit(0)", "exited with status 0"),
        ("exit(2)", "exited with status 2"),
        ("abort()", "signal 6"),
        ("*(volatile int *)8 = 0", "signal 11"),
        ('deep("")', "signal 11"),
        ("raise(SIGKILL)", "signal 9"),
        ("pause()", "did not return within --timeout 1"),
        ("fesetround(FE_UPWARD)", "rounding mode"),
    ],
)
def test_a_failure_is_reported_with_its_input(shell, run, deed, cause):
    misbehave(shell, deed)
    timeout = "--timeout 1" if "timeout" in cause else ""
    message = failing(shell, f"{run} {MINE} {timeout}").stderr
    assert cause in message
    assert "at the input 0x1.8p+0 (1.5)" in message


@pytest.mark.parametrize(
    "method",
    [
        "--exhaustive --range 1.99 2.01",
        "--seconds 9999",
        "--sample --seconds 9999",
        "--inputs list.txt",
        "--range 1.99 2.01 --shard 1/2",
        "--range 0 9 --evaluations 1 --plot a.png",
    ],
)
def test_every_method_writes_the_failure_in_its_json(shell, method):
    misbehave(shell, "_exit(0)", when="x > 2 && x < 2.1f")
    shell.write("list.txt", "1\n2.05\n3\n")
    output = failing(shell, f"ulp sqrt f32 {MINE} {method} --json --output a.json").stdout
    found = json.loads(output)
    assert found == json.loads((shell.folder / "a.json").read_text())
    assert not found["complete"]
    assert found["max_ulp"] <= 0.5
    assert 2 < float.fromhex(found["subject_failure"]["input"][0]) < 2.1
    assert not (shell.folder / "a.png").exists()
    shell.refused("merge a.json", "the subject failed")


@pytest.mark.parametrize("deed", ["exit(0)", "_exit(2)", "abort()", "pause()"])
def test_a_failure_while_loading(shell, deed):
    build(shell, f"__attribute__((constructor)) void start(void) {{ {deed}; }}")
    timeout = "--timeout 0.5" if deed == "pause()" else ""
    assert "as it loaded" in failing(shell, f"ulp sqrt f32 {MINE} --max-ulp 1 {timeout}").stderr


def test_a_failure_that_does_not_come_again(shell):
    misbehave(shell, "static int calls; if (++calls == 1000) exit(0)", when="1")
    message = failing(shell, f"ulp sqrt f32 {MINE} --range 1 1.01 --threads 1").stderr
    assert "not a second time, within 256 inputs" in message


def test_a_slow_subject_has_not_hung(shell):
    misbehave(shell, "usleep(5000)", when="1")
    assert shell.json(f"ulp sqrt f32 {MINE} --evaluations 300 --timeout 1")["complete"]


def test_what_a_subject_prints_stays_out_of_the_json(shell):
    misbehave(shell, 'puts("hello")')
    result = shell.run(LASTBIT, *f"ulp sqrt f32 {MINE} --range 1.5 1.5 --json".split())
    assert json.loads(result.stdout)["evaluations"] == 1
    assert result.stderr == "hello\n"


def test_a_result_that_is_never_written_is_wrong(shell):
    build(shell, "void mine(float x, float *sine, float *cosine) { *cosine = cosf(x); }")
    shell.lastbit(f"ulp sincos f32 {MINE} --max-ulp 1 --inputs -", input="0", status=1)


def test_a_library_that_turns_on_flush_to_zero(shell):
    build(shell, "float mine(float x) { return x; }", "-ffast-math")
    found = shell.json(f"ulp sin f32 {MINE} --range 0 1e-42")
    assert found["components"][0]["share_correctly_rounded"] == 1


def test_a_kernel_that_crashes(shell):
    if "opencl:0" not in shell.lastbit("info") or SANITIZED:
        pytest.skip("needs an OpenCL device, and a build without sanitizers")
    shell.write(
        "mine.cl",
        "float mine(float x) { if (x == 1.5f) *(volatile __global int *)8 = 0; return sqrt(x); }",
    )
    run = "ulp sqrt f32 --source mine.cl --symbol mine --range 1.499 1.501 --timeout 60"
    assert "at the input 0x1.8p+0 (1.5)" in failing(shell, run).stderr


def test_a_run_with_nothing_in_the_domain_does_not_pass(shell):
    run = "ulp div_fast cf32 --range 1e30 1e31 --evaluations 100"
    assert "no input was inside the domain" in failing(shell, f"{run} --max-ulp 1").stderr
    shell.lastbit(f"{run} --max-ulp 1 --shard 1/2 --output 1.json")
    shell.lastbit(f"{run} --max-ulp 1 --shard 2/2 --output 2.json")
    assert "no input was judged" in failing(shell, "merge 1.json 2.json --max-ulp 1").stdout


def test_the_symbol_is_a_function_of_the_library_itself(shell):
    build(shell, "float data; _Thread_local float own; float mine(float x) { return expf(x); }")
    shell.refused("eval exp f32 1 --library mine.so --symbol expf", "not define 'expf'", "libm.so")
    shell.refused("eval exp f32 1 --library mine.so --symbol data", "not a function")
    shell.refused("eval exp f32 1 --library mine.so --symbol own", "not a function")


@pytest.mark.parametrize("name", ["exp", "sin", "log10"])
def test_versioned_and_ifunc_symbols_of_libm(shell, name):
    assert "correctly rounded" in shell.lastbit(
        f"eval {name} f64 1 --library libm.so.6 --symbol {name}"
    )


@pytest.mark.skipif(SANITIZED, reason="AddressSanitizer does not allow deep binding")
def test_a_library_calls_its_own_functions(shell):
    source = "float expf(float x) { return 7; } float mine(float x) { return expf(x); }"
    build(shell, source, "-fno-builtin")
    assert "0x1.cp+2" in shell.lastbit(f"eval exp f32 1 {MINE}")


def test_no_worker_outlives_the_command(shell):
    misbehave(shell, 'fputs("stuck\\n", stderr); pause()')
    command = [LASTBIT, *f"eval sqrt f32 1.5 {MINE}".split()]
    with subprocess.Popen(command, cwd=shell.folder, stderr=subprocess.PIPE) as run:
        assert run.stderr.readline() == b"stuck\n"
        run.kill()
        assert run.communicate(timeout=30)[1] == b""  # A worker would hold the pipe open.
