"""Assembles <lastbit/device.h> from the same files that the CPU builds compile.

On the CPU each precision is a translation unit of its own, so the algorithms use short names. Here
both precisions share the user's unit: the text appears twice, and every name that it defines at
file scope gets a prefix, lb_s_ for single precision and lb_d_ for double. The solves
appear once for each of their four types, with that type as the prefix.
"""

import re
from decimal import Decimal
from typing import NamedTuple

from . import c, headers, lanes, ties
from .registry import ROOT, SOURCES, Function

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
INCLUDE = re.compile(r'^#include (?:"(.+)"|<(lastbit/.+)>)$', re.MULTILINE)
TOKEN = re.compile(
    r'"[^"\n]*"|\.\w+|\w+'
)  # strings and members match whole, and so stay as they are
HEX_FLOAT = re.compile(r"\b0x[0-9a-f.]+p[-+]?\d+")
FUNCTION_HEAD = re.compile(r"^(?:INLINE|RARE)\b[^{;]*\{", re.MULTILINE)
DEFINITIONS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^#define (\w+)",
        r"^typedef [^{;]*?(\w+);",
        r"^\} (\w+);",
        r"^TABLE (\w+)",
        r"^(?:INLINE|RARE)\s+(?:PICK\(.*?\)|\w+)\s+(\w+)\(",
    )
]


class Scope(NamedTuple):
    """What the header has defined for one type, on which the libraries' own kernels build."""

    seen: set[str]
    names: dict[str, str]

    def extended(self, paths: list[str], prefix: str, names: dict[str, str]) -> str:
        """The text of some more files, with a prefix of their own."""
        seen = self.seen | {"lastbit/reduction.h"}
        text = "\n".join(_flatten(path, seen) for path in paths)
        return _tidied(_renamed(text, self.names | _prefixes(text, prefix) | names))


def _flatten(path: str, seen: set[str]) -> str:
    """A source file without comments, and with each file that it includes put in once."""
    if path in seen:
        return ""
    seen.add(path)
    folder = ROOT / "include" if path.startswith("lastbit/") else SOURCES
    text = COMMENT.sub("", (folder / path).read_text(encoding="utf-8")).replace("#pragma once", "")
    return INCLUDE.sub(lambda match: _flatten(match[1] or match[2], seen), text)


def shared_text(paths: list[str]) -> str:
    """Files that follow the header as they are, whatever the type."""
    seen = {"lastbit/status.h"}
    return _tidied("\n".join(_flatten(path, seen) for path in ["lastbit/reduction.h", *paths]))


def _prefixes(text: str, letters: str) -> dict[str, str]:
    """The new name of each thing that a text defines."""
    return {
        name: f"LB_{letters.upper()}_{name}" if name[0].isupper() else f"lb_{letters}_{name}"
        for pattern in DEFINITIONS
        for name in pattern.findall(text)
    }


def _renamed(text: str, names: dict[str, str]) -> str:
    text = FUNCTION_HEAD.sub(r"\g<0> LB_UNFUSED", text)
    return TOKEN.sub(lambda match: names.get(match[0], match[0]), text)


def _in_decimal(literal: re.Match[str]) -> str:
    """The exact value of a hexadecimal literal, which C++ lacked before its 2017 edition."""
    return f"{Decimal(float.fromhex(literal[0])):e}"


def _tidied(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", HEX_FLOAT.sub(_in_decimal, text)))


def _entry(f: Function) -> str:
    """A kernel is kept small, so it has no everyday path."""
    body = lanes.value_body(f, lanes.rare_path(f))
    return c.definition(f"LB_DEVICE_API {c.value_head(f, f.symbol)}", body)


def _one_type(kind: str, seen: set[str], outer: dict[str, str]) -> tuple[str, Scope]:
    """The solve that one thread makes, in one of its four types."""
    element = _flatten("device/element.h", seen)
    names = outer | _prefixes(element, kind) | {"LB_PARTS": "2" if kind[0] == "c" else "1"}

    def trsv(suffix: str, space: str) -> str:
        named = {"LB_NAME": f"lb_trsv_{kind}{suffix}", "LB_SPACE": space}
        return _renamed(_flatten("device/trsv.h", set()), names | named)

    header = [_renamed(element, names), "#if LB_DEVICE_PASS_", trsv("", ""), "#endif"]
    header += ["#ifdef LB_OPENCL", trsv("_global", "__global"), trsv("_local", "__local"), "#endif"]
    return "\n".join(header), Scope(seen, names)


def _one_precision(functions: list[Function], bits: int) -> tuple[str, dict[str, Scope]]:
    mine = [f for f in functions if f.has_device_entry and f.bits == bits]
    seen: set[str] = set()
    text = "\n".join(
        [
            _flatten("lanes/precision.h", seen),
            "#if defined(LB_OPENCL)",
            _flatten("lanes/opencl.h", seen.copy()),
            "#elif defined(__CUDACC__)",
            _flatten("lanes/cuda.h", seen.copy()),
            "#else",
            _flatten("lanes/clang.h", seen),
            "#endif",
            _flatten("lanes/values.h", seen),
            *(_flatten(f.source, seen) for f in mine),
            _flatten("narrow/ties.h", seen) if bits == 32 else "",
            *ties.menders(mine),
            _flatten("arith/faults.h", seen),
            _flatten("solve/options.h", seen),
            "#if LB_DEVICE_PASS_",
            *map(_entry, mine),
            "#endif",
        ]
    )
    names = _prefixes(text, "s" if bits == 32 else "d") | {"LB_BITS": str(bits)}
    types = {kind: _one_type(kind, seen.copy(), names) for kind in (f"f{bits}", f"cf{bits}")}
    header = "\n".join([_renamed(text, names), *(text for text, _ in types.values())])
    return header, {kind: scope for kind, (_, scope) in types.items()}


def scopes(functions: list[Function]) -> dict[str, Scope]:
    return _one_precision(functions, 32)[1] | _one_precision(functions, 64)[1]


def files(functions: list[Function]) -> dict[str, str]:
    seen: set[str] = set()
    types = [f"lastbit/{name}.h" for name in ("narrow", "fp8", "selftest", "status")]
    types += ["device/complex_cast.h"]
    header = {
        "TYPES": "\n".join(_flatten(path, seen) for path in types),
        "DECLARATIONS": INCLUDE.sub("", headers.values(functions)),
        "F32": _one_precision(functions, 32)[0],
        "F64": _one_precision(functions, 64)[0],
    }
    text = _tidied(c.filled(SOURCES / "device/device.h.in", **header))
    return {
        "include/lastbit/device.h": text,
        "device/header_text.inc": "\n".join([*c.string(text), ""]),
    }
