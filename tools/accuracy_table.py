"""Writes docs/tables/accuracy.md from the records; --check only compares."""

import sys

from generator import records, registry
from generator.table import OPERATIONS

PAGE = registry.ROOT / "docs/tables/accuracy.md"
HEAD = """# The largest error of each function

`tools/accuracy_table.py` makes this page from `records.json`.
[The accuracy page](../accuracy.md#records) explains the kinds of evidence.

The time is that of all the searches behind a record, on one thread or for a sum on two. Some
shared a core, so the counts say more than the time does. The reference judged each of the *inputs*,
and only the worst of those that were [*swept*](../command.md#aiming-and-sweeping).
"""


def evidence_text(record: records.Record) -> str:
    """A proved record keeps the figures of its search, which found its largest error."""
    if "seconds" not in record:
        return str(record["evidence"])
    text = "proved; searched" if record["evidence"] == "proved" else "searched"
    text += f", {record['seconds']:.0f} s, {record['evaluations'] / 1e6:.1f} million inputs"
    return text + (f", {record['swept'] / 1e6:,.0f} million swept" if "swept" in record else "")


def row(function: registry.Function, record: records.Record) -> str:
    worst = " and ".join(f"`{text}`" for text in dict.fromkeys(record["worst_inputs"]))
    cells = [function.name, function.type.name, function.promise_text, f"{record['max_ulp']:.5f}"]
    proved = str(record.get("proved_ulp", ""))  # in full, since rounding could lower a bound
    return "| " + " | ".join([*cells, proved, evidence_text(record), worst]) + " |\n"


def needs_no_row(function: registry.Function, record: records.Record) -> bool:
    """docs/accuracy.md has one sentence for these."""
    narrow = any(o.type.name in registry.NARROW + registry.FP8 for o in function.operands)
    return narrow and (function.promise, record["evidence"]) == ("rounded", "exhaustive")


def sums_table(recorded: dict[str, records.Record]) -> str:
    """The types of a correctly rounded sum share a row."""
    rows: dict[tuple[str, str, float | None], list[records.Record]] = {}
    for operation in (row for row in OPERATIONS if row.family == "reduction"):
        for name in operation.types:
            if f"{operation.name} {name}" not in recorded:
                sys.exit(f"{operation.name} {name} has no record: make record F={operation.name}")
            types = " ".join(operation.types) if operation.bound == 0.5 else name
            key = operation.name, types, operation.bound_in(name)
            rows.setdefault(key, []).append(recorded[f"{operation.name} {name}"])
    table = "\n| Sum | Types | Bound | Largest error, ulp | Evidence |\n" + "|---" * 5 + "|\n"
    for (name, types, bound), found in rows.items():
        seconds, results, ties = (
            sum(r[k] for r in found) for k in ("seconds", "evaluations", "ties")
        )
        evidence = f"searched, {seconds:.0f} s, {results / 1e6:.1f} million results"
        evidence += f", {ties / results:.0%} of them exact ties" if ties else ""
        largest = max(r["max_ulp"] for r in found)
        table += f"| {name} | {types} | {bound} | {largest:.5f} | {evidence} |\n"
    return table


def main() -> None:
    recorded = records.load()
    table = (
        "\n| Function | Type | Promise | Largest error, ulp | Proved bound, ulp | Evidence | At |\n"
        + "|---" * 7
        + "|\n"
    )
    for function in registry.load():
        key = function.key
        if function.source != "-" and key not in recorded:
            sys.exit(f"{key} has no record: make record F={function.name} T={function.type.name}")
        if function.source != "-" and not needs_no_row(function, recorded[key]):
            table += row(function, recorded[key])
    page = HEAD + table + sums_table(recorded)
    if "--check" not in sys.argv:
        PAGE.write_text(page, encoding="utf-8")
    elif page != PAGE.read_text(encoding="utf-8"):
        sys.exit(f"{PAGE} is out of date: run tools/accuracy_table.py")


if __name__ == "__main__":
    main()
