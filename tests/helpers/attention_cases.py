"""Awkward arguments for attention and the norms, which the host's tests and CUDA's share."""

import math
from pathlib import Path

import torch

REAL = [torch.float16, torch.bfloat16, torch.float32, torch.float64]


def attention_cases(dtype, queries, keys):
    """Each has q, k, v, a mask and the options. There are 4 heads, which share 2 heads of keys."""
    q = torch.randn(2, queries, 4, 9).to(dtype).transpose(1, 2)
    k, v = (torch.randn(2, 2, keys, width).to(dtype) for width in (9, 11))
    q[0, 0, -1, 0], k[0, 1, -1], v[1, :, -1, :2] = math.nan, math.inf, math.inf
    q[1, 1] *= 60  # so that some weights are subnormal, and others are zero
    v[..., 2], v[..., 3], v[..., 4] = -0.0, torch.finfo(dtype).max, torch.finfo(dtype).tiny / 4
    kept = torch.rand(2, 1, queries, keys) < 0.7
    kept[0, 0, 0], kept[1, ..., -1] = False, False
    added = torch.randn(4, keys, queries).mT.masked_fill(~kept[0], -math.inf)
    padding = torch.zeros(keys, dtype=dtype).masked_fill(~kept[1, 0, 0], torch.finfo(dtype).min)
    return [
        (q, k, v, None, {"is_causal": True}),
        (q, k.mT.contiguous().mT, v[..., ::2], None, {"scale": -0.3}),
        (q, k[:1], v[:1], kept, {}),
        (q, k, v[:, :1], added, {}),
        (q.contiguous(), k, v, padding, {}),
        (q, k[..., :0, :], v[..., :0, :], None, {}),
    ]


def attend(q, k, v, mask, options):
    return torch.nn.functional.scaled_dot_product_attention(
        q, k, v, mask, enable_gqa=True, **options
    )


def gradients(g, q, k, v, mask, options, create_graph=False):
    leaves = [x.detach().requires_grad_() for x in (q, k, v)]
    return torch.autograd.grad(attend(*leaves, mask, options), leaves, g, create_graph=create_graph)


def kilobytes(field):
    return int(Path("/proc/self/status").read_text().split(field)[1].split()[0])


def norm_rows(dtype, n):
    """Ordinary rows, among others that overflow, underflow, have no spread or are not finite."""
    info, x = torch.finfo(dtype), torch.randn(12, n, dtype=torch.float64)
    x[1] *= info.max / 8
    x[2] *= info.tiny
    x[3] *= info.tiny * info.eps * 4
    x[4], x[5], x[6], x[7] = -0.0, 1000, info.max, info.tiny
    x[8, -1], x[9, 0] = math.inf, math.nan
    return x.to(dtype)
