"""The Fortran module `lastbit`, which its users compile.

A function has an elemental form, and forms for arrays of up to three dimensions that make the array
call. The sums, products and solves are the templates of src/fortran/, once for each type.
"""

import re
import textwrap
from collections import defaultdict

from . import c
from .registry import SOURCES, Function, Operand

KINDS = {
    "f32": "real(c_float)",
    "f64": "real(c_double)",
    "cf32": "complex(c_float_complex)",
    "cf64": "complex(c_double_complex)",
    "i32": "integer(c_int)",
    "i64": "integer(c_int64_t)",
}
RANKS = (1, 2, 3)
SPECIFIC = re.compile(
    r"^(?:pure |elemental )?(?:function|subroutine) ((\w+?)_c?f(?:32|64)\w*)\(", re.M
)


def _declared(o: Operand, attributes: str, shape: str = "") -> str:
    return f"{KINDS[o.type.name]}{attributes} :: {o.name}{shape}"


def _procedure(prefix: str, name: str, f: Function, body: list[str], suffix: str = "") -> str:
    """A function, or a subroutine if there are two results."""
    if len(f.outputs) == 1:
        kind, head = "function", c.call(name, (o.name for o in f.inputs)) + " result(out)"
    else:
        kind, head = "subroutine", c.call(name, (o.name for o in f.operands))
    return "\n".join([f"{prefix} {kind} {head}{suffix}", *c.indented(body), f"end {kind}\n"])


def _results(f: Function, shape: str = "", contiguous: str = "") -> list[str]:
    attributes = f"{contiguous}, intent(out)" * (len(f.outputs) > 1)
    return [_declared(o, attributes, shape) for o in f.outputs]


def _interfaces(f: Function) -> list[str]:
    """Fortran's complex values are passed as our structures are."""
    value = ["import", *(_declared(o, ", value") for o in f.inputs), *_results(f)]
    array = ["import", "integer(c_size_t), value :: n"]
    array += [
        _declared(o, f", intent({'out' if o.is_result else 'in'})", "(*)") for o in f.operands
    ]
    head = c.call(f"{f.symbol}_array", ["n", *(o.name for o in f.operands)])
    return [
        _procedure("pure", f.symbol, f, value, " bind(c)"),
        "\n".join([f"pure subroutine {head} bind(c)", *c.indented(array), "end subroutine\n"]),
    ]


def _elemental(f: Function) -> str:
    body = [*(_declared(o, ", intent(in)") for o in f.inputs), *_results(f)]
    if len(f.outputs) == 1:
        body += [f"out = {c.call(f.symbol, (o.name for o in f.inputs))}"]
    else:
        body += [f"call {c.call(f.symbol, (o.name for o in f.operands))}"]
    return _procedure("elemental", f.stem, f, body)


def _for_arrays(f: Function, rank: int) -> str:
    first, assumed = f.inputs[0].name, c.call("", ":" * rank)
    extents = c.call("", (f"size({first}, {k + 1})" for k in range(rank)))
    body = [_declared(o, ", contiguous, intent(in)", assumed) for o in f.inputs]
    body += _results(f, extents if len(f.outputs) == 1 else assumed, ", contiguous")
    for o in f.operands[1 : None if len(f.outputs) > 1 else -1]:
        body += [f"call require(all(shape({o.name}) == shape({first})), 'lb_{f.name}')"]
    arguments = [f"size({first}, kind=c_size_t)", *(o.name for o in f.operands)]
    return _procedure(
        "pure", f"{f.stem}_{rank}", f, [*body, f"call {c.call(f'{f.symbol}_array', arguments)}"]
    )


def _with_default_integer(f: Function) -> str:
    body = [_declared(f.inputs[0], ", intent(in)"), "integer(c_int), intent(in) :: b", *_results(f)]
    return _procedure(
        "elemental", f"{f.stem}_int", f, [*body, f"out = {f.symbol}(a, int(b, c_int64_t))"]
    )


def _from_template(file: str, kind: str, name: str = "") -> str:
    text = (SOURCES / f"fortran/{file}.f90.in").read_text(encoding="utf-8").partition("\n\n")[2]
    result = kind.lstrip("c") if name == "norm" else kind
    for mark, value in {
        "T": kind,
        "TYPE": KINDS[kind],
        "NAME": name,
        "RESULT": KINDS[result],
    }.items():
        text = text.replace(f"@{mark}@", value)
    return text


def files(functions: list[Function]) -> dict[str, str]:
    served = [f for f in functions if all(o.type.name in KINDS for o in f.operands)]
    procedures = [_elemental(f) for f in served]
    procedures += [_for_arrays(f, rank) for f in served for rank in RANKS]
    procedures += [_with_default_integer(f) for f in served if f.name == "pown"]
    for kind in ("f32", "f64", "cf32", "cf64"):
        procedures += [_from_template("sum", kind, name) for name in ("sum", "mean", "norm")]
        procedures += [
            _from_template("dot", kind, name) for name in ("dot", "dotc")[: 1 + (kind[0] == "c")]
        ]
        procedures += [_from_template("matrices", kind)]

    generics = defaultdict(list)
    for specific, generic in SPECIFIC.findall("\n".join(procedures)):
        generics[f"lb_{generic}"].append(f"    module procedure {specific}")
    parts = {
        "PUBLIC": [f"public :: {name}" for name in generics],
        "GENERICS": [
            "\n".join([f"interface {name}", *lines, "end interface"])
            for name, lines in generics.items()
        ],
        "INTERFACES": [textwrap.indent(text, "    ") for f in served for text in _interfaces(f)],
        "PROCEDURES": procedures,
    }
    text = (SOURCES / "fortran/module.f90.in").read_text(encoding="utf-8")
    for mark, lines in parts.items():
        text = text.replace(f"@{mark}@", "\n".join(lines))
    return {"include/lastbit/lastbit.f90": text}
