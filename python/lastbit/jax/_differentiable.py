"""Our calls, with their derivatives. A 16-bit call is differentiated in float32."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.custom_derivatives import SymbolicZero

from .. import _derivatives, _lines
from .._loops import NARROW, Loop, dtype_named
from .._terms import Functions, Moves
from . import _calls, _ffi, _linear
from ._calls import NUMBERS, as_operand


def is_inexact(x: Any) -> bool:
    return bool(jnp.issubdtype(x.dtype, jnp.inexact))


def _zero_tangent(y: Any) -> Any:
    return jnp.zeros_like(y) if is_inexact(y) else np.zeros(y.shape, jax.dtypes.float0)


@partial(jax.custom_jvp, nondiff_argnums=(1, 2))
def _conversion(x: Any, dtype: Any, saturate: bool = False) -> Any:
    return _calls.rounded(x, dtype, saturate)


@_conversion.defjvp
def _(dtype: Any, saturate: bool, primals: Any, tangents: Any) -> Any:
    y = converted(primals[0], dtype, saturate)
    has_tangent = is_inexact(primals[0]) and is_inexact(y)
    return y, _linear.converted(tangents[0], dtype) if has_tangent else _zero_tangent(y)


converted = jax.jit(_conversion, static_argnums=(1, 2), inline=True)


def taken(x: Any, name: str) -> Any:
    if type(x) in NUMBERS:
        return _calls.constant(x, name)
    return x if "int" in name or x.dtype.name == name else converted(x, dtype_named(name))


def _widened(x: Any) -> Any:
    return converted(x, np.dtype(np.float32)) if x.dtype.name in NARROW else x


def call(function: str, *given: Any) -> Any:
    operands = list(map(as_operand, given))
    loop = _calls.loop_for(function, operands)
    inputs = _ffi.placed_alike(*map(taken, operands, loop.inputs))
    results = _elementwise(function, loop)(*inputs)
    return results[0] if len(results) == 1 else tuple(results)


def _equal(a: Any, b: Any) -> Any:
    """XLA takes every subnormal for zero, so the two are also compared with those made normal."""
    lifted = [x * 2.0**64 if type(x) in NUMBERS else call("mul", x, 2.0**64) for x in (a, b)]
    return (a == b) & (lifted[0] == lifted[1])


F = Functions(call, Moves(jnp.where, _equal, jax.lax.complex, lambda n: jnp.where(n > 0, n - 1, n)))


def _functions_along(axes: tuple[int, ...]) -> Functions:
    def run(function: str, *operands: Any) -> Any:
        if function in ("norm", "softmax"):
            return reduced(function, axes, *operands)
        return call(function, *operands)

    return Functions(run, F.moves)


def _changes(
    rules: Sequence[Any], f: Functions, operands: Sequence[Any], tangents: Sequence[Any]
) -> list[Any]:
    """Each argument's part in the change of the result, which is the last operand. They have the
    shape that the operands broadcast to."""
    shape = np.broadcast_shapes(*(x.shape for x in operands))
    dtype, changes = jnp.result_type(*filter(is_inexact, operands)), []
    for rule, tangent in zip(rules, tangents, strict=False):
        if rule and not isinstance(tangent, SymbolicZero):
            slope = _derivatives.derivative(rule, f, operands)
            change = _linear.converted(tangent, dtype)
            if not (isinstance(slope, int) and slope == 1):
                change = _linear.times(change, taken(slope, dtype.name))
            change = _linear.spread(change, shape)
            changes.append(change if jnp.iscomplexobj(operands[-1]) else change.real)
    return changes


def _operands(
    rules: Sequence[Any], again: Callable[..., Any], primals: Sequence[Any], y: Any
) -> list[Any]:
    """A 16-bit result is too coarse for a rule, so it is computed again in float32."""
    arguments = list(map(_widened, primals))
    is_read = any(-1 in _derivatives.needs(rule) for rule in rules if rule)
    return [*arguments, again(*arguments) if is_read and y.dtype.name in NARROW else _widened(y)]


def _tangent_of(y: Any, changes: Sequence[Any]) -> Any:
    if not changes:
        return _zero_tangent(y)
    return _linear.converted(reduce(_linear.plus, changes), y.dtype)


@cache
def _elementwise(function: str, loop: Loop) -> Any:
    @jax.custom_jvp
    def run(*operands: Any) -> Any:
        return _ffi.apply(loop, operands)

    def jvp(primals: Any, tangents: Any) -> Any:
        results = run(*primals)
        if function == "conj":
            return results, [tangents[0].conj()]
        found = []
        for k, y in enumerate(results):
            rules = _derivatives.partials(function, k)
            operands = _operands(rules, partial(call, function), primals, y)
            found.append(_tangent_of(y, _changes(rules, F, operands, tangents)))
        return results, found

    run.defjvp(jvp, symbolic_zeros=True)
    return jax.jit(run, inline=True)


@partial(jax.custom_jvp, nondiff_argnums=(0, 1))
def _reduction(function: str, axes: tuple[int, ...], *arrays: Any) -> Any:
    return _calls.reduce(getattr(_lines, function.upper()), axes, arrays[0], arrays[-1])


def _centred(change: Any, weights: Any, axes: tuple[int, ...]) -> Any:
    """A change less its weighted mean. The entry of a weight near 1 would cancel, so the row is
    first shifted to make that entry 0."""

    def less_total(x: Any, terms: Any) -> Any:
        return _linear.plus(x, _linear.spread(-_linear.total(terms, axes), x.shape))

    is_top = weights > 0.75
    shifted = jnp.where(is_top, 0, less_total(change, jnp.where(is_top, change, 0)))
    return less_total(shifted, _linear.times(shifted, weights))


def _reduction_jvp(function: str, axes: tuple[int, ...], primals: Any, tangents: Any) -> Any:
    y = reduced(function, axes, *primals)
    if function in ("softmax", "log_softmax"):
        is_at_hand = function == "softmax" and y.dtype.name not in NARROW
        weights = y if is_at_hand else reduced("softmax", axes, _widened(primals[0]))
        change = _centred(_linear.converted(tangents[0], weights.dtype), weights, axes)
        return y, _tangent_of(
            y, [_linear.times(change, weights) if function == "softmax" else change]
        )
    rules = _derivatives.partials(function)
    if function == "mean":
        count = math.prod(primals[0].shape[k] for k in axes)
        rules = (lambda: 1 / (count or 1),)
    operands = _operands(rules, partial(reduced, function, axes), primals, y)
    changes = _changes(rules, _functions_along(axes), operands, tangents)
    return y, _tangent_of(y, [_linear.total(change, axes) for change in changes])


_reduction.defjvp(_reduction_jvp, symbolic_zeros=True)
reduced = jax.jit(_reduction, static_argnums=(0, 1), inline=True)
