"""lastbit record and lastbit verify."""

import copy
import json
import re
import shutil
import sys

import pytest

from helpers.shell import ROOT

RECORDS = json.loads((ROOT / "records.json").read_text())
VERSION_1 = ROOT / "tests/data/records_v1.json"


def rewritten(shell):
    return json.loads((shell.folder / "records.json").read_text())


def with_proofs(bounds):
    records = copy.deepcopy(RECORDS)
    for key, bound in bounds.items():
        records["records"][key] |= {"evidence": "proved", "proved_ulp": bound}
    return records


def test_record_rewrites_one_entry(shell):
    stale = copy.deepcopy(RECORDS)
    stale["records"]["from_bf16 f32"]["full_digest"] = "0"
    shell.write("records.json", json.dumps(stale))
    shell.lastbit("record from_bf16 f32")
    assert rewritten(shell) == RECORDS


def test_version_1_is_migrated_whole(shell):
    old = json.loads(VERSION_1.read_text())
    assert old["version"] == 1
    shutil.copy(VERSION_1, shell.folder / "records.json")
    shell.lastbit("record from_bf16 f32")
    assert rewritten(shell) == old | {"version": 2}


@pytest.mark.parametrize(
    "text, cause",
    [
        (json.dumps(RECORDS | {"version": 3}), "version 3, and this lastbit reads records up to"),
        (json.dumps(RECORDS)[:999], "line 1"),
        ('{"records": {}}', "does not hold lastbit records"),
    ],
    ids=["newer", "cut short", "no version"],
)
def test_records_that_cannot_be_read_are_left_alone(shell, text, cause):
    shell.write("records.json", text)
    shell.refused("record exp f64", cause)
    assert (shell.folder / "records.json").read_text() == text


def test_a_new_search_drops_its_own_proof_and_keeps_the_others(shell):
    before = with_proofs({"exp f64": 0.9, "log f64": 0.8})
    shell.write("records.json", json.dumps(before))
    shell.lastbit("record exp f64 --seconds 0.01")
    after = rewritten(shell)["records"]
    assert after["exp f64"]["evidence"] == "searched"
    assert "proved_ulp" not in after["exp f64"]
    assert after["log f64"] == before["records"]["log f64"]
    # So short a search reaches the record only through the built-in inputs.
    assert after["exp f64"]["max_ulp"] >= RECORDS["records"]["exp f64"]["max_ulp"]


def test_the_command_shows_the_proved_bounds_and_none_is_below_its_error(shell):
    proved = {k: r for k, r in RECORDS["records"].items() if r["evidence"] == "proved"}
    assert all(r["max_ulp"] <= r["proved_ulp"] for r in proved.values())
    rows = re.findall(r"^  (\w+) +(\w+) +([\d.]+) +([\d.]+)$", shell.lastbit("info"), re.M)
    shown = {f"{name} {kind}": (float(bound), float(error)) for name, kind, bound, error in rows}
    assert shown == {key: (r["proved_ulp"], r["max_ulp"]) for key, r in proved.items()}


@pytest.fixture
def project(shell):
    for name in ("docs", "tools"):
        shutil.copytree(ROOT / name, shell.folder / name)
    (shell.folder / "src").symlink_to(ROOT / "src")
    return shell


def make_table(project, records, status=0):
    project.write("records.json", json.dumps(records))
    return project.run(sys.executable, "-B", "tools/accuracy_table.py", status=status).stderr


def test_the_table_tells_the_three_kinds_of_evidence_apart(project):
    records = with_proofs({"exp f64": 0.9876543})
    make_table(project, records)
    page = (project.folder / "docs/tables/accuracy.md").read_text()
    error = records["records"]["exp f64"]["max_ulp"]
    assert f"| exp | f64 | faithful | {error:.5f} | 0.9876543 | proved; searched, " in page
    assert re.search(r"\| exp \| f32 \| faithful \| [\d.]+ \|  \| exhaustive \|", page)
    assert re.search(r"\| pow \| f64 \| faithful \| [\d.]+ \|  \| searched, ", page)


def test_the_tools_refuse_records_that_are_too_new_or_contradict_themselves(project):
    assert "version 3" in make_table(project, RECORDS | {"version": 3}, status=1)
    records = with_proofs({"exp f64": 0.5})
    assert "exp f64: its proved bound is below" in make_table(project, records, status=1)
    del records["records"]["exp f64"]["proved_ulp"]
    assert "go together" in make_table(project, records, status=1)


def test_the_tools_read_version_1(shell):
    code = (
        "import sys, pathlib, generator.records as r; print(len(r.load(pathlib.Path(sys.argv[1]))))"
    )
    places = {"PYTHONPATH": str(ROOT / "tools")}
    count = shell.run(sys.executable, "-B", "-c", code, VERSION_1, env=places).stdout
    assert int(count) == len(json.loads(VERSION_1.read_text())["records"])


def test_verify_exhaustive(shell):
    assert "all 2^16 inputs" in shell.lastbit("verify from_bf16 --exhaustive --backend scalar")
