"""lastbit record and lastbit verify."""

import copy
import json

from helpers.shell import ROOT


def test_record_rewrites_one_entry(shell):
    recorded = json.loads((ROOT / "records.json").read_text())
    stale = copy.deepcopy(recorded)
    stale["records"]["from_bf16 f32"]["full_digest"] = "0"
    shell.write("records.json", json.dumps(stale))
    shell.lastbit("record from_bf16 f32")
    assert json.loads((shell.folder / "records.json").read_text()) == recorded


def test_verify_exhaustive(shell):
    assert "all 2^16 inputs" in shell.lastbit("verify from_bf16 --exhaustive --backend scalar")
