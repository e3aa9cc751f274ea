"""The calls of the matrix products and of Cholesky, such as lb_gemm_f32, for the host, OpenCL and
CUDA. Each fills in a request, and passes it to its library's general call."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from . import c
from .registry import NARROW, ROOT, TYPES, Type

WIDE = ("f32", "f64", "cf32", "cf64")
OPTIONS = ("layout", "trans", "transa", "transb", "uplo")

# The request of gemm serves gemv too.
MEMBERS = {"trans": "transa", "x": "b", "y": "c", "incx": "ldb", "incy": "ldc"}
MEMBERS |= {"stride_x": "stride_b", "stride_y": "stride_c", "minors": "minor"}


@dataclass(frozen=True)
class Routine:
    name: str
    parameters: str
    summary: str

    @property
    def factors(self) -> bool:
        return self.name.startswith("potrf")


ROUTINES = (
    Routine(
        "gemm",
        "layout transa transb m n k alpha a lda b ldb beta c ldc",
        "C = alpha op(A) op(B) + beta C, where C is m by n and op(A) is m by k",
    ),
    Routine(
        "gemm_batch",
        "layout transa transb m n k alpha a lda stride_a b ldb stride_b beta c ldc stride_c count",
        "`count` of gemm, each a stride of elements after the one before",
    ),
    Routine(
        "gemv",
        "layout trans m n alpha a lda x incx beta y incy",
        "y = alpha op(A) x + beta y, where A is m by n",
    ),
    Routine(
        "gemv_batch",
        "layout trans m n alpha a lda stride_a x incx stride_x beta y incy stride_y count",
        "`count` of gemv",
    ),
    Routine(
        "potrf",
        "layout uplo n a lda minor",
        "A = L L^H or U^H U, in place of one triangle of A",
    ),
    Routine(
        "potrf_batch",
        "layout uplo n a lda stride_a count minors",
        "`count` of potrf",
    ),
)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str  # an array's ends in a star

    @property
    def is_array(self) -> bool:
        return self.type.endswith("*")

    def declared(self, pattern: str = "{}") -> str:
        return self.type + " " * (not self.is_array) + pattern.format(self.name)


@dataclass(frozen=True)
class Call:
    routine: Routine
    type: Type

    @property
    def stem(self) -> str:
        return f"{self.routine.name}_{self.type.name}"

    @property
    def parameters(self) -> list[Parameter]:
        result = "float" if self.type.name in NARROW else self.type.c
        types = dict.fromkeys(OPTIONS, "int") | dict.fromkeys("abx", f"const {self.type.c} *")
        types |= dict.fromkeys("a" if self.routine.factors else "cy", f"{result} *")
        types |= {"alpha": result, "beta": result, "minor": "int64_t *", "minors": "int64_t *"}
        return [Parameter(n, types.get(n, "int64_t")) for n in self.routine.parameters.split()]

    def definition(self, head: str, library: str, leading: str = "", trailing: str = "") -> str:
        fields = {"type": f"LB_TYPE_{self.type.name.upper()}", "count": "1"}
        fields |= {"is_vector": "true"} if self.routine.name.startswith("gemv") else {}
        for p in self.parameters:
            member = MEMBERS.get(p.name, p.name)
            fields[member] = "&" * (p.name in ("alpha", "beta")) + p.name
            if p.is_array and library == "cl_":
                fields[f"{member}_offset"] = f"(int64_t){p.name}_offset"
        kind, verb = ("factor", "factor") if self.routine.factors else ("product", "multiply")
        initialisers = c.indented(f".{key} = {value}," for key, value in fields.items())
        body = [f"const struct {kind}_request r = {{", *initialisers, "};"]
        return c.definition(head, [*body, f"return lb_{library}{verb}({leading}&r{trailing});"])


def _calls() -> Iterator[Call]:
    for routine in ROUTINES:
        for name in WIDE if routine.factors else NARROW + WIDE:
            yield Call(routine, TYPES[name])


def _host_head(call: Call) -> str:
    return c.call(f"lb_status lb_{call.stem}", (p.declared() for p in call.parameters))


def _opencl_head(call: Call) -> str:
    parameters = (
        f"cl_mem {p.name}, size_t {p.name}_offset" if p.is_array else p.declared()
        for p in call.parameters
    )
    name = f"lb_status lb_cl_{call.stem}"
    return c.call(name, ["cl_command_queue queue", *parameters, "LB_CL_EVENTS"])


def _cuda_head(call: Call) -> str:
    parameters = (p.declared() for p in call.parameters)
    return c.call(f"lb_status lb_cuda_{call.stem}", ["lb_cuda_stream stream", *parameters])


def _declarations(heads: dict[Call, str]) -> str:
    return c.with_c_linkage(
        "\n".join([f"/* {routine.summary}. */", *(f"LB_API {heads[k]};" for k in calls), ""])
        for routine, calls in groupby(heads, lambda call: call.routine)
    )


def _wrapper(call: Call, name: str, native: bool, cast: str) -> str:
    """The call under another name, and perhaps on the language's own complex types. Its parameters
    have names that no macro of the user's has."""
    own = replace(call.type, c=f"lb_native_{call.type.name}") if native else call.type
    seen, passed = replace(call, type=own).parameters, []
    for theirs, ours in zip(seen, call.parameters, strict=True):
        value = f"lb_{ours.name}_"
        converted = f"lb_{call.type.name}_from_native({value})"
        converted = cast.format(ours.type, value) if ours.is_array else converted
        passed += [value if theirs == ours else converted]
    head = c.call(f"inline lb_status {name}", (p.declared("lb_{}_") for p in seen))
    return f"{head} {{ return {c.call(f'lb_{call.stem}', passed)}; }}"


def _generic_names(calls: list[Call]) -> tuple[str, str]:
    overloads, macros = [], []
    for routine, family in groupby(calls, lambda call: call.routine):
        forms = ((call.type, f"lb_{call.stem}", partial(_wrapper, call)) for call in family)
        in_cxx, in_c = c.generic_name(f"lb_{routine.name}", routine.parameters.split(), "a", forms)
        overloads += in_cxx
        macros += in_c
    return "\n".join(overloads), "\n".join(macros)


def files() -> dict[str, str]:
    calls = list(_calls())
    host, opencl, cuda = (
        {k: head(k) for k in calls} for head in (_host_head, _opencl_head, _cuda_head)
    )
    overloads, macros = _generic_names(calls)
    header = (ROOT / "include/lastbit/products.h.in").read_text(encoding="utf-8")
    header = header.replace("@DECLARATIONS@", _declarations(host))
    events = ", wait_count, wait_list, event"
    requests = ["product/arguments.h", "solve/factor.h"]
    return {
        "include/lastbit/products.h": header.replace("@OVERLOADS@", overloads).replace(
            "@MACROS@", macros
        ),
        "include/lastbit/opencl_products.h": c.device_header(
            "opencl", "products", _declarations(opencl)
        ),
        "include/lastbit/cuda_products.h": c.device_header("cuda", "products", _declarations(cuda)),
        "products/host.c": c.source(
            [*requests, "product/kernels.h"], (k.definition(host[k], "") for k in calls)
        ),
        "products/opencl.c": c.source(
            [*requests, "opencl/programs.h"],
            (k.definition(opencl[k], "cl_", "queue, ", events) for k in calls),
        ),
        "products/cuda.c": c.source(
            [*requests, "cuda/launches.h"],
            (k.definition(cuda[k], "cuda_", "stream, ") for k in calls),
        ),
    }
