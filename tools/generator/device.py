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
MATRIX_KERNELS = ("vector", "matrix", "large_tile", "small_tile", "factor")
SUM_KERNELS = ("sum", "softmax", "variance", "weighted_sum")


class Texts(NamedTuple):
    header: str
    solve_kernels: str  # for the device libraries, which put it after the header
    product_kernels: str  # likewise
    sum_kernels: str = ""  # likewise


def _flatten(path: str, seen: set[str]) -> str:
    """A source file without comments, and with each file that it includes put in once."""
    if path in seen:
        return ""
    seen.add(path)
    folder = ROOT / "include" if path.startswith("lastbit/") else SOURCES
    text = COMMENT.sub("", (folder / path).read_text(encoding="utf-8")).replace("#pragma once", "")
    return INCLUDE.sub(lambda match: _flatten(match[1] or match[2], seen), text)


def _joined(kernels: list[str], seen: set[str]) -> str:
    return "\n".join(_flatten(f"device/{name}.h", seen) for name in kernels)


def _only_in_cuda(kernel: str, seen: set[str]) -> str:
    return f"\n#ifndef LB_OPENCL\n{_joined([kernel], seen)}\n#endif"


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


def _filled(template: str, parts: dict[str, str]) -> str:
    text = (SOURCES / "device" / template).read_text(encoding="utf-8")
    text = HEX_FLOAT.sub(_in_decimal, re.sub(r"@(\w+)@", lambda match: parts[match[1]], text))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", text))


def _entry(f: Function) -> str:
    """A kernel is kept small, so it has no everyday path."""
    body = lanes.value_body(f, lanes.rare_path(f))
    return c.definition(f"LB_DEVICE_API {c.value_head(f, f.symbol)}", body)


def _one_type(kind: str, seen: set[str], outer: dict[str, str]) -> Texts:
    """The solves and products in one of their four types."""
    element = _flatten("device/element.h", seen)
    solves = _joined(["vector_solves", "matrix_solves"], seen)
    products = _joined(["products", "cholesky"], seen)
    products += _only_in_cuda("weighted_tiles", seen) if kind == "f64" else ""
    names = outer | _prefixes(element, kind)
    names |= {"LB_PARTS": "2" if kind[0] == "c" else "1"}
    names |= {f"LB_{k.upper()}_KERNEL": f"lb_{k}_kernel_{kind}" for k in MATRIX_KERNELS}

    def trsv(suffix: str, space: str) -> str:
        named = {"LB_NAME": f"lb_trsv_{kind}{suffix}", "LB_SPACE": space}
        return _renamed(_flatten("device/trsv.h", set()), names | named)

    header = [_renamed(element, names), "#if LB_DEVICE_PASS_", trsv("", ""), "#endif"]
    header += ["#ifdef LB_OPENCL", trsv("_global", "__global"), trsv("_local", "__local"), "#endif"]
    wanted = f"#if !defined(LB_OPENCL) || defined(LB_WANTS_{kind})"
    texts = (
        f"{wanted}\n{_renamed(k, names | _prefixes(k, kind))}\n#endif" for k in (solves, products)
    )
    return Texts("\n".join(header), *texts)


def _sum_kernels(bits: int, seen: set[str], outer: dict[str, str]) -> str:
    seen = seen | {"lastbit/reduction.h"}
    text = _joined(["sums", "softmax", "variance"], seen) + _only_in_cuda("weighted_sums", seen)
    names = outer | _prefixes(text, f"sum{bits}")
    names |= {f"LB_{k.upper()}_KERNEL_NAME": f"lb_{k}_kernel_f{bits}" for k in SUM_KERNELS}
    limbs = names["NARROW_LIMBS" if bits == 32 else "WIDE_LIMBS"]
    wanted = f"#if !defined(LB_OPENCL) || defined(LB_WANTS_f{bits})\n#define LB_SUM_LIMBS {limbs}"
    return f"{wanted}\n{_renamed(text, names)}\n#undef LB_SUM_LIMBS\n#endif"


def _one_precision(functions: list[Function], bits: int) -> Texts:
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
    real, cplx = (_one_type(kind, seen.copy(), names) for kind in (f"f{bits}", f"cf{bits}"))
    header = "\n".join([_renamed(text, names), real.header, cplx.header])
    solves = f"{real.solve_kernels}\n{cplx.solve_kernels}"
    products = f"{real.product_kernels}\n{cplx.product_kernels}"
    return Texts(header, solves, products, _sum_kernels(bits, seen, names))


def files(functions: list[Function]) -> dict[str, str]:
    single, double = (_one_precision(functions, bits) for bits in (32, 64))
    seen: set[str] = set()
    types = [f"lastbit/{name}.h" for name in ("narrow", "fp8", "selftest", "status")]
    types += ["device/complex_cast.h"]
    header = {
        "TYPES": "\n".join(_flatten(path, seen) for path in types),
        "DECLARATIONS": INCLUDE.sub("", headers.values(functions)),
        "F32": single.header,
        "F64": double.header,
    }
    language = {"LANGUAGE": _flatten("device/kernel_language.h", seen)}
    solves = {
        "LAUNCH": _flatten("device/launch.h", seen),
        "KERNELS": f"{single.solve_kernels}\n{double.solve_kernels}",
    }
    products = {
        "LAUNCH": _flatten("lastbit/reduction.h", seen.copy())
        + _flatten("device/product_launch.h", seen),
        "KERNELS": f"{single.product_kernels}\n{double.product_kernels}",
    }
    sums = {
        "LAUNCH": _flatten("device/sum_launch.h", seen),
        "KERNELS": f"{single.sum_kernels}\n{double.sum_kernels}",
    }
    texts = Texts(
        _filled("device.h.in", header),
        _filled("solve_kernels.h.in", language | solves),
        _filled("product_kernels.h.in", language | products),
        _filled("sum_kernels.h.in", language | sums),
    )
    return {
        "include/lastbit/device.h": texts.header,
        "device/solve_kernels.h": texts.solve_kernels,
        "device/product_kernels.h": texts.product_kernels,
        "device/sum_kernels.h": texts.sum_kernels,
        "device/header_text.inc": "\n".join([*c.string(texts.header), ""]),
        "device/solve_kernels_text.inc": "\n".join([*c.string(texts.solve_kernels), ""]),
        "device/product_kernels_text.inc": "\n".join([*c.string(texts.product_kernels), ""]),
        "device/sum_kernels_text.inc": "\n".join([*c.string(texts.sum_kernels), ""]),
    }
