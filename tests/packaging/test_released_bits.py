"""The bits of every release stay. `lastbit verify` holds the code to the records."""

import json

from helpers import digests
from helpers.shell import ROOT

RELEASED = (ROOT / "tests/data/released_digests.txt").read_text().splitlines()[1:]


def test_no_released_digest_has_changed():
    file = json.loads((ROOT / "records.json").read_bytes())
    records = file["records"] | file["digests"]
    recorded = [
        f"record {name} {kind} {record.get(kind)}"
        for name, record in records.items()
        for kind in ("quick_digest", "full_digest")
    ]
    today = {*recorded, *digests.expected()}
    assert len(RELEASED) > 1000
    assert [line for line in RELEASED if line not in today] == []
