"""Pieces of C that several parts share: layout, and a function's parameters and calls."""

import json
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from .registry import Function


def indented(lines: Iterable[str]) -> list[str]:
    return textwrap.indent("\n".join(lines), "    ").splitlines()


def definition(head: str, body: Iterable[str]) -> str:
    return "\n".join([head, "{", *indented(body), "}\n"])


def call(name: str, arguments: Iterable[str]) -> str:
    return f"{name}({', '.join(arguments)})"


def string(text: str) -> list[str]:
    """The text as a string literal, a line at a time."""
    return [json.dumps(line) for line in text.splitlines(keepends=True)]


def source(includes: Iterable[str], parts: Iterable[str]) -> str:
    """A file of these parts. A header's name has its angle brackets, if it is to have them."""
    lines = (f"#include {name if name[0] == '<' else json.dumps(name)}\n" for name in includes)
    return "\n".join(["".join(lines), *parts])


def with_c_linkage(parts: Iterable[str]) -> str:
    opening, closing = (f"#ifdef __cplusplus\n{line}\n#endif\n" for line in ('extern "C" {', "}"))
    return "\n".join([opening, *parts, closing])


def device_header(library: str, part: str, declarations: str) -> str:
    """A header such as <lastbit/cuda_sums.h>."""
    guard = f"LASTBIT_{library}_{part}_H".upper()
    text = source([f"<lastbit/{library}_base.h>"], [declarations, "#endif\n"])
    return f"#ifndef {guard}\n#define {guard}\n\n{text}"


def filled(template: Path, **parts: str) -> str:
    """A template, with a part in place of each @NAME@."""
    return re.sub(r"@(\w+)@", lambda mark: parts[mark[1]], template.read_text(encoding="utf-8"))


def value_head(f: Function, name: str) -> str:
    """A one-value call returns its result, or takes a pointer for each of several."""
    parameters = [f"{o.type.c} {o.name}" for o in f.inputs]
    if len(f.outputs) == 1:
        return f"{f.outputs[0].type.c} {call(name, parameters)}"
    return f"void {call(name, parameters + [o.pointer + o.name for o in f.outputs])}"


def value_call(f: Function, name: str, places: list[str]) -> str:
    """The statement that makes a one-value call, given the place of each operand."""
    arguments, results = places[: len(f.inputs)], places[len(f.inputs) :]
    if len(results) == 1:
        return f"{results[0]} = {call(name, arguments)};"
    return call(name, arguments + [f"&{place}" for place in results]) + ";"


def array_parameters(f: Function) -> list[str]:
    return ["size_t n", *(o.pointer + o.name for o in f.operands)]


def array_adapter(f: Function) -> str:
    """SYMBOL_call, which gives every array call the same C type."""
    arrays = (f"({o.pointer})arrays[{i}]" for i, o in enumerate(f.operands))
    head = f"static void {f.symbol}_call(size_t n, char *const arrays[])"
    return definition(head, [call(f"{f.symbol}_array", ["n", *arrays]) + ";"])
