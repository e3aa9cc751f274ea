"""Tensors that speak DLPack. On the host they are viewed as NumPy's arrays, and the results go back
to their library the same way. Nothing is copied."""

import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, TypeGuard

import numpy as np

from ._core import _dlpack_relabel, _dlpack_type, _dlpack_view
from ._devices import Cuda, CuPy, TorchCuda
from ._loops import dtype_named
from ._overrides import Options, overrides

HOST, CUDA, PINNED, MANAGED = 1, 2, 3, 13  # DLPack's kinds of device

# The types by DLPack's code and their bits. NumPy itself cannot export those of ml_dtypes.
OF_ML_DTYPES = {(4, 16): "bfloat16", (10, 8): "float8_e4m3fn", (12, 8): "float8_e5m2"}
TYPES = OF_ML_DTYPES | {(6, 8): "bool", (5, 64): "complex64", (5, 128): "complex128"}
TYPES |= {(2, bits): f"float{bits}" for bits in (16, 32, 64)}
TYPES |= {(code, bits): f"{'u' * code}int{bits}" for code in (0, 1) for bits in (8, 16, 32, 64)}
CODES = {name: code for (code, _), name in OF_ML_DTYPES.items()}


def _home_of(x: Any) -> ModuleType | None:
    """The module whose from_dlpack makes tensors of x's kind."""
    if hasattr(x, "__array_namespace__"):
        homes = [x.__array_namespace__()]
    else:
        homes = [sys.modules.get(t.__module__.partition(".")[0]) for t in type(x).__mro__]
    return next((home for home in homes if hasattr(home, "from_dlpack")), None)


def is_tensor(x: Any) -> TypeGuard[Any]:
    """A container that only lends its memory, such as Arrow's, is left to NumPy's protocols."""
    if isinstance(x, np.ndarray) or not hasattr(type(x), "__dlpack__"):
        return False
    home = _home_of(x)
    if home is None:
        return not hasattr(x, "__array__") and not overrides(x)
    return not overrides(x) or home.__name__ == "cupy"


def _is_torch(x: Any) -> bool:
    return isinstance(x, getattr(sys.modules.get("torch"), "Tensor", ()))


def _prepared(x: Any) -> Any:
    """A tensor whose memory holds its numbers, and whose framework is not recording the call."""
    if isinstance(x, getattr(sys.modules.get("jax.core"), "Tracer", ())):
        raise TypeError("JAX cannot trace this function: call the one in lastbit.jax")
    if not _is_torch(x):
        return x
    if x.requires_grad and sys.modules["torch"].is_grad_enabled():
        raise TypeError("this function has no gradient: call the one in lastbit.torch, or detach")
    return x.detach().resolve_conj().resolve_neg()


def _device_of(x: Any) -> tuple[int, int]:
    try:
        kind, number = x.__dlpack_device__()
    except (ValueError, BufferError):
        kind = number = 0
    if kind not in (HOST, PINNED, CUDA, MANAGED):
        where = getattr(x, "device", f"DLPack's device of kind {kind}")
        raise TypeError(f"lastbit runs on the host and on CUDA, and this tensor is on {where}")
    return (HOST, 0) if kind in (HOST, PINNED) else (CUDA, number)


def _view(x: Any) -> Any:
    try:
        capsule = x.__dlpack__(max_version=(1, 1))
    except TypeError:  # from a library that is older than version 1
        capsule = x.__dlpack__()
    code, bits, lanes = _dlpack_type(capsule)
    if lanes != 1 or (code, bits) not in TYPES:
        raise TypeError(f"lastbit does not take {getattr(x, 'dtype', 'this type of tensor')}")
    return _dlpack_view(capsule, dtype_named(TYPES[code, bits]))


class _Relabelled:
    """Exports an array of one of ml_dtypes' types."""

    def __init__(self, array: Any) -> None:
        self.bits, self.code = array.view(f"u{array.itemsize}"), CODES[array.dtype.name]

    def __dlpack__(self, **options: Any) -> object:
        return _dlpack_relabel(self.bits.__dlpack__(**options), self.code)

    def __dlpack_device__(self) -> tuple[int, int]:
        return HOST, 0


def _handed_back(result: Any, home: ModuleType | None) -> Any:
    """JAX would round a 64-bit result unless they are enabled, so that one stays as it is."""
    if home is None or (type(result) is not np.ndarray and not isinstance(result, np.generic)):
        return result
    array = np.asarray(result)
    if (
        home.__name__ == "jax.numpy"
        and sys.modules["jax"].dtypes.canonicalize_dtype(array.dtype) != array.dtype
    ):
        return result
    return home.from_dlpack(_Relabelled(array) if array.dtype.name in CODES else array)


def _flattened(values: Iterable[Any]) -> list[Any]:
    return [x for value in values for x in (value if type(value) is tuple else (value,))]


def _replaced(value: Any, replacements: dict[int, Any]) -> Any:
    if type(value) is tuple:
        return tuple(replacements.get(id(x), x) for x in value)
    return replacements.get(id(value), value)


def has_tensors(*values: Any) -> bool:
    """Whether one of the values, or an item of one that is a tuple, is a tensor."""
    return any(type(x) is not np.ndarray and is_tensor(x) for x in _flattened(values))


def _cuda_device(tensors: list[Any]) -> Cuda:
    if all(map(_is_torch, tensors)):
        return TorchCuda(tensors[0].device)
    if all(isinstance(x, getattr(sys.modules.get("cupy"), "ndarray", ())) for x in tensors):
        return CuPy(tensors[0].device)
    kinds = " and ".join(dict.fromkeys(type(x).__name__ for x in tensors))
    raise TypeError(f"on CUDA, lastbit takes either PyTorch's tensors or CuPy's, and not {kinds}")


def run(
    on_host: Callable[..., Any], on_cuda: Callable[..., Any], /, *arguments: Any, **options: Any
) -> Any:
    """Runs a call that has tensors. `on_cuda` takes the device before the other arguments."""
    given = {id(x): x for x in _flattened((*arguments, *options.values())) if is_tensor(x)}
    ready = {key: _prepared(x) for key, x in given.items()}
    devices = set(map(_device_of, ready.values()))
    if len(devices) > 1:
        raise ValueError("the tensors are not all on one device")
    home = _home_of(next(iter(given.values())))
    if devices == {(HOST, 0)}:
        function, first, ready = on_host, [], {key: _view(x) for key, x in ready.items()}
    else:
        function, first = on_cuda, [_cuda_device(list(ready.values()))]
    outs = [x for x in _flattened([options.get("out")]) if x is not None]
    if any(_is_torch(x) and (x.is_conj() or x.is_neg()) for x in outs):
        raise ValueError("out is a conjugated or negated view")

    named: Options = {key: _replaced(value, ready) for key, value in options.items()}
    if isinstance(named.get("dtype"), getattr(sys.modules.get("torch"), "dtype", ())):
        named["dtype"] = dtype_named(str(named["dtype"]).removeprefix("torch."))
    results = function(*first, *(_replaced(x, ready) for x in arguments), **named)

    for x in filter(_is_torch, outs):
        sys.modules["torch"].autograd.graph.increment_version(x)
    originals = {id(ready.get(id(x), x)): x for x in outs}
    back = [
        originals[id(x)] if id(x) in originals else _handed_back(x, home)
        for x in _flattened([results])
    ]
    return tuple(back) if type(results) is tuple else back[0]
