"""Bad names, numbers and options get a message that names the cause."""

import os

import pytest

# This is long enough that a test would time out if the work started before the refusal.
LONG = "ulp exp f64 --seconds 9999"


@pytest.mark.parametrize(
    "words, causes",
    [
        ("frob", ["frob"]),
        ("eval log11 f32 1", ["log11"]),
        ("eval log10 f33 1", ["f33", "f32 f64"]),
        ("eval log10 f32 1.2.3", ["1.2.3"]),
        ("eval log10 f32 1e50", ["1e50", "range"]),
        ("eval div cf32 1 2 3", ["4 numbers"]),
        ("eval pown f32 2 0.5", ["0.5", "i64"]),
        ("eval from_e4m3 f32 500", ["500", "e4m3"]),
        ("verify --backend sse9", ["sse9"]),
        ("verify --backend opencl:99", ["opencl:99"]),
        ("bench nothing", ["nothing"]),
        ("info --json", ["--json"]),
        (f"{LONG} --library nowhere.so --symbol f", ["nowhere.so"]),
        (f"{LONG} --library libm.so.6 --symbol no_such", ["no_such"]),
        (f"{LONG} --library libm.so.6", ["--symbol"]),
        (f"{LONG} --source nowhere.cl --symbol f", ["nowhere.cl"]),
        (f"{LONG} --range 2 -1", ["empty"]),
        (f"{LONG} --range 1", ["two numbers"]),
        (f"{LONG} --plot no/folder/a.png", ["no/folder/a.png"]),
        (f"{LONG} --plot a.gif", [".png or .svg"]),
        (f"{LONG} --output no/folder/a.json", ["no/folder/a.json"]),
        (f"{LONG} --shard 3/2", ["3/2"]),
        (f"{LONG} --seed many", ["many"]),
        ("ulp exp f64 --exhaustive", ["too many inputs"]),
        ("record exp f64", ["records.json"]),
    ],
)
def test_before_any_long_work(shell, words, causes):
    shell.refused(words, *causes)


@pytest.mark.parametrize("name, value", [("LASTBIT_BACKEND", "fast"), ("LASTBIT_THREADS", "0")])
def test_the_environment(shell, name, value):
    shell.refused("info", f"{name}={value}", env={name: value})


def test_a_refused_run_harms_no_file(shell):
    shell.write("kept.json", "precious")
    shell.refused(f"{LONG} --output kept.json --plot new.png --library no.so --symbol f")
    assert os.listdir(shell.folder) == ["kept.json"]
    assert (shell.folder / "kept.json").read_text() == "precious"
