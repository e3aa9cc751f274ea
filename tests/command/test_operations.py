"""The verbs on the sums and the other operations."""

import json
import re

import pytest

from helpers.emulator import OPERATIONS
from helpers.shell import LASTBIT, ROOT


def test_eval(shell):
    found = shell.lastbit("eval sum f64 1e100 1 -1e100")
    assert "result  0x1p+0" in found
    assert "0 ulp, correctly rounded" in found
    assert "exact   -2\n" in shell.lastbit("eval dotc cf32 1+2i 3+4i")
    assert shell.lastbit("eval softmax bf16 0 -inf 0").count("exact   0.5\n") == 2
    assert "exact   1.25\n" in shell.lastbit("eval var f32 1 2 3 4")


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("f64", "[1] 1.5 2.5"),
        ("f64", "array([1.5, 2.5], dtype=float32)"),
        ("f64", "1.5,2.5"),
        ("cf64", "1.5 + 2im 2.5 - 2im"),
        ("cf64", "[1.5 +2.j 2.5 -2.j]"),
    ],
)
def test_eval_reads_its_words_as_a_line_of_inputs(shell, kind, words):
    assert "exact   4\n" in shell.lastbit(f"eval sum {kind} {words}")


@pytest.mark.parametrize("function", ["sum f32", "mean bf16", "norm cf64", "dot f64"])
def test_the_hunt_meets_ties_and_follows_its_seed(shell, function):
    words = f"ulp {function} --evaluations 3000 --max-ulp 0.5"
    found = shell.json(words, "--threads", "2")
    assert (found["max_ulp"], found["broken"], found["version"]) == (0.5, None, 1)
    assert found["ties"] > found["evaluations"] / 50
    assert found == shell.json(words, "--threads", "1")
    assert found != shell.json(words, "--seed", "2")


def test_a_bound_that_is_too_small_fails(shell):
    assert "within 7.5" in shell.lastbit("ulp softmax f32 --evaluations 999 --max-ulp 1", status=1)


@pytest.mark.parametrize(("part", "key"), [("records", "mean f16"), ("digests", "potrf cf32")])
def test_record_finds_the_recorded_digest(shell, part, key):
    shell.write("records.json", '{"version": 1, "records": {}}')
    shell.lastbit(f"record {key} --seconds 0.1")
    new, old = (json.loads((p / "records.json").read_text()) for p in (shell.folder, ROOT))
    assert new[part][key]["quick_digest"] == old[part][key]["quick_digest"]


def test_info_and_verify_know_every_row_in_every_type(shell):
    listed = shell.lastbit("info").partition("\nfunctions")[2]
    for row in OPERATIONS:
        assert re.search(rf"^  {row.name} +{' '.join(row.types)}$", listed, re.M)
        count = len(row.types)
        assert f"{count} of {count} digests" in shell.lastbit(f"verify {row.name} --backend scalar")


def test_bench(shell):
    assert re.fullmatch(
        r"trsm +f64 .* n = 256, .* microseconds .*\n", shell.lastbit("bench trsm f64")
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("ulp softmax cf32", "which has: bf16 f16 f32 f64"),
        ("ulp sum f32 --exhaustive", "arrays of its own"),
        ("ulp sum f32 --system", "only lastbit's own"),
        ("ulp sum f32 --backend cuda:99", "CUDA device 99|NVIDIA|has no CUDA"),
        ("eval dot f32 1 2 3", "takes 2 numbers"),
        ("eval sum f64 1,234.5 2,000.25", "could be part of a number"),
        ("eval mean f64 1,5", "could be part of a number"),
        ("eval norm f32 1'234.5", "could be part of a number"),
        ("eval sum cf32 1 2+3i 4", "are mixed"),
        ("eval sum f32 1 ... 2", "left out"),
        ("eval sum f32 1 two", "'two'"),
        ("bench sum --json", "a case of its own"),
        ("ulp gemm f32", "only record, verify and bench"),
        ("eval trsm f32 1", "only record, verify and bench"),
        ("verify potrf bf16", "which has: f32 f64 cf32 cf64"),
        ("verify gemv", "similar names are: gemm"),
        ("verify cholesky", "gemm trsm potrf"),
        ("verify gemm --backend opencl --flags -O0", "do not reach the operations"),
        ("report sum f32", "is a sum"),
    ],
)
def test_refusals(shell, words, cause):
    assert re.search(cause, shell.run(LASTBIT, *words.split(), status=2).stderr)
