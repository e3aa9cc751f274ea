"""The package's own functions on tensors that speak DLPack, on the host."""

import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import torch

import lastbit
from helpers.numpy_checks import DTYPES, assert_plain_bits, assert_same, numbers
from helpers.torch_checks import array, assert_bits, tensor


def test_each_ufunc_gives_a_tensor(ufunc):
    assert_plain_bits(ufunc, tensor, array)


CALLS = {
    "sum": lambda x: lastbit.sum(x),
    "where": lambda x: lastbit.mean(x, 0, where=x != x[0, 0]),
    "dot": lambda x: lastbit.dot(x, x[0]),
    "reduce": lambda x: lastbit.multiply.reduce(x, 1),
    "outer": lambda x: lastbit.add.outer(x[0], x[1]),
    "matmul": lambda x: lastbit.matmul(x, x.T),
    "cast": lambda x: lastbit.cast(x, np.complex128),
    "solve": lambda x: lastbit.solve_triangular(x[:, :3], x),
    "cholesky": lambda x: lastbit.cho_solve(
        lastbit.cholesky(lastbit.add(x[:1, :1].real, 9)), x[:1]
    ),
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("dtype", DTYPES.values())
def test_the_other_functions(name, dtype):
    x = numbers(dtype, 3, 10)
    found = CALLS[name](tensor(x)[:, ::2])
    assert isinstance(found, torch.Tensor)
    assert_bits(found, CALLS[name](x[:, ::2]))


def test_nothing_is_copied():
    x, out = torch.ones(1 << 20, dtype=torch.bfloat16), torch.empty(1 << 20, dtype=torch.bfloat16)
    tracemalloc.start()
    assert lastbit.exp(x, out=out) is out and out._version
    assert tracemalloc.get_traced_memory()[1] < x.nbytes / 4
    y = lastbit.exp(x)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert x.nbytes <= held <= peak < 1.25 * x.nbytes  # so y lies in NumPy's result
    assert_bits(y, out)


def test_types_and_views():
    z = torch.randn(4, dtype=torch.complex64)
    assert_bits(lastbit.exp(z.conj()), lastbit.exp(array(z).conj()))
    assert_bits(lastbit.exp(z.conj().imag), lastbit.exp(-array(z).imag))
    assert lastbit.cast(z.real, torch.float8_e5m2).dtype == torch.float8_e5m2
    assert lastbit.cast(torch.ones(1).to(torch.float8_e4m3fn), "bfloat16").dtype == torch.bfloat16
    assert lastbit.sum(torch.ones(3).half(), dtype=torch.float64).dtype == torch.float64
    assert lastbit.power(torch.tensor(-1.0), 2**24 + 1) == -1
    assert lastbit.exp(torch.empty(0, 3)).shape == (0, 3)
    with torch.no_grad():
        assert lastbit.exp(torch.nn.Parameter(torch.zeros(1))) == 1


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_what_cannot_be_served_is_named():
    for x, cause in (
        (torch.ones(1, requires_grad=True), "lastbit.torch"),
        (torch.ones(1, device="meta"), "meta"),
        (torch.ones(1).to(torch.float8_e4m3fnuz), "float8_e4m3fnuz"),
        (torch.ones(1, dtype=torch.complex32), "complex32"),
    ):
        with pytest.raises(TypeError, match=cause):
            lastbit.exp(x)
    with pytest.raises(BufferError, match="layout"):
        lastbit.exp(torch.ones(1).to_sparse())


class Foreign:
    """It has DLPack from before version 1, and nothing else."""

    def __init__(self, x, device=1):
        self.x, self.kind = x, device

    def __dlpack__(self, stream=None):
        return self.x.__dlpack__()

    def __dlpack_device__(self):
        return self.kind, 0


def test_other_libraries():
    x = numbers(np.float64, 5)
    assert_same(lastbit.exp(Foreign(x)), lastbit.exp(x))
    assert_same(lastbit.exp(pa.array(x)), lastbit.exp(x))
    assert isinstance(lastbit.add(tensor(x), pd.Series(x)), pd.Series)
    assert isinstance(lastbit.add(x, tensor(x)), torch.Tensor)
    with pytest.raises(TypeError, match="kind 8"):
        lastbit.exp(Foreign(x, 8))
    with pytest.raises(TypeError, match="PyTorch's tensors or CuPy's"):
        lastbit.exp(Foreign(x, 2))
    with pytest.raises(ValueError, match="one device"):
        lastbit.add(Foreign(x, 2), Foreign(x))


def test_importing_lastbit_imports_no_framework(python):
    python("import sys, lastbit\nassert not {'torch', 'jax', 'numba', 'cupy'} & set(sys.modules)")
