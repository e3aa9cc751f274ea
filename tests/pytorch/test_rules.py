"""Each rule reads its own overloads, refuses what PyTorch refuses, keeps its steps in range, and
leaves no choice to the processor."""

import math
import statistics
from fractions import Fraction

import pytest
import torch
import torch.nn.functional as F
from torch import bfloat16, float16, float32, float64, tensor

from helpers.torch_checks import assert_bits
from lastbit.torch import _dispatch, _mode, _rules, exact

INF, NAN = math.inf, math.nan
REAL = [float16, bfloat16, float32, float64]
INTEGER_OF = {2: torch.int16, 4: torch.int32, 8: torch.int64}
ONE_NAN = {float16: 0x7E00, bfloat16: 0x7FC0, float32: 0x7FC << 20, float64: 0x7FF8 << 48}

every_mode = pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])


def bits(x):
    return x.detach().view(INTEGER_OF[x.itemsize]).flatten().tolist()


def close(right, tolerance=3e-7):
    return pytest.approx(right, rel=tolerance, abs=0)


def test_each_rule_names_an_overload_and_no_sibling_is_left_to_pytorch():
    ruled = {_rules.overload_named(name).overloadpacket for name in _rules.RULES}
    siblings = [op for op in _dispatch._operators() if op.overloadpacket in ruled]
    assert siblings and not any(map(_mode.is_move, siblings))


@every_mode
def test_overloads_with_other_arguments(mode):
    x = tensor([[1.0, 2], [3, 6]])
    with mode(), exact():
        assert x.var(False) == 3.5 and x.var(0, False, True).tolist() == [[1, 4]]
        assert [y.tolist() for y in torch.std_mean(x, 0, False)] == [[1, 2], [2, 4]]
        assert torch.var(x, 0, False, out=torch.empty(2)).tolist() == [1, 4]
        assert x.var(0, correction=1.5).tolist() == [4, 16]
        assert x.var(0, correction=-2).tolist() == [0.5, 2]
        assert_bits(torch.log_softmax(x, 0, out=torch.empty(0)), x.log_softmax(0))
        assert torch.add(tensor([2**40 + 1]), -(2**40), out=torch.empty(1)) == 1


def attend(mask=None, values=3, **options):
    return lambda m: F.scaled_dot_product_attention(
        m[None], m[None], m[None, :values], mask, **options
    )


MISTAKES = {
    "integer mask": attend(torch.ones(3, 3).long()),
    "large mask": attend(torch.ones(2, 3, 3)),
    "large boolean mask": attend(torch.ones(2, 3, 3).bool()),
    "few values": attend(torch.ones(3, 3, requires_grad=True), values=2),
    "dropout": attend(dropout_p=1.5),
    "small target": lambda m: F.cross_entropy(m.expand(1, 3, 3, 3), torch.zeros(1, 2, 2).long()),
    "float classes": lambda m: F.nll_loss(m, tensor([0, 1.9, 2])),
    "class out of range": lambda m: F.nll_loss(m, tensor([0, 3, 2])),
    "negative class": lambda m: F.nll_loss(m, tensor([0, -1, 2])),
    "few weights": lambda m: F.nll_loss(m, tensor([0, 1, 1]), torch.ones(2)),
    "no probability": lambda m: F.binary_cross_entropy(m * NAN, m.detach()),
    "float index": lambda m: m[0].index_add(0, tensor([0.5]), tensor([1.0])),
    "negative index": lambda m: m[0].index_add(0, tensor([-1]), tensor([1.0])),
    "short source": lambda m: m[0].scatter_add(0, tensor([0, 2, 2]), tensor([1.0])),
    "shapes of linear": lambda m: F.linear(m, torch.ones(2, 4)),
    "type of a bias": lambda m: F.linear(m, m, m[0].double()),
    "shape of a bias": lambda m: F.linear(m.bfloat16(), m.bfloat16(), m[0, :2].bfloat16()),
    "shape of an unread term": lambda m: torch.addmm(m[:2], m, m, beta=0),
    "shape of a norm": lambda m: F.layer_norm(m, [2]),
    "shape of an RMS norm": lambda m: F.rms_norm(m, [3], m[0, :2]),
    "boolean difference": lambda m: m - m.bool(),
    "rounding": lambda m: m.div(m, rounding_mode="up"),
    "approximation": lambda m: F.gelu(m, approximate="erf"),
    "repeated axis": lambda m: m.sum([0, 0]),
    "overlap": lambda m: (y := m.detach().flatten().clone())[1:].add_(y[:-1]),
    "odd halves": F.glu,
    "negative width": lambda m: F.softshrink(m, -1),
}


@pytest.mark.parametrize("name", MISTAKES)
@every_mode
def test_a_mistake_has_pytorchs_exception_each_time(name, mode):
    with mode():
        m = (torch.arange(1.0, 10).view(3, 3) / 9).requires_grad_(mode is torch.enable_grad)
        with pytest.raises(Exception) as theirs:
            MISTAKES[name](m)
        for _ in range(2):
            with exact(), pytest.raises(theirs.type) as ours:
                MISTAKES[name](m)
            assert ours.type is theirs.type


def test_a_first_call_draws_and_writes_no_more_than_a_later_one():
    def drawn():
        torch.manual_seed(3)
        x = torch.ones(5, 11).addcdiv_(torch.randn(5, 11), torch.empty(5, 11).uniform_(1, 2))
        return F.dropout(x).index_add_(1, torch.multinomial(x[0].abs(), 11), x)

    assert_bits(exact()(drawn)(), exact()(drawn)())


@pytest.mark.parametrize("dtype", [float16, bfloat16])
@every_mode
def test_a_short_product_is_rounded_once(dtype, mode):
    with mode(), exact():
        x = tensor([2048, 1], dtype=dtype).repeat(3, 2, 1).transpose(0, 1)
        w = torch.ones(1, 2, dtype=dtype, requires_grad=mode is torch.enable_grad)
        b = tensor([-2048], dtype=dtype)
        found = [F.linear(x, w, b), F.linear(x[0, 0], w, b), F.linear(x, w, b.expand(3, 1))]
        found += [b.addmm(x[0], w.T), b.addmv(x[0], w[0]), b.baddbmm(x, w.T.expand(2, 2, 1))]
        with torch.autocast("cpu", dtype):
            found.append(F.linear(x.float(), w.float(), b.float()))
        assert all(y.dtype == dtype and (y == 1).all() for y in found)
        assert b.addmm(x[0], x[0].T, beta=0, alpha=2**-12)[0, 0] == 1024
        assert b.addmm(x[0] * NAN, w.T, alpha=0)[0] == -2048


def half(*values):
    return tensor(values, dtype=float16)


def double(*values):
    return tensor(values, dtype=float64)


def norm(x, order):
    return torch.linalg.vector_norm(x, order)


ORDINARY = {
    "round": (lambda: tensor([3e37, 1.2345]).round(decimals=3), [3e37, 1.234]),
    "round f16": (lambda: half(700, 0.12).round(decimals=2), half(700, 0.12).tolist()),
    "round finely": (lambda: tensor([1.5, 1.26e-38]).round(decimals=39), [1.5, 1.3e-38]),
    "round f64": (lambda: double(1.5, 1.26e-308).round(decimals=309), [1.5, 1.3e-308]),
    "round coarsely": (lambda: tensor([3e38, INF]).round(decimals=-400), [0, INF]),
    "ldexp": (
        lambda: tensor([2.0**-140, 2.0**100]).ldexp(tensor([200.5, -200])),
        [2**60.5, 2**-100],
    ),
    "ldexp f16": (lambda: half(2**-10).ldexp(half(20)), [1024]),
    "quotient f16": (lambda: half(6140).div(half(3), rounding_mode="trunc"), [2046]),
    "logit f16": (lambda: half(1).logit(2**-16), half(math.log(2**16 - 1)).tolist()),
    "lerp": (lambda: double(-1e308).lerp(double(1e308), 0.75), [5e307]),
    "addcmul": (lambda: tensor([0.0]).addcmul(tensor([1e30]), tensor([1e-30]), value=1e20), [1e20]),
    "addcdiv": (lambda: tensor([0.0]).addcdiv(tensor([1e30]), tensor([1e30]), value=1e20), [1e20]),
    "hardswish": (lambda: F.hardswish(double(1e308)), [1e308]),
    "sgn": (lambda: tensor([2.4e38 + 3.2e38j, 2**-149 * (1 + 1j)]).sgn().real, [0.6, 0.5**0.5]),
    "mse": (lambda: F.mse_loss(tensor([2e19, 0, 0, 0]), torch.zeros(4)), [1e38]),
    "nll": (lambda: F.nll_loss(torch.full((2, 1), -3e38), tensor([0, 0])), [3e38]),
    "index_add f16": (lambda: half(-6e4).index_add(0, tensor([0]), half(6e4), alpha=2), [6e4]),
    "std": (lambda: double(2e300, -5e300, 9e300).std(), [7e300]),
    "order 64": (lambda: norm(tensor([5.0, -2, 4]), 64), [5]),
    "order 3": (lambda: norm(double(3e200, 4e200, 5e200), 3), [6e200]),
    "order -3": (lambda: norm(double(1e-200, 1e-200), -3), [1e-200 / 2 ** (1 / 3)]),
    "order 3, tiny": (lambda: norm(tensor([3e-30, 4e-30, 5e-30]), 3), [6e-30]),
    "order 3, limits": (
        lambda: torch.stack([norm(tensor([x, 0]), 3) for x in (0.0, INF)]),
        [0, INF],
    ),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_result_survives_its_steps(name):
    compute, right = ORDINARY[name]
    assert exact()(compute)().flatten().tolist() == close(right)


def test_a_variance_is_correctly_rounded():
    x = torch.randn(50, 7, dtype=float64) + 1e12
    with exact():
        found = x.var(1).tolist(), x.std(1, correction=0).tolist()
    assert found == tuple(
        list(map(f, x.tolist())) for f in (statistics.variance, statistics.pstdev)
    )


@pytest.mark.parametrize("normalise", [F.layer_norm, F.rms_norm])
@pytest.mark.parametrize(("dtype", "powers"), [(float32, [70, 125]), (float64, [600, 1021])])
@every_mode
def test_a_norm_of_a_huge_or_tiny_row(normalise, dtype, powers, mode):
    row = tensor([7, -6.5, -5, 0.25], dtype=dtype)
    rows = torch.stack([row * 2.0**n for n in (0, *powers, *(-n for n in powers))])
    with mode(), exact():
        rows = rows.clone().requires_grad_(mode is torch.enable_grad)
        assert_bits(normalise(rows, [4], eps=0.0), normalise(row, [4], eps=0.0).expand(5, 4))
        found = normalise(rows, [4])
        assert_bits(found[0], normalise(row, [4]))
        assert_bits(found[1], normalise(row, [4], eps=0.0))


@pytest.mark.parametrize(
    ("start", "end", "count"),
    [(-1, 1, 7), (0.1, 0.1, 4), (-1e308, 1.7e308, 9), (0, 1e-320, 11), (math.pi, -0.3, 301)],
)
def test_linspace_is_correctly_rounded(start, end, count):
    a, b = Fraction(start), Fraction(end)
    right = [float(a + (b - a) * i / (count - 1)) for i in range(count)]
    assert exact()(torch.linspace)(start, end, count, dtype=float64).tolist() == right


@pytest.mark.parametrize("dtype", [float32, torch.int64])
def test_the_last_value_wins_in_a_write(dtype):
    torch.set_num_threads(2)
    places, values = torch.arange(200_000) % 5000, torch.arange(200_000).to(dtype)
    x = torch.zeros(5000, dtype=dtype)
    with exact():
        for _ in range(5):
            found = [x.index_put([places], values), x.index_put([places - 5000], values)]
            found += [x.index_copy(0, places, values), x.scatter(0, places, values)]
            found += [x.put(places, values)]
            assert all(y.equal(values[-5000:]) for y in found)


A, B, MASK = tensor([[0, 1], [1, -1]]), tensor([2, 2]), tensor([True, False, True])


@pytest.mark.parametrize(
    "index", [(A,), (slice(None), A), (A, slice(None), B), (slice(None), A, B), (..., B, MASK)]
)
def test_repeated_indices_among_slices_and_masks(index):
    """NumPy says that the last value wins."""
    x = torch.zeros(2, 3, 3)
    right, values = x.numpy().copy(), torch.randn(x[index].shape)
    right[tuple(i.numpy() if isinstance(i, torch.Tensor) else i for i in index)] = values.numpy()
    with exact():
        x[index] = values
    assert_bits(x, right)


@pytest.mark.parametrize("dtype", [float32, bfloat16, torch.int64])
def test_the_lowest_index_wins_a_tie(dtype):
    x = torch.randint(4, [301]).to(dtype)
    rising, falling = (sorted(range(301), key=lambda i: sign * x[i].item()) for sign in (1, -1))
    with exact():
        assert x.argsort().tolist() == x.sort().indices.tolist() == rising
        assert x.topk(9, sorted=False).indices.tolist() == falling[:9]
        assert x.topk(1, largest=False).indices.tolist() == rising[:1]
        for value, place in (x.kthvalue(200), x.median(0), x.nanmedian(0), x.mode(), x.max(0)):
            assert place == x.tolist().index(value)


@pytest.mark.parametrize("dtype", REAL)
def test_the_choice_between_zeros(dtype):
    x = tensor([0.0, -0.0], dtype=dtype).repeat(34)[:67]
    with exact():
        for y in (x, -x):
            found = [y.max(), y.amin(), y.median(), *y.aminmax(), y.topk(1).values[0]]
            assert bits(torch.stack(found)) == bits(y[0]) * 6
        for y in (x.maximum(-x), x.fmax(-x), -x.minimum(-x), x.relu(), x.clamp(0, 1), x.unique()):
            assert not any(bits(y))


CHOICES = [torch.maximum, torch.minimum, torch.clamp_min, lambda x, y: y.maximum(x)]
CHOICES += [
    lambda x, _, f=f: f(x)
    for f in (F.relu, F.relu6, F.hardshrink, torch.amax, torch.median, torch.msort, torch.unique)
]
CHOICES += [
    lambda x, _: x.fmax(x),
    lambda x, _: x.clone().clamp_(-1, 1),
    lambda x, _: F.threshold(x, 0, 1),
    lambda x, _: x.topk(3).values,
    lambda x, _: F.max_pool2d(x[None, None], (1, 2)),
]


@pytest.mark.parametrize("dtype", REAL)
def test_every_nan_is_the_one_nan(dtype):
    x = torch.full([67], -3, dtype=INTEGER_OF[dtype.itemsize]).view(dtype)
    with exact():
        for number, choose in enumerate(CHOICES):
            assert set(bits(choose(x, torch.zeros_like(x)))) == {ONE_NAN[dtype]}, number
        for other in set(REAL) - {dtype}:
            for y in (x.to(other), torch.empty(67, dtype=other).copy_(x)):
                assert set(bits(y)) == {ONE_NAN[other]}
        assert set(bits(x.to(torch.complex32).real.clone())) == {ONE_NAN[float16]}
        assert set(bits(x.to(torch.complex128).real.clone())) == {ONE_NAN[float64]}


def test_a_move_keeps_a_nan_as_it_is():
    x, places = torch.full([67], -3, dtype=torch.int16).view(bfloat16), torch.arange(67) // 2
    with exact():
        assert set(bits(x.gather(0, places)) + bits(x.scatter(0, places, x))) == {-3}
        assert set(bits(x.scatter(0, places, NAN)[:34])) == {ONE_NAN[bfloat16]}


def test_a_float_that_an_integer_cannot_hold():
    x = tensor([NAN, INF, -1e30, 300.5, -1.5])
    with exact():
        assert x.long().tolist() == [-(2**63)] * 3 + [300, -1]
        assert x.int().tolist() == [-(2**31)] * 3 + [300, -1]
        assert x.to(torch.uint8).tolist() == [0, 0, 0, 44, 255]
        assert tensor(1.5 * 2**63).to(torch.uint64).item() == 3 << 62


WRITES = {
    "copy": lambda w: w.copy_(tensor([[1.0, 0]])),
    "view": lambda w: w[0, 1].zero_(),
    "mask": lambda w: w.masked_fill_(tensor([False, True]), 0),
    "arithmetic": lambda w: w.mul_(tensor([1.0, 0])),
    "list": lambda w: torch._foreach_zero_([w]),
    "out": lambda w: torch.cat([tensor([[1.0, 0]])], out=w),
    "data": lambda w: w.data.fill_(0),
}


@pytest.mark.parametrize("name", WRITES)
@every_mode
def test_a_write_makes_a_softmax_an_ordinary_matrix(name, mode):
    values = tensor([[1.0], [NAN]])
    with mode(), exact():
        scores = tensor([[0, -INF]])
        for w in (scores.softmax(1), torch.softmax(scores, 1, out=torch.empty(1, 2))):
            assert w @ values == 1
            WRITES[name](w)
            assert (w @ values).isnan()


def test_so_does_one_outside():
    w = exact()(torch.softmax)(torch.zeros(1, 2), 1).zero_()
    assert exact()(torch.mm)(w, tensor([[1.0], [NAN]])).isnan()
