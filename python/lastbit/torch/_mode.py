"""The dispatch mode that sees each operator below autograd, and runs its rule or refuses it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from . import _elementwise, _losses, _moves, _products, _random, _sums  # noqa: F401
from ._kernels import NARROW, Unserved, convert, is_inexact
from ._rules import RULES, Rule, result_type

Key = torch._C.DispatchKey
Handler = Callable[["Interceptor", tuple[Any, ...], dict[str, Any]], Any]

TYPED_BY_OUT = ("sum", "mean", "nansum", "cumsum", "arange", "linspace", "rand", "randn")


class InexactError(RuntimeError):
    """Inside `exact`, an operator would have computed floats with PyTorch's own kernel."""


def _is_float(x: object) -> bool:
    dtype = x.dtype if isinstance(x, Tensor) else x
    return is_inexact(dtype) if isinstance(dtype, torch.dtype) else isinstance(x, float | complex)


def _has_float_tensor(values: Any) -> bool:
    return any(
        isinstance(x, Tensor) and _is_float(x) and not x.is_meta for x in tree_leaves(values)
    )


def _in_float32(rule: Rule) -> Handler:
    def run(mode: "Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        floats = [x for x in arguments if isinstance(x, Tensor) and x.is_floating_point()]
        dtype = options.get("dtype") or (result_type(*floats) if floats else None)
        arguments = tuple(
            x.float() if getattr(x, "dtype", None) in NARROW else x for x in arguments
        )
        with mode:
            results = rule.function(*arguments, **options)
        return (
            tree_map_only(Tensor, lambda x: convert(x, dtype), results)
            if dtype in NARROW
            else results
        )

    return run


def _stored(result: Tensor, to: Tensor) -> Tensor:
    if not torch.can_cast(result.dtype, to.dtype):
        raise RuntimeError(f"a result of type {result.dtype} cannot be stored as {to.dtype}")
    if result.shape != to.shape:
        raise RuntimeError(
            f"a result of shape {tuple(result.shape)} cannot be stored in {tuple(to.shape)}"
        )
    return to.copy_(convert(result, to.dtype))


def _by_rule(op: Any, rule: Rule, in_place: bool) -> Handler:
    function = rule.function
    run = _in_float32(rule) if rule.is_formula else None
    outs = [argument.name for argument in op._schema.arguments if argument.is_out]

    def compute(mode: "Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        return run(mode, arguments, options) if run else function(*arguments, **options)

    def into_outs(mode: "Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        given = {name: x for name, x in options.items() if name not in outs}
        if op.overloadpacket.__name__ in TYPED_BY_OUT:
            given["dtype"] = given.get("dtype") or options["out"].dtype
        results = compute(mode, arguments, given)
        pairs = zip(tree_leaves(results), outs, strict=True)
        stored = tuple(
            _stored(
                x,
                options[name].resize_(x.shape) if options[name].shape != x.shape else options[name],
            )
            for x, name in pairs
        )
        return stored if len(stored) > 1 else stored[0]

    def handle(mode: "Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        first = arguments[0]
        is_tensor = isinstance(first, Tensor)
        if is_tensor and first.is_meta:
            return op(*arguments, **options)
        is_ours = rule.takes_integers or (is_tensor and first.is_floating_point())
        if not is_ours and not any(map(_is_float, (*arguments, *options.values()))):
            return op(*arguments, **options)
        try:
            if in_place:
                return _stored(compute(mode, arguments, options), first)
            return (into_outs if outs else compute)(mode, arguments, options)
        except Unserved as reason:
            if any(isinstance(x, Tensor) and x.is_meta for x in arguments):
                return op(*arguments, **options)
            return mode.refuse(op, arguments, options, str(reason))
        except (RuntimeError, BufferError):
            tensors = [x for x in arguments if isinstance(x, Tensor)]
            if all(x.layout == torch.strided and not x.is_nested for x in tensors):
                raise
        return mode.refuse(op, arguments, options, "a tensor is sparse or nested")

    return handle


def _by_parts(op: Any, key: Any) -> Handler:
    """For an operator that PyTorch itself makes of others."""

    def handle(mode: "Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        with mode:
            return op._op_dk(key, *arguments, **options)

    return handle


def _unknown(op: Any) -> Handler:
    def handle(mode: "Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if _has_float_tensor((arguments, options)):
            return mode.refuse(op, arguments, options)
        results = op(*arguments, **options)
        if _has_float_tensor(results):
            mode.check(op)
        return results

    return handle


def is_move(op: Any) -> bool:
    space, _, name = op._schema.name.partition("::")
    is_view = op.is_view or torch.Tag.inplace_view in op.tags or torch.Tag.view_copy in op.tags
    return space == "aten" and (is_view or name.removesuffix("_") in _moves.PASSING.split())


def rule_for(op: Any) -> Rule | None:
    name = op._schema.name.removeprefix("aten::")
    return RULES.get(name) or RULES.get(name.removesuffix("_"))


@cache
def handler_for(op: Any) -> Handler | None:
    """None if the operator is left to PyTorch."""
    space, _, name = op._schema.name.partition("::")
    if space in ("lastbit", "prim"):
        return None
    if rule := rule_for(op):
        return _by_rule(op, rule, name not in RULES)
    keys = [Key.CompositeImplicitAutograd]
    keys += [Key.CompositeExplicitAutograd] * op._schema.name.startswith("aten::_foreach_")
    for key in keys:
        if torch._C._dispatch_has_kernel_for_dispatch_key(op.name(), key):
            return _by_parts(op, key)
    return None if is_move(op) else _unknown(op)


class Interceptor(TorchDispatchMode):
    """It is entered for one operator at a time, and torch.compile is off meanwhile. So it skips
    the base class's care for that, which costs as much as a small operator."""

    def __init__(self, allowed: frozenset[str]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.allowed = allowed

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False

    def __enter__(self) -> None:
        torch._C._push_on_torch_dispatch_stack(self)

    def __exit__(self, *_: object) -> None:
        torch._C._pop_torch_dispatch_stack(None)

    def __torch_dispatch__(
        self, op: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        if types and any(kind is not Tensor for kind in types):
            return NotImplemented  # A subclass goes first, and what it calls comes back here.
        handler = handler_for(op)
        if handler is None:
            return op._op(*arguments, **options) if options else op._op(*arguments)
        return handler(self, arguments, options or {})

    def check(self, op: Any, reason: str = "") -> None:
        name = op._schema.name
        if name not in self.allowed:
            raise InexactError(
                f"lastbit has no kernel for {name}{f' here ({reason})' if reason else ''}, and "
                f"PyTorch's may give other bits on another machine. To run it all the same, use "
                f"lastbit.torch.exact(allow=[{name!r}])"
            ) from None

    def refuse(self, op: Any, arguments: Any, options: Any, reason: str = "") -> Any:
        self.check(op, reason)
        return op(*arguments, **options)
