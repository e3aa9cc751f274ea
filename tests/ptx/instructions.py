"""What each PTX instruction means, as a statement of C over values.h.

An instruction is here only if a kernel has needed it, and test_instructions.py has a case for each.
"""

import re

TYPE = re.compile(r"[subf]\d+|bf16|pred")
OPERAND = re.compile(r"\{.*?\}|\(.*?\)|\[.*?\]|[^,\s]+")

# a, b, c and d are the operands, as values of the instruction's type. A, B, C and D are their bits.
# W is a type with twice the room, and N is the number of bits.
OF_INTEGERS = {
    "add": "(u64){a} + {b}",
    "sub": "(u64){a} - {b}",
    "neg": "-(u64){a}",
    "abs": "{a} < 0 ? -(u64){a} : (u64){a}",
    "mul.lo": "(u64){a} * {b}",
    "mul.hi": "({W}){a} * {b} >> {N}",
    "mul.wide": "(u64){a} * {b}",
    "mad.lo": "(u64){a} * {b} + {c}",
    "div": "{b} ? ({W}){a} / {b} : -1",
    "rem": "{b} ? ({W}){a} % {b} : -1",
    "min": "{a} < {b} ? {a} : {b}",
    "max": "{a} > {b} ? {a} : {b}",
    "and": "{a} & {b}",
    "or": "{a} | {b}",
    "xor": "{a} ^ {b}",
    "not": "~{a}",
    "shl": "({W}){a} << SHIFT({B}, {N})",
    "shr": "({W}){a} >> SHIFT({B}, {N})",
    "bfi": "inserted({a}, {b}, {C}, {D})",
    "prmt": "permuted({a}, {b}, {c})",
    "shfl.sync.idx": "shuffled({a}, {b}, {c}, {d})",
    "vote.sync.any": "any_in_warp({a}, {B})",
}
# Without .rn, ptxas may fuse these. Only the tests' own arithmetic is written that way.
OF_FLOATS = {
    "add": "{a} + {b}",
    "mul": "{a} * {b}",
    "add.rn": "{a} + {b}",
    "sub.rn": "{a} - {b}",
    "mul.rn": "{a} * {b}",
    "div.rn": "{a} / {b}",
    "fma.rn": "__builtin_fma{f}({a}, {b}, {c})",
    "sqrt.rn": "__builtin_sqrt{f}({a})",
    "neg": "UNLESS_NAN({a}, -{a})",
    "abs": "UNLESS_NAN({a}, __builtin_fabs{f}({a}))",
}
TESTS = {
    "setp.eq": "{a} == {b}",
    "setp.ne": "{a} < {b} || {a} > {b}",
    "setp.lt": "{a} < {b}",
    "setp.le": "{a} <= {b}",
    "setp.gt": "{a} > {b}",
    "setp.ge": "{a} >= {b}",
    "setp.neu": "{a} != {b}",
    "setp.leu": "!({a} > {b})",
    "setp.geu": "!({a} < {b})",
    "setp.num": "{a} == {a} && {b} == {b}",
    "setp.nan": "{a} != {a} || {b} != {b}",
}
OF_BITS = {
    "selp": "{C} ? {A} : {B}",
    "cvta.global": "{A}",
    "cvta.local": "{A}",
    "cvta.shared": "(u64)ptx_windows + (u32){A}",
    "cvta.to.global": "{A}",
    "cvta.to.local": "{A}",
    "cvta.to.shared": "{A} - (u64)ptx_windows",
}
ATOMICS = {"add": "+", "or": "|", "exch": ""}
SPACES = {"global": "global", "shared": "shared", "local": "local", "param": "local"}
HINTS = {"nc", "cg", "wb", "volatile"}  # about caches, of which the machine has none


def width(kind: str) -> int:
    return 1 if kind == "pred" else int(kind.lstrip("subf"))


def c_name(name: str) -> str:
    return "v_" + re.sub(r"[%$.]", "_", name)


def items(operand: str) -> list[str]:
    return [item.strip() for item in operand.strip("{}()").split(",") if item.strip()]


def bits(operand: str) -> str:
    if special := re.fullmatch(r"%(tid|ntid|ctaid|nctaid)\.([xyz])", operand):
        return f"ptx_{special[1]}.{special[2]}"
    if re.fullmatch(r"0[fd][0-9A-Fa-f]+", operand):
        return f"0x{operand[2:]}ull"
    if re.fullmatch(r"-?\d\w*", operand):
        return f"({operand.rstrip('U')}ull)"
    return f"!{bits(operand[1:])}" if operand[0] == "!" else f"(u64){c_name(operand)}"


def is_float(kind: str) -> bool:
    return "f" in kind


def value(kind: str, operand: str) -> str:
    if kind == "pred":
        return f"({bits(operand)} & 1)"
    return f"as_{kind}({bits(operand)})" if is_float(kind) else f"(({kind}){bits(operand)})"


def register(kind: str, expression: str) -> str:
    if kind == "pred":
        return f"({expression}) & 1"
    return f"from_{kind}({expression})" if is_float(kind) else f"({kind})({expression})"


def formula(name: str, kind: str, operands: list[str]) -> str:
    size = width(kind)
    twice = f"{'s' if kind[0] == 's' else 'u'}64" if size < 64 else "__int128"
    known = {"N": str(size), "f": "f" * (size < 64)}
    known["W"] = "unsigned __int128" if size == 64 and kind[0] != "s" else twice
    for letter, operand in zip("abcd", operands[1:], strict=False):
        known |= {letter: value(kind, operand), letter.upper(): bits(operand)}
    result, _, in_range = operands[0].partition("|")  # a shuffle's lane always is
    if name in TESTS or name in OF_BITS:
        found = (TESTS | OF_BITS)[name].format(**known)
    else:
        text = (OF_FLOATS if is_float(kind) else OF_INTEGERS)[name].format(**known)
        found = register(f"{kind[0]}{2 * size}" if name == "mul.wide" else kind, text)
    return f"{c_name(result)} = {found};" + (f" {c_name(in_range)} = 1;" if in_range else "")


def move(kind: str, to: str, source: str) -> str:
    """Either side may be a list of registers, which has the least significant first."""
    part = width(kind) // max(len(items(to)), len(items(source)))
    narrowed = "1 & " if kind == "pred" else f"(u{part})"
    whole = " | ".join(
        f"(u64)({narrowed}{bits(x)}) << {i * part}" for i, x in enumerate(items(source))
    )
    if to[0] != "{":
        return f"{c_name(to)} = {whole};"
    named = [(i, x) for i, x in enumerate(items(to)) if x != "_"]
    return " ".join(f"{c_name(x)} = (u{part})({bits(source)} >> {i * part});" for i, x in named)


def conversion(name: str, to: str, given: str, result: str, operand: str) -> str:
    x = value(given, operand)
    if name == "cvt.rzi" and is_float(given) and not is_float(to):
        x = f"truncated({x}, {width(to)}, {int(to[0] == 's')})"
    elif name not in ("cvt", "cvt.rn") or (to in ("f16", "bf16") and given != "f32"):
        raise KeyError(name)
    return f"{c_name(result)} = {register(to, x)};"


def place(modifiers: set[str], operand: str, size: int, access: str) -> str:
    (space,) = modifiers - HINTS or {""}
    base, _, offset = operand.strip("[]").partition("+")
    check = f"ptx_{SPACES[space] if space else 'generic'}"
    return f"{check}({bits(base)} + {offset or 0}, {size}, {access})"


def transfer(op: str, modifiers: set[str], kind: str, values: str, address: str) -> str:
    raw, registers = kind if kind[0] == "s" else f"u{width(kind)}", items(values)
    size, access = width(kind) // 8 * len(registers), "READS" if op == "ld" else "WRITES"
    steps = [f"{raw} *at = {place(modifiers - {'v2', 'v4'}, address, size, access)};"]
    for i, x in enumerate(registers):
        steps.append(f"{c_name(x)} = at[{i}];" if op == "ld" else f"at[{i}] = {bits(x)};")
    return f"{{ {' '.join(steps)}{' ptx_poll();' * ('volatile' in modifiers)} }}"


def atomic(modifiers: list[str], kind: str, result: str, address: str, operand: str) -> str:
    if is_float(kind):
        raise KeyError(kind)
    at = place(set(modifiers[:-1]), address, width(kind) // 8, "UPDATES")
    update = f"*at {ATOMICS[modifiers[-1]]}= {bits(operand)};"
    return f"{{ {kind} *at = {at}, old = *at; {update} {c_name(result)} = old; }}"


def control(opcode: str, operands: list[str]) -> str:
    if opcode in ("bra", "bra.uni"):
        return f"goto {c_name(operands[0])};"
    if opcode == "call.uni":
        (callee,) = [x for x in operands if x[0] != "("]
        arguments = [c_name(y) for x in operands if x[0] == "(" for y in items(x)]
        return f"{c_name(callee)}({', '.join(arguments)});"
    return {("ret",): "return;", ("bar.sync", "0"): "ptx_barrier();"}[(opcode, *operands)]


def instruction(text: str) -> str:
    """Raises KeyError or ValueError for one that is not known."""
    opcode, _, rest = text.partition(" ")
    operands, words = OPERAND.findall(rest), opcode.split(".")
    kinds = [word for word in words if TYPE.fullmatch(word)]
    op, *modifiers = [word for word in words if word not in kinds]
    name = ".".join([op, *modifiers])
    if not kinds:
        return control(opcode, operands)
    if op in ("ld", "st"):
        return transfer(op, set(modifiers), *kinds, *(operands if op == "ld" else operands[::-1]))
    if op == "atom":
        return atomic(modifiers, *kinds, *operands)
    if op == "cvt" and len(operands) == 2:
        return conversion(name, *kinds, *operands)
    (kind,) = kinds
    return move(kind, *operands) if name == "mov" else formula(name, kind, operands)
