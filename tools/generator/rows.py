"""What the columns of the table of operations mean."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .registry import NARROW, TYPES

REAL, COMPLEX = (*NARROW, "f32", "f64"), ("cf32", "cf64")
WIDE = ("f32", "f64", *COMPLEX)
OPERAND = re.compile(r"(\w+)(\??)\(([\w,]*)\)(?::(\w+))?")


def _wide(t: str) -> str:
    return "f32" if t in NARROW else t


# The types that an operand may have, given the first operand's. The default comes first.
TYPE_RULES: dict[str, Callable[[str], tuple[str, ...]]] = {
    "same": lambda t: (t,),
    "wide": lambda t: (_wide(t),),
    "same_or_wide": lambda t: (t, _wide(t)),
    "rounded": lambda t: (t, *(COMPLEX if TYPES[t].parts == 2 else REAL)),
    "real": lambda t: (t.removeprefix("c"), *REAL),
    "complex": lambda t: (f"c{t}",),
    "part": lambda t: (t.removeprefix("c"),),
    "mask": lambda t: ("bool", t, "f32"),
    "i64": lambda t: ("i64",),
}


class Kernel(NamedTuple):
    """NAME_kernel in src/device/SOURCE.h, whose work-groups have so many threads."""

    name: str
    source: str
    threads: str
    only: tuple[str, ...] = ()  # the types that have it, if not all of its program's do


class Program(NamedTuple):
    """Kernels that are compiled together. They share src/device/LAUNCH.h with their plans."""

    name: str
    launch: str
    types: tuple[str, ...]
    kernels: tuple[Kernel, ...]


class Routine(NamedTuple):
    """A typed call with CBLAS's or LAPACKE's parameters, such as lb_gemv_f32."""

    name: str
    parameters: str
    summary: str
    storage: str = ""  # of A, if that is not full. Only the host has such a routine
    in_kernels: bool = False  # whether <lastbit/device.h> defines it too


class Operand(NamedTuple):
    name: str
    is_optional: bool
    core: tuple[str, ...]
    rule: str
    is_result: bool

    def types(self, first: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(TYPE_RULES[self.rule](first)))


class Operation(NamedTuple):
    number: int  # of LB_NAME, which is for ever
    name: str
    # Each operand has a question mark if it may be absent, its core dimensions, and one of
    # TYPE_RULES unless it has the first's type. The results follow the arrow.
    signature: str
    types: tuple[str, ...]  # of the first operand
    summary: str
    program: Program
    # Roughly one member's time, from its sizes and the `bytes` of an element of its first result.
    nanoseconds: str
    attributes: str = ""  # each is a real, an integer, a flag, or a factor of the results' type
    requires: str = ""  # of the sizes and the attributes, in C
    matrices: str = ""  # the operands that must lie by rows or by columns, as in BLAS
    updates: str = ""  # the results that are read first
    cuts: str = ""  # the dimensions that threads may share, each with its unit
    folds: bool = False  # whether work may grow along a cut, so threads take from both of its ends
    joins: str = ""  # a dimension whose entries are as independent as the members of a batch
    has_threads: bool = False  # whether its CPU kernel starts threads by itself
    shares_itself: bool = False  # whether it takes the whole problem, and a pool to share it among
    any_address: bool = False  # whether its CPU kernel takes operands that are not aligned
    family: str = ""  # the kernels' name, if several rows share them
    bound: float | None = None  # in ulps, for a result that no order of operations defines
    has_form: bool = False  # whether its cases need more than the row says: see cli/cases/form.h
    header: str = "products"  # which declares its routines
    routines: tuple[Routine, ...] = ()

    @property
    def constant(self) -> str:
        return f"LB_{self.name.upper()}"

    @property
    def operands(self) -> list[Operand]:
        return [
            Operand(name, bool(mark), tuple(core.split(",")) if core else (), rule or "same", k > 0)
            for k, side in enumerate(self.signature.split("->"))
            for name, mark, core, rule in OPERAND.findall(side)
        ]

    @property
    def dimensions(self) -> list[str]:
        return list(dict.fromkeys(name for o in self.operands for name in o.core))

    @property
    def attribute_kinds(self) -> dict[str, str]:
        return dict(word.split(":") for word in self.attributes.split())

    def bound_in(self, kind: str) -> float | None:
        """A 16-bit result is rounded from the f32 one."""
        return 0.501 if kind in NARROW and self.bound not in (None, 0.5) else self.bound
