"""The typed calls of the operations, such as lb_dot_f32_rows and lb_gemm_f32, for the host, OpenCL
and CUDA. Each puts its arguments in a structure, and passes that on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from . import c
from .registry import NARROW, ROOT, TYPES, Type
from .rows import Operation, Routine
from .table import OPERATIONS

INTEGER = Type("i64", "int64_t", 64, is_integer=True)
OPTION, SIZE = replace(INTEGER, c="int"), replace(INTEGER, c="size_t")
OPTIONS = ("layout", "side", "uplo", "trans", "transa", "transb", "diag")

BLAS = ["type", "layout", "side", "uplo", "trans", "transb", "diag", "is_vector", "storage"]
BLAS += ["m", "n", "k", "count", "alpha", "beta"]
BLAS += [f"{array}.{member}" for array in "abc" for member in ("data", "offset", "ld", "stride")]

# Where `struct blas` keeps a parameter. A vector's increment is its leading dimension.
ARRAYS = {"a": "a", "b": "b", "c": "c", "x": "b", "y": "c", "minor": "c", "minors": "c"}
MEMBERS = {"transa": "trans"} | {name: f"{array}.data" for name, array in ARRAYS.items()}
MEMBERS |= {f"{word}{name}": f"{ARRAYS[name]}.ld" for word in ("ld", "inc") for name in "abcxy"}
MEMBERS |= {f"stride_{name}": f"{ARRAYS[name]}.stride" for name in "abcxy"}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    pointer: str = ""  # for an array, the pattern of its type

    @property
    def c(self) -> str:
        return (self.pointer or "{} ").format(self.type.c)


READ, WRITTEN = "const {} *", "{} *"


@dataclass(frozen=True)
class Place:
    name: str
    prefix: str
    first: tuple[str, ...] = ()  # the parameters before the host's, and after them
    last: tuple[str, ...] = ()
    has_buffers: bool = False

    def declared(self, p: Parameter) -> str:
        is_buffer = self.has_buffers and p.pointer
        return f"cl_mem {p.name}, size_t {p.name}_offset" if is_buffer else p.c + p.name

    def passing(self, name: str, arguments: Iterable[str]) -> str:
        """A call of another of this place's functions."""
        events = ["wait_count, wait_list, event"] * bool(self.last)
        return c.call(name, [*(p.split()[-1] for p in self.first), *arguments, *events])


HOST = Place("host", "lb_")
OPENCL = Place("opencl", "lb_cl_", ("cl_command_queue queue",), ("LB_CL_EVENTS",), True)
CUDA = Place("cuda", "lb_cuda_", ("lb_cuda_stream stream",))


@dataclass(frozen=True)
class Call:
    """A function in each place, without the place's prefix."""

    row: Operation
    type: Type
    stem: str
    generic: str  # its name without a type, if it has one
    selector: str  # the array from which that name chooses
    summary: str
    parameters: tuple[Parameter, ...]
    returns_value: bool = False  # on the host, in place of the last parameter
    routine: Routine | None = None

    @property
    def header(self) -> str:
        return self.row.header if self.routine else "sums"

    def is_in(self, place: Place) -> bool:
        return place is HOST or not (self.routine and self.routine.storage)

    def head(self, place: Place, name: str = "") -> str:
        returns = self.returns_value and place is HOST
        parameters = map(place.declared, self.parameters[: -1 if returns else None])
        returned = self.parameters[-1].type.c if returns else "lb_status"
        parameters_text = [*place.first, *parameters, *place.last]
        return f"{returned} {c.call(name or place.prefix + self.stem, parameters_text)}"


def _sums(row: Operation) -> Iterator[Call]:
    """A vector, and the rows or the columns of a matrix. The variances and cumsum have none."""
    *inputs, out = row.operands
    is_rounded = row.bound == 0.5
    promise = "correctly rounded" if is_rounded else f"within {row.bound} ulp"
    for kind in () if row.attributes or row.name == "cumsum" else row.types:
        if row.name == "dotc" and TYPES[kind].parts == 1:
            continue
        for result in [out.types(kind)[0]] + ["f32"] * (kind in NARROW and is_rounded):
            for form in ("", "_rows", "_columns")[: 2 + is_rounded]:
                arrays = ("ab" if form else "xy")[: len(inputs)]
                found = [Parameter(name, SIZE) for name in (("rows", "columns") if form else "n")]
                for name in arrays:
                    found += [Parameter(name, TYPES[kind], READ)]
                    found += [Parameter(f"ld{name}", SIZE)] * bool(form)
                found += [Parameter("out", TYPES[result], WRITTEN)]
                found += [Parameter("ldout", SIZE)] * bool(form and out.core)
                widens = kind in NARROW and result != kind
                yield Call(
                    row,
                    TYPES[kind],
                    f"{row.name}_{kind}{'_to_f32' * widens}{form}",
                    "" if widens else row.name + form,
                    arrays[0],
                    f"{row.name}: {row.summary}; {promise}",
                    tuple(found),
                    returns_value=not form and not out.core,
                )


def _routines(row: Operation) -> Iterator[Call]:
    for routine in row.routines:
        names = routine.parameters.split()
        arrays = dict(zip((n for n in names if n in ARRAYS), row.operands, strict=True))
        for kind in row.types:
            types = dict.fromkeys(OPTIONS, OPTION)
            types |= dict.fromkeys(("alpha", "beta"), TYPES[row.operands[-1].types(kind)[0]])
            types |= {n: TYPES[o.types(kind)[0]] for n, o in arrays.items() if o.rule != "i64"}
            pointers = {n: WRITTEN if o.is_result else READ for n, o in arrays.items()}
            parameters = (Parameter(n, types.get(n, INTEGER), pointers.get(n, "")) for n in names)
            selector = next((n for n, o in arrays.items() if o.name == row.updates), "a")
            stem, summary = f"{routine.name}_{kind}", routine.summary
            yield Call(
                row,
                TYPES[kind],
                stem,
                routine.name,
                selector,
                summary,
                (*parameters,),
                False,
                routine,
            )


def _initialised(variable: str, fields: dict[str, str]) -> list[str]:
    return [f"{variable} = {{", *c.indented(f".{k} = {v}," for k, v in fields.items()), "};"]


def _sum_body(call: Call, place: Place) -> list[str]:
    names = [p.name for p in call.parameters]
    *inputs, out = (p for p in call.parameters if p.pointer)
    lines, n, strides = "1", "n", "{{0, 1}}"
    if call.stem.endswith("_rows"):
        lines, n, strides = "rows", "columns", "{{(lb_i64)ld{}, 1}}"
    if call.stem.endswith("_columns"):
        lines, n, strides = "columns", "rows", "{{1, (lb_i64)ld{}}}"
    fields = {
        "operation": call.row.constant,
        "type": f"LB_TYPE_{call.type.name.upper()}",
        "result_type": f"LB_TYPE_{out.type.name.upper()}",
        "lines": f"(lb_i64){lines}",
        "n": f"(lb_i64){n}",
        **{key: strides.format(p.name) for key, p in zip("xy", inputs, strict=False)},
        "out": strides.format("out") if call.row.operands[-1].core else "{1, 0}",
    }
    narrow = [
        "(ldb && ldb < columns)" if name == "ldb" else f"{name} < columns"
        for name in names
        if name.startswith("ld")
    ]
    refusal = "LB_BAD_LEADING_DIMENSION"
    refusal = refusal if place is HOST else f"{place.prefix}noted({refusal})"
    body = [f"if ({' || '.join(narrow)})", f"    return {refusal};"] if narrow else []
    body += _initialised("const lb_reduction r", fields)

    given, absent = ("{0}, {0}_offset", "NULL, 0") if place.has_buffers else ("{}", "NULL")
    arrays = [*(given.format(p.name) for p in inputs), absent][:2]
    reduce = place.passing(f"{place.prefix}reduce", ["&r", *arrays, given.format("out")])
    if not (call.returns_value and place is HOST):
        return [*body, f"return {reduce};"]
    body += [f"{out.type.c} out[1];", f"if ({reduce} != LB_SUCCESS)"]
    return [*body, "    memset(out, 0xff, sizeof out); /* a NaN */", "return *out;"]


def _routine_body(call: Call, routine: Routine, place: Place) -> list[str]:
    """Every member is named, or GCC would first clear the structure, which a small call notices."""
    fields = dict.fromkeys(BLAS, "0") | {"type": f"LB_TYPE_{call.type.name.upper()}", "count": "1"}
    fields |= {"is_vector": "true"} if "x" in routine.parameters.split() else {}
    fields |= {"storage": routine.storage} if routine.storage else {}
    for p in call.parameters:
        value = "&" * (p.name in ("alpha", "beta")) + "(void *)" * bool(p.pointer) + p.name
        fields[MEMBERS.get(p.name, p.name)] = value
        if p.pointer and place.has_buffers:
            fields[f"{ARRAYS[p.name]}.offset"] = f"(int64_t){p.name}_offset"
    run = place.passing(f"lb_blas_{call.row.name}" if place is HOST else call.row.name, ["&r"])
    return [*_initialised("const struct blas r", fields), f"return {run};"]


def _device_front(row: Operation, place: Place) -> str:
    """What a row's routines share on a device."""
    head = c.call(
        f"OUT_OF_LINE lb_status {row.name}", [*place.first, "const struct blas *r", *place.last]
    )
    checked = f"{row.name}_from_blas(r, &p.{row.name})"
    solve = place.passing(f"{place.prefix}perform", [checked, "&p"])
    return c.definition(
        head, [f"struct problem p = {{.operation = {row.constant}}};", f"return {solve};"]
    )


def _definitions(calls: list[Call], place: Place, includes: list[str]) -> str:
    rows = dict.fromkeys(k.row for k in calls if k.routine and place is not HOST)
    bodies = (
        _routine_body(k, k.routine, place) if k.routine else _sum_body(k, place) for k in calls
    )
    functions = map(c.definition, (k.head(place) for k in calls), bodies)
    return c.source(includes, [*(_device_front(row, place) for row in rows), *functions])


def _declarations(calls: list[Call], place: Place) -> str:
    def declared(k: Call) -> str:
        in_kernels = place is HOST and k.routine and k.routine.in_kernels
        return f"{'LB_VALUE_API' if in_kernels else 'LB_API'} {k.head(place)};"

    return c.with_c_linkage(
        "\n".join([f"/* {summary}. */", *map(declared, group), ""])
        for summary, group in groupby(calls, lambda k: k.summary)
    )


def _wrapper(call: Call, name: str, cast: str = "") -> str:
    """The call under another name, and with a cast on the language's own complex types. Its
    parameters have names that no macro of the user's has."""
    seen, passed = [], []
    for ours in call.parameters:
        value, kind = f"lb_{ours.name}_", ours.type
        if cast and kind.parts == 2:
            kind = replace(kind, c=f"lb_native_{kind.name}")
        seen += [replace(ours, name=value, type=kind)]
        if kind != ours.type:
            from_native = f"lb_{kind.name}_from_native({value})"
            value = cast.format(ours.c, value) if ours.pointer else from_native
        passed += [value]
    value = c.call(f"lb_{call.stem}", passed[: -1 if call.returns_value else None])
    if call.returns_value and seen[-1].type != call.parameters[-1].type:
        value = f"lb_native_from_{seen[-1].type.name}({value})"
    return f"inline {replace(call, parameters=(*seen,)).head(HOST, name)} {{ return {value}; }}"


def _generic_names(calls: list[Call]) -> dict[str, str]:
    """C++'s overloads and C's macros, for the names that choose by an array's type."""
    overloads, macros = [], []
    for name in dict.fromkeys(k.generic for k in calls if k.generic):
        family, cases = [k for k in calls if k.generic == name], []
        for k in family:
            overloads += [_wrapper(k, f"lb_{name}")]
            cases += [f"{k.type.c}: lb_{k.stem}"]
            if k.type.parts == 2:
                overloads += [_wrapper(k, f"lb_{name}", "reinterpret_cast<{}>({})")]
                macros += ["static " + _wrapper(k, f"lb_{k.stem}_native", "({}){}")]
                cases += [f"lb_native_{k.type.name}: lb_{k.stem}_native"]
        first = family[0]
        names = [p.name for p in first.parameters[: -1 if first.returns_value else None]]
        choice = f"_Generic(*({first.selector}), \\\n    " + ", \\\n    ".join(cases) + ")"
        macros += [f"#define {c.call(f'lb_{name}', names)} {c.call(choice, names)}\n"]
    return {"OVERLOADS": "\n".join(overloads), "MACROS": "\n".join(macros)}


def files() -> dict[str, str]:
    every = [k for row in OPERATIONS for k in (_sums if row.family else _routines)(row)]
    fronts = ["product/arguments.h", "solve/arguments.h", "solve/factor.h"]
    found = {}
    for header in dict.fromkeys(k.header for k in every):
        calls, path = [k for k in every if k.header == header], f"include/lastbit/{header}.h"
        parts = _generic_names(calls) | {"DECLARATIONS": _declarations(calls, HOST)}
        found[path] = c.filled(ROOT / f"{path}.in", **parts)
        includes = ["<string.h>", *fronts, "solve/entries.h"]
        found[f"entries/host_{header}.c"] = _definitions(calls, HOST, includes)
        for place in (OPENCL, CUDA):
            declarations = _declarations([k for k in calls if k.is_in(place)], place)
            if header == "solve":
                path = f"include/lastbit/{place.name}_base.h"
                found[path] = c.filled(ROOT / f"{path}.in", DECLARATIONS=declarations)
            else:
                path = f"include/lastbit/{place.name}_{header}.h"
                found[path] = c.device_header(place.name, header, declarations)
    for place in (OPENCL, CUDA):
        calls, includes = (
            [k for k in every if k.is_in(place)],
            [f"{place.name}/operations.h", *fronts],
        )
        found[f"entries/{place.name}.c"] = _definitions(calls, place, includes)
    return found
