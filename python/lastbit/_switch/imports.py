"""Runs steps around the imports of certain modules, and a check after native code is loaded."""

from __future__ import annotations

import _imp
import atexit
import os
import sys

from .settings import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from typing import Any

    from .libraries import Check

    Steps = dict[str, Callable[[Any], object]]


def _leave_traceback(error: BaseException) -> None:
    """Takes out the frame that has caught the error."""
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next


def around(
    function: Callable[..., Any],
    before: Callable[..., None] | None = None,
    after: Callable[..., None] | None = None,
) -> Callable[..., Any]:
    """The function, with a step on either side that takes the list of its positional arguments and
    the dictionary of its others. The wrapper stays out of the function's tracebacks."""

    def call(*given: Any, **options: Any) -> Any:
        arguments = list(given)
        if before:
            before(arguments, options)
        try:
            result = function(*arguments, **options)
        except BaseException as error:
            _leave_traceback(error)
            raise
        if after:
            after(arguments, options)
        return result

    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(call, name, getattr(function, name))
    call.__dict__["__wrapped__"] = function
    return call


class _Loader:
    """Stands for a module's own loader until the module runs."""

    def __init__(self, loader: Any, before: Any, after: Any) -> None:
        def start(arguments: list[Any], _: object) -> None:
            (module,) = arguments
            module.__loader__ = module.__spec__.loader = loader
            if before:
                before(module)

        def finish(arguments: list[Any], _: object) -> None:
            (module,) = arguments
            try:
                after(module)
            except AttributeError as error:
                cause = f"the switch does not know this version of {module.__name__}: {error}"
                raise Refusal(cause) from error

        self._loader = loader
        self.exec_module = around(loader.exec_module, start, after and finish)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__dict__.get("_loader"), name)


class _Finder:
    def __init__(self, before: Steps, after: Steps) -> None:
        self.before, self.after = before, after
        self.unseen = {*before, *after}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.before and name not in self.after:
            return None
        is_again = name in sys.modules  # as in importlib.reload
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                if spec.loader and not is_again:
                    loader: Any = _Loader(spec.loader, self.before.get(name), self.after.get(name))
                    spec.loader = loader
                self.unseen.discard(name)
                return spec
        return None

    def check(self) -> None:
        for name in self.unseen & sys.modules.keys():
            if isinstance(getattr(sys.modules[name], "__file__", None), str):
                raise Refusal(f"{name} was imported by a finder that went around the switch")


def _flushes() -> bool:
    return not sys.float_info.min / 2 > 0


def _restore(variable: str) -> None:
    if variable in os.environ:
        os.putenv(variable, os.environ[variable])
    else:
        os.unsetenv(variable)


def watch(before: Steps, after: Steps, libraries: Check) -> None:
    finder = _Finder(before, after)

    def check() -> None:
        finder.check()
        libraries()

    def loading(load: Callable[..., Any]) -> Callable[..., Any]:
        """An OpenMP runtime gets one thread as it loads. Children get what the user set."""

        def load_with_one_thread(what: Any, *rest: Any) -> Any:
            flushed = _flushes()
            os.putenv("OMP_NUM_THREADS", "1")
            try:
                loaded = load(what, *rest)
                if _flushes() and not flushed:
                    name = getattr(what, "name", what)
                    raise Refusal(f"{name} has turned subnormals off, as -ffast-math makes it do")
                check()
                return loaded
            except BaseException as error:
                _leave_traceback(error)
                raise
            finally:
                if not libraries.has_lazy_openmp():
                    _restore("OMP_NUM_THREADS")

        return load_with_one_thread

    def check_at_exit() -> None:
        """Native code may have loaded a library itself, or the program have caught a refusal."""
        try:
            check()
        except Refusal as refusal:
            if not isinstance(getattr(sys, "last_value", None), Refusal):
                sys.stdout.flush()
                print(f"lastbit: {refusal}", file=sys.stderr, flush=True)
                os._exit(1)

    def watch_ctypes(module: Any) -> None:
        module._dlopen = loading(module._dlopen)

    finder.after["ctypes"] = watch_ctypes
    _imp.create_dynamic = loading(_imp.create_dynamic)
    sys.meta_path.insert(0, finder)
    atexit.register(check_at_exit)
