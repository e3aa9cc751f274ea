"""exact(): what it computes, what it refuses, and how it lives beside the rest of PyTorch."""

import threading
from fractions import Fraction

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.autograd import forward_ad, gradcheck
from torch.nn.attention import SDPBackend, sdpa_kernel

import lastbit
from helpers.manual import check_examples
from helpers.numpy_checks import numbers
from helpers.torch_checks import array, assert_bits, tensor
from lastbit.torch import exact
from lastbit.torch._aten.elementwise import OWN_NAMES

INDEX, CLASSES = torch.tensor([2, 0, 2, 2, 1]), torch.tensor([1, -100, 3])
WEIGHTS = torch.tensor([1, 2, 3, 4])
PLACES = torch.tensor([[0, 0, 3], [1, 1, 1]])

# Each takes two 3 by 4 matrices, and between them they reach every rule that is not random.
BINARY = ("atan2", "hypot", "logaddexp", "polar")
UNARY = """frac floor ceil trunc round abs reciprocal deg2rad rad2deg angle leaky_relu elu celu selu
    gelu mish softplus logsigmoid hardsigmoid hardswish softshrink glu sum mean nansum var std"""


def program_of(name, make_arguments):
    return lambda a, b: (getattr(F, name, None) or getattr(torch, name))(*make_arguments(a, b))


PROGRAMS = {name: program_of(name, lambda a, b: [a]) for name in UNARY.split()}
PROGRAMS |= {name: program_of(name, lambda a, b: [a.abs() / 3]) for name in OWN_NAMES.split()}
PROGRAMS |= {name: program_of(name, lambda a, b: [a.abs(), b]) for name in BINARY}
PROGRAMS["acosh"] = program_of("acosh", lambda a, b: [a.abs() + 1])
PROGRAMS |= {
    "arithmetic": lambda a, b: torch.add(a, b[0], alpha=3) * (1 - b) / a.sub(b, alpha=0.5),
    "remainders": lambda a, b: (
        a % b + a.fmod(0.7) + a.div(b, rounding_mode="trunc") + a.div(b, rounding_mode="floor")
    ),
    "powers": lambda a, b: (
        a**3 + 2**b + a.abs() ** b + a.round(decimals=1) + a.ldexp(INDEX[:4].to(a.dtype))
    ),
    "fused": lambda a, b: (
        a.addcmul(a, b, value=2) + a.addcdiv(a, b) + a.lerp(b, 0.3) + a.lerp(b, b)
    ),
    "special": lambda a, b: a.sigmoid().logit(0.1) + torch.special.erfcx(b) + a.xlogy(b * b),
    "activations": lambda a, b: (
        F.gelu(a, approximate="tanh") + F.prelu(a, b[0]) + F.softplus(b, 2, 1)
    ),
    "complex": lambda a, b: (
        (z := torch.complex(a, b)).sgn() * z.conj().exp() @ z.mH + z.abs().sum() + z.angle().sum()
    ),
    "spread": lambda a, b: (
        sum(torch.std_mean(a, 1, correction=0)) + sum(torch.var_mean(b, 1)) + a.trace()
    ),
    "norms": lambda a, b: sum(torch.linalg.vector_norm(a, p, 0) for p in (0, 1, 2, 3, np.inf)),
    "scans": lambda a, b: (
        a.cumsum(1) + b.logsumexp(0) + torch.linspace(0, 1, 4) + torch.arange(0.5, 2.5, 0.5)
    ),
    "softmax": lambda a, b: a.softmax(0) + b.log_softmax(-1),
    "products": lambda a, b: (
        torch.addmm(a[:, 0], a, b.T, beta=2, alpha=3) + a.mv(b[0]) + a[0] @ b[1] + a[0].vdot(b[0])
    ),
    "stacks": lambda a, b: (
        torch.baddbmm(a[:, :3], a[None], b.T[None]) + torch.addmv(a[:, 0], a, b[0], beta=0)
    ),
    "linear": lambda a, b: F.linear(a, b, b[:, 0]) + F.linear(a[0], b) + F.linear(a, b[0]),
    "layer_norm": lambda a, b: (
        F.layer_norm(a, [4], b[0], b[1]) + F.layer_norm(a, [3, 4]) + F.rms_norm(a, [4], b[0], 1e-5)
    ),
    "attention": lambda a, b: (
        F.scaled_dot_product_attention(a, b, a * b, a[:, :3])
        + F.scaled_dot_product_attention(a, b, b, is_causal=True)
    ),
    "cross_entropy": lambda a, b: F.cross_entropy(
        a, CLASSES, WEIGHTS.to(a.dtype), label_smoothing=0.1
    ),
    "binary": lambda a, b: (
        F.binary_cross_entropy(a.sigmoid(), b.sigmoid())
        + F.binary_cross_entropy_with_logits(a, b.sigmoid(), pos_weight=WEIGHTS.to(a.dtype))
    ),
    "distances": lambda a, b: (
        F.mse_loss(a, b)
        + F.huber_loss(a, b, "none")
        + F.smooth_l1_loss(a, b, reduction="sum", beta=2)
    ),
    "gathers": lambda a, b: (
        F.embedding(INDEX, a) * b[INDEX] + a.index_select(0, INDEX) + a.gather(1, PLACES).sum()
    ),
    "scatters": lambda a, b: (
        a.index_add(1, INDEX[:4], b, alpha=2)
        + a.scatter_add(1, PLACES, b[:2, :3])
        + a.index_put([INDEX[:3]], b, True)
    ),
}


def matrices(dtype):
    return [tensor(numbers(np.float64, 3, 4) / 2).to(dtype) for _ in range(2)]


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_rule_is_close_to_pytorch_and_has_its_gradient(name):
    for dtype in (torch.float32, torch.float64):
        inputs = matrices(dtype)
        with exact():
            found = PROGRAMS[name](*inputs)
        torch.testing.assert_close(found, PROGRAMS[name](*inputs))
    with exact():
        assert gradcheck(PROGRAMS[name], [x.requires_grad_() for x in inputs])


@pytest.mark.parametrize("mode", [torch.no_grad, torch.enable_grad, torch.inference_mode])
def test_the_formulas_are_the_manuals(mode):
    x, w, b = numbers(np.float32, 2, 9, 300), numbers(np.float32, 7, 300), numbers(np.float32, 300)
    d = lastbit.subtract(x, lastbit.mean(x, -1, keepdims=True))
    scale = lastbit.rsqrt(
        lastbit.fma(lastbit.dot(d, d, axis=-1, keepdims=True), np.float32(1 / 300), 1e-5)
    )
    weights = lastbit.softmax(lastbit.matmul(x, x.mT) * np.float32(0.01))
    with mode(), exact():
        X, W, B = (tensor(y).requires_grad_(mode is torch.enable_grad) for y in (x, w, b))
        assert_bits(X.tanh() + X.sum(0), lastbit.tanh(x) + lastbit.sum(x, 0))
        assert_bits(X.add(B, alpha=0.1), lastbit.fma(b, 0.1, x))
        assert_bits(F.linear(X, W, B[:7]), lastbit.matmul(x, w.T) + b[:7])
        assert_bits(
            F.linear(X.transpose(0, 1), W, B[:7]).transpose(0, 1), lastbit.matmul(x, w.T) + b[:7]
        )
        assert_bits(X.bmm(X.mT), lastbit.matmul(x, x.mT))
        assert_bits(X[0, 0] @ W[0], lastbit.matmul(x[0, 0], w[0]))
        assert_bits(F.layer_norm(X, [300], W[0], B), lastbit.fma(d * scale, w[0], b))
        assert_bits(
            F.rms_norm(X, [300], B, 1e-6),
            x * lastbit.rsqrt(lastbit.mean(x * x, -1, keepdims=True) + np.float32(1e-6)) * b,
        )
        assert_bits(
            F.scaled_dot_product_attention(X, X, X, scale=0.01),
            lastbit.dot(weights[..., None], x[:, None], axis=-2),
        )


def test_16_bit_tensors_keep_a_numbers_precision_and_round_once():
    x = tensor(numbers(np.float32, 99)).bfloat16()
    with exact():
        found, once = x * 0.044715, torch.tensor(1 + 2**-8 + 2**-40, dtype=torch.float64).bfloat16()
        assert F.layer_norm(x, [99]).dtype == F.elu(x).dtype == x.var().dtype == torch.bfloat16
    assert_bits(found, x * 0.044715)
    assert once == 1 + 2**-7


@pytest.mark.parametrize("rows", [1, 3, 4, 100])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_weighted_sum_is_correctly_rounded(rows, dtype):
    """The columns cancel, tie, underflow and overflow. The last term has no weight."""
    info, v = np.finfo(dtype), numbers(dtype, 9, 8)
    v[1::2, 1], v[0, 2], v[1, 2] = -v[:-1:2, 1], 1e30, -1e30
    v[:, 3], v[:, 4], v[:, 5] = 0, 0, -0.0
    v[:2, 3], v[:3, 4] = (1, info.eps / 2), (1, info.eps / 2, 1e-30)
    v[:, 6] *= info.smallest_subnormal
    v[:, 7], v[8, :2] = info.max, (np.nan, np.inf)
    scores = np.c_[np.zeros((rows, 8)), np.full(rows, -np.inf)].astype(dtype)
    scores[1:, :8] = numbers(dtype, rows - 1, 8)
    with exact():
        weights = tensor(scores).softmax(-1)
        found = array(weights @ tensor(v))
    for i, j in np.ndindex(found.shape):
        right = sum(Fraction(weights[i, p].item()) * Fraction(v[p, j].item()) for p in range(8))
        if np.isinf(y := found[i, j]):
            assert right > info.max.item()
            continue
        error = abs(Fraction(y.item()) - right)
        for other in filter(np.isfinite, np.nextafter(y, dtype([-np.inf, np.inf]))):
            further = abs(Fraction(other.item()) - right)
            assert error < further or (error == further and y.view(f"u{y.itemsize}") % 2 == 0)
        assert y != 0 or not np.signbit(y)


def test_masked_positions_may_hold_anything():
    q, k, v = (torch.randn(2, 4, 200, 16) for _ in range(3))
    k, v, mask = k[:, :2], v[:, :2], torch.rand(200) < 0.6
    with exact():
        right = F.scaled_dot_product_attention(q, k[..., mask, :], v[..., mask, :], enable_gqa=True)
        k[..., ~mask, :] = v[..., ~mask, :] = np.nan
        assert_bits(F.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True), right)
        assert not F.scaled_dot_product_attention(q, k, v, mask & False, enable_gqa=True).any()


def test_results_have_pytorchs_layout():
    x = torch.randn(2, 200, 3, 8).transpose(1, 2)
    for f in (
        torch.exp,
        lambda x: 2 * x + x[0, 0],
        lambda x: x.softmax(-1),
        lambda x: F.scaled_dot_product_attention(x, x, x, is_causal=True),
    ):
        with exact():
            found = f(x)
        assert found.stride() == f(x).stride()


def test_in_place_and_out():
    x, out = torch.randn(5), torch.empty(0, dtype=torch.float64)
    right = lastbit.exp(array(x))
    with exact():
        assert torch.sum(torch.tensor([1e8, 1]), 0, out=out) is out and out == 1e8 + 1
        version = x._version
        assert x.exp_() is x and x._version > version
        with pytest.raises(RuntimeError, match="be cast"):
            torch.arange(3).mul_(0.5)
        with pytest.raises(RuntimeError, match="shape"):
            x.add_(torch.ones(2, 5))
    assert_bits(x, right)


def test_sums_at_repeated_indices_have_no_order():
    with exact():
        assert (
            torch.zeros(2).index_add(0, INDEX.clamp(max=0)[:3], torch.tensor([1e30, 1, -1e30]))[0]
            == 1
        )
        with pytest.raises(IndexError):
            torch.zeros(2).index_add(0, INDEX, torch.ones(5))


def test_random_numbers():
    with exact():
        torch.manual_seed(1)
        u, z, e = torch.rand(50000), torch.randn(50000), torch.empty(50000).exponential_(4)
        kept = F.dropout(torch.ones(50000), 0.25)
        draws = torch.multinomial(torch.tensor([0.0, 1, 3]).expand(50000, 3), 1)
        assert torch.multinomial(torch.ones(9), 9).sort().values.tolist() == list(range(9))
        assert (torch.empty(50000, dtype=torch.bfloat16).uniform_() < 1).all()
    torch.manual_seed(1)
    assert_bits(u, ((torch.randint(1 << 52, [50000]).double() + 0.5) / 2**52).float())
    moments = [
        z.mean(),
        z.std(),
        e.mean(),
        kept.mean(),
        (kept == 0).float().mean(),
        draws.float().mean(),
    ]
    assert moments == pytest.approx([0, 1, 0.25, 1, 0.25, 1.75], abs=0.015)


CANCELLING = torch.tensor([1e30, 1, -1e30])


def test_it_is_for_one_thread_and_leaves_nothing_behind():
    seen = []
    with pytest.raises(KeyError), exact():
        other = threading.Thread(
            target=lambda: seen.extend([CANCELLING.sum(), exact()(CANCELLING.sum)()])
        )
        other.start()
        other.join()
        assert CANCELLING.sum() == 1
        raise KeyError
    assert [*seen, CANCELLING.sum()] == [0, 1, 0]
    assert torch.backends.mha.get_fastpath_enabled()


def test_a_compiled_function_runs_on_our_kernels():
    runs = []

    def backend(graph, _):
        return lambda x: runs.append(x) or [torch.tensor(0.0)]

    compiled = torch.compile(lambda x: x.sum(), backend=backend, fullgraph=True)
    assert [compiled(CANCELLING), exact()(compiled)(CANCELLING), compiled(CANCELLING)] == [0, 1, 0]
    assert len(runs) == 2


def test_transforms_subclasses_and_other_modes():
    from torch.testing._internal.two_tensor import TwoTensor
    from torch.utils.flop_counter import FlopCounterMode

    x, ones = torch.randn(2, 3, 5, 4), torch.ones(1, 3)

    def attend(y):
        return F.scaled_dot_product_attention(y, y, y)

    with exact():
        assert torch.vmap(torch.sum)(CANCELLING[None]) == 1
        with sdpa_kernel(SDPBackend.MATH):
            torch.testing.assert_close(torch.vmap(attend)(x[None])[0], attend(x))
        with forward_ad.dual_level():
            y, tangent = forward_ad.unpack_dual(attend(forward_ad.make_dual(x, x)))
            assert tangent.any() and y.equal(attend(x))
        for mode in (torch.no_grad, torch.inference_mode):
            with mode():
                assert TwoTensor(CANCELLING, CANCELLING).sum().a == 1
                with FlopCounterMode(display=False):
                    assert (ones * CANCELLING).sum() == 1
        with torch.autocast("cpu"):
            assert_bits(attend(x), attend(x.bfloat16()))
            assert (x @ x.mT).dtype == torch.bfloat16
        with torch.device("meta"):
            assert nn.Linear(3, 4)(torch.randn(3)).shape == (4,)
            assert (2 ** torch.arange(0.0, 3)).is_meta
            assert torch.arange(0.0, 3, device="cpu").sum() == 3


def test_torch_nns_transformer():
    model = nn.TransformerEncoder(nn.TransformerEncoderLayer(16, 2, 32, batch_first=True), 2).eval()
    x, padding = torch.randn(2, 150, 16), torch.arange(150) < torch.tensor([[0], [140]])
    with torch.no_grad():
        with exact():
            found = model(x, src_key_padding_mask=padding)[1, 140:]
            assert_bits(found, model(x[1:, 140:])[0])
        torch.testing.assert_close(found, model(x[1:, 140:])[0])


@pytest.mark.parametrize("foreach", [False, True])
@pytest.mark.parametrize("kind", ["SGD", "AdamW", "RMSprop", "Adagrad"])
def test_optimisers(kind, foreach):
    def trained():
        w = torch.linspace(-1, 1, 17, requires_grad=True)
        optimiser = getattr(torch.optim, kind)([w], lr=0.1, weight_decay=0.1, foreach=foreach)
        for _ in range(3):
            optimiser.zero_grad()
            torch.utils.checkpoint.checkpoint(
                torch.cosh, w + 0.3, use_reentrant=False
            ).sum().backward()
            nn.utils.clip_grad_norm_([w], 1, foreach=foreach)
            optimiser.step()
        return w

    torch.testing.assert_close(exact()(trained)(), trained())


def test_the_manual():
    check_examples("docs/torch.md")
