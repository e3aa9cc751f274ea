"""NumPy, SciPy, pandas and scikit-learn have one hash under the switch, and keep their manners."""

import sys

import pytest

from helpers.switch import MACHINES, PROGRAMS, SWITCH, pinned

LOOPS = PROGRAMS / "every_loop.py"


def lines_of(shell, *command, machine="as it is"):
    return shell.run(*command, env=MACHINES[machine]).stdout.splitlines()


def test_every_loop_has_one_hash(shell):
    first, *others = (lines_of(shell, *SWITCH, LOOPS, machine=machine) for machine in MACHINES)
    assert others == [first, first]
    assert lines_of(shell, *SWITCH, LOOPS, "portable") == pinned("every_loop")


def is_left_open(line):
    """C leaves open complex powers that are not finite, and whether a NaN part is invalid."""
    name, types, *operands = line.split(", ")[:4]
    special = "nan" in operands[0] or ("power" in name and any("n" in x for x in operands))
    return types[0] in "FD" and special and name in "exp exp2 sin tanh power float_power"


def test_types_special_values_and_warnings_are_numpys(shell):
    """NumPy's own warnings differ a little by processor, and either of two will do."""
    ours = lines_of(shell, *SWITCH, LOOPS, "manners")
    theirs = {
        line
        for machine in ("as it is", "Nehalem")
        for line in lines_of(shell, sys.executable, LOOPS, "manners", machine=machine)
    }
    assert len(ours) > 15_000
    assert [line for line in ours if line not in theirs and not is_left_open(line)] == []


def test_results_beside_plain_references(shell):
    shell.run(*SWITCH, "-m", "pytest", "-q", "-p", "no:cacheprovider", PROGRAMS / "references.py")


@pytest.mark.parametrize("machine", ["as it is", "Nehalem"])
def test_a_whole_analysis_has_one_hash(shell, machine):
    assert lines_of(shell, *SWITCH, PROGRAMS / "analysis.py", machine=machine) == pinned("analysis")
