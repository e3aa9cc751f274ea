"""The command's table of functions: see cli/catalogue/catalogue.h."""

import json

from . import c
from .records import Record
from .registry import Function
from .table import OPERATIONS

PROMISES = {"rounded": ("ROUNDED", "0.5"), "faithful": ("FAITHFUL", "1")}


def _caller_name(f: Function) -> str:
    given, taken = ("_".join(o.type.name for o in side) for side in (f.inputs, f.outputs))
    return f"call_{given}_to_{taken}"


def _caller(f: Function) -> str:
    """Calls any C function with this one's signature on each element."""
    statement = "    " + c.value_call(f, "f", [f"{o.name}[i]" for o in f.operands])
    waiting = f"i += 1 + (*(unsigned char *)&{f.outputs[0].name}[i] & zero)"
    body = [f"{c.value_head(f, '(*f)')} = (__typeof__(f))code;"]
    body += [f"{o.pointer}{o.name} = (void *)arrays[{k}];" for k, o in enumerate(f.operands)]
    body += ["unsigned char zero = opaque_zero;"]
    body += ["for (size_t i = 0; !chained && i < n; i++)", statement]
    body += [f"for (size_t i = 0; chained && i < n; {waiting})", statement]
    parameters = "any_function *code, size_t n, char *const arrays[], bool chained"
    return c.definition(f"static void {_caller_name(f)}({parameters})", body)


def _row(f: Function, record: Record | None) -> list[str]:
    promise, bound = PROMISES.get(f.promise, ("NORMWISE", f.promise))
    fields = {
        "name": json.dumps(f.name),
        "type": json.dumps(f.type.name),
        "system": json.dumps(f.system) if f.system else "NULL",
        "in": f"&type_{f.inputs[0].type.name}",
        "out": f"&type_{f.outputs[0].type.name}",
        "last_in": f"&type_{f.inputs[-1].type.name}",
        "last_out": f"&type_{f.outputs[-1].type.name}",
        "inputs": len(f.inputs),
        "outputs": len(f.outputs),
        "promise": promise,
        "bound": bound,
        "ordinary": "{" + ", ".join(f"{{{lo}, {hi}}}" for lo, hi in f.ordinary) + "}",
        "caller": _caller_name(f),
    }
    if f.source != "-":
        fields["symbol"] = json.dumps(f.symbol)
        fields["array"] = f"{f.symbol}_call"
        fields["value"] = f"(any_function *){f.symbol}"
    if record:
        digests = f"0x{record['quick_digest']}, 0x{record.get('full_digest', '0')}"
        errors = f"{record['max_ulp']}, {record.get('proved_ulp', 0)}"
        fields["record"] = f"{{{json.dumps(record['evidence'])}, {errors}, {digests}}}"
    return ["{", *c.indented(f".{key} = {value}," for key, value in fields.items()), "},"]


def _sums(recorded: dict[str, Record]) -> str:
    """See cli/reductions/catalogue.h."""
    rows = []
    for row in (row for row in OPERATIONS if row.family and not row.attributes):
        for name in (t for t in row.types if row.name != "dotc" or t[0] == "c"):
            fields = [json.dumps(row.name), f"&type_{name}", row.constant]
            fields += [f"LB_TYPE_{name.upper()}", str(row.bound_in(name))]
            record = recorded.get(f"{row.name} {name}")
            fields += ["true", f"0x{record['quick_digest']}"] if record else ["false", "0"]
            rows += [f"{{{', '.join(fields)}}},"]
    return "\n".join(
        ["static const struct sum_function sum_functions[] = {", *c.indented(rows), "};\n"]
    )


def files(known: list[Function], recorded: dict[str, Record]) -> dict[str, str]:
    parts = [_caller(f) for f in {_caller_name(f): f for f in known}.values()]
    parts += [c.array_adapter(f) for f in known if f.source != "-"]
    rows = c.indented(line for f in known for line in _row(f, recorded.get(f.key)))
    parts += ["static const struct function functions[] = {", *rows, "};\n"]
    return {"cli/catalogue.inc": "\n".join(parts), "cli/sum_functions.inc": _sums(recorded)}
