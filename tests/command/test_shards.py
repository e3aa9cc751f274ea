"""lastbit ulp --shard, and lastbit merge."""

import json

import pytest

from helpers.shell import ROOT

RUN = "ulp log10 f32 --system --range 0.9 1"


def shard(shell, run, i, count, prefix="s"):
    return shell.write(f"{prefix}{i}.json", shell.lastbit(f"{run} --shard {i}/{count}"))


def test_merged_shards_are_the_whole_run(shell):
    merged = shell.json("merge", *(shard(shell, RUN, i, 3) for i in (3, 2, 1)))
    assert merged | {"digest": ""} == shell.json(RUN) | {"digest": ""}


def test_a_search_shares_its_budget(shell):
    shards = [shard(shell, "ulp div cf32 --evaluations 10001", i, 2) for i in (1, 2)]
    assert shell.json("merge", *shards)["evaluations"] == 10001


def test_missing_and_mismatched_shards(shell):
    shard(shell, RUN, 1, 2)
    shard(shell, RUN.replace("--system", ""), 2, 2, "ours")
    shard(shell, RUN.replace("0.9", "0.95"), 2, 2, "narrow")
    shell.refused("merge s1.json", "2/2 is missing")
    shell.refused("merge s1.json s1.json", "both shard 1")
    shell.refused("merge s1.json ours2.json", "code under test")
    shell.refused("merge s1.json narrow2.json", "range")
    second = shell.lastbit(f"{RUN} --shard 2/2")
    for text, cause in (
        (json.dumps(json.loads(second) | {"complete": False}), "interrupted"),
        (json.dumps(json.loads(second) | {"version": 99}), "version 99"),
        (json.dumps(json.loads(second) | {"subject": "log10f on cuda:1"}), "a CPU and a device"),
        (second[:200], "x.json"),
    ):
        shell.refused(f"merge s1.json {shell.write('x.json', text)}", cause)


def test_version_1_shards_still_merge(shell):
    merged = shell.json("merge", *sorted(ROOT.glob("tests/data/shard_v1_*.json")))
    assert merged["worst_input"] == ["0x1.f6e9d6p-1"]
    assert merged["max_ulp"] == pytest.approx(2.06422, abs=5e-6)
