"""The table of operations: everything that is not an elementwise function has a row here.

Each module of this folder has the ROWS of one family. CONTRIBUTING.md says how to add one.
"""

import importlib
import pkgutil

from ..rows import Operation

_FAMILIES = (
    importlib.import_module(f".{m.name}", __name__) for m in pkgutil.iter_modules(__path__)
)
OPERATIONS: list[Operation] = sorted(row for family in _FAMILIES for row in family.ROWS)

for _number, _row in enumerate(OPERATIONS, 1):
    if _row.number != _number:
        raise ValueError(f"{_row.name} has the number {_row.number}, where {_number} is next")
