"""`exact`, which takes over PyTorch's operators on one thread."""

import threading
from collections.abc import Callable, Iterable
from contextlib import ContextDecorator, ExitStack
from typing import Any

import torch
from torch import Tensor
from torch._C._dynamo import eval_frame
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from . import _composites, _elementwise, _moves, _products, _random, _sums  # noqa: F401
from ._kernels import NARROW, Unserved, convert, is_inexact
from ._rules import RULES, Rule, result_type

Key = torch._C.DispatchKey
Handler = Callable[["_Interceptor", tuple[Any, ...], dict[str, Any]], Any]

TYPED_BY_OUT = ("sum", "mean", "nansum", "cumsum", "arange", "linspace", "rand", "randn")

# What is to be done for each operator that has been seen, or None if it is left to PyTorch.
_handlers: dict[Any, Handler | None] = {}


class InexactError(RuntimeError):
    """Inside `exact`, an operator would have computed floats with PyTorch's own kernel."""


def _is_float(x: object) -> bool:
    dtype = x.dtype if isinstance(x, Tensor) else x
    return is_inexact(dtype) if isinstance(dtype, torch.dtype) else isinstance(x, float | complex)


def _has_float_tensor(values: Any) -> bool:
    return any(
        isinstance(x, Tensor) and _is_float(x) and not x.is_meta for x in tree_leaves(values)
    )


def _name_of(op: Any) -> str:
    """Such as "aten::add", from an operator or any usual way to write its name."""
    text = op if isinstance(op, str) else str(op)
    words = text.removeprefix("torch.ops.").replace("::", ".").split(".")
    return "::".join(words[:2]) if len(words) > 1 else f"aten::{words[0]}"


def _in_float32(rule: Rule) -> Handler:
    def run(mode: "_Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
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

    def compute(mode: "_Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        return run(mode, arguments, options) if run else function(*arguments, **options)

    def into_outs(mode: "_Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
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

    def handle(mode: "_Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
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
            return mode.refuse(op, arguments, options, str(reason))
        except (RuntimeError, BufferError):
            tensors = [x for x in arguments if isinstance(x, Tensor)]
            if all(x.layout == torch.strided and not x.is_nested for x in tensors):
                raise
        return mode.refuse(op, arguments, options, "a tensor is sparse or nested")

    return handle


def _by_parts(op: Any, key: Any) -> Handler:
    """For an operator that PyTorch itself makes of others."""

    def handle(mode: "_Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        with mode:
            return op._op_dk(key, *arguments, **options)

    return handle


def _unknown(op: Any) -> Handler:
    def handle(mode: "_Interceptor", arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if _has_float_tensor((arguments, options)):
            return mode.refuse(op, arguments, options)
        results = op(*arguments, **options)
        if _has_float_tensor(results):
            mode.check(op)
        return results

    return handle


def _handler_for(op: Any) -> Handler | None:
    space, _, name = op._schema.name.partition("::")
    if space in ("lastbit", "prim"):
        return None
    if space == "aten":
        plain = name.removesuffix("_")
        if name in RULES or plain in RULES:
            return _by_rule(op, RULES.get(name) or RULES[plain], name not in RULES)
        if name.startswith(("_foreach_", "_amp_foreach")) and op.has_kernel_for_dispatch_key(
            Key.CompositeExplicitAutograd
        ):
            return _by_parts(op, Key.CompositeExplicitAutograd)
    if torch._C._dispatch_has_kernel_for_dispatch_key(op.name(), Key.CompositeImplicitAutograd):
        return _by_parts(op, Key.CompositeImplicitAutograd)
    is_view = op.is_view or torch.Tag.inplace_view in op.tags or torch.Tag.view_copy in op.tags
    return (
        None if space == "aten" and (is_view or plain in _moves.PASSING.split()) else _unknown(op)
    )


class _Interceptor(TorchDispatchMode):
    def __init__(self, allowed: frozenset[str]) -> None:
        super().__init__()
        self.allowed = allowed

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """The usual wrapper costs as much as a small operator. See the end of this file."""
        return False

    def __torch_dispatch__(
        self, op: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        if types and any(kind is not Tensor for kind in types):
            return NotImplemented  # A subclass goes first, and what it calls comes back here.
        try:
            handler = _handlers[op]
        except KeyError:
            handler = _handlers[op] = _handler_for(op)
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


# torch.compile must not look into the interceptor, or into anything that it calls.
_SKIP = eval_frame._FrameAction.SKIP
eval_frame.set_code_exec_strategy(
    _Interceptor.__torch_dispatch__.__code__, eval_frame._FrameExecStrategy(_SKIP, _SKIP)
)


class exact(ContextDecorator):
    """Inside this context, PyTorch's operators on the calling thread run on lastbit's kernels.

    Their results, and those of a backward pass that starts there, then do not depend on the
    processor, the threads, the batch or its padding. docs/torch.md has each formula. An operator
    that only moves or compares data is left to PyTorch. Any other that touches floats raises
    InexactError, unless `allow` names it, as in `allow=["aten::convolution"]`.

    It is also a decorator. Inside it, a function from torch.compile runs eagerly.
    """

    def __init__(self, allow: Iterable[Any] = ()) -> None:
        is_one = isinstance(allow, str) or callable(allow)
        self._allowed = frozenset(map(_name_of, [allow] if is_one else allow))
        self._local = threading.local()

    def __enter__(self) -> None:
        with ExitStack() as stack:
            stack.enter_context(_Interceptor(self._allowed))
            stack.enter_context(_composites.taken_over())
            vars(self._local).setdefault("open", []).append(stack.pop_all())

    def __exit__(self, *_: object) -> None:
        self._local.open.pop().close()
