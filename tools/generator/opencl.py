"""The array calls of liblastbit_opencl, with the source of their kernels.

The functions of one source file and precision have one text, so that a driver's cache serves them
all. Its prelude asks <lastbit/device.h> for only the files that they need.
"""

from itertools import groupby

from . import c, lanes, sources
from .registry import Function


def head(f: Function) -> str:
    buffers = [f"cl_mem {o.name}, size_t {o.name}_offset" for o in f.operands]
    parameters = ["cl_command_queue queue", "size_t n", *buffers, "LB_CL_EVENTS"]
    return c.call(f"lb_status lb_cl_{f.stem}_array", parameters)


def _kernel(f: Function) -> str:
    """One work-item for each element. Results pass through private memory, where the pointers of a
    one-value call must point."""
    buffers = [f"__global {o.pointer}{o.name}, ulong {o.name}_offset" for o in f.operands]
    at = {o: f"{o.name}[{o.name}_offset + i]" for o in f.operands}
    body = ["size_t i = get_global_id(0);", "if (i >= n)", "    return;"]
    body += [f"{o.type.c} {o.name}_i;" for o in f.outputs]
    places = [f"{o.name}_i" if o.is_result else at[o] for o in f.operands]
    body += [c.value_call(f, f.symbol, places), *(f"{at[o]} = {o.name}_i;" for o in f.outputs)]
    return c.definition(c.call(f"__kernel void {f.symbol}_array", ["ulong n", *buffers]), body)


def _family(f: Function) -> str:
    stem = f.source.removesuffix(".h").replace("/", "_") if f.has_device_entry else f.name
    return f"{stem}_{f.bits}_{f.widest_bits}"


def _texts(name: str, family: list[Function]) -> str:
    f = family[0]
    marks = dict.fromkeys(map(sources.mark, lanes.files_of(f))) if f.has_device_entry else {}
    macros = [f"LB_ONLY_BITS_ {f.bits * f.has_device_entry}", "LB_ONLY_NEEDS_", *marks]
    texts = {"prelude": (f"#define {m}\n" for m in macros), "kernels": map(_kernel, family)}
    return "".join(
        "\n".join(
            [f"static const char {name}_{role}[] =", *c.indented(c.string("".join(t))), ";\n"]
        )
        for role, t in texts.items()
    )


def _array_call(f: Function) -> str:
    recipe = [f'.name = "{f.symbol}_array",', f".bits = {f.widest_bits},", ".group = ARRAY_GROUP,"]
    recipe += [f".prelude = {_family(f)}_prelude,", f".texts[0] = {_family(f)}_kernels,"]
    arrays = [f"{{{o.name}, {o.name}_offset, {o.type.size}}}," for o in f.operands]
    body = ["static const struct recipe recipe = {", *c.indented(recipe), "};"]
    body += ["const struct array arrays[] = {", *c.indented(arrays), "};"]
    body += ["struct chain chain = {queue, wait_count, wait_list, NULL};"]
    body += [f"return lb_cl_run(&recipe, &chain, n, {len(arrays)}, arrays, event);"]
    return c.definition(head(f), body)


def _adapter(f: Function) -> str:
    buffers = [f"buffers[{i}], 0" for i in range(len(f.operands))]
    return c.definition(
        f"static lb_status {f.stem}(cl_command_queue queue, size_t n, const cl_mem buffers[])",
        [f"return {c.call(f'lb_cl_{f.stem}_array', ['queue, n', *buffers, '0, NULL, NULL'])};"],
    )


def files(functions: list[Function]) -> dict[str, str]:
    rows = c.indented(f'{{"{f.symbol}", {f.stem}}},' for f in functions)
    table = "\n".join(["static const struct array_call array_calls[] = {", *rows, "};\n"])
    families = groupby(sorted(functions, key=_family), key=_family)
    parts = [*(_texts(name, list(fs)) for name, fs in families), *map(_array_call, functions)]
    return {
        "opencl/array_calls.c": c.source(["opencl/arrays.h"], parts),
        "cli/opencl_calls.inc": "\n".join([*map(_adapter, functions), table]),
    }
