"""Gives each routine of the BLAS its checks, and its Fortran and CBLAS names in both widths."""

from collections.abc import Iterator
from dataclasses import dataclass

from .. import c
from .rows import SIZES, Form, Parameter, Routine


@dataclass(frozen=True)
class Width:
    integer: str
    fortran: str  # the patterns of the names
    cblas: str
    alias: str  # reference LAPACK's name, where it differs from OpenBLAS's
    flag: str


WIDTHS = (
    Width("int", "{}_", "cblas_{}", "", ""),
    Width("int64_t", "{}_64_", "cblas_{}64_", "cblas_{}_64", "_64"),
)


def _declared(p: Parameter, integer: str = "int64_t") -> str:
    if p.access:
        return f"{'const ' * (p.access == '*')}{p.type.c} *{p.name}"
    return f"{'int' if p.is_option else integer if p.is_integer else p.type.c} {p.name}"


def _head(form: Form, name: str, *more: str) -> str:
    return f"{form.result} {c.call(name, [*map(_declared, form.parameters), *more])}"


def _fault(form: Form, p: Parameter) -> str:
    """The condition on which an argument is bad."""
    names = [other.name for other in form.parameters]
    if p.name.startswith("trans"):
        only = form.routine.complex_trans * (form.type.parts == 2)
        return f"{p.name} != LB_NO_TRANS && {p.name} != {only}" if only else f"!is_trans({p.name})"
    if p.is_option:
        return f"!is_{p.name}({p.name})"
    if p.name.startswith("ld"):
        least = getattr(form.routine, p.name)
        return f"{p.name} < 1 || {p.name} < {least}"
    if p.is_integer:
        return f"{p.name} < 0" if p.name in SIZES else f"{p.name} == 0"
    if p.is_number:
        return ""
    is_input = p.access == "*"
    sizes = "mnk" if is_input and "c" in names else "mn"  # any other k is the width of a band
    is_touched = [f"{size} > 0" for size in sizes if size in names]
    if is_input and "alpha" in names:
        alpha = form.parameters[names.index("alpha")].type
        is_touched += [f"scaling_by(&alpha, LB_TYPE_{alpha.name.upper()}) != BY_ZERO"]
    return " && ".join([f"!{p.name}", *is_touched])


def _checked(form: Form) -> str:
    faults = (_fault(form, p) for p in form.parameters)
    chain = [f"{fault} ? {i + 1} :" for i, fault in enumerate(faults) if fault]
    work = c.call(form.function, (p.name for p in form.parameters))
    report = f'lb_blas_report(caller, "{form.name}", bad)'
    body = ["const int bad =", *c.indented([*chain, "0;"])]
    if form.routine.result:
        body += [f"return bad ? -{report} : {work};"]
    else:
        body += ["if (bad)", f"    {report};", "else", f"    {work};"]
    return c.definition("OUT_OF_LINE " + _head(form, f"checked_{form.name}", "int caller"), body)


def _work(form: Form, arguments: list[str], caller: str) -> str:
    if form.is_checked:
        return c.call(f"checked_{form.name}", [*arguments, caller])
    return c.call(form.function, arguments)


def _exported(result: str, name: str, parameters: list[str], statement: str) -> str:
    return c.definition(f"LB_API {result} {c.call(name, parameters)}", [statement])


def _fortran(form: Form, width: Width) -> Iterator[str]:
    """Everything comes by address. The lengths of the options follow, and are of no use."""
    parameters, arguments = [], []
    for p in form.parameters:
        if p.name == "layout":
            arguments += ["LB_COL_MAJOR"]
        elif p.is_option:
            parameters += [f"const char *{p.name}"]
            arguments += [f"{'trans' if 'trans' in p.name else p.name}_of({p.name})"]
        elif p.access:
            parameters += [_declared(p)]
            arguments += [p.name]
        else:
            parameters += [f"const {width.integer if p.is_integer else p.type.c} *{p.name}"]
            arguments += [f"*{p.name}"]
    name, work = width.fortran.format(form.name), _work(form, arguments, "FORTRAN" + width.flag)
    result = form.result
    if result == "void":
        yield _exported(result, name, parameters, f"{work};")
        return
    if result == "int64_t":
        result, work = width.integer, f"({width.integer}){work}"
    if form.routine.result != "info":
        is_complex = result.startswith("lb_")
        returned = f"lb_native_{form.type.name}" if is_complex else result
        value = f"lb_native_from_{form.type.name}({work})" if is_complex else work
        yield _exported(returned, name, parameters, f"return {value};")
        name = width.fortran.format(f"{form.name}sub")  # as Netlib's CBLAS calls a function
    yield _exported("void", name, [*parameters, f"{result} *out"], f"*out = {work};")


def _cblas(form: Form, width: Width) -> Iterator[str]:
    """A complex number comes by address, and a complex result goes to one."""
    parameters, arguments = [], []
    for p in form.parameters:
        by_address = p.is_number and p.type.parts == 2
        parameters += [f"const {p.type.c} *{p.name}" if by_address else _declared(p, width.integer)]
        arguments += ["*" * by_address + p.name]
    name, result, work = form.name, form.result, _work(form, arguments, "CBLAS" + width.flag)
    if result.startswith("lb_"):
        name, parameters = f"{name}_sub", [*parameters, f"{result} *out"]
        result, statement = "void", f"*out = {work};"
    elif form.routine.result == "index":
        result, statement = "size_t", f"return (size_t)most({work} - 1, 0);"
    else:
        statement = "return " * (result != "void") + f"{work};"
    ours = width.cblas.format(name)
    yield _exported(result, ours, parameters, statement)
    if width.alias:
        alias = width.alias.format(name)
        yield f'LB_API __typeof__({ours}) {alias} __attribute__((alias("{ours}")));\n'


def declarations(routines: list[Routine]) -> str:
    heads = (f"{_head(form, form.function)};" for r in routines for form in r.forms())
    includes = ["<stdint.h>", "<lastbit/types.h>"]
    return "#pragma once\n\n" + c.source(includes, [*dict.fromkeys(heads), ""])


def definitions(routines: list[Routine]) -> str:
    parts = []
    for form in (form for r in routines for form in r.forms()):
        parts += [_checked(form)] if form.is_checked else []
        for width in WIDTHS:
            parts += _fortran(form, width)
            parts += _cblas(form, width) if form.routine.result != "info" else []
    return c.source(["blas/checks.h", "blas/errors.h", "blas/letters.h", "blas/routines.h"], parts)
