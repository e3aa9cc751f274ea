"""Refuses what PyTorch refuses, with PyTorch's exception.

Its checks are inside its kernels, and its shape rules lack many of them. So the kernel itself is
tried on each new kind of arguments, and again whenever a rule fails. Its result is thrown away.

A factorisation is tried on identities. Whether it fails on the real numbers may depend on the
processor, and a NaN can make it end the process.
"""

from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

from ._kernels import is_inexact
from ._rules import Trial, rule_for

Arguments = tuple[Any, ...]
Options = dict[str, Any]

MOST_REMEMBERED = 1 << 10  # kinds of arguments, for each operator
WRITTEN_UNDECLARED = ("running_mean", "running_var")  # by the batch norms, despite their schemas
TRIED_ON_META = ("aten::linalg_ldl_solve",)  # whose kernel reads past pivots that it must broadcast


def written_by(op: Any) -> list[tuple[int, str]]:
    """The places and names of the arguments that an operator changes."""
    arguments = enumerate(op._schema.arguments)
    return [(place, a.name) for place, a in arguments if a.alias_info and a.alias_info.is_write]


def targets_of(written: list[tuple[int, str]], arguments: Arguments, options: Options) -> list[Any]:
    return [arguments[i] if i < len(arguments) else options.get(name) for i, name in written]


def _identities(x: Tensor, lengths: dict[int, int]) -> Tensor:
    """Or ones, if x has pivots or is a vector."""
    if x.layout != torch.strided or x.is_nested:
        return x
    ones = x.new_ones([lengths.get(n, n) for n in x.shape])
    return ones.tril_().triu_() if x.ndim > 1 and is_inexact(x.dtype) else ones


def _try_in_miniature(op: Any, arguments: Arguments, options: Options) -> None:
    """The lengths become 2, 3 and so on, in their order, which is all that a check can see of them.
    Only an error's message needs the true ones."""
    outs = [a.name for a in op._schema.arguments if a.is_out]
    inputs = arguments, {name: x for name, x in options.items() if name not in outs}
    tensors = [x for x in tree_leaves(inputs) if isinstance(x, Tensor) and not x.is_nested]
    ordered = sorted({0, 1}.union(*(x.shape for x in tensors)))

    def run(lengths: dict[int, int]) -> None:
        given, named = tree_map_only(Tensor, lambda x: _identities(x, lengths), inputs)
        named |= {name: options[name].new_empty(0) for name in outs}
        if op._schema.name in TRIED_ON_META:
            given, named = tree_map_only(Tensor, lambda x: x.to("meta"), (given, named))
        op(*given, **named)

    try:
        run({n: rank for rank, n in enumerate(ordered)})
    except Exception:
        try:
            run({})
        except Exception as error:
            raise error from None


def raise_if_refused(op: Any, arguments: Arguments, options: Options) -> None:
    """It changes no tensor, and draws from no generator that the operator lets us replace."""
    if (rule := rule_for(op)) and rule.trial is Trial.IN_MINIATURE:
        _try_in_miniature(op, arguments, options)
        return
    names = [a.name for a in op._schema.arguments]
    written = written_by(op) + [pair for pair in enumerate(names) if pair[1] in WRITTEN_UNDECLARED]
    targets = targets_of(written, arguments, options)
    copies = {id(x): tree_map_only(Tensor, Tensor.clone, x) for x in targets if x is not None}
    given = [copies.get(id(x), x) for x in arguments]
    named = {name: copies.get(id(x), x) for name, x in options.items()}
    if "generator" in names:
        del given[names.index("generator") :]  # It is the last argument that need not be named.
        tensors = (x.device for x in arguments if isinstance(x, Tensor))
        device = next(tensors, options.get("device"))
        named["generator"] = torch.Generator(device if device and device.type == "cuda" else "cpu")
    try:
        op(*given, **named)
    except Exception as error:
        if "deterministic" not in str(error):  # which our kernels are, if PyTorch's is not
            raise error from None


def would_draw(op: Any) -> bool:
    """Whether a trial would move the default generator on."""
    has_own = any(a.name == "generator" for a in op._schema.arguments)
    return torch.Tag.nondeterministic_seeded in op.tags and not has_own


def types_of(arguments: Arguments, options: Options) -> Any:
    kinds: list[Any] = [x.dtype if isinstance(x, Tensor) else type(x) for x in arguments]
    for x in options.values():
        kinds.append(x if type(x) in (str, torch.dtype) else getattr(x, "dtype", type(x)))
    return tuple(kinds)


def _described(x: Any) -> Any:
    if isinstance(x, Tensor):
        return x.dtype, x.device, x.size() if not x.is_nested else None
    if isinstance(x, list | tuple):
        return tuple(map(_described, x))
    return type(x), None if isinstance(x, torch.Generator) else x


def shapes_of(arguments: Arguments, options: Options) -> Any:
    return _described((arguments, *options.items()))


def _bytes_of(x: Tensor) -> range:
    """Empty unless it fills them, since PyTorch too looks for overlaps only then."""
    is_dense = x.layout == torch.strided and not x.is_nested and x.is_contiguous()
    return range(x.data_ptr(), x.data_ptr() + x.nbytes) if is_dense else range(0)


def check_apart(written: Tensor, inputs: Arguments, may_coincide: bool) -> None:
    if not (ours := _bytes_of(written)):
        return
    for x in inputs:
        if isinstance(x, Tensor) and (theirs := _bytes_of(x)):
            is_shared = theirs.start < ours.stop and ours.start < theirs.stop
            if is_shared and not (may_coincide and theirs == ours):
                raise RuntimeError(
                    "unsupported operation: an input and the tensor to be written refer to a "
                    "single memory location, so clone() the input first"
                )
