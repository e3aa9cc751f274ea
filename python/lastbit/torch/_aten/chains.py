"""Long elementwise formulas, each of whose steps writes over a value that is no longer needed.

In PyTorch's operators every step would have a new tensor, whose pages cost more than its
arithmetic, and a passage through the dispatcher. A chain is traced once, and has the same bits.
"""

from collections.abc import Callable
from typing import Any

from torch import Tensor

from ..._terms import Functions, Term, value_of
from .._kernels import NARROW, apply, convert, if_it_fits, lie_alike
from .._operators import F
from .._rules import result_type


class _Value:
    """Stands for an argument, or for the result of a step."""

    def __init__(self, steps: list["_Step"]) -> None:
        self.steps, self.last_use = steps, -1

    def clip(self, low: float, high: float) -> "_Value":
        return _record(self.steps, "clip", self, low, high)


_Step = tuple[str, tuple[Any, ...], _Value]


def _record(steps: list[_Step], function: str, *operands: Any) -> _Value:
    for x in operands:
        if isinstance(x, _Value):
            x.last_use = len(steps)
    steps.append((function, operands, result := _Value(steps)))
    return result


def _step(function: str, operands: list[Any], spares: list[Tensor]) -> Any:
    """A spare tensor is used if it lies as the first operand does, as a new one would."""
    first = next(x for x in operands if isinstance(x, Tensor))
    if function == "clip":
        return first.clamp(*operands[1:])
    dtype = result_type(*operands)
    for k, spare in enumerate(spares):
        if lie_alike([spare, first]) and if_it_fits(spare, dtype, operands) is spare:
            return apply(function, dtype, *operands, over=spares.pop(k))
    return apply(function, dtype, *operands)


def chain(formula: Callable[..., Term], count: int) -> Callable[..., Tensor]:
    """A `kernel` of so many tensors, from a formula that takes our functions and a term for each.
    16-bit tensors are widened first, and the result is rounded at the end."""
    steps: list[_Step] = []
    f = Functions(lambda *call: _record(steps, *call), F.moves)
    arguments = [_Value(steps) for _ in range(count)]
    last = value_of(formula(f, *(Term(f, x) for x in arguments)))

    def run(*tensors: Tensor) -> Tensor:
        widened = (x.float() if x.dtype in NARROW else x for x in tensors)
        values, spares = dict(zip(arguments, widened, strict=True)), list[Tensor]()
        for place, (function, given, result) in enumerate(steps):
            operands = [values[x] if isinstance(x, _Value) else x for x in given]
            ended = [x for x in values if x.last_use == place and x not in arguments]
            spares[:0] = map(values.pop, ended)
            values[result] = _step(function, operands, spares)
        return convert(values[last], result_type(*tensors))

    return run
