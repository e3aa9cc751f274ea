"""PyTorch's and CuPy's devices, as _launch.py wants them. Neither library is imported here."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from . import _core
from ._launch import Shape
from ._loops import dtype_named

# pip builds the first in if it finds the toolkit. A wheel from elsewhere uses the second.
BUILT_IN = Path(_core.__file__).with_name("liblastbit_cuda.so")
INSTALLED = f"liblastbit_cuda.so.{_core.__version__.partition('.')[0]}"


@cache
def cuda_library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(BUILT_IN) if BUILT_IN.exists() else INSTALLED)
    except OSError as error:
        raise RuntimeError(
            "CUDA tensors need lastbit's CUDA library: install this package again with the "
            f"toolkit's nvcc on the PATH ({error})"
        ) from None
    library.lb_version.restype = library.lb_cuda_error.restype = ctypes.c_char_p
    if library.lb_version().decode() != _core.__version__ or not hasattr(
        library, "lb_cuda_compute"
    ):
        raise RuntimeError(f"{INSTALLED} is not of this package's version, {_core.__version__}")
    return library


class TorchHost:
    """Work goes to PyTorch's own threads, which spin between its operators."""

    pool = 0  # the address of another, which the switch sets before lastbit.torch is imported

    def __init__(self, device: Any) -> None:
        self.library, self.device = sys.modules["torch"], device
        pool = ctypes.CDLL(self.library._C.__file__).torch_parallel_for
        self.place = (self.pool or ctypes.cast(pool, ctypes.c_void_p).value or 0, 0, 0)

    def empty(self, shape: Shape, dtype: str) -> Any:
        return self.library.empty(shape, dtype=getattr(self.library, dtype), device=self.device)

    def holds(self, x: Any) -> bool:
        return isinstance(x, self.library.Tensor) and x.device == self.device

    def is_dense(self, x: Any) -> bool:
        return bool(x.is_contiguous())

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        return function(self.place, *arguments)


class TorchCuda(TorchHost):
    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        """The public ways to the device and the stream take longer than a launch."""
        core, number = self.library._C, self.device.index
        if core._cuda_getDevice() != number:
            with self.library.cuda.device(number):
                return self.call(function, *arguments)
        stream = core._cuda_getCurrentRawStream(number)
        return function((0, cuda_library()._handle, stream), *arguments)


class CuPy:
    def __init__(self, device: Any) -> None:
        self.library, self.device = sys.modules["cupy"], device

    def empty(self, shape: Shape, dtype: str) -> Any:
        with self.device:
            return self.library.empty(shape, dtype_named(dtype))

    def holds(self, x: Any) -> bool:
        return isinstance(x, self.library.ndarray)

    def is_dense(self, x: Any) -> bool:
        return bool(x.flags.c_contiguous)

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        """The stream is CuPy's own, so its arrays need not be synchronised with it."""
        with self.device:
            kind, stream = self.library.ndarray, self.library.cuda.get_current_stream().ptr
            given = [x.__dlpack__(stream=-1) if isinstance(x, kind) else x for x in arguments]
            return function((0, cuda_library()._handle, stream), *given)


Cuda = TorchCuda | CuPy
