"""Hands a call over to the library that its arrays belong to, so that it runs our loop on them."""

from functools import partial
from typing import Any

import numpy as np

from . import _core, _cuda, _frames, _sums, _tensors
from ._overrides import Elementwise, Options, StandIn, library_of, offer, overriding

LOOP_OPTIONS = ("dtype", "signature", "casting")


def _libraries(inputs: tuple[Any, ...], options: Options) -> set[str]:
    return {library_of(x) for x in overriding(inputs, options)}


def _one_result(ufunc: np.ufunc, which: int, /, *inputs: Any, **options: Any) -> Any:
    if overriding(inputs, options):
        function = partial(_one_result, ufunc, which, **options)
        return _run(Elementwise(f"{ufunc.__name__}_{which}", ufunc.nin, function), inputs, {})
    return ufunc(*inputs, **options)[which]


def _run(
    function: StandIn | Elementwise,
    inputs: tuple[Any, ...],
    options: Options,
    method: str = "__call__",
) -> Any:
    result = offer(function, method, inputs, options)
    if result is not NotImplemented:
        return result
    if method == "__call__" and _libraries(inputs, options) == {"dask"}:
        # Dask hides the error for types that have no loop. Empty arrays bring it out.
        function(*(np.empty(0, x.dtype) if hasattr(x, "dtype") else x for x in inputs))
    name = function.__name__.replace("_", ".", 1) + ("" if method == "__call__" else f".{method}")
    types = " and ".join(type(x).__name__ for x in overriding(inputs, options))
    raise TypeError(f"{types} cannot run {name}: convert the operands with numpy.asarray")


def _call_on_dask(ufunc: np.ufunc, inputs: tuple[Any, ...], options: Options) -> Any:
    """Dask would apply `dtype` to the result and not to the loop, so it is not shown those."""
    ours = {key: value for key, value in options.items() if key in LOOP_OPTIONS}
    theirs = {key: value for key, value in options.items() if key not in LOOP_OPTIONS}
    if not ours:
        return _run(StandIn(ufunc), inputs, options)
    return _run(Elementwise(ufunc.__name__, ufunc.nin, partial(ufunc, **ours)), inputs, theirs)


def is_foreign(inputs: tuple[Any, ...], options: Options) -> bool:
    """Whether a call needs `hand_over`. python/intercept.c makes nearly the same test."""
    return bool(overriding(inputs, options)) or _tensors.has_tensors(*inputs, *options.values())


def _on_views(ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any) -> Any:
    return getattr(ufunc, method)(*inputs, **options)


def _with_arrays(ufunc: np.ufunc, inputs: tuple[Any, ...], options: Options) -> Any:
    """For containers such as Arrow's, which have `__dlpack__` and are not tensors."""
    *arrays, where = (
        np.asarray(x) if hasattr(type(x), "__dlpack__") and not isinstance(x, np.ndarray) else x
        for x in (*inputs, options.get("where", True))
    )
    if any(not isinstance(x, np.ndarray | None) for x in options.get("out", ())):
        raise TypeError("out must be an array or a tensor")
    return ufunc(*arrays, **options | {"where": where})


def hand_over(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: Options) -> Any:
    """Runs a ufunc's method on operands of which at least one has `__dlpack__` or its own
    `__array_ufunc__`.

    The arguments are in the protocol's form: `out` is a tuple, and is absent if there is none.
    """
    options = {key: value for key, value in options.items() if value is not ...}
    if _tensors.has_tensors(*inputs, *options.values()):
        return _tensors.run(_on_views, _cuda.ufunc_method, ufunc, method, *inputs, **options)
    libraries = _libraries(inputs, options)
    if not libraries:
        return _with_arrays(ufunc, inputs, options)
    if "pandas" in libraries and method == "__call__":
        inputs = _frames.with_plain_arrays(inputs)
        libraries = _libraries(inputs, options)
    allocates = "out" not in options and "where" not in options

    if method == "__call__" and ufunc.nout > 1 and allocates and libraries & {"dask", "pandas"}:
        # Dask, data frames and Arrow columns take only one result from a function.
        return tuple(_one_result(ufunc, i, *inputs, **options) for i in range(ufunc.nout))
    if "dask" in libraries and method == "__call__" and ufunc.nout == 1:
        return _call_on_dask(ufunc, inputs, options)
    if (
        libraries == {"dask"}
        and method == "reduce"
        and ufunc is _core.add
        and "initial" not in options
    ):
        x, axis, dtype = inputs[0], options.pop("axis", 0), options.pop("dtype", None)
        return _sums.sum(x if dtype is None else x.astype(dtype), axis, **options)
    if libraries == {"dask"} and method == "outer":
        a, b = (x if hasattr(x, "ndim") else np.asarray(x) for x in inputs)
        if hasattr(a, "reshape") and hasattr(b, "reshape"):  # arrays, and not data frames
            return ufunc(a.reshape(a.shape + (1,) * b.ndim), b, **options)
    if libraries == {"pandas"} and allocates:
        result = _frames.apply(ufunc, method, inputs, options)
        if result is not NotImplemented:
            return result
    return _run(StandIn(ufunc), inputs, options, method)
