"""`exact`: when a thread's operators are ours.

Blocks need not end in the order in which they began, since tasks and generators interleave. And a
Ctrl-C may stop any step. So each thread has a list of its open blocks, and `_settle` makes
PyTorch's state agree with that list, from whatever state it is in.
"""

import inspect
import threading
import types
import weakref
from collections.abc import AsyncGenerator, Callable, Generator, Iterable
from functools import partial, wraps
from typing import Any, TypeVar, cast

import torch
from torch.optim.optimizer import _foreach_supported_types

from . import _aten  # noqa: F401
from ._dispatch import HAS_NODE_HOOKS, allow_here, allowed_here, claim, registrations
from ._optim.forms import take_over

Function = TypeVar("Function", bound=Callable[..., Any])


class _ProcessSettings:
    """torch.compile and torch.nn's transformers would run fused kernels of their own, and
    optimisers, also those of other libraries, would choose other formulas on CUDA than on the host.
    Those can be switched off only for the whole process, so they stay off while any thread is
    inside."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.threads: set[threading.Thread] = set()
        self.saved: tuple[Any, bool, list[Any]] | None = None
        self.is_for_good = False

    def settle(self, is_inside: bool) -> None:
        if self.is_for_good:
            return
        with self.lock:
            here = threading.current_thread()
            others = {other for other in self.threads if other is not here and other.is_alive()}
            self.threads = others | {here} if is_inside else others
            if self.threads and not self.saved:
                self._switch_off()
            elif self.saved and not self.threads:
                self._restore(*self.saved)
                self.saved = None

    def _switch_off(self) -> None:
        from torch._dynamo import eval_frame  # which takes a second to import

        registrations()
        has_fast_path = torch.backends.mha.get_fastpath_enabled()
        self.saved = eval_frame._stance, has_fast_path, _foreach_supported_types[:]
        torch.compiler.set_stance("force_eager")
        self.switch_off_fused_forms()

    @staticmethod
    def switch_off_fused_forms() -> None:
        torch.backends.mha.set_fastpath_enabled(False)
        _foreach_supported_types.clear()
        take_over(True)

    @staticmethod
    def _restore(stance: Any, has_fast_path: bool, kinds: list[Any]) -> None:
        from torch._dynamo import eval_frame

        if eval_frame._stance is not stance:
            eval_frame._set_stance(stance)
        torch.backends.mha.set_fastpath_enabled(has_fast_path)
        _foreach_supported_types[:] = dict.fromkeys(kinds + _foreach_supported_types)
        take_over(False)


class _Thread(threading.local):
    def __init__(self) -> None:
        self.blocks: list[exact] = []
        self.before: frozenset[str] | None = None  # Autograd's threads may start inside.
        self.is_claiming = False  # autograd's new nodes
        self.is_inside = False  # or not yet wholly out


_PROCESS_SETTINGS, _thread = _ProcessSettings(), _Thread()


def _settle() -> None:
    blocks, before = _thread.blocks, _thread.before
    allowed = (before or frozenset()).union(*(block._allowed for block in blocks))
    allow_here(allowed if blocks else before)
    if HAS_NODE_HOOKS and _thread.is_claiming != bool(blocks):
        _thread.is_claiming = bool(blocks)
        if blocks:
            torch._C._autograd._push_node_creation_hook(claim)
        else:
            torch._C._autograd._pop_node_creation_hook()
    _PROCESS_SETTINGS.settle(bool(blocks))
    _thread.is_inside = bool(blocks)


def _leave(block: "exact", *_: object) -> None:
    if block not in _thread.blocks:
        raise RuntimeError(
            "exact() was entered on another thread, so the work on this one was PyTorch's. If it "
            "is in a generator, use exact() as that generator's decorator"
        )
    _thread.blocks.remove(block)
    _settle()


def _leave_all_but(block: "exact", count: int) -> None:
    while _thread.blocks.count(block) > count:
        _thread.blocks.remove(block)
    if _thread.is_inside:
        _settle()


class _Exit:
    """The method `__exit__`, which a Ctrl-C can stop before its first line.

    A `with` statement looks it up before it enters, and drops it when it is over. If the call has
    not come to its end by then, a finaliser does the work.
    """

    def __get__(self, block: "exact | None", _: object = None) -> Callable[..., None]:
        if block is None:
            return _leave

        def leave(*_: object) -> None:
            _leave(block)
            finaliser.detach()

        method = partial(leave)  # A traceback would keep the function itself alive.
        finaliser = weakref.finalize(method, _leave_all_but, block, _thread.blocks.count(block))
        return method


def _name_of(op: Any) -> str:
    """Such as "aten::add", from an operator or any usual way to write its name."""
    words = str(op).removeprefix("torch.ops.").replace("::", ".").split(".")
    return "::".join(words[:2]) if len(words) > 1 else f"aten::{words[0]}"


def enter_for_good(allow: Iterable[Any]) -> Callable[[], None]:
    """For a process whose threads will all be inside, so that no node of autograd's needs a claim.
    Each thread must call the result, and the caller must switch off torch.compile."""
    registrations()
    _PROCESS_SETTINGS.is_for_good = True
    _PROCESS_SETTINGS.switch_off_fused_forms()
    return partial(allow_here, frozenset(map(_name_of, allow)))


class exact:
    """Inside this context, PyTorch's operators on the calling thread run on lastbit's kernels.

    Their results and their gradients then do not depend on the processor, the threads, the batch or
    its padding. docs/formulas.md has each formula. An operator that only moves or compares data is
    left to PyTorch. Any other that touches floats raises InexactError, unless `allow` names it, as
    in `allow=["aten::igamma"]`.

    It is also a decorator, of generators and coroutines too. While it is open, functions from
    torch.compile run eagerly.
    """

    def __init__(self, allow: Iterable[Any] = ()) -> None:
        is_one = isinstance(allow, str) or callable(allow)
        self._allowed = frozenset(map(_name_of, [allow] if is_one else allow))

    def __enter__(self) -> None:
        if not _thread.is_inside:
            _thread.before, _thread.is_inside = allowed_here(), True
        count = _thread.blocks.count(self)
        try:
            _thread.blocks.append(self)
            _settle()
        except BaseException:
            _leave_all_but(self, count)
            raise

    __exit__ = _Exit()

    def __call__(self, function: Function) -> Function:
        return cast(Function, wraps(function)(_decorated(self, function)))


@types.coroutine
def _awaitable(steps: Generator[Any, Any, Any]) -> Any:
    return (yield from steps)


def _stepped(block: exact, steps: Any) -> Generator[Any, Any, Any]:
    """A generator or a coroutine that is inside the block while it runs, on whatever thread."""
    resume, given = steps.send, None
    while True:
        try:
            with block:
                found = resume(given)
        except StopIteration as end:
            return end.value
        try:
            resume, given = steps.send, (yield found)
        except BaseException as error:
            resume, given = steps.throw, error


async def _awaited(block: exact, steps: Any) -> Any:
    return await _awaitable(_stepped(block, steps))


def _asynchronous(block: exact, function: Callable[..., Any]) -> Callable[..., Any]:
    async def generate(*arguments: Any, **options: Any) -> AsyncGenerator[Any, Any]:
        steps = function(*arguments, **options)
        step = steps.asend(None)
        while True:
            try:
                found = await _awaited(block, step)
            except StopAsyncIteration:
                return
            try:
                step = steps.asend((yield found))
            except BaseException as error:
                step = steps.athrow(error)

    return generate


def _decorated(block: exact, function: Callable[..., Any]) -> Callable[..., Any]:
    """A function of the same kind, since frameworks look at that."""

    def generate(*arguments: Any, **options: Any) -> Any:
        return (yield from _stepped(block, function(*arguments, **options)))

    async def wait(*arguments: Any, **options: Any) -> Any:
        return await _awaited(block, function(*arguments, **options))

    def call(*arguments: Any, **options: Any) -> Any:
        """Another decorator may hide a generator or a coroutine, whose work is still to come."""
        with block:
            result = function(*arguments, **options)
        if inspect.isgenerator(result):
            return _stepped(block, result)
        if inspect.isasyncgen(result):
            return _asynchronous(block, lambda: result)()
        return _awaited(block, result) if inspect.iscoroutine(result) else result

    if inspect.isasyncgenfunction(function):
        return _asynchronous(block, function)
    if inspect.isgeneratorfunction(function):
        return generate
    return wait if inspect.iscoroutinefunction(function) else call
