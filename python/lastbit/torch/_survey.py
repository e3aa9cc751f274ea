"""`survey`: one run that lists every operator that `exact` would refuse."""

import itertools
import traceback
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch

from ._exact import exact
from ._mode import SURVEYS, InexactError

# Their frames lie between a model's line and the refusal.
MACHINERY = (Path(torch.__file__).parent, Path(__file__).parent.parent)
INSTALLED = {"site-packages", "dist-packages"}

_numbers = itertools.count()


def _place() -> str:
    """The line that called PyTorch. If that is a library's, the user's own line comes after it."""
    lines: list[str] = []
    for frame, number in traceback.walk_stack(None):
        file = Path(frame.f_code.co_filename)
        if any(map(file.is_relative_to, MACHINERY)):
            continue
        is_users = INSTALLED.isdisjoint(file.parts)
        if is_users or not lines:
            lines.append(f"{file}:{number}")
        if is_users:
            break
    return ", from ".join(lines) or "a thread of autograd's"


class survey:
    """As `with exact():`, but what that would refuse runs on PyTorch's kernel, with a warning.

    The block then ends with an InexactError that lists those operators, and where each was first
    called. So a survey that ends without an error has kept the promise of `exact`.
    """

    def __init__(self, allow: Iterable[Any] = ()) -> None:
        self._key = f"survey::{next(_numbers)}"
        self._blocks = exact(allow), exact(self._key)
        self._places: dict[str, str] = {}

    def _note(self, lacking: str) -> None:
        if lacking not in self._places:
            self._places[lacking] = _place()
            message = f"lastbit has no kernel for {lacking}, so this run is not reproducible"
            warnings.warn(message, RuntimeWarning, stacklevel=1)

    def __enter__(self) -> None:
        with ExitStack() as stack:
            SURVEYS[self._key] = self._note
            stack.callback(SURVEYS.pop, self._key, None)
            for block in self._blocks:
                stack.enter_context(block)
            self._stack = stack.pop_all()

    def __exit__(self, _: object, error: BaseException | None, trace: object) -> None:
        self._stack.close()
        places, self._places = self._places, {}
        if places and isinstance(error, Exception | SystemExit | None):
            lines = ["these operators ran on PyTorch's kernels, so the run is not reproducible:"]
            lines += [f"  {lacking}, first called at {place}" for lacking, place in places.items()]
            lines += ["The survey ended early, so there may be more."] if error else []
            raise InexactError("\n".join(lines)) from error
