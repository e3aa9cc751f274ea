"""The times of ordinary calls inside lastbit.torch.exact(), and their ratios to eager PyTorch's, on
one thread. The arguments are parts of the calls to run, and by default all are."""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

import lastbit.torch

TURNS, TURN_SECONDS = 4, 1e-3

# x and y are a million f32 numbers in a square, and s and t are 32.
CALLS = {
    "elementwise": """x + y; x * 2; x + x[0]; x + x[:, :1]; x.T + y; x[:, ::2] * 2; x.exp();
        x.tanh(); u.log(); u.sqrt(); u ** 1.5; x ** 2; x.half(); x.double(); half + half; half * 2;
        half.exp(); wide.exp(); x * counts; x * (y > 0); x.relu(); x.clamp(-1, 1); x.maximum(y);
        F.gelu(x); F.silu(x); x // y; x.round(decimals=2); x.int(); half.mul_(1.0);
        torch.arange(1e6); torch.linspace(0, 1, 10**6)""",
    "formulas": """F.leaky_relu(x); F.leaky_relu(half); F.leaky_relu(x.T); F.leaky_relu(wide);
        F.elu(x); F.softplus(x); F.mish(x); F.hardswish(x); F.hardsigmoid(x); F.logsigmoid(x);
        F.softshrink(x); F.glu(x); F.prelu(x, s[0, :1]); x.frac(); x.lerp(y, 0.3); x.lerp(y, u);
        x.addcmul(y, u, value=0.1); x.addcdiv(y, u); x.xlogy(u); F.mse_loss(x, y);
        F.smooth_l1_loss(x, y); F.binary_cross_entropy_with_logits(x, u);
        F.binary_cross_entropy(u, u); F.cross_entropy(x, rows); F.leaky_relu_(u); y.lerp_(x, 1e-4);
        x.logaddexp2(y)""",
    "gradients": """slope(F.leaky_relu, x); slope(F.elu, x); slope(F.gelu, x); slope(F.silu, x);
        slope(F.softplus, x); slope(F.hardswish, x); slope(torch.tanh, x);
        slope(torch.relu, x); slope(F.hardtanh, x)""",
    "reductions": """x.sum(); x.sum(0); x.sum(1); x.mean(1); x.var(1); x.norm(); x.norm(1);
        x.norm(1, 1); x.norm(3); x.norm(torch.inf); x.amax(1); x.max(); x.softmax(1); x.softmax(0);
        x.logsumexp(1); x.cumsum(1); ones.prod(); ones.prod(1); ones.prod(0); ones.cumprod(1);
        x.topk(5); F.layer_norm(x, [1000]); F.normalize(x); torch.cdist(points, points);
        torch.cdist(points, points, 1)""",
    "untidy data": """spoilt.exp(); spoilt + y; F.leaky_relu(spoilt); F.elu(spoilt); spoilt.sum(1);
        spoilt.nansum(); spoilt.lerp(y, 0.3); spoilt.addcmul(y, u); masked.softmax(1)""",
    "scatters": """zeros.index_add_(0, rows * 9999, x[0]); y.index_add(0, rows, x);
        x[0].scatter_add(0, counts.view(-1), x.view(-1)); y.scatter_add(1, counts, x);
        x[0].index_put((rows,), y[0], True); counts.view(-1).bincount(x.view(-1));
        y.scatter(1, counts, x); y.index_put((rows,), x); x.histc()""",
    "random numbers": """torch.rand(10**6); torch.randn(10**6); F.dropout(x); u.bernoulli();
        torch.empty(10**6).exponential_(); u[0].multinomial(3000, True); u.multinomial(1);
        u.multinomial(9, True); u[0].multinomial(9); torch.poisson(9 * u[:30])""",
    "images": """F.max_pool2d(images, 2); F.max_pool2d(last, 2); F.avg_pool2d(images, 2);
        F.avg_pool2d(last, 2); F.adaptive_avg_pool2d(last, 1); F.group_norm(images, 8);
        F.interpolate(images, scale_factor=2, mode="bilinear");
        F.grid_sample(images, grid, align_corners=False)""",
    "tiny calls": """s + t; s * 2; 1 - s; s.exp(); s.tanh(); s.relu(); s.clone(); s.double();
        s.clone().add_(t); s.add(t, alpha=2); s.sum(); s.sum(1); s.mean(); s.max(); s.softmax(1);
        s @ t.T; F.linear(s, t); F.layer_norm(s, [8]); F.leaky_relu(s); F.mse_loss(s, t);
        torch.randn(32); slope(torch.tanh, s); lstm(s)""",
}


def slope(function: Callable[[torch.Tensor], torch.Tensor], x: torch.Tensor) -> object:
    with torch.enable_grad():
        leaf = x.detach().requires_grad_()
        return torch.autograd.grad(function(leaf), leaf, x)


def operands() -> dict[str, Any]:
    x, y, u = torch.randn(1000, 1000), torch.randn(1000, 1000), torch.rand(1000, 1000)
    images = torch.randn(2, 64, 64, 64)
    return {
        "F": torch.nn.functional,
        "x": x,
        "y": y,
        "u": u,
        "s": torch.randn(4, 8),
        "t": torch.randn(4, 8),
        "half": x.bfloat16(),
        "wide": x.double(),
        "ones": 1 + x / 1000,
        "spoilt": x.where(u > 0.01, torch.nan),
        "masked": x.where(u > 0.5, -torch.inf),
        "zeros": torch.zeros(10**7),
        "rows": torch.randperm(1000),
        "counts": torch.randint(1000, x.shape),
        "points": torch.randn(300, 32),
        "images": images,
        "last": images.contiguous(memory_format=torch.channels_last),
        "grid": torch.rand(2, 64, 64, 2) * 2 - 1,
        "lstm": torch.nn.LSTM(8, 8),
    }


def seconds(call: Callable[[], object], count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    return (time.perf_counter() - start) / count


def best_seconds(call: Callable[[], object]) -> list[float]:
    """PyTorch's and ours, which take turns. Entering `exact` is not timed."""
    contenders = [partial(seconds, call), lastbit.torch.exact()(partial(seconds, call))]
    count = int(TURN_SECONDS / contenders[0](2)) + 1
    contenders[1](1)
    return list(map(min, zip(*([f(count) for f in contenders] for _ in range(TURNS)), strict=True)))


def main(*parts: str) -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    scope, ratios = globals() | operands(), []
    print(f"PyTorch {torch.__version__}, {torch.backends.cpu.get_cpu_capability()}")
    print(f"{'microseconds':60}{'lastbit':>10}{'PyTorch':>10}{'ratio':>8}")
    for group, texts in CALLS.items():
        for text in map(str.strip, texts.split(";")):
            if not parts or any(part in text or part == group for part in parts):
                theirs, ours = best_seconds(eval(f"lambda: {text}", scope))
                ratios.append(ours / theirs)
                print(f"{text:60}{1e6 * ours:10.1f}{1e6 * theirs:10.1f}{ratios[-1]:8.2f}")
    print(f"{'geometric mean':80}{statistics.geometric_mean(ratios):8.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
