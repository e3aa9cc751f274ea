"""The linear maps that tangents go through, as primitives which JAX can transpose.

So the products in a gradient, its changes of type, and its sums over axes that were broadcast, are
ours too. The operands of a primitive have one type, and as many axes as each other.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from .._lines import SUM
from .._loops import choose
from . import _calls, _ffi


def _primitive(name: str, function: Callable[..., Any]) -> Primitive:
    primitive = Primitive(f"lastbit_{name}")

    def shape_rule(*operands: Any, **options: Any) -> Any:
        return jax.make_jaxpr(partial(function, **options))(*operands).out_avals[0]

    def batched(operands: Sequence[Any], dims: Sequence[Any], **options: Any) -> Any:
        pairs = zip(operands, dims, strict=True)
        moved = [x[None] if dim is None else jnp.moveaxis(x, dim, 0) for x, dim in pairs]
        return primitive.bind(*_ffi.placed_alike(*moved), **options), 0

    primitive.def_impl(function)
    primitive.def_abstract_eval(shape_rule)
    batching.primitive_batchers[primitive] = batched
    mlir.register_lowering(primitive, mlir.lower_fun(function, multiple_results=False))
    return primitive


def _arithmetic(function: str, a: Any, b: Any) -> Any:
    return _ffi.apply(choose(function, a.dtype.name, (a.dtype.name,) * 2), [a, b])[0]


_PLUS = _primitive("plus", partial(_arithmetic, "add"))
_TIMES = _primitive("times", partial(_arithmetic, "mul"))
_CONVERT = _primitive("convert", _calls.rounded)
_MATMUL = _primitive("matmul", lambda a, b: _calls.rounded(_ffi.multiply(a, b), a.dtype))
_SUM = _primitive("sum", lambda x, axes: _calls.reduce(SUM, axes, x, x))


def _bound(primitive: Primitive, *operands: Any, **options: Any) -> Any:
    axes = max(x.ndim for x in operands)
    padded = (jax.lax.expand_dims(x, range(axes - x.ndim)) for x in _ffi.placed_alike(*operands))
    return _ffi.whole(primitive.bind(*padded, **options))


times, matmul = partial(_bound, _TIMES), partial(_bound, _MATMUL)


def plus(a: Any, b: Any) -> Any:
    """Of two tangents that have one shape."""
    return _bound(_PLUS, a, b)


def converted(x: Any, dtype: Any) -> Any:
    """A complex tangent of a real result gives its real part."""
    x = x if jnp.issubdtype(dtype, jnp.complexfloating) else x.real
    return x if x.dtype == dtype else _bound(_CONVERT, x, dtype=np.dtype(dtype))


def total(x: Any, axes: Sequence[int]) -> Any:
    """The sum over some negative axes, which are kept."""
    return _bound(_SUM, x, axes=tuple(axes)) if axes else x


def spread(x: Any, shape: Sequence[int]) -> Any:
    """A broadcast whose transpose is our sum."""
    return x if x.shape == tuple(shape) else times(x, jnp.ones(shape, x.dtype))


def _fitted(cotangent: Any, operand: Any) -> Any:
    lengths = enumerate(zip(cotangent.shape, operand.aval.shape, strict=True), -cotangent.ndim)
    return total(cotangent, [k for k, (found, wanted) in lengths if found != wanted])


ad.defbilinear(
    _TIMES, lambda g, a, b: _fitted(times(g, b), a), lambda g, a, b: _fitted(times(a, g), b)
)
ad.defbilinear(
    _MATMUL,
    lambda g, a, b: _fitted(matmul(g, b.mT), a),
    lambda g, a, b: _fitted(matmul(a.mT, g), b),
)
ad.deflinear2(_SUM, lambda g, x, axes: [spread(g, x.aval.shape)])
ad.deflinear2(_PLUS, lambda g, a, b: [g, g])
ad.deflinear2(_CONVERT, lambda g, x, dtype: [converted(g, x.aval.dtype)])
