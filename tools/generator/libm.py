"""liblastbit_m: the C library's names for our functions, and the files that declare them."""

from collections.abc import Iterable
from dataclasses import dataclass

from . import c, exceptions, vector_abi
from .registry import ROOT, Function, Operand

# IEEE 754 fixes these functions' results, so the system's have our bits already. Most become one
# instruction, and some must follow the rounding mode.
LEFT_TO_THE_SYSTEM = """fma sqrt floor ceil trunc round rint ldexp fabs copysign fminimum_num
    fmaximum_num conj cproj * /"""

# C23 has these names, which glibc 2.36 lacks. A program may have its own functions of those names,
# so the header declares them only if asked to.
OF_C23 = ("sinpi", "cospi", "tanpi", "pown", "rsqrt")
OF_GNU = ("exp10",)

CLANG_VECTORISES = ("sin", "cos", "exp", "log", "pow")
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


def names(functions: list[Function]) -> list[Name]:
    wide = [f for f in functions if f.type.bits >= 32 and not f.is_conversion]
    found = [Name(f, f.name if f.name in OF_C23 else f.system or "*") for f in wide]
    return [name for name in found if name.stem not in LEFT_TO_THE_SYSTEM.split()]


def _c_type(o: Operand) -> str:
    if o.type.is_integer:
        return "long long"
    return ("float" if o.type.bits == 32 else "double") + " _Complex" * (o.type.parts == 2)


def _head(f: Function, name: str, suffix: str = "") -> str:
    parameters = [f"{_c_type(o)} {o.name}{suffix}" for o in f.inputs]
    if len(f.outputs) == 1:
        return f"{_c_type(f.outputs[0])} {c.call(name, parameters)}"
    return f"void {c.call(name, parameters + [o.pointer + o.name for o in f.outputs])}"


def _entries(name: Name) -> dict[str, list[str]]:
    """The heads of a name's C functions, each with what it does before our call."""
    f = name.f
    if name.stem == "lgamma":  # Neither calls the other, which might be the system's.
        sign, kind = f"sign_of_gamma_{f.type.name}(x)", f.type.c
        return {
            _head(f, name.text): [f"signgam = {sign};"],
            f"{kind} {name.text}_r({kind} x, int *sign)": [f"*sign = {sign};"],
        }
    if f.type.parts == 1:
        return {_head(f, name.text): []}
    conversions = [
        f"const {o.type.c} {o.name} = lb_{o.type.name}_from_native({o.name}_given);"
        for o in f.inputs
    ]
    return {_head(f, name.text, "_given"): conversions}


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

    test = f"LIKELY({exceptions.is_quiet(f)} && rounds_to_nearest())"
    value = f"{test} ? {c.call(f.symbol, passed)} : {c.call(f'{f.stem}_carefully', passed)}"
    if f.outputs[0].type.parts == 2:
        value = f"lb_native_from_{f.type.name}({value})"
    ending = f"return {value};" if returns else f"{value};"
    return [
        careful,
        *(
            c.definition(f"LB_API {head}", [*start, ending])
            for head, start in _entries(name).items()
        ),
    ]


def _vector(name: Name, builds: list[str]) -> list[str]:
    f, parts = name.f, []
    for form in vector_abi.forms_of(f, builds) if name.has_vector_forms else []:
        ours, theirs = (vector_abi.name_of(f, form, text) for text in (f.symbol, name.text))
        parts += [f"{vector_abi.head(f, form, ours)};\n"]
        parts += [
            c.definition(
                f"LB_API {vector_abi.head(f, form, theirs)}", [vector_abi.passing(f, form, ours)]
            )
        ]
    return [vector_abi.if_served("\n".join(parts))] if parts else []


def _filled(header: str, parts: dict[str, Iterable[str]]) -> str:
    text = (ROOT / f"include/lastbit/{header}.in").read_text(encoding="utf-8")
    for mark, lines in parts.items():
        text = text.replace(f"@{mark}@", "\n".join(lines))
    return text


def _declaration(name: Name, prefix: str = "") -> str:
    head = c.call(f"({prefix}{name.text})", map(_c_type, name.f.inputs))
    return f"{vector_abi.mark(name.f)}{name.f.type.c} {head} LB_NOEXCEPT_;"


def _macro(name: Name, prefix: str, argument: str) -> str:
    """`argument` is a pattern, in which x is a parameter."""
    parameters, kind = [f"lb_{o.name}_" for o in name.f.inputs], name.f.type
    passed = (argument.format(x=x, c=kind.c, name=kind.name) for x in parameters)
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
    hidden = "({c})({x}) + lb_minus_zero_{name}_"
    macros: dict[str, Iterable[str]] = {
        "FOR_CXX": (_macro(name, "__builtin_", "LB_UNSEEN_({x}, {name})") for name in standard),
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
                for part in _scalar(name) + _vector(name, builds)
            ),
        )
        for kind in ("f32", "f64", "cf32", "cf64")
    }
    builtins = " ".join(name.text for name in all_names if name.stem not in OF_C23)
    return (
        units
        | _headers(all_names)
        | {
            "include/lastbit/finclude/math-vector-fortran.h": _for_gfortran(all_names),
            "libm/builtins.cmake": f"set(libm_builtins {builtins})\n",
        }
    )
