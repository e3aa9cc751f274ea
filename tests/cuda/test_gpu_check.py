"""The runner of `make gpu-check`, on shell commands and on a pretended card."""

import os
import re
import signal
import subprocess
import sys

import pytest

from helpers.shell import ROOT

FOREVER = "sleep 1000"


def runner(steps, total="inf"):
    """A command that runs these steps into results.txt."""
    text = (
        f"import sys; sys.path.insert(0, '{ROOT}/tools'); from steps import *\n"
        f"runner = Runner(open('results.txt', 'w'), 2, float('{total}'))\n"
        f"sys.exit(runner.run('title', [Step(*step) for step in {steps!r}]))"
    )
    return [sys.executable, "-B", "-c", text]


def summary(shell):
    """The lines of the last summary, without the times."""
    text = (shell.folder / "results.txt").read_text().split("==== Summary")[-1]
    return [" ".join(re.sub(r"\d+ s\b", "", x, count=1).split()) for x in text.splitlines()[1:-1]]


def test_steps_run_in_order_and_past_a_failure(shell):
    steps = [
        ("one", 60, {"a": "sleep 0.1; echo 1 >>order"}),
        ("two", 60, {"a": "echo 2 >>order; echo broken >&2; exit 3", "b": "true"}),
        ("three", 60, {"a": "echo 3 >>order; echo '=> found'"}),
    ]
    printed = shell.run(*runner(steps), status=1).stdout
    assert (shell.folder / "order").read_text() == "1\n2\n3\n"
    assert printed == (shell.folder / "results.txt").read_text()
    assert "[a] broken\n[a] exit status 3\n" in printed
    assert summary(shell) == [
        "one passed",
        "two FAILED 1 of 2 passed; failed: a",
        "three passed",
        "=> found",
    ]


def test_commands_run_side_by_side_and_their_lines_are_written_at_once(shell):
    """Each waits for the other's line. C's library would hold back that of sed."""
    wait = "until grep -q '] {}' results.txt; do sleep 0.01; done"
    commands = {
        "a": f"(echo ping; {wait.format('pong')}) | sed s/x/y/",
        "b": f"{wait.format('ping')}; echo pong",
    }
    shell.run(*runner([("both", 20, commands)]))
    assert summary(shell) == ["both passed 2 of 2 passed"]


def test_a_limit_ends_all_of_a_steps_processes(shell):
    """One that lived on would keep the runner reading."""
    commands = {"a": f"{FOREVER} | cat", "b": FOREVER, "c": "touch started"}
    shell.run(*runner([("slow", 0.2, commands), ("next", 60, {"a": "true"})]), status=1, timeout=60)
    assert summary(shell) == ["slow OUT OF TIME 0 of 3 passed; out of time: a, b, c", "next passed"]
    assert not (shell.folder / "started").exists()


def test_the_total_time_is_a_limit_too(shell):
    steps = [("slow", 1000, {"a": FOREVER}), ("next", 60, {"a": "true"})]
    shell.run(*runner(steps, total=0.2), status=1, timeout=60)
    assert summary(shell) == ["slow OUT OF TIME", "next OUT OF TIME"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_a_summary(shell, number):
    steps = [("slow", 100, {"a": f"echo begun; {FOREVER}"}), ("next", 60, {"a": "true"})]
    with subprocess.Popen(runner(steps), cwd=shell.folder, stdout=subprocess.PIPE) as process:
        assert b"begun\n" in iter(process.stdout.readline, b"")
        process.send_signal(number)
        assert process.wait(60) == 1
    assert summary(shell) == ["slow OUT OF TIME", "next OUT OF TIME"]


@pytest.mark.parametrize("is_optional, status", [(False, 3), (True, 0)])
def test_a_step_that_lacks_something_says_so(shell, is_optional, status):
    needs = {"a shell": "true", "a model": "echo searching; echo not here; false"}
    shell.run(
        *runner([("model", 60, {"a": "touch started"}, needs, False, is_optional)]), status=status
    )
    assert summary(shell) == ["model skipped it needs a model (not here)"]
    assert not (shell.folder / "started").exists()


@pytest.fixture
def make(shell):
    """Runs make in the project, where nvidia-smi is this script and the build fails."""

    def run(script, *words):
        for name, text in (("nvidia-smi", script), ("cmake", 'echo cmake "$@"; exit 1')):
            (shell.folder / shell.write(name, f"#!/bin/sh\n{text}\n")).chmod(0o755)
        results = f"RESULTS={shell.folder}/results.txt"
        path = {"PATH": f"{shell.folder}:{os.environ['PATH']}", "MAKEFLAGS": ""}
        return shell.run("make", "-C", ROOT, results, *words, env=path, status=2)

    return run


def test_without_a_card_nothing_starts(shell, make):
    stopped = make("echo No devices were found; exit 6", "gpu-check")
    assert re.search("need an NVIDIA GPU.*No devices were found", stopped.stderr)
    assert not (shell.folder / "results.txt").exists()


def test_the_build_is_for_the_card_and_no_step_runs_on_an_old_one(shell, make):
    card = "echo 'Some Card, 1.2.3, 8.9'"
    printed = make(
        card, "gpu-check", "STEPS=first rest", "COMMIT=abc123", "OPTIONS=-DMINE=1"
    ).stdout
    assert "Some Card (sm_89), driver 1.2.3, commit abc123" in printed
    assert re.search("cmake .*-DCMAKE_CUDA_ARCHITECTURES=89-real .*-DMINE=1", printed)
    first, *rest = summary(shell)
    assert first == "build FAILED"
    assert {line.partition(" ")[2] for line in rest} == {"skipped it needs the step build"}
    runbook = (ROOT / "docs/contributing/gpu_check.md").read_text()
    documented = re.findall(r"^\| `([a-z0-9/-]+)` \|", runbook, re.M)
    assert [line.split()[0] for line in (first, *rest)] == documented

    make(card, "gpu-sanitize")
    chosen = [line.split()[0] for line in summary(shell)]
    assert chosen == ["build", "sanitize/memcheck", "sanitize/racecheck"]
    assert "commit abc123" in (shell.folder / "results.txt").read_text()
    assert "no step tset; the steps are tests" in make(card, "gpu-check", "STEPS=tset").stderr


@pytest.mark.parametrize("visit", ["first", "rest"])
def test_each_visit_fits_in_its_time(shell, make, visit):
    printed = make("echo 'Some Card, 1.2.3, 9.0'", "gpu-check", f"STEPS={visit}").stdout
    assert 500 < sum(map(int, re.findall(r"^== \S+, within (\d+) s", printed, re.M))) <= 570
