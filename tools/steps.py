"""Runs steps in order, each within a time limit, and writes what they print as it comes."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import TextIO

PASSED, FAILED, LATE, SKIPPED = "passed", "FAILED", "OUT OF TIME", "skipped"
FINDING = "=> "  # the summary repeats the lines that start with this


@dataclass(frozen=True)
class Step:
    name: str
    seconds: float
    commands: dict[str, str]  # shell commands by their labels, which run side by side
    needs: dict[str, str] = field(default_factory=dict)  # each with a command that fails without it
    is_vital: bool = False  # whether the later steps mean nothing unless it passes
    is_optional: bool = False  # whether a run can be complete without it


class Runner:
    """Once the total time is up, or after an interrupt, no command starts."""

    def __init__(self, results: TextIO, jobs: int, total: float) -> None:
        self.results, self.jobs, self.end = results, jobs, monotonic() + total
        self.findings: list[str] = []
        self.running: set[subprocess.Popen[str]] = set()
        self.lock = threading.Lock()

    def write(self, text: str) -> None:
        with self.lock:
            print(text, file=self.results, flush=True)
            print(text, flush=True)

    def interrupt(self, *_: object) -> None:
        """`timeout` does not pass on a signal that comes just as it starts its command."""
        self.end = monotonic()
        for process in list(self.running):
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)

    def execute(self, command: str, deadline: float, take: Callable[[str], None]) -> str:
        """`timeout` ends all of the command's processes, and `stdbuf` has it print line by line."""
        left = min(deadline, self.end) - monotonic()
        if left <= 0:
            return LATE
        with subprocess.Popen(
            ["timeout", "--kill-after=5", str(left), "stdbuf", "-oL", "bash", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,
        ) as process:
            self.running.add(process)
            for line in process.stdout or ():
                take(line.rstrip())
        self.running.remove(process)
        if process.returncode == 0:
            return PASSED
        take(f"exit status {process.returncode}")
        return LATE if monotonic() >= min(deadline, self.end) else FAILED

    def outcome(self, step: Step) -> tuple[str, str]:
        """The verdict, and what led to it."""
        deadline = monotonic() + step.seconds
        for need, probe in step.needs.items():
            said: list[str] = []
            verdict = self.execute(probe, deadline, said.append)
            if verdict != PASSED:
                why = f"it needs {need}" + "".join(f" ({line})" for line in said[-2:-1])
                return (SKIPPED, why) if verdict == FAILED else (LATE, f"looking for {need}")

        def run(label: str) -> str:
            def take(line: str) -> None:
                self.write(f"[{label}] {line}" if len(step.commands) > 1 else line)
                if line.startswith(FINDING):
                    self.findings.append(line)

            return self.execute(step.commands[label], deadline, take)

        with ThreadPoolExecutor(self.jobs) as pool:
            verdicts = dict(zip(step.commands, pool.map(run, step.commands), strict=True))
        worst = min(verdicts.values(), key=[FAILED, LATE, PASSED].index)
        if len(verdicts) == 1:
            return worst, ""
        parts = [f"{list(verdicts.values()).count(PASSED)} of {len(verdicts)} passed"]
        for kind in (FAILED, LATE):
            if labels := [label for label in verdicts if verdicts[label] == kind]:
                parts.append(f"{kind.lower()}: {', '.join(labels)}")
        return worst, "; ".join(parts)

    def run(self, title: str, steps: list[Step]) -> int:
        """The exit status: 1 if a step failed or was late, and 3 if one that counts was skipped."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.interrupt)
        self.write(f"==== {title}")
        summary, verdicts, lost = [], set(), ""
        for step in steps:
            self.write(f"\n== {step.name}, within {step.seconds:g} s")
            start = monotonic()
            verdict, why = (SKIPPED, f"it needs the step {lost}") if lost else self.outcome(step)
            if step.is_vital and verdict != PASSED:
                lost = lost or step.name
            verdicts.add(PASSED if verdict == SKIPPED and step.is_optional else verdict)
            line = f"{step.name:18} {verdict:11} {monotonic() - start:4.0f} s  {why}".rstrip()
            summary.append(line)
            self.write(f"== {line}")
        self.write("\n".join([f"\n==== Summary: {title}", *summary, *self.findings, ""]))
        return 1 if verdicts & {FAILED, LATE} else 3 if SKIPPED in verdicts else 0
