"""The device libraries' own kernels, which follow <lastbit/device.h>: a text for each program of
the table and each of its types, and the lists by which a launcher finds a kernel."""

import json
from collections.abc import Iterator

from . import c, device
from .registry import TYPES, Function
from .rows import Kernel, Program
from .table import OPERATIONS

PROGRAMS = list(dict.fromkeys(row.program for row in OPERATIONS))
KERNELS = [k for program in PROGRAMS for k in program.kernels]


def _kernels(program: Program, kind: str) -> list[Kernel]:
    return [k for k in program.kernels if not k.only or kind in k.only]


def _instances(program: Program) -> Iterator[tuple[Kernel, str]]:
    return ((k, kind) for kind in program.types for k in _kernels(program, kind))


def _constant(k: Kernel) -> str:
    return f"{k.name.upper()}_KERNEL"


def _symbol(k: Kernel, kind: str) -> str:
    return f"lb_{k.name}_kernel_{kind}"


def _slot(k: Kernel, kind: str) -> str:
    return f"[{_constant(k)}][LB_TYPE_{kind.upper()}]"


def _texts(program: Program, scopes: dict[str, device.Scope]) -> dict[str, str]:
    def text(kind: str) -> str:
        kernels = _kernels(program, kind)
        names = {f"{k.name}_kernel": _symbol(k, kind) for k in kernels}
        sources = [f"device/{k.source}.h" for k in kernels]
        return scopes[kind].extended(sources, f"{program.name}_{kind}", names)

    return {kind: text(kind) for kind in program.types}


def _cuda(program: Program, texts: dict[str, str]) -> str:
    returns = (
        f"if (kernel == {_constant(k)} && type == LB_TYPE_{kind.upper()})\n"
        f"    return reinterpret_cast<const void *>({_symbol(k, kind)});"
        for k, kind in _instances(program)
    )
    head = f'extern "C" const void *lb_cuda_{program.name}_kernel(enum kernel kernel, int type)'
    includes = ["<lastbit/device.h>", "device/kernel_language.h", "device/kernels.h"]
    return c.source(includes, [*texts.values(), c.definition(head, [*returns, "return nullptr;"])])


def _cuda_list() -> str:
    heads = (f"kernel_finder lb_cuda_{p.name}_kernel;" for p in PROGRAMS)
    finders = (f"[{_constant(k)}] = lb_cuda_{p.name}_kernel," for p in PROGRAMS for k in p.kernels)
    lines = [*heads, "static kernel_finder *const finders[] = {", *c.indented(finders), "};\n"]
    return "\n".join(lines)


def _opencl_list(texts: dict[Program, dict[str, str]]) -> str:
    lines, recipes = [], []
    for program in PROGRAMS:
        shared = device.shared_text(["device/kernel_language.h", f"device/{program.launch}.h"])
        for name, text in {"shared": shared, **texts[program]}.items():
            lines += [f"static const char {program.name}_{name}[] =", *c.string(text), ";"]
        for k, kind in _instances(program):
            bits = TYPES[kind].bits
            fields = [
                json.dumps(_symbol(k, kind)),
                f"{{{program.name}_shared, {program.name}_{kind}}}",
            ]
            fields += [str(bits), k.threads, json.dumps(f"#define LB_ONLY_BITS_ {bits}\n")]
            recipes += [f"{_slot(k, kind)} = {{{', '.join(fields)}}},"]
    lines += [
        "static const struct recipe recipes[][LB_TYPE_CF64 + 1] = {",
        *c.indented(recipes),
        "};\n",
    ]
    return "\n".join(lines)


def _header() -> str:
    threads = ", ".join(k.threads for k in KERNELS)
    return "#pragma once\n\n" + c.source(
        (f"device/{launch}.h" for launch in dict.fromkeys(p.launch for p in PROGRAMS)),
        [
            f"enum kernel {{ {', '.join(map(_constant, KERNELS))} }};\n",
            c.definition(
                "static inline unsigned threads_of(enum kernel kernel)",
                [f"static const unsigned threads[] = {{{threads}}};", "return threads[kernel];"],
            ),
        ],
    )


def files(functions: list[Function]) -> dict[str, str]:
    scopes = device.scopes(functions)
    texts = {program: _texts(program, scopes) for program in PROGRAMS}
    return {
        "device/kernels.h": _header(),
        "opencl/recipes.inc": _opencl_list(texts),
        "cuda/finders.inc": _cuda_list(),
        **{f"cuda/kernels/{p.name}.cu": _cuda(p, texts[p]) for p in PROGRAMS},
    }
