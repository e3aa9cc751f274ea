"""A stand-in for liblastbit_cuda that runs the host's calls, and tensors that claim to be on CUDA.

They try our way to the library: its arguments, layouts and stream. They say nothing of its kernels.
"""

import contextlib
import ctypes
import re
import types

import numpy as np

from helpers.shell import BUILD, ROOT
from lastbit import _tensors

STREAM = 0x5EED
INCLUDES = [f"-I{ROOT}/include", f"-I{BUILD}/generated/include"]


def build_library(shell):
    """Each call fails unless it is given STREAM."""
    header = shell.run("cc", "-E", "-P", *INCLUDES, ROOT / "include/lastbit/cuda.h").stdout
    source = "#include <lastbit/cuda.h>\n#include <lastbit/lastbit.h>\n"
    source += 'const char *lb_cuda_error(void) { return "wrong stream"; }\n'
    for name, parameters in re.findall(
        r"lb_cuda_(\w+_array|\w+_batch_\w+|reduce) ?\((.*?)\)", header, re.S
    ):
        call = f"lb_{name}({', '.join(re.findall(r'([a-z_]+)(?:,|$)', parameters)[1:])})"
        call = f"({call}, 0)" if name.endswith("_array") else f"{call} % LB_NOT_POSITIVE_DEFINITE"
        source += f"lb_status lb_cuda_{name}({parameters})\n"
        source += f"{{ return (size_t)stream == {STREAM} ? {call} : LB_DRIVER_ERROR; }}\n"
    link = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-llastbit"]
    shell.run(
        "cc",
        "-shared",
        "-fPIC",
        *INCLUDES,
        shell.write("cuda.c", source),
        "-o",
        "pretend.so",
        *link,
    )
    return shell.folder / "pretend.so"


def claiming_cuda(capsule):
    """The kind of device follows the address, in a capsule from before version 1."""
    open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address = open_capsule(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    ctypes.c_int32.from_address(address + 8).value = 2
    return capsule


def _plain(x):
    return x.hidden if isinstance(x, ndarray) else x


def _forwarded(name):
    def method(self, *arguments):
        result = getattr(self.hidden, name)(*map(_plain, arguments))
        return (
            ndarray(np.asarray(result)) if isinstance(result, np.ndarray | np.generic) else result
        )

    return method


class ndarray:
    """The part of CuPy's array that lastbit uses. NumPy cannot read it."""

    __module__ = "cupy"
    __array_ufunc__ = None
    device = contextlib.nullcontext()

    def __init__(self, hidden):
        self.hidden, self.data = hidden, types.SimpleNamespace(ptr=hidden.ctypes.data)
        self.shape, self.ndim, self.dtype, self.flags = (
            hidden.shape,
            hidden.ndim,
            hidden.dtype,
            hidden.flags,
        )

    def __dlpack__(self, stream=None):
        assert stream == -1
        is_known = self.dtype.name not in _tensors.CODES
        return claiming_cuda(
            (self.hidden if is_known else _tensors._Relabelled(self.hidden)).__dlpack__()
        )

    def __dlpack_device__(self):
        return 2, 0


for _name in ("getitem", "setitem", "eq", "ne", "sub", "bool"):
    setattr(ndarray, f"__{_name}__", _forwarded(f"__{_name}__"))
for _name in ("all", "clip", "diagonal", "reshape", "swapaxes", "tolist"):
    setattr(ndarray, _name, _forwarded(_name))

cupy = types.ModuleType("cupy")
cupy.ndarray, cupy.from_dlpack = ndarray, None
cupy.empty = lambda shape, dtype: ndarray(np.empty(shape, dtype))
cupy.tril, cupy.triu = (lambda x, f=f: ndarray(f(x.hidden)) for f in (np.tril, np.triu))
cupy.cuda = types.SimpleNamespace(get_current_stream=lambda: types.SimpleNamespace(ptr=STREAM))
