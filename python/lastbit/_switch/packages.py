"""What the switch replaces or refuses, as each package is imported."""

from __future__ import annotations

import sys

from .settings import ALLOWED, Refusal, threads, with_advice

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
    x = [k % 7 / 7 for k in range(60)]
    if module.rfft(x).tobytes() != fft.rfft(x).tobytes():
        raise Refusal("our back end did not take hold in this version of scipy.fft")


def _enter_exact(_: Any) -> None:
    from .torch import enter

    enter()


def _compile_nothing(_: Any) -> None:
    """This waits for the compiler's own import, which takes as long as PyTorch's."""
    sys.modules["torch"].compiler.set_stance("force_eager")


class _Unavailable(Refusal, ImportError):
    """Nothing of the package has run, so a program that can do without it may go on."""


def _refuse(module: Any) -> None:
    name = module.__name__
    if name not in ALLOWED:
        cause = f"{name} computes with kernels of its own, whose bits depend on the machine"
        raise _Unavailable(with_advice(cause, name))


BEFORE: Steps = {
    "numpy": _load_blas,
    "torch": _need_lastbit,
    **dict.fromkeys(("cupy", "duckdb", "jax", "onnxruntime", "polars", "tensorflow"), _refuse),
}
AFTER: Steps = {
    "numpy": _replace_numpy,
    "scipy.fft": _replace_scipy_fft,
    "torch": _enter_exact,
    "torch._dynamo": _compile_nothing,
}
