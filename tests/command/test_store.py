"""The hard inputs that are built in, and a user's own: --store and --no-store."""

import json
import subprocess

import pytest

from helpers.shell import LASTBIT, ROOT

TITLE = "# lastbit hard inputs version 1\n"
SECRET = "0x1.3579bdf02468ap+1"
OWN = "ulp exp f64 --library mine.so --symbol mine --no-store --store mine.txt"


def plant(shell, body):
    shell.write("mine.c", f"#include <math.h>\ndouble mine(double x) {{ return {body}; }}")
    shell.run("cc", "-shared", "-fPIC", "-o", "mine.so", "mine.c", "-lm")


def saved(shell, name="mine.txt"):
    return (shell.folder / name).read_bytes().decode()


def test_the_built_in_inputs_come_first_unless_they_are_turned_off(shell):
    record = json.loads((ROOT / "records.json").read_text())["records"]["sinh f64"]
    lines = (ROOT / "hard_inputs.txt").read_text().splitlines()
    count = sum(line.startswith("sinh f64 ") for line in lines)
    found = shell.json(f"ulp sinh f64 --evaluations {count}")
    assert (found["stored_inputs"], found["worst_input"]) == (count, record["worst_inputs"])
    for option in ("--no-store", "--sample"):
        found = shell.json(f"ulp sinh f64 --evaluations {count} {option}")
        assert (found["stored_inputs"], found["max_ulp"] < 0.7) == (0, True)


def test_the_search_goes_on_around_a_stored_input(shell):
    plant(shell, f"exp(x) * (fabs(x - {SECRET}) < 1e-9 && x != {SECRET} ? 2 : 1)")
    assert shell.json(f"{OWN} --evaluations 20000")["max_ulp"] < 1
    shell.write("mine.txt", f"exp f64 {SECRET}\n")
    assert shell.json(f"{OWN} --evaluations 20000")["max_ulp"] > 1e15


def test_a_range_leaves_out_stored_inputs_and_loses_none(shell):
    plant(shell, f"x == {SECRET} ? 0 : exp(x)")
    shell.write("mine.txt", f"exp f64 {SECRET}\nexp f64 5\n")
    found = shell.json(f"{OWN} --evaluations 5000 --range 3 9")
    assert (found["stored_inputs"], found["max_ulp"] < 1) == (1, True)
    assert shell.json(f"{OWN} --evaluations 3")["worst_input"] == [SECRET]


def test_a_run_adds_beside_the_functions_lines_and_keeps_every_byte(shell):
    before, after = "# caf\u00e9\r\nlog f32  2.50 # mine\r\n", "\r\nsin f64 1"
    shell.write("mine.txt", before + after)
    for _ in range(2):
        shell.lastbit("ulp log f32 --inputs - --store mine.txt", input="3")
    shell.lastbit("ulp pown f64 --inputs - --store mine.txt", input="0.1 -3")
    added = "log f32 0x1.8p+1\r\n", "\r\npown f64 0x1.999999999999ap-4 -0x3\r\n"
    assert saved(shell) == before + added[0] + after + added[1]


@pytest.mark.parametrize("wrong, status", [("NAN", 0), ("(__builtin_trap(), 0)", 1)])
def test_faults_and_crashes_are_kept(shell, wrong, status):
    plant(shell, f"x == 3 ? {wrong} : exp(x)")
    shell.lastbit(f"{OWN} --inputs -", input="3", status=status)
    assert saved(shell) == f"{TITLE}exp f64 0x1.8p+1\n"


def test_runs_that_end_together_lose_nothing(shell):
    command = [LASTBIT, "ulp", "exp", "f32", "--store", "mine.txt", "--range"]
    runs = [subprocess.Popen([*command, str(x), str(x)], cwd=shell.folder) for x in range(1, 9)]
    assert [run.wait() for run in runs] == [0] * 8
    lines = saved(shell).splitlines()[1:]
    assert sorted(float.fromhex(line.split()[2]) for line in lines) == list(range(1, 9))


def test_shards_share_the_store_and_their_merge_adds_to_it(shell):
    text = "".join(f"exp f64 {x}\n" for x in (1, 2, SECRET, 4))
    plant(shell, f"x == {SECRET} ? 0 : exp(x)")
    shell.write("mine.txt", text)
    for i in (1, 2):
        shell.lastbit(f"{OWN} --evaluations 4 --shard {i}/2 --output {i}.json")
    assert saved(shell) == text
    assert shell.json("merge 1.json 2.json --store new.txt")["worst_input"] == [SECRET]
    assert saved(shell, "new.txt") == f"{TITLE}exp f64 {SECRET}\n"
    shell.write("mine.txt", text.replace("4\n", "5\n"))
    shell.lastbit(f"{OWN} --evaluations 4 --shard 2/2 --output 2.json")
    shell.refused("merge 1.json 2.json", "store of hard inputs differs")


@pytest.mark.parametrize(
    "text",
    [
        "log cf64 3 4\nlog cf64 0.5 -2\nlog cf64 3 4\n",
        "\ufeff" + TITLE.replace("\n", "\r\n") + "log cf64 0.5 -2\r\n\r\nlog cf64 3 4",
        '"# saved, by a spreadsheet",,,\r"log","cf64",0.5,-2\r,,,\rlog,cf64,3,4\r',
        "  log\tcf64\t0.5-2i  # seen in the field\nexp f32 1\nlog;cf64;0x3;4.0\n",
    ],
)
def test_a_store_as_people_save_it_gives_the_same_run(shell, text):
    run = "ulp log cf64 --evaluations 3000 --no-store --store"
    clean = shell.json(run, shell.write("clean.txt", f"{TITLE}log cf64 0.5 -2\nlog cf64 3 4\n"))
    assert clean["stored_inputs"] == 2
    assert shell.json(run, shell.write("mine.txt", text)) == clean


@pytest.mark.parametrize(
    "text, causes",
    [
        ("# lastbit hard inputs version 2\n", ["version 2", "up to version 1"]),
        ("exp f64 1\nexpp f64 2\n", ["line 2", "'expp f64'"]),
        ("exp f64 1\n<<<<<<< HEAD\n", ["line 2", "<<<<<<<"]),
        ("1.5\n", ["line 1", "FUNCTION TYPE NUMBER"]),
        ("exp f64 1,5\n", ["line 1", "takes 1 number, not 2"]),
        ("exp f64 1\npow f64", ["line 2", "takes 2 numbers, not 0"]),
        ("log f32 1e50\n", ["line 1", "1e50"]),
        ("exp f64 1\n".encode("utf-16"), ["UTF-8"]),
    ],
)
def test_a_damaged_store_is_refused_at_once_and_left_alone(shell, text, causes):
    before = (shell.folder / shell.write("mine.txt", text)).read_bytes()
    shell.refused("ulp exp f64 --seconds 9999 --store mine.txt", "mine.txt", *causes)
    assert (shell.folder / "mine.txt").read_bytes() == before


def test_a_store_that_cannot_be_kept_is_refused(shell):
    shell.refused("ulp exp f64 --seconds 9999 --store no/folder.txt", "no/folder.txt")
    shell.refused("ulp exp f64 --seconds 9999 --store .", "ordinary file")
    shell.refused("ulp sum f64 --store mine.txt", "--store")


def test_record_starts_from_the_store_beside_the_records_and_adds_to_it(shell):
    (shell.folder / "sub").mkdir()
    shell.write("sub/records.json", '{"version": 2, "records": {}}')
    shell.write("sub/hard_inputs.txt", "cosh f64 0.123\n")
    alone = shell.json("ulp cosh f64 --evaluations 1")["stored_inputs"]
    output = shell.lastbit("record cosh f64 --seconds 0.01 --records sub/records.json")
    assert f"starting from {alone + 1} stored" in output
    (worst,) = json.loads(saved(shell, "sub/records.json"))["records"]["cosh f64"]["worst_inputs"]
    assert saved(shell, "sub/hard_inputs.txt") == f"cosh f64 0.123\ncosh f64 {worst}\n"
