"""liblastbit_m: the C library's names for our functions, and the files that declare them.

A linker binds a standard name to whichever library comes first. So on ELF each function is also
__wrap_NAME, which only we have, and a program's calls are sent there by the linker's --wrap.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from . import c, exceptions, vector_abi
from .registry import ROOT, Function, Operand

# IEEE 754 fixes these functions' results, so the system's have our bits already. Most become one
# instruction, and some must follow the rounding mode.
LEFT_TO_THE_SYSTEM = """fma sqrt floor ceil trunc round rint ldexp fabs copysign fminimum_num
    fmaximum_num conj cproj * /"""

# C23 has these names, which glibc 2.36 lacks. A program may have its own functions of those names,
# so the header declares them only if asked to, and they are renamed by it and not by the linker.
OF_C23 = ("sinpi", "cospi", "tanpi", "pown", "rsqrt")
OF_GNU = ("exp10",)

CLANG_VECTORISES = ("sin", "cos", "exp", "log", "pow")
# Fortran may pass these as arguments. libgfortran's copies would call whichever library came first.
FORTRAN_PASSES = """exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
    cabs csqrt cexp clog csin ccos"""
UNDERFLOWS = ("inexact", "exp2", "power")  # in the registry's column: a zero result is an underflow


@dataclass(frozen=True)
class Name:
    f: Function
    stem: str  # its name in double precision

    @property
    def text(self) -> str:
        return self.stem + "f" * (self.f.bits == 32)

    @property
    def has_vector_forms(self) -> bool:
        """lgamma also sets signgam."""
        return vector_abi.is_served(self.f) and self.stem != "lgamma"

    @property
    def in_libgfortran(self) -> str | None:
        if self.stem not in FORTRAN_PASSES.split():
            return None
        kind = "rc"[self.f.type.parts - 1] + str(self.f.bits // 8)
        return f"_gfortran_specific__{self.f.name}_{kind}"


def names(functions: list[Function]) -> list[Name]:
    wide = [f for f in functions if f.type.bits >= 32 and not f.is_conversion]
    found = [Name(f, f.name if f.name in OF_C23 else f.system or "*") for f in wide]
    return [name for name in found if name.stem not in LEFT_TO_THE_SYSTEM.split()]


def _c_type(o: Operand) -> str:
    if o.type.is_integer:
        return "long long"
    return ("float" if o.type.bits == 32 else "double") + " _Complex" * (o.type.parts == 2)


@dataclass(frozen=True)
class Entry:
    """One of a name's C functions, with what it does before our call."""

    symbol: str
    parameters: list[str]
    start: list[str]

    def head(self, f: Function, prefix: str = "") -> str:
        result = _c_type(f.outputs[0]) if len(f.outputs) == 1 else "void"
        return f"{result} {c.call(prefix + self.symbol, self.parameters)}"


def _alias(head: str, of: str) -> str:
    return f'LB_API {head} __attribute__((alias("{of}")));\n'


def _entries(name: Name) -> list[Entry]:
    f, is_complex = name.f, name.f.type.parts == 2
    parameters = [f"{_c_type(o)} {o.name}{'_given' * is_complex}" for o in f.inputs]
    parameters += [o.pointer + o.name for o in f.outputs if len(f.outputs) > 1]
    if name.stem == "lgamma":  # Neither calls the other, which might be the system's.
        sign = f"sign_of_gamma_{f.type.name}(x)"
        return [
            Entry(name.text, parameters, [f"signgam = {sign};"]),
            Entry(f"{name.text}_r", [*parameters, "int *sign"], [f"*sign = {sign};"]),
        ]
    conversions = [
        f"const {o.type.c} {o.name} = lb_{o.type.name}_from_native({o.name}_given);"
        for o in f.inputs * is_complex
    ]
    return [Entry(name.text, parameters, conversions)]


def _scalar(name: Name) -> list[str]:
    """A quiet argument needs no more than our call."""
    f, returns = name.f, len(name.f.outputs) == 1
    places = [f"*{o.name}" if o.is_result and not returns else o.name for o in f.operands]
    passed = [o.name for o in (f.inputs if returns else f.operands)]
    statements, outcome = exceptions.held_call(f, places)
    body = [*statements, f"set_errno({outcome}, {str(f.tiny in UNDERFLOWS).lower()});"]
    if returns:
        body = [f"{f.outputs[0].type.c} out;", *body, "return out;"]
    careful = c.definition(f"OUT_OF_LINE {c.value_head(f, f'{f.stem}_carefully')}", body)

    test = f"LIKELY({exceptions.is_quiet(f)})"
    value = f"{test} ? {c.call(f.symbol, passed)} : {c.call(f'{f.stem}_carefully', passed)}"
    if f.outputs[0].type.parts == 2:
        value = f"lb_native_from_{f.type.name}({value})"
    ending = f"return {value};" if returns else f"{value};"
    entries = (c.definition(f"LB_API {e.head(f)}", [*e.start, ending]) for e in _entries(name))
    return [careful, *entries]


def _wrapped(name: Name) -> list[str]:
    """The scalar functions that --wrap leads to."""
    f = name.f
    parts = [_alias(e.head(f, "__wrap_"), e.symbol) for e in _entries(name)]
    if name.in_libgfortran:
        parameters = [f"const {_c_type(o)} *{o.name}" for o in f.inputs]
        head = f"{_c_type(f.outputs[0])} {c.call(f'__wrap_{name.in_libgfortran}', parameters)}"
        value = c.call(f"__wrap_{name.text}", [f"*{o.name}" for o in f.inputs])
        parts += [c.definition(f"LB_API {head}", [f"return {value};"])]
    return [vector_abi.reserved_if("defined(__ELF__)", "".join(parts))]


def _to_wrap(name: Name, builds: list[str]) -> list[str]:
    """We have no forms for SVE, so a call of one fails to link, and does not reach glibc's."""
    f, symbols = name.f, [e.symbol for e in _entries(name)]
    if name.has_vector_forms:
        symbols += [
            vector_abi.name_of(f, form, name.text) for form in vector_abi.forms_of(f, builds)
        ]
        symbols += [f"_ZGVsMx{'v' * len(f.inputs)}_{name.text}"] * ("neon" in builds)
    return symbols + ([name.in_libgfortran] if name.in_libgfortran else [])


def _vector(name: Name, builds: list[str]) -> list[str]:
    f, parts = name.f, []
    for form in vector_abi.forms_of(f, builds) if name.has_vector_forms else []:
        ours, theirs = (vector_abi.name_of(f, form, text) for text in (f.symbol, name.text))
        parts += [f"{vector_abi.head(f, form, ours)};\n"]
        head = vector_abi.head(f, form, theirs)
        parts += [c.definition(f"LB_API {head}", [vector_abi.passing(f, form, ours)])]
        labelled = vector_abi.name_of(f, form, f"__wrap_{name.text}")
        wrapped = labelled if name.stem in OF_C23 else f"__wrap_{theirs}"
        parts += [_alias(vector_abi.head(f, form, wrapped), theirs)]
    return [vector_abi.if_served("\n".join(parts))] if parts else []


def _filled(header: str, parts: dict[str, Iterable[str]]) -> str:
    joined = {mark: "\n".join(lines) for mark, lines in parts.items()}
    return c.filled(ROOT / f"include/lastbit/{header}.in", **joined)


def _declaration(name: Name, prefix: str = "") -> str:
    head = c.call(f"({prefix}{name.text})", map(_c_type, name.f.inputs))
    label = f" LB_WRAPPED_({name.text})" * (name.stem in OF_C23)
    return f"{vector_abi.mark(name.f)}{name.f.type.c} {head} LB_NOEXCEPT_{label};"


def _macro(name: Name, prefix: str, argument: str) -> str:
    """`argument` is a pattern, in which x is a parameter."""
    parameters, kind = [f"lb_{o.name}_" for o in name.f.inputs], name.f.type
    passed = (argument.format(x=x, c=kind.c, bits=name.f.bits) for x in parameters)
    builtin = c.call(f"__builtin_{name.text}", passed)
    return f"#define {c.call(prefix + name.text, parameters)} {builtin}"


def _headers(all_names: list[Name]) -> dict[str, str]:
    served = [name for name in all_names if name.has_vector_forms]
    standard = [name for name in served if name.stem not in OF_C23 + OF_GNU]
    declarations: dict[str, Iterable[str]] = {
        "STANDARD": map(_declaration, standard),
        "GNU": (_declaration(name) for name in served if name.stem in OF_GNU),
        "C23": (_declaration(name) for name in served if name.stem in OF_C23),
        "BUILTINS": (_declaration(name, "__builtin_") for name in standard),
    }
    hidden = "({c})({x}) * LB_UNSEEN_ONE_({bits})"
    in_cxx = [n for n in all_names if n.stem not in OF_C23 and len(n.f.outputs) == 1]
    macros: dict[str, Iterable[str]] = {
        "FOR_CXX": (_macro(name, "__builtin_", "LB_UNSEEN_({x}, {bits})") for name in in_cxx),
        "FOR_CLANG": (_macro(name, "", hidden) for name in served if name.stem in CLANG_VECTORISES),
    }
    return {
        "include/lastbit/libm.h": _filled("libm.h", declarations),
        "include/lastbit/libm_builtins.h": _filled("libm_builtins.h", macros),
    }


def _for_gfortran(all_names: list[Name]) -> str:
    served = [n.text for n in all_names if n.has_vector_forms and n.stem not in OF_C23]
    return "".join(f"!GCC$ builtin ({name}) attributes simd (notinbranch)\n" for name in served)


def files(functions: list[Function], builds: list[str]) -> dict[str, str]:
    all_names = names(functions)
    units = {
        f"libm/{kind}.c": c.source(
            ["libm/contract.h"],
            (
                part
                for name in all_names
                if name.f.type.name == kind
                for part in _scalar(name) + _wrapped(name) + _vector(name, builds)
            ),
        )
        for kind in ("f32", "f64", "cf32", "cf64")
    }
    reserved = [name for name in all_names if name.stem not in OF_C23]
    lists = {
        "libm_builtins": [name.text for name in reserved],
        "libm_symbols": [symbol for name in reserved for symbol in _to_wrap(name, builds)],
    }
    return (
        units
        | _headers(all_names)
        | {
            "include/lastbit/finclude/math-vector-fortran.h": _for_gfortran(all_names),
            "libm/names.cmake": "".join(f"set({k} {' '.join(v)})\n" for k, v in lists.items()),
        }
    )
