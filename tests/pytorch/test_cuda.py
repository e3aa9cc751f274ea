"""CUDA tensors. Each test runs on a stand-in for the device, and on PyTorch's if there is one."""

import sys
import types

import numpy as np
import pytest
import torch

import lastbit
from helpers import pretend_cuda
from helpers.c_calls import NAMES, c_results, kinds_of, random_bits
from helpers.models import alone, in_batch, model_named, with_cache
from helpers.numpy_checks import DTYPES, as_tuple, assert_same, numbers
from helpers.shell import BUILD, Shell
from helpers.torch_checks import array, assert_bits, tensor
from lastbit import _devices
from lastbit.torch import _kernels, _products, _sums, exact

has_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no NVIDIA GPU")


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    return str(pretend_cuda.build_library(Shell(tmp_path_factory.mktemp("cuda"))))


@pytest.fixture
def use_library(monkeypatch):
    _devices.cuda_library.cache_clear()
    yield lambda path: monkeypatch.setattr(_devices, "CUDA_LIBRARY", str(path))
    _devices.cuda_library.cache_clear()


@pytest.fixture(params=["pretend", pytest.param("torch", marks=has_gpu)])
def gpu(request, use_library, monkeypatch):
    """Has the ways to the device and back."""
    if request.param == "torch":
        use_library(BUILD / "liblastbit_cuda.so")
        with torch.cuda.stream(torch.cuda.Stream()):
            yield types.SimpleNamespace(
                put=lambda x: tensor(x.copy()).cuda(), get=array, name="cuda"
            )
        return
    use_library(request.getfixturevalue("stand_in"))
    monkeypatch.setitem(sys.modules, "cupy", pretend_cuda.cupy)
    yield types.SimpleNamespace(
        put=lambda x: pretend_cuda.ndarray(x.copy()), get=lambda x: x.hidden, name="cpu"
    )


def test_every_function(gpu):
    for name in NAMES:
        for kind in kinds_of(name):
            inputs = random_bits(name, kind, 40)
            found = as_tuple(getattr(lastbit, name)(*map(gpu.put, inputs)))
            for y, right in zip(found, c_results(name, kind, inputs), strict=True):
                assert_same(gpu.get(y), right)


CALLS = {
    "broadcast": lambda x, n: lastbit.divide(x[:, ::2], x[1, :1]),
    "numbers": lambda x, n: (
        lastbit.fma(x, 0.3, 2) if "complex" not in str(x.dtype) else lastbit.multiply(0.3, x)
    ),
    "integers": lambda x, n: lastbit.add(x, n),
    "extras": lambda x, n: lastbit.conjugate(lastbit.reciprocal(x)),
    "exponents": lambda x, n: lastbit.power(lastbit.ldexp(lastbit.absolute(x), n), 257),
    "out": lambda x, n: lastbit.exp(x[0], out=x[1]),
    "sum": lambda x, n: lastbit.sum(x[:, 1:]),
    "mean": lambda x, n: lastbit.mean(n, keepdims=True),
    "dot": lambda x, n: lastbit.dot(x, x[0], conjugate=True),
    "norm": lambda x, n: lastbit.norm(x, axis=0, dtype=np.float64),
    "softmax": lambda x, n: lastbit.softmax(lastbit.absolute(x), None),
    "matmul": lambda x, n: lastbit.matmul(x[:, :4], x[::2, ::2].swapaxes(0, 1)),
    "vector": lambda x, n: lastbit.matmul(x, n),
    "cast": lambda x, n: lastbit.cast(
        lastbit.cast(lastbit.absolute(x), "float8_e5m2", saturate=True), "float16"
    ),
    "solve": lambda x, n: lastbit.solve_triangular(x[None, :, :4], x, "C", lower=True),
    "cholesky": lambda x, n: lastbit.cho_solve(
        (
            lastbit.cholesky(
                lastbit.dot(x[:2, None], x[None, :2], axis=-1, conjugate=True), upper=True
            ),
            False,
        ),
        x[:2, 0],
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_bits_types_and_shapes_are_the_hosts(gpu, name):
    for dtype in DTYPES.values():
        x, n = numbers(dtype, 4, 8), np.arange(-4, 4)
        found = CALLS[name](gpu.put(x), gpu.put(n))
        assert_same(gpu.get(found), np.asarray(CALLS[name](x, n)))


def test_what_cannot_be_served_is_named(gpu):
    x = gpu.put(numbers(np.float32, 2, 2))
    for error, cause, call in (
        (TypeError, "where", lambda: lastbit.exp(x, where=x == x)),
        (TypeError, "accumulate", lambda: lastbit.add.accumulate(x)),
        (ValueError, "on the host", lambda: lastbit.add(x, np.ones(2))),
        (np.linalg.LinAlgError, "order 1", lambda: lastbit.cholesky(lastbit.multiply(x, 0))),
        (
            np.linalg.LinAlgError,
            "singular",
            lambda: lastbit.solve_triangular(lastbit.multiply(x, 0), x),
        ),
    ):
        with pytest.raises(error, match=cause):
            call()


def test_a_missing_library_and_the_drivers_errors_are_named(use_library, stand_in, monkeypatch):
    x = pretend_cuda.ndarray(np.ones(2))
    monkeypatch.setitem(sys.modules, "cupy", pretend_cuda.cupy)
    use_library("liblastbit_absent.so")
    with pytest.raises(RuntimeError, match="LD_LIBRARY_PATH"):
        lastbit.exp(x)
    use_library(stand_in)
    monkeypatch.setattr(pretend_cuda, "STREAM", 1)
    with pytest.raises(RuntimeError, match="wrong stream"):
        lastbit.exp(x)


@pytest.mark.skipif(not (BUILD / "liblastbit_cuda.so").exists(), reason="there is no CUDA toolkit")
def test_the_real_library_has_what_the_stand_in_has(shell, stand_in, use_library):
    use_library(BUILD / "liblastbit_cuda.so")
    names = [
        n for n in shell.run("nm", "-Dj", "--defined-only", stand_in).stdout.split() if "cuda" in n
    ]
    assert len(names) > 400
    assert all(hasattr(_devices.cuda_library(), name) for name in names)


class PretendTorch(_devices.TorchCuda):
    def call(self, function, *arguments):
        place = (0, _devices.cuda_library()._handle, pretend_cuda.STREAM)
        given = [
            pretend_cuda.claiming_cuda(torch.to_dlpack(x)) if isinstance(x, torch.Tensor) else x
            for x in arguments
        ]
        return function(place, *given)


@pytest.mark.parametrize("name", ["gpt2", "bert", "llama"])
def test_a_model_has_the_hosts_bits(gpu, name, monkeypatch):
    with torch.no_grad(), exact():
        right = alone(model_named(name))
        model = model_named.__wrapped__(name).to(gpu.name)
        if gpu.name == "cpu":
            for module in (_kernels, _products, _sums):
                monkeypatch.setattr(module, "on_host", lambda x: False)
            monkeypatch.setattr(_kernels, "_other_device", PretendTorch)
        assert_bits(in_batch(model, 1, 3, 2), right)
        if name == "gpt2":
            assert_bits(with_cache(model, 132), right)
