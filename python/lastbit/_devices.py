"""PyTorch's and CuPy's devices, as _launch.py wants them. Neither library is imported here."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from ._core import __version__
from ._launch import Shape
from ._loops import dtype_named

CUDA_LIBRARY = f"liblastbit_cuda.so.{__version__.partition('.')[0]}"


@cache
def cuda_library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(CUDA_LIBRARY)
    except OSError as error:
        raise RuntimeError(
            f"CUDA tensors need {CUDA_LIBRARY}: build and install lastbit's C libraries with the "
            f"CUDA toolkit at hand, and put their folder in LD_LIBRARY_PATH ({error})"
        ) from None
    library.lb_version.restype = library.lb_cuda_error.restype = ctypes.c_char_p
    if (version := library.lb_version().decode()) != __version__:
        raise RuntimeError(
            f"{CUDA_LIBRARY} is of version {version}, and this package {__version__}"
        )
    return library


class TorchHost:
    """Work goes to PyTorch's own threads, which spin between its operators."""

    is_host = True

    def __init__(self, device: Any) -> None:
        self.library, self.device = sys.modules["torch"], device
        pool = ctypes.CDLL(self.library._C.__file__).torch_parallel_for
        self.place = (ctypes.cast(pool, ctypes.c_void_p).value or 0, 0, 0)

    def empty(self, shape: Shape, dtype: str) -> Any:
        return self.library.empty(shape, dtype=getattr(self.library, dtype), device=self.device)

    def is_dense(self, x: Any) -> bool:
        return isinstance(x, self.library.Tensor) and x.device == self.device and x.is_contiguous()

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        return function(self.place, *arguments)


class TorchCuda(TorchHost):
    is_host = False

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        with self.library.cuda.device(self.device):
            stream = self.library.cuda.current_stream().cuda_stream
            return function((0, cuda_library()._handle, stream), *arguments)

    def address(self, x: Any) -> int:
        return int(x.data_ptr())


class CuPy:
    is_host = False

    def __init__(self, device: Any) -> None:
        self.library, self.device = sys.modules["cupy"], device

    def empty(self, shape: Shape, dtype: str) -> Any:
        with self.device:
            return self.library.empty(shape, dtype_named(dtype))

    def is_dense(self, x: Any) -> bool:
        return isinstance(x, self.library.ndarray) and x.flags.c_contiguous

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        """The stream is CuPy's own, so its arrays need not be synchronised with it."""
        with self.device:
            kind, stream = self.library.ndarray, self.library.cuda.get_current_stream().ptr
            given = [x.__dlpack__(stream=-1) if isinstance(x, kind) else x for x in arguments]
            return function((0, cuda_library()._handle, stream), *given)

    def address(self, x: Any) -> int:
        return int(x.data.ptr)


Cuda = TorchCuda | CuPy
