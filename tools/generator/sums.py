"""The named calls of the sums, such as lb_dot_f32_rows, for the host, OpenCL and CUDA. Each fills
in an lb_reduction, and passes it to its library's general call."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from . import c
from .records import Record
from .registry import NARROW, ROOT, TYPES, Type

REAL, COMPLEX = (*NARROW, "f32", "f64"), ("cf32", "cf64")


@dataclass(frozen=True)
class Operation:
    name: str
    types: tuple[str, ...]
    summary: str
    bound: float = 0.5  # in ulps; src/sums/softmax_formulas.h derives the others

    @property
    def is_rounded(self) -> bool:
        return self.bound == 0.5

    @property
    def keeps_length(self) -> bool:
        return self.name.endswith("softmax")

    def bound_in(self, kind: str) -> float:
        """A 16-bit result is rounded from the f32 one."""
        return 0.501 if kind in NARROW and not self.is_rounded else self.bound


OPERATIONS = (
    Operation("sum", REAL + COMPLEX, "the sum of x[i]"),
    Operation("mean", REAL + COMPLEX, "that sum over n"),
    Operation("norm", REAL + COMPLEX, "the square root of the sum of |x[i]|^2"),
    Operation("dot", REAL + COMPLEX, "the sum of x[i] y[i]"),
    Operation("dotc", COMPLEX, "the sum of conj(x[i]) y[i]"),
    Operation("logsumexp", REAL, "the logarithm of the sum of e^x[i]", 6.5),
    Operation("softmax", REAL, "each e^x[i] over the sum of them all", 7.5),
    Operation("log_softmax", REAL, "the logarithm of each softmax entry", 6.5),
)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type | None = None  # of an array's elements; a size has none

    @property
    def pointer(self) -> str:
        assert self.type
        return f"{'const ' * (self.name != 'out')}{self.type.c} *"

    @property
    def declared(self) -> str:
        return self.pointer + self.name if self.type else f"size_t {self.name}"


@dataclass(frozen=True)
class Call:
    operation: Operation
    type: Type
    result: Type
    form: str  # "", "_rows" or "_columns"

    @property
    def widens(self) -> bool:
        return self.result.bits != self.type.bits

    @property
    def stem(self) -> str:
        return f"{self.operation.name}_{self.type.name}{'_to_f32' * self.widens}{self.form}"

    @property
    def inputs(self) -> list[str]:
        return list("ab" if self.form else "xy")[: 1 + self.operation.name.startswith("dot")]

    @property
    def returns_value(self) -> bool:
        """On the host."""
        return not self.form and not self.operation.keeps_length

    @property
    def parameters(self) -> list[Parameter]:
        found = [Parameter("rows"), Parameter("columns")] if self.form else [Parameter("n")]
        for name in self.inputs:
            found += [Parameter(name, self.type)] + [Parameter(f"ld{name}")] * bool(self.form)
        has_ldout = bool(self.form) and self.operation.keeps_length
        return [*found, Parameter("out", self.result)] + [Parameter("ldout")] * has_ldout

    @property
    def host_parameters(self) -> list[Parameter]:
        return self.parameters[:-1] if self.returns_value else self.parameters

    def body(self, refusal: str) -> list[str]:
        """Checks the leading dimensions, and defines `r`."""
        lines, n = {"": ("1", "n"), "_rows": ("rows", "columns")}.get(
            self.form, ("columns", "rows")
        )
        strides = {"": "{{0, 1}}", "_rows": "{{(lb_i64){}, 1}}", "_columns": "{{1, (lb_i64){}}}"}
        fields = {
            "operation": f"LB_{self.operation.name.upper()}",
            "type": f"LB_TYPE_{self.type.name.upper()}",
            "result_type": f"LB_TYPE_{self.result.name.upper()}",
            "lines": f"(lb_i64){lines}",
            "n": f"(lb_i64){n}",
            **{
                key: strides[self.form].format(f"ld{name}")
                for key, name in zip("xy", self.inputs, strict=False)
            },
            "out": strides[self.form].format("ldout") if self.operation.keeps_length else "{1, 0}",
        }
        narrow = [
            "(ldb && ldb < columns)" if p.name == "ldb" else f"{p.name} < columns"
            for p in self.parameters
            if p.name.startswith("ld")
        ]
        check = [f"if ({' || '.join(narrow)})", f"    return {refusal};"] if narrow else []
        initialisers = c.indented(f".{key} = {value}," for key, value in fields.items())
        return [*check, "const lb_reduction r = {", *initialisers, "};"]

    def arrays(self, pattern: str, absent: str) -> list[str]:
        names = [*[*self.inputs, ""][:2], "out"]
        return [pattern.format(name) if name else absent for name in names]


def _calls() -> Iterator[Call]:
    for operation in OPERATIONS:
        for name in operation.types:
            results = [name.removeprefix("c") if operation.name == "norm" else name]
            results += ["f32"] * (name in NARROW and operation.is_rounded)
            for result in results:
                for form in ("", "_rows", "_columns")[: 2 + operation.is_rounded]:
                    yield Call(operation, TYPES[name], TYPES[result], form)


def _host_head(call: Call, name: str = "", hidden: bool = False) -> str:
    """Hidden parameters have names that no macro of the user's has."""
    returned = call.result.c if call.returns_value else "lb_status"
    parameters = (
        p.declared.removesuffix(p.name) + (f"lb_{p.name}_" if hidden else p.name)
        for p in call.host_parameters
    )
    return f"{returned} {c.call(name or f'lb_{call.stem}', parameters)}"


def _host(call: Call) -> str:
    body = call.body("LB_BAD_LEADING_DIMENSION")
    reduce = c.call("lb_reduce", ["&r", *call.arrays("{}", "NULL")])
    if not call.returns_value:
        return c.definition(_host_head(call), [*body, f"return {reduce};"])
    body += [f"{call.result.c} out[1];", f"if ({reduce} != LB_SUCCESS)"]
    body += ["    memset(out, 0xff, sizeof out); /* a NaN */", "return *out;"]
    return c.definition(_host_head(call), body)


def _opencl_head(call: Call) -> str:
    parameters = (
        f"cl_mem {p.name}, size_t {p.name}_offset" if p.type else p.declared
        for p in call.parameters
    )
    name = f"lb_status lb_cl_{call.stem}"
    return c.call(name, ["cl_command_queue queue", *parameters, "LB_CL_EVENTS"])


def _opencl(call: Call) -> str:
    arguments = ["queue, &r", *call.arrays("{0}, {0}_offset", "NULL, 0")]
    reduce = c.call("lb_cl_reduce", [*arguments, "wait_count, wait_list, event"])
    body = call.body("lb_cl_noted(LB_BAD_LEADING_DIMENSION)")
    return c.definition(_opencl_head(call), [*body, f"return {reduce};"])


def _cuda_head(call: Call) -> str:
    parameters = (p.declared for p in call.parameters)
    return c.call(f"lb_status lb_cuda_{call.stem}", ["lb_cuda_stream stream", *parameters])


def _cuda(call: Call) -> str:
    reduce = c.call("lb_cuda_reduce", ["stream, &r", *call.arrays("{}", "NULL")])
    body = call.body("lb_cuda_noted(LB_BAD_LEADING_DIMENSION)")
    return c.definition(_cuda_head(call), [*body, f"return {reduce};"])


def _declarations(heads: dict[Call, str]) -> str:
    parts = []
    for operation, calls in groupby(heads, lambda call: call.operation):
        promise = "correctly rounded" if operation.is_rounded else f"within {operation.bound} ulp"
        lines = (f"LB_API {heads[call]};" for call in calls)
        parts += [
            "\n".join([f"/* {operation.name}: {operation.summary}; {promise}. */", *lines, ""])
        ]
    return c.with_c_linkage(parts)


def _native(t: Type) -> Type:
    return replace(t, c=f"lb_native_{t.name}") if t.parts == 2 else t


def _wrapper(call: Call, name: str, native: bool, cast: str) -> str:
    """The call under another name, and perhaps on the language's own complex types."""
    seen = replace(call, type=_native(call.type), result=_native(call.result)) if native else call
    passed = [
        cast.format(ours.pointer, f"lb_{p.name}_") if p.type != ours.type else f"lb_{p.name}_"
        for p, ours in zip(seen.host_parameters, call.host_parameters, strict=True)
    ]
    value = c.call(f"lb_{call.stem}", passed)
    if call.returns_value and seen.result != call.result:
        value = f"lb_native_from_{call.result.name}({value})"
    return f"inline {_host_head(seen, name, hidden=True)} {{ return {value}; }}"


def _generic_names(calls: list[Call]) -> tuple[str, str]:
    families: dict[str, list[Call]] = {}
    for call in (call for call in calls if not call.widens):
        families.setdefault(f"lb_{call.operation.name}{call.form}", []).append(call)
    overloads, macros = [], []
    for name, family in families.items():
        names = [p.name for p in family[0].host_parameters]
        forms = ((call.type, f"lb_{call.stem}", partial(_wrapper, call)) for call in family)
        in_cxx, in_c = c.generic_name(name, names, family[0].inputs[0], forms)
        overloads += in_cxx
        macros += in_c
    return "\n".join(overloads), "\n".join(macros)


def _catalogue(recorded: dict[str, Record]) -> str:
    """The command's table: see cli/reductions/catalogue.h."""
    rows = []
    for operation in OPERATIONS:
        for name in operation.types:
            fields = [json.dumps(operation.name), f"&type_{name}", f"LB_{operation.name.upper()}"]
            fields += [f"LB_TYPE_{name.upper()}", str(operation.bound_in(name))]
            record = recorded.get(f"{operation.name} {name}")
            fields += ["true", f"0x{record['quick_digest']}"] if record else ["false", "0"]
            rows += [f"{{{', '.join(fields)}}},"]
    return "\n".join(
        ["static const struct sum_function sum_functions[] = {", *c.indented(rows), "};\n"]
    )


def files(recorded: dict[str, Record]) -> dict[str, str]:
    calls = list(_calls())
    overloads, macros = _generic_names(calls)
    header = (ROOT / "include/lastbit/sums.h.in").read_text(encoding="utf-8")
    header = header.replace("@DECLARATIONS@", _declarations({k: _host_head(k) for k in calls}))
    return {
        "include/lastbit/sums.h": header.replace("@OVERLOADS@", overloads).replace(
            "@MACROS@", macros
        ),
        "include/lastbit/opencl_sums.h": c.device_header(
            "opencl", "sums", _declarations({k: _opencl_head(k) for k in calls})
        ),
        "include/lastbit/cuda_sums.h": c.device_header(
            "cuda", "sums", _declarations({k: _cuda_head(k) for k in calls})
        ),
        "sums/host.c": c.source(["<string.h>", "<lastbit/sums.h>"], map(_host, calls)),
        "sums/opencl.c": c.source(["opencl/programs.h"], map(_opencl, calls)),
        "sums/cuda.c": c.source(["cuda/launches.h"], map(_cuda, calls)),
        "cli/sum_functions.inc": _catalogue(recorded),
    }
