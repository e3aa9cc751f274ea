"""The array calls of liblastbit_cuda, and what the CUDA and SYCL tests need to try them all."""

from . import c
from .registry import Function


def head(f: Function) -> str:
    parameters = ["lb_cuda_stream stream", *c.array_parameters(f)]
    return c.call(f"lb_status lb_cuda_{f.stem}_array", parameters)


def _element(f: Function) -> str:
    """A one-value call as a type, for templates. One with no rare path is worth unrolling."""
    parameters = [f"{o.type.c} {'&' * o.is_result}{o.name}" for o in f.operands]
    statement = c.value_call(f, f.symbol, [o.name for o in f.operands])
    members = [f"static constexpr bool is_short = {str(not f.has_rare_path).lower()};"]
    members += [c.definition(c.call("static LB_BOTH_SIDES_ void run", parameters), [statement])]
    return "\n".join([f"struct {f.stem} {{", *c.indented(members), "};\n"])


def _array_call(f: Function) -> str:
    arguments = ["stream", "n", *(o.name for o in f.operands)]
    return c.definition(head(f), [f"return {c.call(f'launch<{f.stem}>', arguments)};"])


def files(functions: list[Function]) -> dict[str, str]:
    elements = c.source(["<lastbit/device.h>"], map(_element, functions))
    units = {
        f"cuda/array_calls_f{bits}.cu": c.source(
            ["cuda/arrays.cuh", "elements.hpp"],
            (_array_call(f) for f in functions if f.bits == bits),
        )
        for bits in (32, 64)
    }
    return units | {
        "elements.hpp": f"#pragma once\n\n{elements}",
        "tests/cuda_checks.inc": "".join(
            f'check("{f.symbol}", {f.widest_bits}, {f.symbol}_array, lb_cuda_{f.stem}_array);\n'
            for f in functions
        ),
        "tests/sycl_checks.inc": "".join(
            f'check<{f.stem}>("{f.symbol}", {f.symbol}_array);\n'
            for f in functions
        ),
    }
