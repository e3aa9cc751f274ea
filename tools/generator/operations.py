"""The table of operations as C and Python see it: the public names, the rows, each operation's
problem, and the way from a problem to its kernels."""

import json
import pprint
import re
import textwrap
from collections.abc import Iterable

from . import c
from .registry import ROOT, SOURCES
from .rows import Operand, Operation
from .table import OPERATIONS

ATTRIBUTES = {"real": "double {};", "integer": "lb_i64 {};", "flag": "lb_i64 {};"}
ATTRIBUTES["factor"] = "const void *LB_WIDENED_({});"
DTYPES = {"bf16": "bfloat16", "f16": "float16", "f32": "float32", "f64": "float64"}
DTYPES |= {"cf32": "complex64", "cf64": "complex128", "i64": "int64", "bool": "bool"}

FLAGS = ("folds", "has_threads", "shares_itself", "any_address")

LIMITS = {
    "MOST_SIZES": max(len(row.dimensions) for row in OPERATIONS),
    "MOST_OPERANDS": max(len(row.operands) for row in OPERATIONS),
    "MOST_CORE": max(len(o.core) for row in OPERATIONS for o in row.operands),
    "MOST_ATTRIBUTES": max(len(row.attribute_kinds) for row in OPERATIONS),
    "OPERATION_COUNT": max(row.number for row in OPERATIONS) + 1,
}
FAMILIES = {row.number: row.family or row.name for row in OPERATIONS}
OWN = [row for row in OPERATIONS if not row.family]


def _braced(items: Iterable[object]) -> str:
    return f"{{{', '.join(map(str, items)) or 0}}}"


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(c.indented(lines))


def _attribute_members(row: Operation) -> list[str]:
    return [ATTRIBUTES[kind].format(name) for name, kind in row.attribute_kinds.items()]


def _described(row: Operation) -> str:
    def shown(o: Operand) -> str:
        text = c.call(o.name, o.core)
        return f"[{text}]" if o.is_optional else text

    inputs, results = (
        ", ".join(shown(o) for o in row.operands if o.is_result == side) for side in (False, True)
    )
    text = f"{row.constant}: {row.summary}. {inputs}{' -> ' * bool(inputs)}{results}"
    return textwrap.fill(f"{text}; in {', '.join(row.types)}.", 96, subsequent_indent="    ")


def _public_header() -> str:
    attributes = (
        f"struct {{ {' '.join(_attribute_members(row))} }} {row.name};"
        for row in OPERATIONS
        if row.attributes
    )
    return c.filled(
        ROOT / "include/lastbit/request.h.in",
        OPERATIONS=textwrap.indent("\n".join(map(_described, OPERATIONS)), "   "),
        NUMBERS=",\n".join(f"    {row.constant} = {row.number}" for row in OWN),
        ATTRIBUTES=_lines(attributes),
    )


def _problem(row: Operation) -> str:
    """Its members lie where those of the general form do."""

    def spare(limit: str, used: int) -> list[str]:
        return [f"lb_i64 {limit.lower()}_[{LIMITS[limit] - used}];"] * (used < LIMITS[limit])

    members = [f"lb_i64 {', '.join(['count', *row.dimensions])};"]
    members += spare("MOST_SIZES", len(row.dimensions))
    members += _attribute_members(row) + spare("MOST_ATTRIBUTES", len(row.attribute_kinds))
    members += [f"struct strided {', '.join(o.name for o in row.operands)};"]
    return f"struct {row.name} {{\n{_lines(members)}\n}};\n"


def _problem_header() -> str:
    names = dict.fromkeys(FAMILIES.values())
    return c.filled(
        SOURCES / "operations/problem.h.in",
        LIMITS=",\n".join(f"    {name} = {value}" for name, value in LIMITS.items()),
        PROBLEMS="\n".join(map(_problem, OWN)),
        MEMBERS=_lines(c.indented(f"struct {row.name} {row.name};" for row in OWN)),
        KERNELS="\n".join(f"cpu_kernel lb_cpu_{name};" for name in names),
        PLANS="\n".join(f"device_plan lb_launch_{name};" for name in names),
    )


def _cost(row: Operation) -> str:
    """Each size is named once, since a row's estimate need not use them all."""
    sizes = (f"{name} = (double)size[{k}]" for k, name in enumerate(row.dimensions))
    used = ", ".join(f"(void){name}" for name in ["bytes", *row.dimensions])
    body = [f"const double {', '.join(sizes)};", f"return {used}, {row.nanoseconds};"]
    return c.definition(
        f"static double time_of_{row.name}(const lb_i64 size[], double bytes)", body
    )


def _requirement(row: Operation) -> str:
    names = "|".join([*row.dimensions, *row.attribute_kinds])
    test = re.sub(rf"\b({names})\b", rf"p->{row.name}.\1", row.requires)
    has_attribute = set(re.findall(r"\w+", row.requires)) & set(row.attribute_kinds)
    refusal = "LB_BAD_ATTRIBUTE" if has_attribute else "LB_BAD_SHAPE"
    return c.definition(
        f"static lb_status check_{row.name}(const struct problem *p)",
        [f"return {test} ? LB_SUCCESS : {refusal};"],
    )


def _row(row: Operation) -> str:
    def operand(o: Operand) -> str:
        masks = (
            f"[LB_TYPE_{t.upper()}] = "
            + " | ".join(f"1 << LB_TYPE_{u.upper()}" for u in o.types(t))
            for t in row.types
        )
        flags = {"result": o.is_result, "optional": o.is_optional}
        flags |= {"matrix": o.name in row.matrices.split(), "read": o.name in row.updates.split()}
        fields = [json.dumps(o.name), len(o.core), _braced(map(row.dimensions.index, o.core))]
        fields += [f".is_{name} = true" for name, is_set in flags.items() if is_set]
        return _braced([*fields, f".types = {_braced(masks)}"]) + ","

    units = dict(word.split("/") for word in row.cuts.split())
    dimensions = (_braced([json.dumps(name), units.get(name, 0)]) for name in row.dimensions)
    attributes = (
        _braced([json.dumps(name), f"{kind.upper()}_ATTRIBUTE"])
        for name, kind in row.attribute_kinds.items()
    )
    fields = [
        f".name = {json.dumps(row.name)},",
        f".size_count = {len(row.dimensions)}, .sizes = {_braced(dimensions)},",
        f".attribute_count = {len(row.attribute_kinds)},",
        *[f".attributes = {_braced(attributes)},"] * bool(row.attributes),
        f".joins = {row.dimensions.index(row.joins) if row.joins else -1},",
        *(f".{name} = true," for name in FLAGS if getattr(row, name)),
        f".nanoseconds = time_of_{row.name},",
        *[f".check = check_{row.name},"] * bool(row.requires),
        f".operand_count = {len(row.operands)}, .operands = {{",
        *c.indented(map(operand, row.operands)),
        "},",
    ]
    return "\n".join([f"[{row.constant}] = {{", *c.indented(fields), "},"])


def _list(kind: str, name: str, prefix: str) -> str:
    entries = (f"[{row.constant}] = {prefix}{FAMILIES[row.number]}," for row in OPERATIONS)
    return f"static {kind} *const {name}[] = {{\n{_lines(entries)}\n}};\n"


def _each(name: str, rows: list[Operation]) -> str:
    calls = (f"    X({row.constant}, {row.name})" for row in rows)
    return " \\\n".join([f"#define FOR_EACH_{name}(X)", *calls]) + "\n"


def _python() -> str:
    def defaults(row: Operation, o: Operand) -> dict[str, str]:
        return {DTYPES[t]: DTYPES[o.types(t)[0]] for t in row.types}

    rows = {
        row.name: (
            row.number,
            tuple((o.name, o.core) for o in row.operands if not o.is_result),
            tuple((o.core, defaults(row, o)) for o in row.operands if o.is_result),
        )
        for row in OPERATIONS
    }
    text = pprint.pformat(rows, width=100, sort_dicts=False)
    return f"from typing import Any\n\nROWS: dict[str, Any] = {text}\n"


def files() -> dict[str, str]:
    rows = f"const struct row lb_rows[OPERATION_COUNT] = {{\n{_lines(map(_row, OPERATIONS))}\n}};\n"
    functions = [*map(_cost, OPERATIONS), *(_requirement(r) for r in OPERATIONS if r.requires)]
    return {
        "include/lastbit/request.h": _public_header(),
        "operations/problem.h": _problem_header(),
        "operations/rows.c": c.source(["operations/row.h"], [*functions, rows]),
        "operations/cpu_kernels.inc": _list("cpu_kernel", "cpu_kernels", "lb_cpu_"),
        "operations/plans.inc": _list("device_plan", "plans", "lb_launch_"),
        "operations/lists.h": "#pragma once\n\n"
        + _each("OPERATION", OWN)
        + _each("FORM", [row for row in OPERATIONS if row.has_form]),
        "python/_operation_table.py": _python(),
    }
