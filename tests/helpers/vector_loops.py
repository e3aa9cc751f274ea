"""Builds tests/libm/vector_loops.c, with a loop for each function that is declared to vectorise."""

import re

from helpers.shell import BUILD, ROOT

ONE_OPERATION = ("add", "sub", "mul", "div", "fma", "sqrt")  # whose traps are true ones
MARKED = re.compile(r"LB_(?:MIXED_)?VECTOR_ (\w+) \(?([a-z]\w+)\)?\((.*?)\)")


def marked_in(header):
    """Each function's name, type, and the types of its arguments."""
    found = MARKED.findall((BUILD / "generated/include/lastbit" / header).read_text())
    types = {"long": "lb_i64"}
    return [
        (name, kind, [types.get(t := x.split()[0], t) for x in given.split(", ")])
        for kind, name, given in found
    ]


def build_loops(shell, *command, mixed=True):
    """Returns the names of the functions. `command` is a compiler with its flags and libraries."""
    lines, names = [], []
    for name, kind, given in marked_in("values.h") + marked_in("libm.h"):
        stem = name.removesuffix("f") if kind == "float" else name
        ours = name if name.startswith("lb_") else f"lb_{stem}_f{32 if kind == 'float' else 64}"
        arrays = [
            f"{place}_{t}" for place, t in zip(("first", "second", "third"), given, strict=False)
        ]
        if mixed or len(set(given)) == 1:
            may_trap = int(ours.split("_")[1] in ONE_OPERATION)
            lines.append(f"LOOP({name}, {ours}_array, {kind}, {may_trap}, {', '.join(arrays)})\n")
            names.append(name)
    shell.write("loops.inc", "".join(lines))
    source = ROOT / "tests/libm/vector_loops.c"
    shell.run(command[0], "-O3", "-I.", "-D__STDC_WANT_IEC_60559_FUNCS_EXT__", source, *command[1:])
    assert len(names) > 180
    return names


def vectorised(shell, letter, program="a.out"):
    """The functions whose vector forms of one kind a program calls."""
    return set(
        re.findall(
            rf"_ZGV{letter}N\d+v+_(?:__wrap_)?(\w+)", shell.run("readelf", "-Ws", program).stdout
        )
    )
