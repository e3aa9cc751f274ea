"""The special functions beside SciPy and NumPy, the activations beside PyTorch, and the 8-bit
conversions beside ml_dtypes, on one thread. Each call makes its own result."""

from collections.abc import Callable
from functools import partial

import ml_dtypes
import numpy as np
import scipy.special
import torch
from torch.nn import functional
from turns import best_seconds

import lastbit

N = 1 << 16  # in cache, and long enough to hide Python's part of a call
RANDOM = np.random.default_rng(1)

# PyTorch has these too.
MODELS_CALL = {
    "digamma": (0, 40),
    "ndtr": (-5, 5),
    "log_ndtr": (-10, 10),
    "ndtri": (0, 1),
    "i0": (-10, 10),
}


def race(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    own, peer = (seconds / N * 1e9 for seconds in best_seconds(ours, theirs))
    print(f"{name:28} {own:7.2f} {peer:7.2f} {peer / own:6.2f}x")


def main() -> None:
    torch.set_num_threads(1)
    print(f"SciPy {scipy.__version__}, PyTorch {torch.__version__}, on {lastbit.backend()}")
    print(f"{'ns an element':28} lastbit    peer")
    ranges = {"erfinv": (-1, 1), "erfcx": (-3, 30), "logit": (0, 1), "gammasgn": (-10, 10)}
    ranges |= MODELS_CALL
    for name, (low, high) in ranges.items():
        for dtype in ("float32", "float64"):
            x = RANDOM.uniform(low, high, N).astype(dtype)
            ours, theirs = (
                partial(getattr(module, name), x) for module in (lastbit, scipy.special)
            )
            race(f"{name} {dtype}", ours, theirs)
            if name in MODELS_CALL:
                theirs = partial(getattr(torch.special, name), torch.tensor(x))
                race(f"{name} {dtype}, PyTorch", ours, theirs)

    for name in ("logaddexp", "mod", "frexp"):
        for dtype in ("float32", "float64"):
            inputs = RANDOM.uniform(-10, 10, (getattr(np, name).nin, N)).astype(dtype)
            ours, theirs = (partial(getattr(module, name), *inputs) for module in (lastbit, np))
            race(f"{name} {dtype}", ours, theirs)

    x = RANDOM.standard_normal(N, np.float32)
    peers = {name: getattr(functional, name) for name in ("gelu", "silu", "softplus")}
    for name, peer in (peers | {"gelu_tanh": partial(functional.gelu, approximate="tanh")}).items():
        race(f"{name} float32", partial(getattr(lastbit, name), x), partial(peer, torch.tensor(x)))

    for byte in (ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2):
        for wide in (np.float32, np.float64, ml_dtypes.bfloat16):
            for given, to in ((x.astype(wide), byte), (x.astype(byte), wide)):
                name = f"{np.dtype(to)} from {given.dtype}"
                race(name, partial(lastbit.cast, given, to), partial(given.astype, to))


if __name__ == "__main__":
    main()
