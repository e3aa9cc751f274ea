"""Array calls on 2^26 elements beside PyTorch's, on a GPU: torch_cuda.py BUILD_FOLDER.

It calls liblastbit_cuda itself, so any version of PyTorch will do.
"""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median

import torch

N = 1 << 26
GOAL = 0.95
# Each function by its number of arguments, and a range in its domain.
FUNCTIONS = {
    (1, -4, 4): """exp exp2 expm1 sigmoid sin cos tan atan sinh cosh tanh asinh erf erfc gelu silu
        softplus""",
    (1, 1, 9): "sqrt rsqrt log log2 log10 log1p acosh lgamma",
    (1, -0.99, 0.99): "asin acos atanh erfinv",
    (2, 0.25, 4): "add mul div hypot atan2 pow",
}


def microseconds(call: Callable[[], object], repeats: int = 5) -> float:
    """A first call keeps the card busy, so that the time leaves out Python's part."""
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    call()
    start.record()
    for _ in range(repeats):
        call()
    end.record()
    end.synchronize()
    return float(1e3 * start.elapsed_time(end) / repeats)


def race(library: ctypes.CDLL, name: str, kind: str, inputs: list[torch.Tensor]) -> float:
    ours, theirs = torch.empty_like(inputs[0]), torch.empty_like(inputs[0])
    function = getattr(library, f"lb_cuda_{name}_{kind}_array")
    pointers = [ctypes.c_void_p(x.data_ptr()) for x in [*inputs, ours]]
    peer = getattr(torch, name, None) or getattr(torch._C._nn, name)

    def call() -> None:
        if function(None, ctypes.c_size_t(N), *pointers):
            sys.exit(f"lastbit: {library.lb_cuda_error().decode()}")

    turns = [
        (microseconds(call), microseconds(lambda: peer(*inputs, out=theirs))) for _ in range(5)
    ]
    mine, other = map(median, zip(*turns, strict=True))
    if not torch.allclose(ours, theirs, rtol=0.02, atol=1e-5):
        sys.exit(f"{name} {kind} is far from PyTorch's, so their times cannot be compared")
    print(f"{name:9} {kind:5} {mine:8.1f} {other:8.1f} {other / mine:6.2f}")
    return float(other / mine)


def main(build: Path) -> None:
    library = ctypes.CDLL(str(build.resolve() / "liblastbit_cuda.so"))
    library.lb_cuda_error.restype = ctypes.c_char_p
    torch.manual_seed(1)
    print(f"PyTorch {torch.__version__}\nmicroseconds     lastbit  PyTorch  ratio")
    for kind, dtype in (("f32", torch.float32), ("bf16", torch.bfloat16)):
        ratios = []
        for (count, low, high), names in FUNCTIONS.items():
            inputs = [
                torch.empty(N, device="cuda").uniform_(low, high).to(dtype) for _ in range(count)
            ]
            ratios += [race(library, name, kind, inputs) for name in names.split()]
        mean = geometric_mean(ratios)
        print(
            f"=> geometric mean of {len(ratios)} array calls beside PyTorch, {kind}: {mean:.3f}, "
            f"which {'meets' if mean >= GOAL else 'MISSES'} the goal of {GOAL}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
