"""Arrays on the emulated GPU, which takes the host's memory once that is registered.

CuPy and PyTorch run kernels of their own, so neither can use that GPU. Here NumPy and PyTorch's CPU
stand for those kernels, and every call of lastbit's goes to the real liblastbit_cuda.
"""

import contextlib
import ctypes
import functools
import types
import weakref

import numpy as np
import torch

from helpers.emulator import PTX
from lastbit import _devices, _tensors

LIBRARY = PTX / "liblastbit_cuda.so"


@functools.cache
def machine():
    return ctypes.CDLL(str(PTX / "libptx.so"))


def lend(address, size):
    """Returns the call that takes the memory back."""
    assert machine().cudaHostRegister(ctypes.c_void_p(address), ctypes.c_size_t(size), 0) == 0
    return lambda: machine().cudaHostUnregister(ctypes.c_void_p(address))


def on_cuda(capsule):
    """The kind of device follows the address, in a capsule from before version 1."""
    open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address = open_capsule(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    ctypes.c_int32.from_address(address + 8).value = _tensors.CUDA
    return capsule


class Torch(_devices.TorchCuda):
    def call(self, function, *arguments):
        with contextlib.ExitStack() as loans:
            given = list(arguments)
            for i, x in enumerate(arguments):
                if isinstance(x, torch.Tensor):
                    loans.callback(
                        lend(x.untyped_storage().data_ptr(), x.untyped_storage().nbytes())
                    )
                    given[i] = on_cuda(torch.to_dlpack(x))
            return function((0, _devices.cuda_library()._handle, 0), *given)


def _forwarded(name):
    def method(self, *arguments):
        plain = [x.hidden if isinstance(x, ndarray) else x for x in arguments]
        if name == "__setitem__" and isinstance(plain[1], np.ndarray):
            types = {x.real.dtype for x in (self.hidden, plain[1]) if x.dtype.kind in "fc"}
            assert len(types) < 2, "CuPy would flush the subnormals of this conversion"
        result = getattr(self.hidden, name)(*plain)
        is_array = isinstance(result, np.ndarray | np.generic)
        return ndarray(np.asarray(result)) if is_array else result

    return method


class ndarray:
    """The part of CuPy's array that lastbit uses. NumPy cannot read it."""

    __module__ = "cupy"
    __array_ufunc__ = None
    device = contextlib.nullcontext()

    def __init__(self, hidden):
        self.hidden = hidden
        for name in ("shape", "ndim", "dtype", "flags"):
            setattr(self, name, getattr(hidden, name))
        low, high = np.lib.array_utils.byte_bounds(hidden)
        owner = hidden if hidden.base is None else hidden.base
        if hidden.size and owner is hidden:
            weakref.finalize(owner, lend(low, high - low))

    real = property(lambda self: ndarray(self.hidden.real))
    imag = property(lambda self: ndarray(self.hidden.imag))

    def __dlpack__(self, stream=None):
        assert stream == -1
        is_known = self.dtype.name not in _tensors.CODES
        return on_cuda(
            (self.hidden if is_known else _tensors._Relabelled(self.hidden)).__dlpack__()
        )

    def __dlpack_device__(self):
        return _tensors.CUDA, 0


for _name in ("getitem", "setitem", "eq", "ne", "sub", "bool", "int"):
    setattr(ndarray, f"__{_name}__", _forwarded(f"__{_name}__"))
for _name in ("all", "clip", "diagonal", "max", "min", "reshape", "swapaxes", "tolist"):
    setattr(ndarray, _name, _forwarded(_name))

cupy = types.ModuleType("cupy")
cupy.ndarray, cupy.from_dlpack = ndarray, None
cupy.empty = lambda shape, dtype: ndarray(np.empty(shape, dtype))
cupy.tril, cupy.triu = (lambda x, f=f: ndarray(f(x.hidden)) for f in (np.tril, np.triu))
cupy.cuda = types.SimpleNamespace(get_current_stream=lambda: types.SimpleNamespace(ptr=0))
