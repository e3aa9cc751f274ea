"""The library's own headers, as texts for a compiler that cannot include them."""

import re
from decimal import Decimal
from functools import cache

from .registry import ROOT, SOURCES

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*|#pragma once", re.DOTALL)
INCLUDE = re.compile(r'^#include (?:"(.+)"|<(lastbit/.+)>)$', re.MULTILINE)
HEX_FLOAT = re.compile(r"\b0x[0-9a-f.]+p[-+]?\d+")


def in_decimal(literal: str) -> str:
    """The exact value of a hexadecimal literal, which C++ lacked before its 2017 edition."""
    return f"{Decimal(float.fromhex(literal)):e}"


@cache
def _read(path: str) -> str:
    """A file without its comments, and with decimal literals."""
    folder = ROOT / "include" if path.startswith("lastbit/") else SOURCES
    text = COMMENT.sub("", (folder / path).read_text(encoding="utf-8"))
    text = HEX_FLOAT.sub(lambda literal: in_decimal(literal[0]), text)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", text)).strip() + "\n"


def flattened(path: str, seen: set[str]) -> str:
    """A file's text, with each file that it includes put in once. `seen` gains their paths."""
    if path in seen:
        return ""
    seen.add(path)
    return INCLUDE.sub(lambda match: flattened(match[1] or match[2], seen), _read(path)).lstrip()


@cache
def closure(path: str) -> tuple[str, ...]:
    """The files that this one includes at any depth, each after those that it needs, and itself."""
    included = (ours or public for ours, public in INCLUDE.findall(_read(path)))
    return (*dict.fromkeys(file for each in included for file in closure(each)), path)


def mark(path: str) -> str:
    """The macro by which a program asks <lastbit/device.h> for a file's part."""
    return "LB_NEEDS_" + re.sub(r"\W", "_", path.removesuffix(".h"))
