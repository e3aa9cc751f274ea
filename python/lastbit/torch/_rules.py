"""The table of what `exact` runs in place of PyTorch's operators.

A rule takes the arguments of every overload of its operator. The forms that work in place or have
`out` are derived from it.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor

from ._kernels import REAL, is_inexact

Function = TypeVar("Function", bound=Callable[..., Any])


class Rule(NamedTuple):
    function: Callable[..., Any]
    is_formula: bool  # written in PyTorch's operators, which get their own rules in turn
    takes_integers: bool  # otherwise a call with no floats is left to PyTorch


RULES: dict[str, Rule] = {}


def _register(names: str, is_formula: bool, integers: bool) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        RULES.update(dict.fromkeys(names.split(), Rule(function, is_formula, integers)))
        return function

    return decorate


def kernel(names: str, integers: bool = False) -> Callable[[Function], Function]:
    """A rule that calls our kernels itself. PyTorch's operators in it must only move data."""
    return _register(names, False, integers)


def formula(names: str, integers: bool = False) -> Callable[[Function], Function]:
    """A rule in PyTorch's operators. 16-bit tensors are widened first, and rounded at the end."""
    return _register(names, True, integers)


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
