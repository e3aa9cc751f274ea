"""Holds other packages' threads to one order, where that order would show in their results."""

from __future__ import annotations

import os
import sys

from .imports import around

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .imports import Steps


def _giving_one(module: Any, name: str) -> None:
    """The function gives a count of threads. It still refuses what it refused."""
    theirs = getattr(module, name)
    setattr(module, name, lambda *arguments, **options: min(theirs(*arguments, **options), 1))


def _hold_joblib(module: Any) -> None:
    """scikit-learn asks for the number of jobs where it will cut its data, sums or seeds by them.
    Its independent tasks, such as trees and folds, do not ask, and stay parallel."""
    theirs = module.effective_n_jobs

    def effective_n_jobs(n_jobs: int | None = -1) -> Any:
        count, caller = theirs(n_jobs), sys._getframe(1).f_globals.get("__name__", "")
        return 1 if caller.startswith("sklearn.") else count

    module.effective_n_jobs = effective_n_jobs


def _hold_shared_sums(module: Any) -> None:
    """These threads add their trees' results to one array, in the order that they finish."""

    def one_job(_: object, options: dict[str, Any]) -> None:
        if options.get("require") == "sharedmem":
            options["n_jobs"] = 1

    module.Parallel.__init__ = around(module.Parallel.__init__, one_job)


def _prepare_numba(_: Any) -> None:
    """Its parallel loops cut their sums by the threads, and `fastmath` lets it fuse."""
    os.environ.update(NUMBA_NUM_THREADS="1", NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")


def _hold_numba(module: Any) -> None:
    theirs = module.set_num_threads
    module.set_num_threads = lambda n: theirs(min(n, 1))


def _show_blas(threadpoolctl: Any) -> None:
    """So that a limit on the threads of the BLAS reaches ours."""
    controller = {
        "user_api": "blas",
        "internal_api": "lastbit",
        "filename_prefixes": ("liblastbit_lapack",),
        "check_symbols": ("lb_set_threads",),
        "get_num_threads": lambda self: self.dynlib.lb_threads(),
        "set_num_threads": lambda self, count: self.dynlib.lb_set_threads(count),
        "get_version": lambda _: None,
    }
    threadpoolctl.register(type("LastbitController", (threadpoolctl.LibController,), controller))


BEFORE: Steps = {"numba": _prepare_numba}
AFTER: Steps = {
    "joblib": _hold_joblib,
    "lightgbm.basic": lambda module: module._LIB.LGBM_SetMaxThreads(1),
    "numba": _hold_numba,
    "pyarrow": lambda module: module.set_cpu_count(1),
    "scipy.stats._qmc": lambda module: _giving_one(module, "_validate_workers"),
    "sklearn.utils._openmp_helpers": lambda x: _giving_one(x, "_openmp_effective_n_threads"),
    "sklearn.utils.parallel": _hold_shared_sums,
    "threadpoolctl": _show_blas,
}
