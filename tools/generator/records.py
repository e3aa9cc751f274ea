"""Reads records.json, which `lastbit record` writes."""

import json
import math
import sys
from pathlib import Path
from typing import Any

from .registry import ROOT

PATH = ROOT / "records.json"
Record = dict[str, Any]

# Version 2 adds the evidence "proved" and its "proved_ulp", so version 1 is read as it is.
VERSION = 2


def _objection(record: Record) -> str | None:
    if (record["evidence"] == "proved") != ("proved_ulp" in record):
        return 'the evidence "proved" and a "proved_ulp" go together'
    if record.get("proved_ulp", math.inf) < record["max_ulp"]:
        return f"its proved bound is below the {record['max_ulp']} ulp that a search has found"
    return None


def load(path: Path = PATH) -> dict[str, Record]:
    """The records, keyed by "FUNCTION TYPE". Exits if they are too new or contradict themselves."""
    file = json.loads(path.read_bytes())
    if file["version"] > VERSION:
        sys.exit(f"{path} has format version {file['version']}, and this reads up to {VERSION}")
    records: dict[str, Record] = file["records"]
    for key, record in records.items():
        if objection := _objection(record):
            sys.exit(f"{path}, {key}: {objection}")
    return records


def load_digests(path: Path = PATH) -> dict[str, Record]:
    """The records of the operations that no hunt measures, which have a "quick_digest" alone."""
    digests: dict[str, Record] = json.loads(path.read_bytes()).get("digests", {})
    return digests
