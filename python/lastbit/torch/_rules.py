"""The table of what `exact` runs in place of PyTorch's operators.

A rule belongs to the overloads that it names, as in "add.Tensor add.Scalar", and takes their
arguments. It also serves the forms that take the same arguments, but work in place or have `out`.
A chain, or an elementwise rule with a parameter `over`, is offered their target to compute into.
"""

from collections.abc import Callable
from enum import Enum
from functools import cache, reduce
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor

from ._kernels import REAL, is_inexact

Function = TypeVar("Function", bound=Callable[..., Any])

aten: Any = torch.ops.aten

GIVEN_BY_OUT = ("dtype", "layout", "device", "pin_memory")


class Trial(Enum):
    """When PyTorch's own kernel is run on a rule's arguments, to see whether it refuses them."""

    NEVER = 0  # The rule calls that kernel, or only autograd calls the rule.
    NEW_TYPES = 1  # The rule is frequent, and checks the shapes itself.
    NEW_SHAPES = 2
    IN_MINIATURE = 3  # on new shapes too, but with small identities for the matrices


class Rule(NamedTuple):
    function: Callable[..., Any]
    is_formula: bool  # written in PyTorch's operators, which get their own rules in turn
    takes_integers: bool  # otherwise a call with no floats is left to PyTorch
    trial: Trial
    may_overflow: bool  # in a step, although the result is finite
    otherwise: Any  # a formula, for the arguments on which a kernel returns NotImplemented
    precision: torch.dtype | None  # to which a formula's real tensors are widened
    is_chain: bool = False  # elementwise but for a last sum, and in what _tracing.py can record


RULES: dict[str, Rule] = {}


def _register(
    overloads: str,
    is_formula: bool,
    integers: bool,
    trial: Trial,
    may_overflow: bool = False,
    otherwise: Any = None,
    precision: torch.dtype | None = None,
    is_chain: bool = False,
) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for name in overloads.split():
            when = Trial.NEVER if "_backward" in name else trial
            RULES[name] = Rule(
                function, is_formula, integers, when, may_overflow, otherwise, precision, is_chain
            )
        return function

    return decorate


def kernel(
    overloads: str, integers: bool = False, trial: Trial = Trial.NEW_SHAPES
) -> Callable[[Function], Function]:
    """A rule that calls our kernels itself. PyTorch's operators in it must only move data."""
    return _register(overloads, False, integers, trial)


def frequent(
    overloads: str, integers: bool = False, otherwise: Any = None
) -> Callable[[Function], Function]:
    """A `kernel` that raises an exception of its own for any shapes that PyTorch refuses."""
    return _register(overloads, False, integers, Trial.NEW_TYPES, otherwise=otherwise)


def amended(overloads: str, integers: bool = False) -> Callable[[Function], Function]:
    """A `kernel` that calls PyTorch's, and settles what that leaves to the processor."""
    return kernel(overloads, integers, Trial.NEVER)


def formula(
    overloads: str,
    integers: bool = False,
    trial: Trial = Trial.NEW_SHAPES,
    may_overflow: bool = False,
    precision: torch.dtype | None = torch.float32,
) -> Callable[[Function], Function]:
    """A rule in PyTorch's operators. Real tensors that are shorter than `precision` are widened
    first, and the results are rounded at the end. With None, the rule sees to the types itself."""
    return _register(overloads, True, integers, trial, may_overflow, precision=precision)


def chain(
    overloads: str,
    integers: bool = False,
    trial: Trial = Trial.NEW_SHAPES,
    may_overflow: bool = False,
) -> Callable[[Function], Function]:
    """An elementwise `formula`, which may end in a sum or a mean. On the host it is one pass."""
    return _register(overloads, True, integers, trial, may_overflow, None, torch.float32, True)


def overload_named(name: str) -> Any:
    packet, _, overload = name.partition(".")
    return getattr(getattr(aten, packet), overload or "default")


def name_of_overload(op: Any) -> str:
    return str(op.name()).removeprefix("aten::")


def _inputs(op: Any, left_out: set[str]) -> list[tuple[str, str]]:
    given = (a for a in op._schema.arguments if not a.is_out and a.name not in left_out)
    return [(a.name if a.kwarg_only else "", str(a.type)) for a in given]


def _has_out(op: Any) -> bool:
    return any(a.is_out for a in op._schema.arguments)


@cache
def functional_form(op: Any) -> Any:
    """The overload that returns what `op` writes in place or into `out`, or else `op` itself."""
    space, _, name = op._schema.name.partition("::")
    if space != "aten" or not op._schema.is_mutable or not hasattr(aten, name.removesuffix("_")):
        return op
    packet = getattr(aten, name.removesuffix("_"))
    left_out = set(GIVEN_BY_OUT) - {a.name for a in op._schema.arguments}
    for other in (getattr(packet, overload) for overload in packet.overloads()):
        returns = not _has_out(other) if _has_out(op) else not other._schema.is_mutable
        if returns and _inputs(other, left_out) == _inputs(op, left_out):
            return other
    return op


def rule_for(op: Any) -> Rule | None:
    return RULES.get(name_of_overload(op)) or RULES.get(name_of_overload(functional_form(op)))


def result_type(*operands: Any) -> torch.dtype:
    """PyTorch's choice, except that integers alone give the default float."""
    first = operands[0]
    if isinstance(first, Tensor) and (dtype := first.dtype) in REAL:
        for x in operands[1:]:
            if x.dtype is not dtype if isinstance(x, Tensor) else isinstance(x, complex):
                break
        else:
            return dtype
    tensors = [x for x in operands if isinstance(x, Tensor)] or [torch.empty((), dtype=torch.bool)]
    leader = max(tensors, key=lambda x: (x.ndim > 0, is_inexact(x.dtype)))
    dtype = reduce(torch.promote_types, (torch.result_type(leader, x) for x in operands))
    return dtype if is_inexact(dtype) else torch.get_default_dtype()
