"""The public headers that only declare: values.h, arrays.h, opencl_arrays.h and cuda_arrays.h."""

from collections.abc import Callable
from itertools import groupby

from . import c, cuda, opencl, vector_abi
from .registry import Function


def _value(f: Function) -> str:
    text = f"LB_VALUE_API {vector_abi.mark(f)}{c.value_head(f, f.symbol)};"
    return f"#if LB_DEVICE_PASS_\n{text}\n#endif" if f.is_inline else text


def _array(f: Function) -> str:
    return f"LB_API void {c.call(f'{f.symbol}_array', c.array_parameters(f))};"


def _header(
    name: str, includes: list[str], functions: list[Function], declare: Callable[[Function], str]
) -> str:
    guard = f"LASTBIT_{name.upper()}_H"
    parts = []
    for comment, forms in groupby(functions, lambda f: f"{f.name}: {f.summary}; {f.promise_text}"):
        parts.append("\n".join([f"/* {comment}. */", *map(declare, forms), ""]))
    text = c.source(includes, [c.with_c_linkage(parts), "#endif\n"])
    return f"#ifndef {guard}\n#define {guard}\n\n{text}"


def values(functions: list[Function], includes: list[str]) -> str:
    return _header("values", includes, [f for f in functions if f.has_device_entry], _value)


def files(functions: list[Function]) -> dict[str, str]:
    types = ["<lastbit/fp8.h>", "<lastbit/narrow.h>"]
    arrays: dict[str, tuple[list[str], Callable[[Function], str]]] = {
        "arrays": (["<stddef.h>", *types], _array),
        "opencl_arrays": (["<lastbit/opencl_base.h>"], lambda f: f"LB_API {opencl.head(f)};"),
        "cuda_arrays": (["<lastbit/cuda_base.h>"], lambda f: f"LB_API {cuda.head(f)};"),
    }
    return {"include/lastbit/values.h": values(functions, types)} | {
        f"include/lastbit/{name}.h": _header(name, includes, functions, declare)
        for name, (includes, declare) in arrays.items()
    }
