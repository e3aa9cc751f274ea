"""Runs the part of C in which the algorithms are written, on lanes that are Python objects.

Integers are Python's, which agree with C's unsigned ones modulo 2^64. Anything that is not listed
here is refused, and never guessed at.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pycparser import CParser, c_ast

Scope = dict[str, Any]

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: int(a / b) if isinstance(a, int) and isinstance(b, int) else a / b,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    "<": operator.lt,
    ">": operator.gt,
    ">=": operator.ge,
}
CASTS: dict[str, Callable[[Any], Any]] = {
    "int": operator.index,
    "scalar": float,
    "unsigned_scalar": lambda n: operator.index(n) % 2**64,
    "void": lambda _: None,
}


class UnsupportedError(Exception):
    pass


@dataclass
class Pointer:
    """Into an array, or at a variable of a scope."""

    within: Any
    at: Any = 0

    def __add__(self, offset: int) -> "Pointer":
        return Pointer(self.within, self.at + offset)

    def read(self) -> Any:
        return self.within[self.at]


def copied(value: Any) -> Any:
    """A struct is a dict, and is passed by value."""
    return {k: copied(v) for k, v in value.items()} if isinstance(value, dict) else value


@dataclass
class Call:
    function: str
    arguments: tuple[Any, ...]
    variables: Scope  # as they were at its end, with its result under "return"


class Program:
    """A preprocessed unit. It keeps a list of the calls that it has finished."""

    def __init__(self, text: str, primitives: dict[str, Callable[..., Any]]) -> None:
        self.primitives = primitives
        self.functions: dict[str, Any] = {}
        self.members: dict[str, list[str]] = {}
        self.globals: Scope = {}
        self.calls: list[Call] = []
        for item in CParser().parse(text).ext:
            match item:
                case c_ast.FuncDef():
                    self.functions[item.decl.name] = item
                case c_ast.Typedef(type=c_ast.TypeDecl(type=c_ast.Struct(decls=members))):
                    self.members[item.name] = [member.name for member in members or []]
                case c_ast.Decl():
                    self.execute(item, self.globals)

    def parameters(self, name: str) -> list[str]:
        return [parameter.name for parameter in self.functions[name].decl.type.args.params]

    def call(self, name: str, *arguments: Any) -> Any:
        if name in self.primitives:
            return self.primitives[name](*arguments)
        if name not in self.functions:
            raise UnsupportedError(f"the prover lacks the primitive {name}")
        scope = dict(zip(self.parameters(name), map(copied, arguments), strict=True))
        self.execute(self.functions[name].body, scope)
        self.calls.append(Call(name, arguments, scope))
        return scope.get("return")

    def execute(self, node: Any, scope: Scope) -> None:
        """A function has one scope, so none of its variables may hide another."""
        if node is None or "return" in scope:
            return
        match node:
            case c_ast.Compound(block_items=items) | c_ast.DeclList(decls=items):
                for item in items:
                    self.execute(item, scope)
            case c_ast.Decl() if node.name not in scope:
                scope[node.name] = self.initial_value(node, scope)
            case c_ast.Return():
                scope["return"] = self.value(node.expr, scope)
            case c_ast.If():
                self.execute(node.iftrue if self.value(node.cond, scope) else node.iffalse, scope)
            case c_ast.For():
                self.execute(node.init, scope)
                while "return" not in scope and self.value(node.cond, scope):
                    self.execute(node.stmt, scope)
                    self.execute(node.next, scope)
            case c_ast.Assignment(op="=" | "+=" | "-="):
                to, value = self.address(node.lvalue, scope), copied(self.value(node.rvalue, scope))
                to.within[to.at] = (
                    value if node.op == "=" else OPERATORS[node.op[0]](to.read(), value)
                )
            case c_ast.UnaryOp(op="p++"):
                scope[node.expr.name] += 1
            case _:
                self.value(node, scope)

    def initial_value(self, node: Any, scope: Scope) -> Any:
        match node.type, node.init:
            case c_ast.ArrayDecl(dim=length), None:
                return Pointer([None] * self.value(length, scope))
            case c_ast.ArrayDecl(), c_ast.InitList(exprs=items):
                return Pointer([self.value(item, scope) for item in items])
            case c_ast.TypeDecl(type=kind), c_ast.InitList(exprs=items):
                values = (copied(self.value(item, scope)) for item in items)
                return dict(zip(self.members[kind.names[0]], values, strict=True))
        return node.init and copied(self.value(node.init, scope))

    def address(self, node: Any, scope: Scope) -> Pointer:
        match node:
            case c_ast.ID():
                return Pointer(scope if node.name in scope else self.globals, node.name)
            case c_ast.StructRef(type="."):
                return Pointer(self.value(node.name, scope), node.field.name)
            case c_ast.ArrayRef():
                array: Pointer = self.value(node.name, scope)
                return array + operator.index(self.value(node.subscript, scope))
            case c_ast.UnaryOp(op="*"):
                pointer: Pointer = self.value(node.expr, scope)
                return pointer
        raise UnsupportedError(f"{node.coord}: the prover cannot run this {type(node).__name__}")

    def value(self, node: Any, scope: Scope) -> Any:
        match node:
            case c_ast.Constant(type="int"):
                return int(node.value, 0)
            case c_ast.Constant(type="double"):
                return float.fromhex(node.value) if "x" in node.value else float(node.value)
            case c_ast.FuncCall():
                return self.call(node.name.name, *(self.value(a, scope) for a in node.args.exprs))
            case c_ast.BinaryOp(op="&&"):
                return self.value(node.left, scope) and self.value(node.right, scope)
            case c_ast.BinaryOp(op=">>"):  # of a lane alone, which knows that it is unsigned
                return self.value(node.left, scope).shifted_right(self.value(node.right, scope))
            case c_ast.BinaryOp(op=name) if name in OPERATORS:
                return OPERATORS[name](self.value(node.left, scope), self.value(node.right, scope))
            case c_ast.TernaryOp():
                chosen = node.iftrue if self.value(node.cond, scope) else node.iffalse
                return self.value(chosen, scope)
            case c_ast.Cast() if node.to_type.type.type.names[0] in CASTS:
                return CASTS[node.to_type.type.type.names[0]](self.value(node.expr, scope))
            case c_ast.UnaryOp(op="-"):
                return -self.value(node.expr, scope)
            case c_ast.UnaryOp(op="~"):
                return ~self.value(node.expr, scope)
            case c_ast.UnaryOp(op="&"):
                return self.address(node.expr, scope)
            case c_ast.UnaryOp(op="sizeof"):  # of a table or its entry, and in entries
                sized = self.value(node.expr, scope)
                return len(sized.within) if isinstance(sized, Pointer) else 1
        return self.address(node, scope).read()
