"""Calls of the scatters, pooling and resampling. Each takes one tensor of SHAPE."""

import torch
import torch.nn.functional as F

SHAPE = (2, 9, 6, 7)


def indices(end, *shape):
    return torch.randint(end, shape, generator=torch.Generator().manual_seed(end))


ROWS, PLACES, BAGS = indices(4, 9), indices(5, *SHAPE), torch.tensor([0, 3, 3, 8])


def volume(x):
    return x.unflatten(1, (3, 3))


def table(x):
    return x.flatten(0, 1).flatten(1)


def bags(x, mode, **options):
    return F.embedding_bag(indices(5, 12), table(x), BAGS, mode=mode, **options)


def segments(x, how, **options):
    return torch.segment_reduce(table(x), how, lengths=torch.tensor([5, 1, 9, 3]), **options)


# Their results and their gradients are plain sums.
SUMS = {
    "index_add": lambda x: x[:, :4].index_add(1, ROWS, x),
    "index_add last": lambda x: x.index_add(-1, ROWS[:7].int(), x, alpha=2),
    "scatter_add": lambda x: x.scatter_add(2, PLACES, x),
    "scatter_add rows": lambda x: x.scatter_add(1, ROWS[:, None, None].expand(SHAPE), x),
    "scatter_reduce": lambda x: x.scatter_reduce(0, PLACES % 2, x, "sum", include_self=False),
    "index_put": lambda x: x.index_put((ROWS % 2, ROWS - 2), x[0], accumulate=True),
    "index apart": lambda x: x[:, ROWS, :, ROWS[:, None] - 3],
    "put": lambda x: x.put(indices(40, 9, 6, 7) - 9, x[1], accumulate=True),
    "take": lambda x: x.take(PLACES),
    "gather": lambda x: x.gather(3, PLACES),
    "embedding": lambda x: F.embedding(PLACES[0, 0], table(x)),
    "bag": lambda x: bags(x, "sum", padding_idx=1),
    "segments": lambda x: segments(x, "sum"),
    "reflect": lambda x: F.pad(x, (3, 6, -1, 2), "reflect"),
    "replicate": lambda x: F.pad(volume(x), (3, 1, 0, 2, 4, -1), "replicate"),
    "fold": lambda x: F.fold(x.flatten(1, 2)[..., :6], (3, 6), (3, 2), (1, 2), (1, 1), (1, 5)),
    "im2col": lambda x: F.unfold(x, 3, padding=1),
    "unfold": lambda x: x.unfold(1, 4, 2) * 1,
    "max": lambda x: F.max_pool2d(x, 3, 2, 1),
    "max 1": lambda x: F.max_pool1d(x[0], 3, 1, dilation=2),
    "max 3": lambda x: F.max_pool3d(volume(x), 2, 1, ceil_mode=True),
    "adaptive max": lambda x: F.adaptive_max_pool2d(x, (4, 9)),
    "fractional": lambda x: F.fractional_max_pool2d(
        x, 3, (3, 4), _random_samples=(indices(7, 2, 9, 2) / 8).to(x.dtype)
    ),
    "fractional 3": lambda x: F.fractional_max_pool3d(
        volume(x), (1, 2, 3), (2, 3, 4), _random_samples=(indices(7, 2, 3, 3) / 8).to(x.dtype)
    ),
    "nearest": lambda x: F.interpolate(x, scale_factor=(2, 4)),
    "nearest-exact": lambda x: F.interpolate(volume(x), (7, 5, 17), mode="nearest-exact"),
}

# Their results are sums over a whole number.
MEANS = {
    "average": lambda x: F.avg_pool2d(x, 3, 2, 1),
    "average inside": lambda x: F.avg_pool2d(x, (3, 4), (2, 3), 1, True, False),
    "average over 7": lambda x: F.avg_pool2d(x, 2, divisor_override=7),
    "average 1": lambda x: F.avg_pool1d(x[0], 3, 1),
    "adaptive": lambda x: F.adaptive_avg_pool2d(x, (4, 9)),
    "area": lambda x: F.interpolate(volume(x), (2, 4, 3), mode="area"),
    "scatter mean": lambda x: x.scatter_reduce(2, PLACES, x, "mean"),
    "index mean": lambda x: x.index_reduce(1, ROWS, x, "mean", include_self=False),
    "bag mean": lambda x: bags(x, "mean", padding_idx=2),
    "segment mean": lambda x: segments(x, "mean"),
}

OTHER_REDUCTIONS = {
    "scatter prod": lambda x: x.scatter_reduce(2, PLACES, x, "prod"),
    "scatter amax": lambda x: x.scatter_reduce(2, PLACES, -x, "amax", include_self=False),
    "index amin": lambda x: x.index_reduce(1, ROWS, -x, "amin"),
    "bag max": lambda x: bags(x, "max"),
    "bag weights": lambda x: bags(x, "sum", per_sample_weights=x[0, :2, :, 0].flatten()),
    "segment max": lambda x: segments(x, "max"),
    "segment prod": lambda x: segments(x, "prod", initial=2),
    "average 3": lambda x: F.avg_pool3d(volume(x).double(), 2, 1, 1, count_include_pad=False),
    "lp": lambda x: F.lp_pool2d(x, 2, 2),
}


def resized(size, mode, **options):
    shaped = {1: lambda x: x[0], 2: lambda x: x, 3: volume}[len(size)]
    return lambda x: F.interpolate(shaped(x), size, mode=mode, **options)


def sampled(mode, padding, aligns, axes=2):
    def call(x):
        grid = x.flatten(1)[:, : 36 * axes].reshape(2, *[1] * (axes - 2), 4, 9, axes)
        return F.grid_sample(x if axes == 2 else volume(x), grid, mode, padding, aligns)

    return call


RESAMPLINGS = {
    "linear": resized((19,), "linear"),
    "bilinear": lambda x: F.interpolate(x, scale_factor=2, mode="bilinear"),
    "bilinear by 1.7": lambda x: F.interpolate(x, scale_factor=(1.7, 0.6), mode="bilinear"),
    "bilinear corners": resized((11, 12), "bilinear", align_corners=True),
    "bicubic": resized((13, 5), "bicubic"),
    "trilinear": resized((5, 6, 10), "trilinear"),
    "smooth bilinear": resized((4, 3), "bilinear", antialias=True),
    "smooth bicubic": resized((4, 10), "bicubic", antialias=True),
    "lanczos": resized((5, 11), "lanczos", antialias=True),
    "grid": sampled("bilinear", "zeros", False),
    "grid border": sampled("bilinear", "border", True, 3),
    "grid reflection": sampled("bilinear", "reflection", False),
    "grid nearest": sampled("nearest", "reflection", True, 3),
    "grid bicubic": sampled("bicubic", "zeros", True),
    "grid bicubic reflection": sampled("bicubic", "reflection", False),
    "affine": lambda x: F.affine_grid(x[:, 0, :2, :3], [2, 1, 9, 14], False),
    "affine 3": lambda x: F.affine_grid(x[:, 0, :3, :4], [2, 1, 3, 7, 6], True),
}

CALLS = SUMS | MEANS | OTHER_REDUCTIONS | RESAMPLINGS


def numbers(shape, dtype, seed=0):
    """Their sums need more digits than the type has, and fewer than f32 or f64. They are the
    same on every machine, and inside exact() too."""
    end, generator = 1 << (14 if dtype.itemsize == 2 else 40), torch.Generator().manual_seed(seed)
    return (torch.randint(-end, end, shape, generator=generator).double() * (1.5 / end)).to(dtype)


def with_gradient(call, x, dtype=None):
    """The result, and the gradient for seeded numbers of `dtype`."""
    x = x.detach().requires_grad_()
    y = call(x)
    g = torch.empty_like(y).copy_(numbers(y.shape, dtype or x.dtype, 1))
    return y.detach(), torch.autograd.grad(y, x, g)[0]
