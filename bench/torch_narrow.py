"""bf16 conversions and add beside PyTorch's, on one thread: torch_narrow.py BUILD_FOLDER."""

import ctypes
import sys
from pathlib import Path

import torch
from turns import best_seconds

N = 1 << 16  # in cache, and long enough to hide Python's part of a call


def race(library: ctypes.CDLL, name: str, inputs: list[torch.Tensor], result: torch.dtype) -> None:
    out = torch.empty(N, dtype=result)
    function = getattr(library, f"lb_{name}_array")
    arguments = [ctypes.c_size_t(N), *(ctypes.c_void_p(t.data_ptr()) for t in [*inputs, out])]

    def theirs() -> object:
        return torch.add(*inputs, out=out) if len(inputs) == 2 else out.copy_(inputs[0])

    ours, peer = (t / N * 1e9 for t in best_seconds(lambda: function(*arguments), theirs))
    print(f"{name:14} {ours:7.3f} {peer:7.3f} {peer / ours:6.2f}x")


def main(build: Path) -> None:
    library = ctypes.CDLL(str(build.resolve() / "liblastbit.so"))
    torch.set_num_threads(1)
    x = torch.randn(N, dtype=torch.float64)
    print(f"PyTorch {torch.__version__}, {torch.backends.cpu.get_cpu_capability()}")
    print("ns an element  lastbit PyTorch")
    race(library, "bf16_from_f32", [x.float()], torch.bfloat16)
    race(library, "f32_from_bf16", [x.bfloat16()], torch.float32)
    race(library, "bf16_from_f64", [x], torch.bfloat16)
    race(library, "f64_from_bf16", [x.bfloat16()], torch.float64)
    race(library, "add_bf16", [x.bfloat16(), x.flip(0).bfloat16()], torch.bfloat16)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
