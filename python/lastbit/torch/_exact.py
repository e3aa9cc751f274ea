"""`exact`, and the way from PyTorch's dispatcher to the rules.

A dispatch mode alone would cost too much, since even a view would pass through Python. So `exact`
turns on a dispatch key that comes before autocast, vmap and autograd. There:

- an operator that only moves data falls through, in C++;
- one that has a kernel of ours calls it at once, if nothing in between has work to do;
- attention and RMS norms are taken whole, since PyTorch's pieces depend on the device and shapes;
- any other goes its usual way, at whose end the mode of _mode.py is waiting.
"""

import ctypes
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ContextDecorator, ExitStack, contextmanager
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor

from ._mode import Interceptor, Key, handler_for, is_move, rule_for
from ._products import attention
from ._sums import rms_norm

aten: Any = torch.ops.aten
Keys: Any = torch._C.DispatchKeySet
excluding: Any = torch._C._ExcludeDispatchKeyGuard

# PyTorch sets this key aside for an extension, and does not use it.
KEY_NAME = "DeferredInit"
KEY: Any = torch._C._dispatch_key_parse(KEY_NAME)
OURS = Keys(KEY)
AUTOGRAD = Keys(Key.AutogradFunctionality) | Keys(Key.ADInplaceOrView)
UP_TO_KERNELS = OURS | AUTOGRAD
PLAIN = UP_TO_KERNELS | Keys(Key.CPU) | Keys(Key.CUDA)

# PyTorch makes these of other operators. They are frequent, and often have nothing to do.
IDLE_COMPOSITES = ("dropout", "is_nonzero", "item", "result_type", "type_as")

# An interceptor that allows some operators is in PyTorch's own thread-local storage, which
# autograd's threads inherit.
STORED_AS = "lastbit"
STRICT = Interceptor(frozenset())


def _interceptor() -> Any:
    return torch._C._get_obj_in_tls(STORED_AS) if torch._C._is_key_in_tls(STORED_AS) else STRICT


def _store(interceptor: Interceptor) -> None:
    """Before 2.13 nothing can be taken out of the storage, and 2.11 steals the reference."""
    if interceptor is STRICT and hasattr(torch._C, "_remove_obj_from_tls"):
        torch._C._remove_obj_from_tls(STORED_AS)
        return
    if torch.__version__ < "2.12":
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(interceptor))
    torch._C._stash_obj_in_tls(STORED_AS, interceptor)


@cache
def _is_plain(keys: int) -> bool:
    """Whether there is no autocast, transform, mode, subclass or unusual layout."""
    return bool(keys & ~PLAIN.raw_repr() == 0)


def _is_direct(keys: Any, arguments: tuple[Any, ...]) -> bool:
    if torch.is_grad_enabled() and any(getattr(x, "requires_grad", False) for x in arguments):
        return False
    return _is_plain(keys.raw_repr()) and torch.autograd.forward_ad._current_level < 0


def _usual_way(op: Any, *arguments: Any, **options: Any) -> Any:
    with excluding(OURS), _interceptor():
        return op(*arguments, **options)


def _at_once(op: Any, otherwise: Callable[..., Any]) -> Callable[..., Any]:
    handler = handler_for(op)
    assert handler

    def run(keys: Any, *arguments: Any, **options: Any) -> Any:
        if not _is_direct(keys, arguments):
            return otherwise(*arguments, **options)
        with excluding(UP_TO_KERNELS):
            return handler(_interceptor(), arguments, options)

    return run


def _attention_in_steps(*arguments: Any, **options: Any) -> Tensor:
    """Autocast would round between the steps, where it should round only the arguments."""
    device = arguments[0].device.type
    if device == "meta" or not torch.is_autocast_enabled(device):
        return attention(torch, *arguments, **options)
    short, kept = torch.get_autocast_dtype(device), (torch.float64, torch.bool)
    given: list[Any] = [
        x.to(short) if isinstance(x, Tensor) and x.dtype not in kept else x for x in arguments
    ]
    with torch.autocast(device, enabled=False):
        return attention(torch, *given, **options)


def _operators() -> Iterator[Any]:
    for full_name in torch._C._dispatch_get_all_op_names():
        space, _, rest = full_name.partition("::")
        name, _, overload = rest.partition(".")
        if space == "aten" and hasattr(aten, name):
            yield getattr(getattr(aten, name), overload or "default")


@cache
def _libraries() -> list[Any]:
    """The registrations, which last as long as these objects do."""
    others, known = torch.library.Library("_", "IMPL"), torch.library.Library("aten", "IMPL")
    others.fallback(_usual_way, KEY_NAME)
    for op in _operators():
        name, rule = op.overloadpacket.__name__, rule_for(op)
        if op is aten.rms_norm.default:
            known.impl(op, rms_norm, KEY_NAME)
        elif op is aten.scaled_dot_product_attention.default:
            known.impl(op, _at_once(op, _attention_in_steps), KEY_NAME, with_keyset=True)
        elif rule and not rule.is_formula and not op._schema.is_mutable:
            known.impl(op, _at_once(op, partial(_usual_way, op)), KEY_NAME, with_keyset=True)
        elif not rule and (is_move(op) or name in IDLE_COMPOSITES):
            known.impl(op, torch.library.fallthrough_kernel, KEY_NAME)
    return [others, known]


class _ProcessSettings:
    """torch.compile and torch.nn's transformers would run fused kernels of their own. PyTorch can
    switch those off only for the whole process, so they stay off while any thread is inside."""

    def __init__(self) -> None:
        self.lock, self.users, self.undo = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self.lock:
            if not self.users:
                _libraries()
                self.undo.enter_context(torch.compiler.set_stance("force_eager"))
                mha = torch.backends.mha
                self.undo.callback(mha.set_fastpath_enabled, mha.get_fastpath_enabled())
                mha.set_fastpath_enabled(False)
            self.users += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.users -= 1
            if not self.users:
                self.undo.close()


_PROCESS_SETTINGS = _ProcessSettings()
_open = threading.local()


@contextmanager
def _taken_over(allowed: frozenset[str]) -> Iterator[None]:
    outer = _interceptor()
    with _PROCESS_SETTINGS, torch._C._IncludeDispatchKeyGuard(KEY), ExitStack() as undo:
        if not allowed <= outer.allowed:
            undo.callback(_store, outer)
            _store(Interceptor(allowed | outer.allowed))
        yield


def _name_of(op: Any) -> str:
    """Such as "aten::add", from an operator or any usual way to write its name."""
    words = str(op).removeprefix("torch.ops.").replace("::", ".").split(".")
    return "::".join(words[:2]) if len(words) > 1 else f"aten::{words[0]}"


class exact(ContextDecorator):
    """Inside this context, PyTorch's operators on the calling thread run on lastbit's kernels.

    Their results, and those of a backward pass that starts there, then do not depend on the
    processor, the threads, the batch or its padding. docs/torch.md has each formula. An operator
    that only moves or compares data is left to PyTorch. Any other that touches floats raises
    InexactError, unless `allow` names it, as in `allow=["aten::convolution"]`.

    It is also a decorator. While it is open, functions from torch.compile run eagerly.
    """

    def __init__(self, allow: Iterable[Any] = ()) -> None:
        is_one = isinstance(allow, str) or callable(allow)
        self._allowed = frozenset(map(_name_of, [allow] if is_one else allow))

    def __enter__(self) -> None:
        context = _taken_over(self._allowed)
        context.__enter__()
        vars(_open).setdefault("contexts", []).append(context)

    def __exit__(self, *_: object) -> None:
        _open.contexts.pop().__exit__(None, None, None)
