"""What the switch does before and after each package is imported."""

from __future__ import annotations

import os
import sys

from .imports import around
from .settings import Refusal, refusal_unless_allowed, switched_on, threads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .imports import Steps

NO_LAPACK = (
    "the package lastbit-lapack is not installed, so NumPy's and SciPy's products and solves would "
    "stay OpenBLAS's. Install it from the folder lapack/ of lastbit's repository"
)


def _need_lastbit(module: Any) -> None:
    from importlib.util import find_spec

    if not find_spec("lastbit"):
        raise Refusal(f"{sys.executable} imports {module.__name__}, but cannot import lastbit")


def _load_blas(numpy: Any) -> None:
    """It must be in the global scope before the wheels' own modules are bound."""
    import ctypes

    _need_lastbit(numpy)
    try:
        import lastbit_lapack
    except ModuleNotFoundError:
        raise Refusal(NO_LAPACK) from None
    library = ctypes.CDLL(str(lastbit_lapack.PATH), ctypes.RTLD_GLOBAL)
    library.lb_set_threads(threads("OPENBLAS_NUM_THREADS"))


def _replace_numpy(_: Any) -> None:
    from .numpy import replace

    replace()


def _replace_scipy_fft(module: Any) -> None:
    from .. import fft

    module.set_global_backend(fft, only=True)


def _enter_exact(_: Any) -> None:
    from .torch import enter

    enter()


def _compile_nothing(_: Any) -> None:
    """This waits for the compiler's own import, which takes as long as PyTorch's."""
    sys.modules["torch"].compiler.set_stance("force_eager")


def _refuse(module: Any) -> None:
    name = module.__name__
    cause = f"{name} computes with kernels of its own, whose bits depend on the machine"
    if refusal := refusal_unless_allowed(cause, name):
        raise refusal


def _hold_numba(_: Any) -> None:
    """Its parallel loops cut their sums by the threads, and `fastmath` lets it fuse."""
    os.environ.update(NUMBA_NUM_THREADS="1", NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")


def _hold_sklearn_openmp(module: Any) -> None:
    """Its loops all ask this for their threads, and threadpoolctl could raise the answer."""
    theirs = module._openmp_effective_n_threads
    module._openmp_effective_n_threads = lambda *x, **options: min(theirs(*x, **options), 1)


def _hold_sklearn_sums(module: Any) -> None:
    """A forest's threads add their trees' results to one array, in the order that they finish."""

    def one_job(_: object, options: dict[str, Any]) -> None:
        if options.get("require") == "sharedmem" and "n_jobs" in options:
            options["n_jobs"] = 1

    module.Parallel.__init__ = around(module.Parallel.__init__, one_job)


def _hold_sklearn_bagging(module: Any) -> None:
    """It adds its estimators' results in a group for each job."""
    theirs = module._partition_estimators
    module._partition_estimators = lambda estimators, _: theirs(estimators, 1)


def _pass_to_children(module: Any) -> None:
    """A Python that is given an environment of its own still inherits the switch."""

    def add_switch(arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
        command = arguments[1] if len(arguments) > 1 else options.get("args")
        program = command[0] if isinstance(command, (list, tuple)) and command else ""
        if (
            options.get("env") is not None
            and os.path.basename(os.fsdecode(program))[:6] == "python"
        ):
            decoded = {os.fsdecode(name): os.fsdecode(x) for name, x in options["env"].items()}
            options["env"] = switched_on(decoded)

    module.Popen.__init__ = around(module.Popen.__init__, add_switch)


BEFORE: Steps = {
    "numpy": _load_blas,
    "torch": _need_lastbit,
    "numba": _hold_numba,
    **dict.fromkeys(("cupy", "jax", "onnxruntime", "tensorflow"), _refuse),
}
AFTER: Steps = {
    "numpy": _replace_numpy,
    "scipy.fft": _replace_scipy_fft,
    "torch": _enter_exact,
    "torch._dynamo": _compile_nothing,
    "sklearn.utils._openmp_helpers": _hold_sklearn_openmp,
    "sklearn.utils.parallel": _hold_sklearn_sums,
    "sklearn.ensemble._bagging": _hold_sklearn_bagging,
    "subprocess": _pass_to_children,
}
