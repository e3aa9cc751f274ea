"""The functions, with their derivatives. A 16-bit function is differentiated in float32."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.custom_derivatives import SymbolicZero

from .. import _derivatives, _lines
from .._arguments import NO_AXIS, axes_of, lined_up, named_type
from .._loops import FUNCTIONS, NARROW, Loop, conversion, dtype_named, summary_of
from .._matmul import as_stacks, check_shapes
from . import _calls, _ffi, _linear
from ._calls import NUMBERS, as_operand, common_type


def _is_inexact(x: Any) -> bool:
    return bool(jnp.issubdtype(x.dtype, jnp.inexact))


def _zero_tangent(y: Any) -> Any:
    return jnp.zeros_like(y) if _is_inexact(y) else np.zeros(y.shape, jax.dtypes.float0)


@partial(jax.custom_jvp, nondiff_argnums=(1, 2))
def _converted(x: Any, dtype: Any, saturate: bool = False) -> Any:
    return _calls.rounded(x, dtype, saturate)


@_converted.defjvp
def _(dtype: Any, saturate: bool, primals: Any, tangents: Any) -> Any:
    y = _converted(primals[0], dtype, saturate)
    has_tangent = _is_inexact(primals[0]) and _is_inexact(y)
    return y, tangents[0].astype(dtype) if has_tangent else _zero_tangent(y)


def cast(x: Any, dtype: Any, *, saturate: bool = False) -> Any:
    """x in another type, rounded once, as by `lastbit.cast`."""
    x, to = jnp.asarray(x), named_type(dtype)
    conversion(
        "float32" if x.dtype == to else x.dtype.name, to.name, saturate
    )  # which refuses what cannot be done
    if jax.dtypes.canonicalize_dtype(to) != to:
        raise TypeError(f"JAX has no {to} unless jax_enable_x64 is set")
    return _converted(x, to, saturate)


def _taken(x: Any, name: str) -> Any:
    if type(x) in NUMBERS:
        return _calls.constant(x, name)
    return (
        x.astype(name)
        if "int" in name
        else x
        if x.dtype.name == name
        else _converted(x, dtype_named(name))
    )


def _widened(x: Any) -> Any:
    return _converted(x, np.dtype(np.float32)) if x.dtype.name in NARROW else x


def call(function: str, *given: Any) -> Any:
    operands = list(map(as_operand, given))
    loop = _calls.loop_for(function, operands)
    results = _differentiable(function, loop)(*map(_taken, operands, loop.inputs))
    return results[0] if len(results) == 1 else tuple(results)


F = _derivatives.Functions(call, jnp.where)


def _changes(
    rules: Sequence[Any], primals: Sequence[Any], tangents: Sequence[Any], y: Any
) -> list[Any]:
    """Each argument's part in the change of y, in the shape that the arguments broadcast to."""
    operands, shape = (
        [*map(_widened, (*primals, y))],
        np.broadcast_shapes(*(x.shape for x in primals)),
    )
    dtype, changes = jnp.result_type(*filter(_is_inexact, operands)), []
    for rule, tangent in zip(rules, tangents, strict=False):
        if rule and not isinstance(tangent, SymbolicZero):
            slope, change = _derivatives.derivative(rule, F, operands), tangent.astype(dtype)
            if not (isinstance(slope, int) and slope == 1):
                change = _linear.times(change, jnp.asarray(slope, dtype))
            change = _linear.spread(change, shape)
            changes.append(change if jnp.iscomplexobj(y) else change.real)
    return changes


def _tangent_of(y: Any, changes: Sequence[Any]) -> Any:
    return reduce(jnp.add, changes).astype(y.dtype) if changes else _zero_tangent(y)


@cache
def _differentiable(function: str, loop: Loop) -> Any:
    @jax.custom_jvp
    def run(*operands: Any) -> Any:
        return _ffi.apply(loop, operands)

    def jvp(primals: Any, tangents: Any) -> Any:
        results = run(*primals)
        if function == "conj":
            return results, [tangents[0].conj()]
        rules = [_derivatives.rules_of(function, k) for k in range(len(results))]
        return results, [
            _tangent_of(y, _changes(some, primals, tangents, y))
            for y, some in zip(results, rules, strict=True)
        ]

    run.defjvp(jvp, symbolic_zeros=True)
    return jax.jit(run, inline=True)


def elementwise(function: str) -> Callable[..., Any]:
    ufunc = FUNCTIONS[function]

    def run(*operands: Any) -> Any:
        if len(operands) != ufunc.nin:
            raise TypeError(f"{function} takes {ufunc.nin} arguments, not {len(operands)}")
        return call(function, *operands)

    run.__name__ = run.__qualname__ = function
    run.__module__, run.__doc__ = "lastbit.jax", summary_of(function)
    return run


@partial(jax.custom_jvp, nondiff_argnums=(0, 1))
def _reduced(function: str, axes: tuple[int, ...], *arrays: Any) -> Any:
    return _calls.reduce(getattr(_lines, function.upper()), axes, arrays[0], arrays[-1])


def _reduced_jvp(function: str, axes: tuple[int, ...], primals: Any, tangents: Any) -> Any:
    y = _reduced(function, axes, *primals)
    if function in ("softmax", "log_softmax"):
        weights = _widened(y) if function == "softmax" else call("exp", _widened(y))
        change = tangents[0].astype(weights.dtype)
        change -= _linear.spread(_linear.total(_linear.times(change, weights), axes), change.shape)
        return y, _tangent_of(
            y, [_linear.times(change, weights) if function == "softmax" else change]
        )
    rules = _derivatives.rules_of(function)
    if function == "mean":
        count = math.prod(primals[0].shape[k] for k in axes)
        rules = (lambda: 1 / (count or 1),)
    changes = _changes(rules, primals, tangents, y)
    return y, _tangent_of(y, [_linear.total(change, axes) for change in changes])


_reduced.defjvp(_reduced_jvp, symbolic_zeros=True)


def _promoted(*given: Any) -> list[Any]:
    arrays = list(map(jnp.asarray, given))
    return [_taken(x, common_type(*arrays).name) for x in arrays]


def _along(function: str, axis: Any, keepdims: bool, *given: Any) -> Any:
    arrays = _promoted(*given)
    if getattr(_lines, function.upper()) >= _lines.LOGSUMEXP and jnp.iscomplexobj(arrays[0]):
        raise TypeError(f"softmax and logsumexp take real numbers, not {arrays[0].dtype}")
    axes = tuple(k - arrays[0].ndim for k in axes_of(axis, arrays[0].ndim))
    result = _reduced(function, axes, *arrays)
    return result if keepdims else result.squeeze(axes)


def sum(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    """The exact sum, rounded once."""
    return _along("sum", axis, keepdims, a)


def mean(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    """The exact mean, rounded once."""
    return _along("mean", axis, keepdims, a)


def norm(x: Any, *, axis: Any = None, keepdims: bool = False) -> Any:
    """The exact Euclidean norm, rounded once."""
    return _along("norm", axis, keepdims, x)


def dot(
    a: Any, b: Any, *, axis: Any = NO_AXIS, conjugate: bool = False, keepdims: bool = False
) -> Any:
    """The exact sum of a * b along an axis, rounded once, as by `lastbit.dot`."""
    a, b, axes = lined_up(jnp.asarray(a), jnp.asarray(b), axis)
    return _along("dot", axes, keepdims, a.conj() if conjugate else a, b)


def logsumexp(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    """As `lastbit.logsumexp`."""
    return _along("logsumexp", axis, keepdims, a)


def softmax(x: Any, axis: Any = -1) -> Any:
    """As `lastbit.softmax`."""
    return _along("softmax", axis, True, x)


def log_softmax(x: Any, axis: Any = -1) -> Any:
    """As `lastbit.log_softmax`."""
    return _along("log_softmax", axis, True, x)


def matmul(a: Any, b: Any) -> Any:
    """As `lastbit.matmul`: each entry depends on its own row and column alone."""
    a, b = _promoted(a, b)
    check_shapes(a, b)
    a, b, kept = as_stacks(a, b)
    return _linear.matmul(a, b)[kept]
