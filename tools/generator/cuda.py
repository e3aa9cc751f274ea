"""The array calls of liblastbit_cuda, and what the CUDA and SYCL tests need to try them all."""

from . import c
from .registry import Function
from .sources import closure

QUICK_SOURCES = ("real/gammasgn.h", "real/whole.h")
DEEPEST_CALLS = ("cos", "digamma", "logaddexp", "pow", "sigmoid", "sin", "sincos", "tan")


def head(f: Function) -> str:
    parameters = ["lb_cuda_stream stream", *c.array_parameters(f)]
    return c.call(f"lb_status lb_cuda_{f.stem}_array", parameters)


def _blocks(f: Function) -> int:
    """The blocks that a multiprocessor should have the registers for, or 0 to let ptxas choose.
    Every call on the way to the multiwords holds some, and it would spill the common path's."""
    if not f.has_device_entry or "arith/multiword.h" not in closure(f.source):
        return 0
    return 3 if f.formula in DEEPEST_CALLS else 4


def _element(f: Function) -> str:
    """A one-value call as a type, for templates. One with no rare path is worth unrolling."""
    parameters = [f"{o.type.c} {'&' * o.is_result}{o.name}" for o in f.operands]
    statement = c.value_call(f, f.symbol, [o.name for o in f.operands])
    members = [f"static constexpr bool is_short = {str(not f.has_rare_path).lower()};"]
    members += [f"static constexpr int blocks = {_blocks(f)};"]
    members += [c.definition(c.call("static LB_BOTH_SIDES_ void run", parameters), [statement])]
    return "\n".join([f"struct {f.stem} {{", *c.indented(members), "};\n"])


def _is_tabulated(f: Function) -> bool:
    """Whether it maps 16 bits to 16, with more work than a GPU can do as fast as it moves them."""
    is_slow = f.has_device_entry and not f.is_inline and f.source not in QUICK_SOURCES
    return is_slow and [o.type.size for o in f.operands] == [2, 2]


def _row(f: Function) -> str:
    types = ", ".join("const " * (not o.is_result) + o.type.c for o in f.operands)
    kernel = f"reinterpret_cast<const void *>(lb_array_kernel<{f.stem}, {types}>)"
    sizes = ", ".join(str(o.type.size) for o in f.operands)
    return f'{{"{f.stem}", {kernel}, {{{sizes}}}, {str(_is_tabulated(f)).lower()}}},'


def _array_call(f: Function, row: str) -> str:
    arrays = f"const void *arrays[] = {{{', '.join(o.name for o in f.operands)}}};"
    return c.definition(head(f), [arrays, f"return lb_cuda_array(stream, &{row}, n, arrays);"])


def _unit(functions: list[Function], bits: int) -> str:
    mine = sorted((f for f in functions if f.bits == bits), key=lambda f: f.stem)
    table = f"lb_array_calls_f{bits}"
    rows = [f"const array_call {table}[] = {{", *c.indented([_row(f) for f in mine]), "};"]
    rows += [f"const size_t lb_array_call_count_f{bits} = {len(mine)};\n"]
    calls = (_array_call(f, f"{table}[{i}]") for i, f in enumerate(mine))
    return c.source(["cuda/arrays.cuh", "elements.hpp"], ["\n".join(rows), *calls])


def files(functions: list[Function]) -> dict[str, str]:
    elements = c.source(["<lastbit/device.h>"], map(_element, functions))
    units = {f"cuda/array_calls_f{bits}.cu": _unit(functions, bits) for bits in (32, 64)}
    return units | {
        "elements.hpp": f"#pragma once\n\n{elements}",
        "tests/cuda_checks.inc": "".join(
            f'check("{f.symbol}", {f.widest_bits}, {f.symbol}_array, lb_cuda_{f.stem}_array);\n'
            for f in functions
        ),
        "tests/sycl_checks.inc": "".join(
            f'check<{f.stem}>("{f.symbol}", {f.symbol}_array);\n' for f in functions
        ),
    }
