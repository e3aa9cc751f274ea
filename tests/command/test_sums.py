"""The verbs on the sums."""

import json

import pytest

from helpers.shell import ROOT


def test_eval(shell):
    found = shell.lastbit("eval sum f64 1e100 1 -1e100")
    assert "result  0x1p+0" in found
    assert "0 ulp, correctly rounded" in found
    assert "exact   -2\n" in shell.lastbit("eval dotc cf32 1+2i 3+4i")
    assert shell.lastbit("eval softmax bf16 0 -inf 0").count("exact   0.5\n") == 2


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


def test_record_finds_the_recorded_digest(shell):
    shell.write("records.json", '{"version": 1, "records": {}}')
    shell.lastbit("record mean f16 --seconds 0.1")
    new, old = (json.loads((p / "records.json").read_text()) for p in (shell.folder, ROOT))
    assert new["records"]["mean f16"]["quick_digest"] == old["records"]["mean f16"]["quick_digest"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("ulp softmax cf32", "which has: bf16 f16 f32 f64"),
        ("ulp sum f32 --exhaustive", "arrays of its own"),
        ("ulp sum f32 --system", "only lastbit's own"),
        ("ulp sum f32 --backend cuda", "gpu-tests"),
        ("eval dot f32 1 2 3", "takes 2 numbers"),
        ("eval sum f64 1,234.5 2,000.25", "could be part of a number"),
        ("eval mean f64 1,5", "could be part of a number"),
        ("eval norm f32 1'234.5", "could be part of a number"),
        ("eval sum cf32 1 2+3i 4", "are mixed"),
        ("eval sum f32 1 ... 2", "left out"),
        ("eval sum f32 1 two", "'two'"),
        ("bench sum", "is a sum"),
        ("report sum f32", "is a sum"),
    ],
)
def test_refusals(shell, words, cause):
    shell.refused(words, cause)
