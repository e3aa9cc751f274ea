"""Puts every thread inside `exact()`, for good."""

import _thread
import ctypes
import operator
import os
import threading
from functools import cache
from typing import Any

import torch

from .. import _core
from .._devices import TorchHost
from .imports import around
from .settings import ALLOWED, Refusal, threads


def _set_threads(count: int, /) -> None:
    if operator.index(count) < 1:
        raise RuntimeError("set_num_threads expects a positive integer")
    _core.set_threads(min(count, 1024))


def _take_threads() -> None:
    """Libraries that are loaded later share PyTorch's OpenMP runtime, and would have its threads.
    So PyTorch keeps one, and its setting is that of our kernels."""
    try:
        start_team = ctypes.CDLL(torch._C.__file__).GOMP_parallel
    except AttributeError:
        raise Refusal(f"PyTorch {torch.__version__} was built without OpenMP") from None
    TorchHost.pool = _core._team_pool(ctypes.cast(start_team, ctypes.c_void_p).value or 0)
    torch.set_num_threads(1)
    vars(torch).update(set_num_threads=_set_threads, get_num_threads=_core.threads)
    _core.set_threads(threads("MKL_NUM_THREADS"))
    os.register_at_fork(after_in_child=lambda: _core.set_threads(1))  # where a team would hang


@cache
def enter() -> None:
    _take_threads()
    from ..torch import _version  # noqa: F401
    from ..torch._exact import enter_for_good

    enter_here = enter_for_good(name for name in ALLOWED if "::" in name)

    def inside(function: Any) -> Any:
        return around(function, lambda *_: enter_here())

    start = _thread.start_new_thread
    vars(_thread)["start_new_thread"] = lambda function, *rest: start(inside(function), *rest)
    thread: Any = threading.Thread
    thread._bootstrap_inner = inside(thread._bootstrap_inner)
    _core._call_in_other_threads(enter_here)
    enter_here()
