"""The dispatch mode that sees each operator below autograd, and runs its rule or refuses it."""

from collections.abc import Callable, Hashable
from functools import cache, partial
from inspect import signature
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

from . import _moves, _refusals, _weights
from ._chains import Chain
from ._kernels import REAL, Unserved, convert, is_inexact, may_have
from ._keys import Key
from ._refusals import Arguments, Options
from ._rules import (
    RULES,
    Rule,
    Trial,
    functional_form,
    name_of_overload,
    result_type,
    rule_for,
)

Handler = Callable[["Interceptor", Arguments, Options], Any]

# PyTorch has kernels for the `out` forms of these, and makes the others of simpler operators.
MADE_OF_PARTS_BUT_FOR_OUT = ("softmax.int", "log_softmax.int")

# The operators whose names start so are plain loops over others, the same on every device.
LOOPS = ("aten::_foreach_", "transformers::grouped_mm_fallback")

# An open survey is told of each refusal, on the threads that have its key among the allowed names.
SURVEYS: dict[str, Callable[[str], None]] = {}

# Outside aten, a module may see to a whole namespace. It gives None for what it does not know.
NAMESPACES: dict[str, Callable[[Any], Handler | None]] = {}


class InexactError(RuntimeError):
    """Inside `exact`, an operator would have computed floats with PyTorch's own kernel."""


def _is_float(x: object) -> bool:
    dtype = x.dtype if isinstance(x, Tensor) else x
    return is_inexact(dtype) if isinstance(dtype, torch.dtype) else isinstance(x, float | complex)


def _has_float_tensor(values: Any) -> bool:
    return any(
        isinstance(x, Tensor) and _is_float(x) and not x.is_meta for x in tree_leaves(values)
    )


def _widened(arguments: Arguments, types: tuple[torch.dtype, ...], dtype: torch.dtype) -> Arguments:
    return tuple(x.to(dtype) if getattr(x, "dtype", None) in types else x for x in arguments)


def _may_have_overflowed(x: Tensor) -> bool:
    """PyTorch's sum, in whatever order, is the quickest way to see an infinity or a NaN."""
    return x.dtype == torch.float32 and may_have(~x.sum().isfinite())


def _finite_or(x: Tensor, wider: Tensor) -> Tensor:
    return x.where(x.isfinite(), convert(wider, x.dtype))


def _type_of_formula(arguments: Arguments) -> torch.dtype:
    tensors = [x for x in arguments if isinstance(x, Tensor) and is_inexact(x.dtype)]
    reals = [x for x in tensors if not x.is_complex()]
    return result_type(*(reals or tensors)) if tensors else torch.get_default_dtype()


def _by_formula(rule: Rule) -> Handler:
    """It is computed in its precision, and in f64 wherever that is not finite and may be wrong."""
    if (precision := rule.precision) is None:
        return lambda mode, arguments, options: mode.run(rule.function, *arguments, **options)
    shorter = tuple(dtype for dtype in REAL if dtype.itemsize < precision.itemsize)

    def run(mode: "Interceptor", arguments: Arguments, options: Options) -> Any:
        dtype = options.get("dtype") or _type_of_formula(arguments)
        arguments = _widened(arguments, shorter, precision)
        results = mode.run(rule.function, *arguments, **options)
        if rule.may_overflow and _may_have_overflowed(tree_leaves(results)[0]):
            in_f64 = _widened(arguments, (torch.float32,), torch.float64)
            again = mode.run(rule.function, *in_f64, **options)
            results = tree_map(_finite_or, results, again)
        if dtype not in shorter:
            return results
        return tree_map_only(Tensor, lambda x: convert(x, dtype) if x.dtype in REAL else x, results)

    return run


@cache
def chain_for(op: Any) -> Chain | None:
    """Each overload has its own, since it remembers the arguments that PyTorch has accepted."""
    rule = rule_for(op)
    return Chain(rule.function, True, rule.may_overflow) if rule and rule.is_chain else None


def _by_chain(chain: Chain, otherwise: Handler) -> Handler:
    def run(mode: "Interceptor", arguments: Arguments, options: Options) -> Any:
        options = dict(options)
        result = chain.run(arguments, options, options.pop("over", None))
        return otherwise(mode, arguments, options) if result is None else result

    return run


def _stored(result: Tensor, to: Tensor) -> Tensor:
    if not torch.can_cast(result.dtype, to.dtype):
        raise RuntimeError(f"a result of type {result.dtype} cannot be stored as {to.dtype}")
    if result.shape != to.shape:
        raise RuntimeError(
            f"a result of shape {tuple(result.shape)} cannot be stored in {tuple(to.shape)}"
        )
    if result.device != to.device and result.ndim:
        raise RuntimeError(f"a result on {result.device} cannot be stored on {to.device}")
    return to.copy_(_moves.converted(result, to.dtype))


def _in_place(op: Any, compute: Handler, offers: bool) -> Handler:
    may_coincide = torch.Tag.pointwise in op.tags

    def run(mode: "Interceptor", arguments: Arguments, options: Options) -> Any:
        if may_coincide:
            _refusals.check_apart(arguments[0], arguments[1:], may_coincide)
        given = options | {"over": arguments[0]} if offers else options
        return _stored(compute(mode, arguments, given), arguments[0])

    return run


def _resize_like(to: Tensor, result: Tensor) -> None:
    """An `out` that must be resized lies by columns if the result does, as a factorisation's."""
    if to.shape != result.shape:
        to.resize_(result.shape)
        if result.ndim > 1 and result.mT.is_contiguous():
            to.as_strided_(result.shape, result.stride())


def _into_outs(op: Any, compute: Handler, offers: bool = False) -> Handler:
    """An `out` stands for the `dtype` and the `device` that the functional form takes."""
    outs = [a.name for a in op._schema.arguments if a.is_out]
    implied = {a.name for a in functional_form(op)._schema.arguments if a.kwarg_only}
    implied &= set() if op._schema.name == "aten::linalg_vector_norm" else {"dtype", "device"}
    is_pointwise = torch.Tag.pointwise in op.tags

    def run(mode: "Interceptor", arguments: Arguments, options: Options) -> Any:
        given = {name: x for name, x in options.items() if name not in outs}
        for name in implied:
            given[name] = given.get(name) or getattr(options[outs[0]], name)
        targets = [options[name] for name in outs]
        _refusals.check_apart(targets[0], tuple(targets[1:]), False)
        if not is_pointwise and any(to is x for to in targets for x in arguments):
            _refusals.raise_if_refused(op, arguments, options)
        if offers:
            given["over"] = targets[0]
        results = tree_leaves(compute(mode, arguments, given))
        for result, to in zip(results, targets, strict=True):
            if is_pointwise:
                _refusals.check_apart(to, arguments, True)
            _resize_like(to, result)
            _stored(result, to)
            _weights.pass_on(result, to)
        return tuple(targets) if len(targets) > 1 else targets[0]

    return run


def _computing(op: Any, rule: Rule) -> Handler:
    function = rule.function

    def by_kernel(mode: "Interceptor", arguments: Arguments, options: Options) -> Any:
        results = function(*arguments, **options)
        return (
            mode.run(rule.otherwise, *arguments, **options)
            if results is NotImplemented
            else results
        )

    compute: Handler = _by_formula(rule) if rule.is_formula else by_kernel
    if chain := chain_for(op):
        compute = _by_chain(chain, compute)
    if name_of_overload(op) in RULES:
        return compute
    offers = rule.is_chain or "over" in signature(function).parameters
    return (_in_place if op._schema.name.endswith("_") else _into_outs)(op, compute, offers)


def _by_rule(op: Any, rule: Rule) -> Handler:
    compute = _computing(op, rule)
    trial = Trial.NEVER if _refusals.would_draw(op) else rule.trial
    if rule.trial is Trial.NEVER and any(a.is_out for a in op._schema.arguments):
        trial = Trial.NEW_SHAPES  # The rule calls another form, which does not see `out`.
    is_tried = trial is not Trial.NEVER
    kind_of = _refusals.types_of if trial is Trial.NEW_TYPES else _refusals.shapes_of
    is_typed_by_out = any(a.name == "dtype" for a in op._schema.arguments)
    ignored = [a.name for a in op._schema.arguments if a.is_out and not is_typed_by_out]
    accepted: set[Hashable] = set()

    def is_ours(arguments: Arguments, options: Options) -> bool:
        given = (*arguments, *(x for name, x in options.items() if name not in ignored))
        return rule.takes_integers or any(map(_is_float, given))

    def try_out(kind: Hashable, arguments: Arguments, options: Options) -> None:
        _refusals.raise_if_refused(op, arguments, options)
        if len(accepted) > _refusals.MOST_REMEMBERED:
            accepted.clear()
        if all(x.numel() for x in arguments if isinstance(x, Tensor)):  # or it checks less
            accepted.add(kind)

    def handle(mode: "Interceptor", arguments: Arguments, options: Options) -> Any:
        first = arguments[0]
        if isinstance(first, Tensor) and first.is_meta:
            return op(*arguments, **options)
        kind = kind_of(arguments, options) if is_tried else None
        if kind not in accepted:
            is_float = isinstance(first, Tensor) and first.is_floating_point()
            if not is_float and not is_ours(arguments, options):
                return op(*arguments, **options)
            if is_tried:
                try_out(kind, arguments, options)
        try:
            return compute(mode, arguments, options)
        except Exception as error:
            tensors = [x for x in arguments if isinstance(x, Tensor)]
            if any(x.is_meta for x in tensors):
                return op(*arguments, **options)
            _refusals.raise_if_refused(op, arguments, options)
            if any(x.layout != torch.strided or x.is_nested for x in tensors):
                return mode.refuse(op, arguments, options, "a tensor is sparse or nested")
            if isinstance(error, Unserved):
                return mode.refuse(op, arguments, options, str(error))
            raise

    return handle


def by_parts(op: Any, key: Any) -> Handler:
    """For an operator that PyTorch itself makes of others."""
    parts = partial(op._op_dk, key)
    return lambda mode, arguments, options: mode.run(parts, *arguments, **options)


def _unknown(op: Any) -> Handler:
    def handle(mode: "Interceptor", arguments: Arguments, options: Options) -> Any:
        if _has_float_tensor((arguments, options)):
            return mode.refuse(op, arguments, options)
        results = op(*arguments, **options)
        if _has_float_tensor(results):
            mode.check(op)
        return results

    return handle


def _writing(op: Any, handler: Handler | None) -> Handler:
    """Autograd counts the writes to single tensors. It leaves those to a list to the operator's
    parts, which are below it here."""
    written = _refusals.written_by(op)

    def handle(mode: "Interceptor", arguments: Arguments, options: Options) -> Any:
        targets = _refusals.targets_of(written, arguments, options)
        marked = _weights.marks_of(targets)
        results = handler(mode, arguments, options) if handler else op(*arguments, **options)
        _weights.forget(marked)
        for target in targets:
            if isinstance(target, list):
                torch.autograd.graph.increment_version(target)
        return results

    return handle


def is_move(op: Any) -> bool:
    space, _, name = op._schema.name.partition("::")
    is_view = op.is_view or torch.Tag.inplace_view in op.tags or torch.Tag.view_copy in op.tags
    return space == "aten" and (is_view or name.removesuffix("_") in _moves.PASSING)


def writes_numbers(op: Any) -> bool:
    return op._schema.is_mutable and torch.Tag.inplace_view not in op.tags


def _handler_for(op: Any) -> Handler | None:
    if op.namespace in ("lastbit", "prim"):
        return None
    if op.namespace in NAMESPACES and (handler := NAMESPACES[op.namespace](op)):
        return handler
    if rule := rule_for(op):
        return _by_rule(op, rule)
    keys = [Key.CompositeImplicitAutograd]
    keys += [Key.CompositeExplicitAutograd] * op._schema.name.startswith(LOOPS)
    for key in keys:
        if torch._C._dispatch_has_kernel_for_dispatch_key(op.name(), key):
            return by_parts(op, key)
    if name_of_overload(functional_form(op)) in MADE_OF_PARTS_BUT_FOR_OUT:
        return _into_outs(op, by_parts(functional_form(op), Key.CompositeImplicitAutograd))
    return None if is_move(op) else _unknown(op)


@cache
def handler_for(op: Any) -> Handler | None:
    """None if the operator is left to PyTorch."""
    handler = _handler_for(op)
    return _writing(op, handler) if writes_numbers(op) else handler


class Interceptor(TorchDispatchMode):
    """It is on for one operator at a time, and torch.compile is off meanwhile. So it skips the
    base class's care for that, which costs as much as a small operator."""

    def __init__(self, allowed: frozenset[str]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.allowed = allowed

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False

    def run(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        """Python takes a Ctrl-C on entering a function or after a call. So one could come between
        a context manager and its work, but none comes between this `try` and its calls."""
        try:
            torch._C._push_on_torch_dispatch_stack(self)
            return function(*arguments, **options)
        finally:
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
        if name in self.allowed:
            return
        lacking = f"{name} here ({reason})" if reason else name
        if not (surveys := [SURVEYS[key] for key in self.allowed if key in SURVEYS]):
            raise InexactError(
                f"lastbit has no kernel for {lacking}, and PyTorch's may give other bits on "
                f"another machine. To list all that the program lacks, run it once inside "
                f"lastbit.torch.survey(). exact(allow=[{name!r}]) lets PyTorch run this one, but "
                f"that gives up the hash: results may then depend on the machine and the batch"
            ) from None
        for note in surveys:
            note(lacking)

    def refuse(self, op: Any, arguments: Any, options: Any, reason: str = "") -> Any:
        self.check(op, reason)
        return op(*arguments, **options)
