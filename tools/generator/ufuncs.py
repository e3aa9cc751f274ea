"""The Python module's table of ufuncs, and its type stub."""

import json
from dataclasses import replace

from . import c
from .records import Record
from .registry import NARROW, TYPES, Function, Operand, Type

# NumPy takes the first loop that the arguments fit, so the order matters.
DTYPES = {
    "i32": "int32",
    "i64": "int64",
    "u64": "uint64",
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "cf32": "complex64",
    "cf64": "complex128",
}

# The words of the registry's columns, as the enumerators of python/loop.h.
POLES = {None: "OVERFLOWS", "any": "POLES", "a": "POLE_AT_FIRST", "b": "POLE_AT_SECOND"}
TINY_RESULTS = {
    None: "EXACT_IF_ZERO",
    "exact": "ALWAYS_EXACT",
    "inexact": "OTHERWISE_INEXACT",
    "product": "PRODUCT",
    "fma": "PRODUCT_AND_SUM",
    "quotient": "QUOTIENT",
    "reciprocal": "RECIPROCAL",
    "power": "POWER",
    "exp2": "POWER_OF_TWO",
    "hypot": "HYPOTENUSE",
    "polar": "POLAR",
}

ONE_OPERATION = ("add", "sub", "mul", "div", "fma", "sqrt", "recip")
IDENTITIES = {"add": "PyUFunc_Zero", "hypot": "PyUFunc_Zero", "mul": "PyUFunc_One"}
LIKE_DIVIDE = ("add", "sub", "mul", "div", "fma", "pow", "recip")

STUB = """from typing import Any

import numpy as np
from numpy.typing import NDArray

__version__: str

def backend() -> str: ...
def set_backend(name: str, /) -> None: ...
def threads() -> int: ...
def set_threads(count: int, /) -> None: ...
def _trsm(a: NDArray[np.inexact], b: NDArray[np.inexact], /, *options: bool) -> None: ...
def _gemm(type: int, /, *arrays: NDArray[Any]) -> int: ...
def _potrf(type: int, a: NDArray[Any], lower: bool, minors: NDArray[np.int64], /) -> None: ...
def _reduce_lines(
    operation: int, type: int, result_type: int, axes: tuple[int, ...], /, *arrays: NDArray[Any]
) -> bool: ...
def _reduce_plainly(operation: int, x: Any, y: Any, axis: Any, keepdims: bool, /) -> Any: ...
def _merge_accumulators(wide: bool, into: NDArray[Any], other: NDArray[Any], /) -> bool: ...
def _round_accumulators(operation: int, wide: bool, to: int, /, *arrays: NDArray[Any]) -> bool: ...

"""


def _retyped(operands: tuple[Operand, ...], to: Type) -> tuple[Operand, ...]:
    return tuple(replace(operand, type=to) for operand in operands)


def _with_extras(functions: list[Function]) -> list[Function]:
    """The registry's functions, and those of python/extra_calls.h."""
    known = {f.symbol: f for f in functions}
    for name in ("neg", "abs", "conj", "recip"):
        model = known[f"lb_{name}_cf32"]
        for kind in (*NARROW, "f32", "f64"):
            inputs, outputs = (
                _retyped(side, TYPES[kind]) for side in (model.inputs, model.outputs)
            )
            extra = replace(model, inputs=inputs, outputs=outputs, promise="rounded")
            known.setdefault(extra.symbol, extra)
    u64 = Type("u64", "uint64_t", 64, is_integer=True)
    from_u64 = [
        replace(f, name="from_u64", inputs=_retyped(f.inputs, u64))
        for f in functions
        if f.name == "from_i64"
    ]
    return [*known.values(), *from_u64]


def _operands(operands: tuple[Operand, ...]) -> str:
    """The initialiser of a struct operands, which describes operands of one type."""
    (kind,) = {operand.type for operand in operands}
    part = "INTEGER" if kind.is_integer else kind.name.removeprefix("c").upper()
    sizes = f".count = {len(operands)}, .size = {kind.size}, .parts = {kind.parts}"
    return f"{{{sizes}, .format = {part}}}"


def _warnings(f: Function) -> str:
    is_complex = f.type.parts == 2
    if f.name in ("neg", "conj") or (f.name == "abs" and not is_complex):
        return "PROCESSOR"
    if f.type.name not in NARROW and f.name in (("add", "sub") if is_complex else ONE_OPERATION):
        return "PROCESSOR"
    return POLES[f.pole]


def _tiny_results(f: Function) -> str:
    if f.is_conversion:
        narrows_a_float = f.type.name in NARROW and not f.inputs[0].type.is_integer
        return "CONVERSION" if narrows_a_float else "ALWAYS_EXACT"
    return TINY_RESULTS[f.tiny]


def _type_number(operand: Operand) -> str:
    kind = operand.type.name
    return "BFLOAT16" if kind == "bf16" else f"NPY_{DTYPES[kind].upper()}"


def _loop(f: Function) -> str:
    """The initialiser of a struct typed_loop."""
    if f.mixes_types:
        return f'#error "{f.key}: a loop needs arguments of one type, and results of one type"\n'
    gives_bool = f.outputs[0].type.is_integer and not f.is_conversion
    result = "NPY_BOOL" if gives_bool else _type_number(f.outputs[0])
    return f"""\
            {{{_type_number(f.inputs[0])}, {result},
             {{.call = {f.symbol}_call,
              .in = {_operands(f.inputs)},
              .out = {_operands(f.outputs)},
              .warnings = {_warnings(f)},
              .tiny = {_tiny_results(f)},
              .gives_bool = {json.dumps(gives_bool)}}}}},
"""


def _row(ours: str, names: list[str], doc: str, forms: list[Function]) -> str:
    """The initialiser of a struct ufunc."""
    return f"""\
    {{
        .name = "{names[0]}",
        .alias = {json.dumps(ours) if len(names) > 1 else "NULL"},
        .doc = {doc},
        .identity = {IDENTITIES.get(ours, "PyUFunc_None")},
        .like_divide = {json.dumps(ours in LIKE_DIVIDE)},
        .loops = {{
{"".join(map(_loop, forms))}        }},
    }},
"""


def _docstring(forms: list[Function], recorded: dict[str, Record]) -> str:
    summaries = dict.fromkeys(f.summary for f in forms)
    lines = [f"lastbit's {forms[0].name}: {'; or '.join(summaries)}.", ""]
    for f in forms:
        record = recorded.get(f.key)
        line = f"{DTYPES[f.inputs[0].type.name]}: {f.promise_text}"
        if record and f.promise != "rounded":
            line += f"; largest error {record['max_ulp']} ulp ({record['evidence']})"
        lines.append(line)
    return "\n".join(lines)


def files(functions: list[Function], recorded: dict[str, Record]) -> dict[str, str]:
    functions = sorted(
        _with_extras(functions), key=lambda f: list(DTYPES).index(f.inputs[0].type.name)
    )
    families: dict[str, list[Function]] = {}
    for f in functions:
        families.setdefault("_convert" if f.is_conversion else f.name, []).append(f)

    table, stub, public = "", STUB, []
    for ours, forms in families.items():
        names = list(dict.fromkeys([forms[0].numpy or ours, ours]))
        doc = json.dumps("" if ours[0] == "_" else _docstring(forms, recorded))
        table += _row(ours, names, doc, forms)
        stub += "".join(f"{name}: np.ufunc\n{doc}\n" for name in names)
        public += [name for name in names if name[0] != "_"]
    calls = "".join(c.array_adapter(f) + "\n" for f in functions)
    return {
        "python/ufuncs.inc": f"{calls}static const struct ufunc ufuncs[] = {{\n{table}}};\n",
        "python/_core.pyi": f"{stub}\n__all__ = {json.dumps(public)}\n",
    }
