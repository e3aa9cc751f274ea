"""Reads records.json, which `lastbit record` writes."""

import json
from typing import Any

from .registry import ROOT

Record = dict[str, Any]


def load() -> dict[str, Record]:
    """The records, keyed by "FUNCTION TYPE"."""
    records: dict[str, Record] = json.loads((ROOT / "records.json").read_bytes())["records"]
    return records
