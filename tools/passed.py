"""Lists of the slow checks that have passed, so that one whose inputs are unchanged is skipped.

A list is .ci/NAME.passed, with a hash of all that each check read. A stale one only costs time.
"""

import hashlib
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


def all_pass(
    name: str, items: list[T], inputs: Callable[[T], Iterable[str]], check: Callable[[T], bool]
) -> bool:
    """Checks each item that is not on the list. With RECORD set, it then writes the list anew."""
    path = Path(__file__).resolve().parents[1] / ".ci" / f"{name}.passed"
    known = set(path.read_text(encoding="utf-8").split())

    def outcome(item: T) -> tuple[str, bool]:
        key = hashlib.sha256("\0".join(inputs(item)).encode()).hexdigest()[:16]
        return key, key in known or check(item)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(outcome, items))
    passed = [key for key, passes in outcomes if passes]
    skipped = sum(key in known for key in passed)
    print(
        f"{name}: {len(passed)} of {len(items)} pass; {skipped} were unchanged, and not run again"
    )
    if os.environ.get("RECORD"):
        path.write_text("".join(f"{key}\n" for key in sorted(set(passed))), encoding="utf-8")
    return len(passed) == len(items)
