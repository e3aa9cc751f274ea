"""`survey`: one run that lists every operator that `exact` would refuse."""

import itertools
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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


def _report(places: dict[str, str], is_complete: bool) -> str:
    lines = [f"  {lacking}, first called at {place}" for lacking, place in places.items()]
    ending = [] if is_complete else ["The survey ended early, so there may be more."]
    title = "These operators ran on PyTorch's kernels, so this run's results are not reproducible:"
    return "\n".join([title, *lines, *ending])


@contextmanager
def survey(allow: Iterable[Any] = ()) -> Iterator[None]:
    """As `exact`, but an operator that would be refused runs on PyTorch's kernel, with a warning.

    If there was any, the block ends with an InexactError that lists them all, and where each was
    first called. So a survey that ends without an error has kept the promise of `exact`.
    """
    key, places = f"survey::{next(_numbers)}", dict[str, str]()

    def note(lacking: str) -> None:
        if lacking not in places:
            places[lacking] = _place()
            message = f"lastbit has no kernel for {lacking}, so this run is not reproducible"
            warnings.warn(message, RuntimeWarning, stacklevel=1)

    try:
        SURVEYS[key] = note
        with exact(allow), exact(key):
            yield
    except (Exception, SystemExit) as error:
        if places:
            raise InexactError(_report(places, False)) from error
        raise
    finally:
        del SURVEYS[key]
    if places:
        raise InexactError(_report(places, True))
