"""The operators for products, triangular solves and Cholesky factors, on stacks of matrices."""

from typing import Any

import torch
from torch import Tensor

from .._cholesky import cholesky
from .._solve import solve_triangular
from . import _kernels
from ._operators import OPS, call, conjugated, define, describe, fitted


def _adjoint(a: Tensor) -> Any:
    return conjugated(a).mT


def _stack_shape(a: Tensor, b: Tensor, *_: Any) -> Tensor:
    torch._check(a.shape[-1] == b.shape[-2], lambda: f"shapes {a.shape} and {b.shape} do not agree")
    lead = torch.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    return a.new_empty((*lead, a.shape[-2], b.shape[-1]))


def _save_factors(ctx: Any, inputs: Any, output: Tensor) -> None:
    describe(ctx, inputs)
    ctx.save_for_backward(*inputs)


def _matmul_backward(ctx: Any, gradient: Tensor) -> tuple[Any, Any]:
    a, b = ctx.saved_tensors
    first = second = None
    if ctx.needs_input_grad[0]:
        first = fitted(OPS.matmul(gradient, _adjoint(b)), *ctx.kinds[0])
    if ctx.needs_input_grad[1]:
        if b.ndim == 2:  # One product of all the rows needs no stack of weights' gradients.
            a, gradient = a.flatten(0, -2), gradient.flatten(0, -2)
        second = fitted(OPS.matmul(_adjoint(a), gradient), *ctx.kinds[1])
    return first, second


def _solve(a: Tensor, b: Tensor, upper: bool, unit: bool) -> Any:
    return solve_triangular(a.detach(), b.detach(), 0, not upper, unit, check_finite=False)


def _save_solve(ctx: Any, inputs: Any, output: Tensor) -> None:
    describe(ctx, inputs)
    ctx.upper, ctx.unit = inputs[2:]
    ctx.save_for_backward(inputs[0], output)


def _solve_backward(ctx: Any, gradient: Tensor) -> tuple[Any, ...]:
    a, x = ctx.saved_tensors
    of_b = OPS.solve_triangular(_adjoint(a), gradient, not ctx.upper, ctx.unit)
    of_a = OPS.neg(OPS.matmul(of_b, _adjoint(x)))
    of_a = of_a.triu(int(ctx.unit)) if ctx.upper else of_a.tril(-int(ctx.unit))
    return fitted(of_a, *ctx.kinds[0]), fitted(of_b, *ctx.kinds[1]), None, None


def _cholesky_backward(ctx: Any, gradient: Tensor) -> Any:
    """With P the Hermitian matrix whose lower triangle is that of L^H G / 2, it is L^-H P L^-1."""
    (factor,) = ctx.saved_tensors
    lower = OPS.matmul(_adjoint(factor), gradient).tril()
    middle = call("mul", OPS.add(lower, _adjoint(lower.tril(-1))), 0.5)
    half = OPS.solve_triangular(_adjoint(factor), middle, True, False)
    return _adjoint(OPS.solve_triangular(_adjoint(factor), _adjoint(half), True, False))


define(
    "matmul",
    "(Tensor a, Tensor b) -> Tensor",
    lambda a, b: _kernels.convert(_kernels.multiply(a, b), a.dtype),
    _stack_shape,
    _save_factors,
    _matmul_backward,
)
define(
    "solve_triangular",
    "(Tensor a, Tensor b, bool upper, bool unitriangular) -> Tensor",
    _solve,
    _stack_shape,
    _save_solve,
    _solve_backward,
)
define(
    "cholesky",
    "(Tensor a) -> Tensor",
    lambda a: cholesky(a.detach()),
    lambda a: a.new_empty(a.shape),
    lambda ctx, inputs, output: ctx.save_for_backward(output),
    _cholesky_backward,
)
