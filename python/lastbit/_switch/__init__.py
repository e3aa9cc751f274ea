"""The switch of `python -m lastbit`, which docs/switch.md describes.

python/preload/start.c runs this in every Python process that inherits the switch, before `site`
and without the package around it. That Python may be any from 3.8. So this module, and those that
it starts, import nothing that a Python would not have imported already.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def start(
    loaded: Callable[[], list[tuple[bytes, int, int]]],
    imports: Callable[[bytes, int, int], list[str]],
    address: Callable[[bytes, str], int],
) -> None:
    from .children import follow_os, follow_subprocess  # `from . import` would import lastbit
    from .imports import watch
    from .libraries import Check
    from .packages import AFTER, BEFORE
    from .threads import AFTER as HOLD_AFTER
    from .threads import BEFORE as HOLD_BEFORE

    follow_os()
    after = {**AFTER, **HOLD_AFTER, "subprocess": follow_subprocess}
    watch({**BEFORE, **HOLD_BEFORE}, after, Check(loaded, imports, address))
