"""`python -m lastbit --compare`."""

import os
import subprocess
from pathlib import Path

import pytest

from helpers.switch import SWITCH

COMPARE = (*SWITCH, "--compare")
SINES = """import math, sys
print(sys.argv[1], sys.stdin.read())
print(hash(tuple(math.sin(k / 7) for k in range(20_000))))
"""


def table(text):
    rows = text.partition("\n\n")[0].splitlines()[1:]
    return {row[:24].strip(): (row[24:52].strip(), row[52:]) for row in rows}


def test_it_shows_the_setting_that_changes_the_output_and_the_cure(shell):
    found = table(shell.run(*COMPARE, "-c", SINES, "word", input="x" * 100_000).stdout)
    assert len(found) >= 7
    if " avx2 " in Path("/proc/cpuinfo").read_text():
        assert found.pop("glibc without FMA") == ("1 of 2 lines change", "same")
    assert set(found.values()) == {("same", "same")}


def test_a_program_that_varies_by_itself(shell):
    text = shell.run(
        *COMPARE, "-c", "import os; print(1); print('id', os.getpid())", status=1
    ).stdout
    assert table(text)["the same again"] == ("1 of 2 lines change",) * 2
    assert "line 2: 'id " in text
    assert "with no setting at all" in text


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is only one core")
def test_a_program_that_counts_the_cores(shell):
    text = shell.run(*COMPARE, "-c", "import os; print(os.sched_getaffinity(0))", status=1).stdout
    assert [title for title, (_, ours) in table(text).items() if ours != "same"] == ["one core"]


def test_an_input_that_never_ends_is_not_waited_for():
    reader, writer = os.pipe()
    command = [*COMPARE, "-c", "print(1)"]
    subprocess.run(command, stdin=reader, stdout=subprocess.DEVNULL, timeout=300, check=True)
    os.close(reader), os.close(writer)


def test_what_cannot_be_compared(shell):
    for words, cause in [
        ([], "needs a program"),
        (["-c", "1 / 0"], "ZeroDivisionError"),
        (["-c", "pass"], "printed nothing"),
    ]:
        assert cause in shell.run(*COMPARE, *words, status=2).stderr
    assert "inside the switch" in shell.run(*SWITCH, *COMPARE[1:], "x.py", status=2).stderr
