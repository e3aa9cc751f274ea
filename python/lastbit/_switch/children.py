"""A child that is given an environment of its own still inherits the switch."""

from __future__ import annotations

import os

from .imports import around
from .settings import switched_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _switching(function: Any, position: int) -> Any:
    """The function's environment is the argument at this position, or its `env`."""

    def add_switch(arguments: list[Any], options: dict[str, Any]) -> None:
        holder: Any
        holder, key = (arguments, position) if position < len(arguments) else (options, "env")
        given = options.get("env") if holder is options else holder[key]
        if hasattr(given, "items"):
            holder[key] = switched_on({os.fsdecode(k): os.fsdecode(x) for k, x in given.items()})

    return around(function, add_switch)


def follow_os() -> None:
    for name in ("execve", "posix_spawn", "posix_spawnp"):
        setattr(os, name, _switching(getattr(os, name), 2))


def follow_subprocess(module: Any) -> None:
    module.Popen.__init__ = _switching(module.Popen.__init__, 11)
