"""Recurrent layers, beside PyTorch's own steps and kernels."""

import hashlib
from functools import partial

import pytest
import torch
from torch import nn
from torch.nn.utils import rnn
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from helpers.torch_checks import assert_bits
from lastbit.torch import exact

pytestmark = pytest.mark.filterwarnings("ignore:LSTM with projections", "ignore:TF32 acceleration")

KINDS = {
    "lstm": nn.LSTM,
    "projected": partial(nn.LSTM, proj_size=3, bias=False),
    "gru": nn.GRU,
    "tanh": nn.RNN,
    "relu": partial(nn.RNN, nonlinearity="relu"),
}
CELLS = {"lstm": nn.LSTMCell, "gru": nn.GRUCell, "tanh": nn.RNNCell}
LENGTHS = [2, 4, 1, 4]


class PyTorchsSteps(TorchFunctionMode):
    """Makes the layers of PyTorch's own composition, without oneDNN."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        name = getattr(function, "__name__", "")
        if name.removesuffix("_cell") not in ("lstm", "gru", "rnn_tanh", "rnn_relu"):
            return function(*arguments, **options or {})
        is_packed = getattr(arguments[1], "dtype", None) is torch.int64
        overload = "default" if name.endswith("_cell") else "data" if is_packed else "input"
        with torch.backends.mkldnn.flags(enabled=False):
            op = getattr(getattr(torch.ops.aten, name), overload)
            return op._op_dk(torch._C.DispatchKey.CompositeImplicitAutograd, *arguments)


def packed(x):
    return rnn.pack_padded_sequence(x, LENGTHS, batch_first=True, enforce_sorted=False)


def with_gradients(layer, x, is_packed=False):
    torch.manual_seed(2)
    x = x.clone().requires_grad_()
    found = layer(packed(x) if is_packed else x)
    results = [y for y in tree_leaves(found) if y is not None and y.is_floating_point()]
    slopes = [torch.arange(y.numel()).view(y.shape) % 7 / 8 - 0.25 for y in results]
    slopes = [slope.to(y.dtype) for slope, y in zip(slopes, results, strict=True)]
    return *results, *torch.autograd.grad(results, [x, *layer.parameters()], slopes)


def assert_all_bits(found, right):
    for pair in zip(tree_leaves(found), tree_leaves(right), strict=True):
        assert_bits(*pair)


@pytest.mark.parametrize("is_packed", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_layer_has_the_bits_of_pytorchs_plain_steps(kind, is_packed):
    """Those ran inside exact() wherever PyTorch chose them, so their bits must stay."""
    layer = KINDS[kind](5, 6, 2, batch_first=True, dropout=0.25, bidirectional=True)
    x = torch.randn(4, 4, 5)
    with exact():
        found = with_gradients(layer, x, is_packed)
        with PyTorchsSteps():
            assert_all_bits(found, with_gradients(layer, x, is_packed))
        found = with_gradients(layer.eval(), x, is_packed)
    torch.testing.assert_close(found, with_gradients(layer, x, is_packed))


@pytest.mark.parametrize("kind", CELLS)
def test_a_cell_has_them_too_and_is_a_step_of_its_layer(kind):
    cell, layer, x = CELLS[kind](5, 6), KINDS[kind](5, 6), torch.randn(3, 5)
    layer.load_state_dict({f"{name}_l0": p for name, p in cell.state_dict().items()})
    with exact():
        found = with_gradients(cell, x)
        assert_all_bits(cell(x), [last[0] for last in tree_leaves(layer(x[None])[1])])
        with PyTorchsSteps():
            assert_all_bits(found, with_gradients(cell, x))


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, torch.float64])
@pytest.mark.parametrize("kind", KINDS)
def test_a_sequence_has_the_same_bits_however_it_is_run(kind, dtype):
    layer = KINDS[kind](150, 6, 2, batch_first=True, dtype=dtype)
    x = torch.randn(4, 4, 150).to(dtype)
    with exact():
        padded = layer(x)[0].detach()
        with torch.inference_mode():
            unpacked = rnn.pad_packed_sequence(layer(packed(x))[0], batch_first=True)[0]
            for k, length in enumerate(LENGTHS):
                assert_bits(unpacked[k, :length], padded[k, :length])
            assert_bits(layer(x[1])[0], padded[1])
            state = None
            for step in range(4):
                y, state = layer(x[:, step : step + 1], state)
                assert_bits(y[:, 0], padded[:, step])


@pytest.mark.parametrize("kind", ["lstm", "gru"])
def test_a_layer_that_is_called_twice_and_whose_last_state_alone_counts(kind):
    layer, x = KINDS[kind](5, 6), torch.randn(2, 3, 2, 5)

    def twice(x):
        return tree_leaves(layer(x[1], layer(x[0])[1]))[-1]

    twice.parameters = layer.parameters
    with exact():
        found = with_gradients(twice, x)
        with PyTorchsSteps():
            assert_all_bits(found, with_gradients(twice, x))


def test_first_and_second_gradients():
    x = torch.randn(2, 2, 3, dtype=torch.float64, requires_grad=True)
    with exact():
        for layer in (nn.LSTM(3, 2).double(), nn.GRU(3, 2).double()):
            for check in (torch.autograd.gradcheck, torch.autograd.gradgradcheck):
                assert check(lambda x, layer=layer: layer(x)[0], x, fast_mode=True)


def test_autocast_rounds_the_products_alone():
    layer, x = nn.LSTM(5, 6), torch.randn(3, 2, 5)
    with exact(), torch.autocast("cpu"):
        found = with_gradients(layer, x)
        with PyTorchsSteps():
            assert_all_bits(found, with_gradients(layer, x))


def test_a_state_that_would_broadcast_is_refused():
    cell = nn.LSTMCell(5, 6)
    with exact(), pytest.raises(RuntimeError, match="batch size"):
        cell(torch.ones(3, 5), (torch.ones(3, 6), torch.ones(1, 6)))


def test_training_gives_one_hash():
    """It is pinned, since users store such hashes."""
    for threads in (1, 2):
        torch.set_num_threads(threads)
        torch.manual_seed(0)
        with exact():
            model = nn.LSTM(8, 200, 2, dropout=0.1)
            optimiser = torch.optim.SGD(model.parameters(), lr=0.5)
            for x in torch.randn(2, 3, 16, 8):
                optimiser.zero_grad()
                (model(x)[0][..., :8] - x).square().mean().backward()
                optimiser.step()
        weights = nn.utils.parameters_to_vector(model.parameters()).detach()
        assert hashlib.sha256(weights.numpy().tobytes()).hexdigest()[:16] == "7983e5a70294538a"
