"""Rules for random numbers, of which PyTorch's depend on the processor.

Each number is a formula of one integer below 2^52. The integers come from the host's generator, in
C order, whatever the tensor's device or layout.
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from .._kernels import Unserved, apply, convert, is_inexact
from .._rules import kernel
from .._whole import in_steps
from .elementwise import pointwise

BITS = 52
BLOCK = 1 << 15


def _draws(shape: Any, generator: Any) -> Tensor:
    if generator is not None and generator.device.type != "cpu":
        raise Unserved("its generator is not the host's")
    return torch.randint(1 << BITS, shape, generator=generator, device="cpu")


def _fractions(shape: Any, generator: Any) -> Any:
    """Uniform, and strictly between 0 and 1."""
    return apply("fma", torch.float64, _draws(shape, generator), 2.0**-BITS, 2.0 ** -(BITS + 1))


def _filled(x: Tensor, values: Tensor) -> Tensor:
    return x.copy_(convert(values, x.dtype))


def _parts(x: Tensor) -> Tensor:
    return torch.view_as_real(x) if x.is_complex() else x


@kernel("uniform_")
def _uniform(x: Tensor, low: float = 0, high: float = 1, generator: Any = None) -> Tensor:
    if not low <= high:
        raise ValueError(f"uniform_ needs its lower end first, and was given {low} and {high}")
    parts = _parts(x)
    _filled(parts, apply("fma", torch.float64, _fractions(parts.shape, generator), high - low, low))
    parts.masked_fill_(parts == high, low)  # Rounding may have reached the open end.
    return x


def _standard_normal(shape: Any, generator: Any) -> Any:
    symmetric = apply("fma", torch.float64, _fractions(shape, generator), 2, -1)
    return pointwise("mul", pointwise("erfinv", symmetric), math.sqrt(2))


@kernel("normal_")
def _normal(x: Tensor, mean: Any = 0, std: Any = 1, generator: Any = None) -> Tensor:
    if not torch.as_tensor(std >= 0).all():
        raise ValueError("a standard deviation must not be negative")
    z = _standard_normal(_parts(x).shape, generator).to(x.device)
    _filled(
        _parts(x), apply("fma", z.dtype, z, std * math.sqrt(0.5) if x.is_complex() else std, mean)
    )
    return x


@kernel(
    "normal.Tensor_Tensor normal.Tensor_float normal.float_Tensor normal.float_float", integers=True
)
def _new_normal(
    mean: Any, std: Any = 1, shape: Any = None, generator: Any = None, **options: Any
) -> Tensor:
    tensors = [x for x in (mean, std) if isinstance(x, Tensor)]
    x = (
        torch.empty_like(torch.broadcast_tensors(*tensors)[0])
        if tensors
        else torch.empty(shape, **options)
    )
    return _normal(x, mean, std, generator)


@kernel("exponential_")
def _exponential(x: Tensor, rate: float = 1, generator: Any = None) -> Tensor:
    if not rate > 0:
        raise ValueError(f"exponential_ needs a positive rate, not {rate}")
    return _filled(x, pointwise("div", pointwise("log", _fractions(x.shape, generator)), -rate))


def _are_below(shape: Any, limit: int, generator: Any) -> Tensor:
    """Compares the integers themselves, a block at a time while they are in the cache."""
    answers = torch.empty(shape, dtype=torch.bool, device="cpu")
    for block in answers.view(-1).split(BLOCK):
        torch.lt(_draws(block.shape, generator), limit, out=block)
    return answers


@kernel("bernoulli_.Tensor bernoulli_.float", integers=True)
def _bernoulli(x: Tensor, p: Any = 0.5, generator: Any = None) -> Tensor:
    if not torch.as_tensor((p >= 0) & (p <= 1)).all():
        raise ValueError("a probability must be from 0 to 1")
    if isinstance(p, Tensor):
        return x.copy_(_fractions(x.shape, generator) < p.cpu().double())
    return x.copy_(_are_below(x.shape, math.ceil(p * 2**BITS - 0.5), generator))


@kernel("bernoulli bernoulli.Tensor bernoulli.p", integers=True)
def _new_bernoulli(x: Tensor, p: Any = None, generator: Any = None) -> Tensor:
    return _bernoulli(torch.empty_like(x), x if p is None else p, generator)


def _factory(fill: Callable[..., Tensor], empty: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def make(model: Any, generator: Any = None, **options: Any) -> Tensor:
        x = empty(model, **options)
        if not is_inexact(x.dtype):
            raise TypeError(f"these random numbers are floats, and not {x.dtype}")
        return x if x.is_meta else fill(x, generator=generator)

    return make


for _name, _fill in (("rand", _uniform), ("randn", _normal)):
    kernel(f"{_name} {_name}.generator", integers=True)(_factory(_fill, torch.empty))
    kernel(f"{_name}_like {_name}_like.generator", integers=True)(_factory(_fill, torch.empty_like))


@kernel("native_dropout")
def dropout(x: Tensor, p: float, train: bool | None) -> Any:
    kept = torch.ones_like(x, dtype=torch.bool)
    if train is False:
        return x.clone(), kept
    _bernoulli(kept, 1 - p)
    return pointwise("mul", x, pointwise("div", kept.to(x.dtype), 1 - p if p < 1 else 1)), kept


@in_steps("native_dropout")
def dropout_in_steps(x: Tensor, p: float, train: bool | None) -> Any:
    """The same in operators that autograd follows, as PyTorch itself has dropout on the host. Its
    gradient for CUDA would multiply by a 1 / (1 - p) that is rounded in another way."""
    kept = torch.ones_like(x, dtype=torch.bool)
    if train is False:
        return x.clone(), kept
    kept.bernoulli_(1 - p)
    return x * (kept.to(x.dtype) / (1 - p if p < 1 else 1)), kept


@kernel("native_dropout_backward")
def _dropout_backward(g: Tensor, kept: Tensor, scale: float) -> Any:
    """For a dropout inside another operator. Its factor is formed from 1 - p, as above."""
    is_divided = scale and g.dtype.to_real() != torch.float64
    factor = ("div", 1 / scale) if is_divided else ("mul", scale)
    return pointwise("mul", g, pointwise(factor[0], kept.to(g.dtype), factor[1]))


@kernel("multinomial")
def _multinomial(p: Tensor, count: int, replacement: bool = False, generator: Any = None) -> Tensor:
    """The winners of a race, in which each entry's time is exponential with its rate."""
    if p.ndim not in (1, 2) or count < 1 or (count > p.shape[-1] and not replacement):
        raise ValueError(f"multinomial cannot draw {count} from the shape {tuple(p.shape)}")
    if not ((p >= 0) & (p < math.inf)).all() or not (p > 0).any(-1).all():
        raise ValueError("probabilities must be finite, not negative, and not all zero")

    def speeds() -> Any:
        times = _exponential(torch.empty_like(p, dtype=torch.float64), generator=generator)
        return pointwise("div", p, times)

    if replacement or count == 1:
        return torch.stack([speeds().argmax(-1) for _ in range(count)], -1)
    winners: Tensor = speeds().sort(dim=-1, descending=True, stable=True).indices
    return winners[..., :count].contiguous()
