"""Distances, rarer products and losses, solves, windows and short special functions."""

import math
from fractions import Fraction
from functools import partial

import mpmath
import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import float32, float64, linalg, special, tensor
from torch.autograd import gradcheck, gradgradcheck

import lastbit
from helpers.manual import check_examples
from helpers.torch_checks import array, assert_bits
from lastbit.torch import InexactError, exact
from lastbit.torch._aten import distances, multilinear

INF, NAN = math.inf, math.nan
ORDERS = [0, 0.5, 1, 2, 3, INF]
CLASSES = tensor([1, 3, 0])
LABELS = tensor([[2, 0, -1, 1], [-1, 0, 0, 0], [3, 3, 1, -1]])
SPOKEN = tensor([[1, 1, 2], [3, 0, 0], [0, 0, 0]])


def definite(a):
    return a @ a.mH + torch.eye(len(a))


def triangle(a):
    return a[:, :3] + 4 * torch.eye(3)


def ctc(a, b, **options):
    x = torch.cat([a, b]).sin()[:, None] * tensor([1, 2, 3])[:, None]
    return F.ctc_loss(x.log_softmax(2), SPOKEN, [6, 4, 2], [3, 1, 0], **options)


# Each takes two 3 by 4 matrices. PyTorch has no second derivative of the first few.
ONCE = {
    "ctc": ctc,
    "ctc, each": partial(ctc, reduction="none"),
    "multi_margin": lambda a, b: (
        F.multi_margin_loss(a, CLASSES)
        + F.multi_margin_loss(b, CLASSES, 2, 0.5, torch.arange(4).to(b), reduction="none")
    ),
    "multilabel": lambda a, b: (
        F.multilabel_margin_loss(a, LABELS, reduction="none")
        + F.multilabel_margin_loss(b, LABELS)
        + F.multilabel_margin_loss(b[0], LABELS[0])
    ),
}
PROGRAMS = ONCE | {
    "cdist": lambda a, b: sum(torch.cdist(a, torch.stack([b, 2 * b]), p) for p in ORDERS),
    "pdist": lambda a, b: sum(F.pdist(torch.cat([a, b]), p) for p in ORDERS),
    "distances": lambda a, b: a.dist(b, 3) + F.pairwise_distance(a, b) + F.cosine_similarity(a, b),
    "renorm": lambda a, b: a.renorm(2, 0, 1.5) + b.renorm(1, -1, 2),
    "soft_margin": lambda a, b: F.soft_margin_loss(a * b, LABELS.sign().to(a)),
    "bilinear": lambda a, b: F.bilinear(a, b[:, :3], torch.stack([b.T, a.T]), a[0, :2]),
    "addbmm": lambda a, b: a[0, :3].addbmm(torch.stack([a, b]), torch.stack([b.T, b.T]), beta=2),
    "addr": lambda a, b: a.addr(b[:, 0], b[0], beta=3, alpha=0.5),
    "cross": lambda a, b: linalg.cross(a, b[:, :1], dim=0),
    "cholesky": lambda a, b: (
        linalg.cholesky(definite(a)) + linalg.cholesky(definite(torch.complex(a, b)), upper=True)
    ),
    "solves": lambda a, b: (
        linalg.solve_triangular(triangle(a), b, upper=True)
        + linalg.solve_triangular(triangle(b), a.T, upper=False, left=False, unitriangular=True).T
    ),
    "with a factor": lambda a, b: (
        b[:, :3].cholesky_solve(triangle(a).tril()) + triangle(b).triu().cholesky_inverse(True)
    ),
    "special": lambda a, b: (
        a.sinc()
        + a.logaddexp2(b)
        + special.xlog1py(a, b.abs())
        + special.entr(b.abs())
        + F.rrelu(a)
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_rule_is_close_to_pytorch_and_has_its_gradients(name):
    for dtype in (float32, float64):
        inputs = [torch.randn(3, 4, dtype=dtype, requires_grad=True) for _ in range(2)]
        with exact():
            found = PROGRAMS[name](*inputs)
        torch.testing.assert_close(found, PROGRAMS[name](*inputs))
    with exact():
        assert gradcheck(PROGRAMS[name], inputs, fast_mode=True)
        assert name in ONCE or gradgradcheck(PROGRAMS[name], inputs, fast_mode=True)


def with_gradients(function, *inputs):
    inputs = [x.detach().requires_grad_() for x in inputs]
    y = function(*inputs)
    return y, *torch.autograd.grad(y, inputs, (torch.arange(y.numel()) % 3).view(y.shape).to(y))


@pytest.mark.parametrize("dtype", [float32, torch.bfloat16])
@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_a_distance_is_the_norm_of_a_difference_in_any_batch(dtype, mode):
    """PyTorch's method for more than 25 points keeps no digit of these."""
    x = (100 + torch.randn(40, 9)).to(dtype)
    x[7] = x[3]
    wide = array(x.float())
    right = lastbit.norm(wide[:, None] - wide, axis=-1)
    with mode(), exact():
        x = x.clone().requires_grad_(mode is torch.enable_grad)
        right = torch.from_numpy(right).to(dtype)
        assert_bits(torch.cdist(x, x), right)
        assert_bits(
            torch.cdist(x[3:4], x[:9], compute_mode="use_mm_for_euclid_dist"), right[3:4, :9]
        )
        assert_bits(x[3].dist(x[9]), right[3, 9])
        if dtype == float32:
            assert_bits(F.pdist(x), right[tuple(torch.triu_indices(40, 40, 1))])
            assert_bits(F.pairwise_distance(x, x[5], eps=0), right[5])


@pytest.mark.parametrize("p", ORDERS)
def test_the_gradient_of_a_distance_is_0_where_points_meet(p):
    x = torch.randint(3, (30, 2)).double()
    for measure in (partial(F.pdist, p=p), lambda x: torch.cdist(x[:20], x[10:], p)):
        torch.testing.assert_close(exact()(with_gradients)(measure, x), with_gradients(measure, x))


def test_a_rounded_distance_still_finds_its_largest_difference():
    a, b = tensor([[256, 0]]).bfloat16(), tensor([[-1, 3]]).bfloat16()
    with exact():
        assert with_gradients(lambda a: torch.cdist(a, b.repeat(2, 1), INF), a)[1].tolist() == [
            [1, 0]
        ]


def test_distances_under_transforms_and_autocast():
    x = torch.randn(2, 30, 3)

    def total(y):
        return torch.cdist(y, x[0] + 1, compute_mode="donot_use_mm_for_euclid_dist").sum()

    with exact():
        y = x[1].clone().requires_grad_()
        assert_bits(torch.vmap(torch.func.grad(total))(x)[1], torch.autograd.grad(total(y), y)[0])
        with pytest.raises(InexactError, match="compute_mode"):
            torch.func.grad(lambda y: torch.cdist(y, y).sum())(x)
        with torch.autocast("cpu"):
            found = torch.cdist(x.bfloat16(), x)
        assert_bits(found, torch.cdist(x.bfloat16().float(), x))


@pytest.mark.parametrize("block", [1, 100])
def test_the_size_of_a_block_changes_no_bit(block, monkeypatch):
    a, b, w = torch.randn(5, 4, 3), torch.randn(5, 3, 3), torch.randn(7, 3, 3)

    @exact()
    def results():
        return (
            *with_gradients(torch.cdist, a, b),
            *with_gradients(F.pdist, a.flatten(0, 1)[:9]),
            *with_gradients(F.bilinear, a[:, :3], b, w),
        )

    whole = results()
    for module in (distances, multilinear):
        monkeypatch.setattr(module, "BLOCK", block)
    for found, right in zip(results(), whole, strict=True):
        assert_bits(found, right)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, float64])
@pytest.mark.parametrize("order", [1, 2])
def test_distances_to_many_short_points_are_norms_of_differences(monkeypatch, order, dtype):
    monkeypatch.setattr(distances, "IN_CACHE", 300)
    a, b = torch.randn(2, 7, 3).to(dtype), torch.randn(40, 3).to(dtype)
    wide = torch.promote_types(dtype, torch.float32)
    with exact():
        d = a.to(wide)[:, :, None] - b.to(wide)
        assert_bits(torch.cdist(a, b, order), linalg.vector_norm(d, order, -1).to(dtype))


def test_the_rarer_products_have_the_manuals_order():
    a, b, w = torch.randn(2, 3, 100), torch.randn(2, 100, 3), torch.randn(4, 100, 3)
    with exact():
        summed, outer = b[0, 0].addbmm(a, b), b[0].addr(a[0, 0], b[1, 0], beta=0.1)
        layer = F.bilinear(a[0], b[0, :3], w)
        assert_bits(F.bilinear(a[0, 1], b[0, 1], w), layer[1])
    a, b, w = map(array, (a, b, w))
    assert_bits(summed, lastbit.matmul(np.hstack(a), np.vstack(b)) + b[0, 0])
    assert_bits(outer, lastbit.fma(b[0], 0.1, np.outer(a[0, 0], b[1, 0])))
    assert_bits(
        layer, lastbit.matmul(lastbit.matmul(a[0], w).swapaxes(0, 1), b[0, :3, :, None])[..., 0]
    )


def test_a_cross_product_is_rounded_once():
    a = torch.randn(50, 3, dtype=float64)
    b = a * 3
    with exact():
        found = linalg.cross(a, b)
    exactly = np.vectorize(Fraction)
    assert_bits(found + 0, np.cross(exactly(array(a)), exactly(array(b))).astype(float))


def test_an_embedding_limits_the_rows_that_it_reads():
    weights, index = torch.randn(6, 9), tensor([[4, 1], [4, 5]])
    theirs = weights.clone()
    with exact():
        found = F.embedding(index, weights, max_norm=1)
    torch.testing.assert_close((found, weights), (F.embedding(index, theirs, max_norm=1), theirs))


@pytest.mark.parametrize("dtype", [float32, torch.complex128])
def test_the_solves_are_the_librarys(dtype):
    a, b = definite(torch.randn(140, 140, dtype=dtype)), torch.randn(2, 140, 3, dtype=dtype)
    with exact():
        factor, upper = linalg.cholesky(a), linalg.cholesky(a, upper=True)
        x, y = linalg.solve_triangular(factor, b, upper=False), b.cholesky_solve(factor)
        assert_bits(
            linalg.solve_triangular(factor.contiguous(), b[1, :, :1], upper=False), x[1, :, :1]
        )
        assert (inverse := factor.cholesky_inverse()).equal(inverse.mH)
    assert_bits(factor, lastbit.cholesky(array(a)))
    assert_bits(upper, lastbit.cholesky(array(a), upper=True))
    assert_bits(x, lastbit.solve_triangular(array(factor), array(b), lower=True))
    assert_bits(y, lastbit.cho_solve(array(factor), array(b)))
    assert factor.stride() == linalg.cholesky(a).stride()


def test_a_matrix_that_is_not_definite_has_pytorchs_error():
    a = torch.eye(3).repeat(2, 1, 1)
    with exact():
        a.cholesky_inverse()  # PyTorch's own kernel is tried only the first time.
    a[1, 1, 1] = 0
    for call in (
        linalg.cholesky,
        partial(linalg.cholesky_ex, check_errors=True),
        torch.cholesky_inverse,
    ):
        with pytest.raises(linalg.LinAlgError) as theirs:
            call(a)
        with exact(), pytest.raises(linalg.LinAlgError) as ours:
            call(a)
        assert str(ours.value) == str(theirs.value)
    with exact():
        assert linalg.cholesky_ex(a).info.tolist() == [0, 2]


def ctc_of_each(x, targets, frames, labels, **options):
    loss = partial(F.ctc_loss, targets=targets, input_lengths=frames, target_lengths=labels)
    x = x.detach().requires_grad_()
    each = loss(x, reduction="none", **options)
    return each, torch.autograd.grad(each.sum(), x)[0]


def test_ctc_is_accurate_and_depends_on_no_padding():
    x, targets = torch.randn(150, 3, 6).log_softmax(2), torch.randint(1, 6, (3, 30))
    frames, labels = tensor([150, 90, 0]), tensor([30, 17, 0])
    right = ctc_of_each(x.double(), targets, frames, labels)
    x[90:, 1], targets[1, 17:] = NAN, -100
    with exact():
        each, gradient = ctc_of_each(x, targets, frames, labels)
        alone = ctc_of_each(x[:90, 1:2], targets[1, :17], [90], [17])
    assert_bits(alone[0], each[1:2])
    assert_bits(alone[1], gradient[:90, 1:2])
    torch.testing.assert_close((each.double(), gradient.double()), right, rtol=2**-24, atol=1e-11)


@pytest.mark.parametrize("zero_infinity", [False, True])
def test_a_target_that_cannot_be_spoken_in_time(zero_infinity):
    x = torch.randn(4, 3, 4).log_softmax(2)
    given = partial(ctc_of_each, x, SPOKEN, [3, 0, 4], [3, 1, 0], zero_infinity=zero_infinity)
    torch.testing.assert_close(exact()(given)(), given(), equal_nan=True)


MISTAKES = {
    "long input": lambda x: F.ctc_loss(x[:, None], tensor([[1]]), tensor([4]), tensor([1])),
    "long target": lambda x: F.ctc_loss(x[:, None], tensor([[1]]), tensor([3]), tensor([2])),
    "label": lambda x: F.ctc_loss(x[:, None], tensor([[4]]), tensor([3]), tensor([1])),
    "few labels": lambda x: F.ctc_loss(
        x.view(2, 2, 3), tensor([1]), tensor([2, 2]), tensor([1, 1])
    ),
    "blank": lambda x: F.ctc_loss(x[:, None], tensor([[1]]), tensor([3]), tensor([1]), 4),
    "class": lambda x: F.multi_margin_loss(x, tensor([0, 4, 1])),
    "negative class": lambda x: F.multi_margin_loss(x, tensor([0, -1, 1])),
    "one of the labels": lambda x: F.multilabel_margin_loss(x, LABELS + 1),
    "order": lambda x: torch.cdist(x, x, -1),
    "points": lambda x: torch.cdist(x, x[:, :1]),
    "types": lambda x: torch.cdist(x, x.half()),
    "square": linalg.cholesky,
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_an_error_after_a_good_call_too(name):
    x = torch.randn(3, 4)
    with exact():
        F.ctc_loss(x[:, None], tensor([[1]]), tensor([3]), tensor([1]))
        F.multi_margin_loss(x, CLASSES), F.multilabel_margin_loss(x, LABELS)
        with pytest.raises(RuntimeError):
            MISTAKES[name](x)


def ulps(found, right):
    """The largest error, beside mpmath's numbers."""
    spacings = np.spacing(np.abs(np.array(right, float).astype(array(found).dtype)))
    return max(
        abs(y - r) / float(u) for y, r, u in zip(found.tolist(), right, spacings, strict=True)
    )


def cosines(*weights):
    return lambda t: sum(mpmath.mpf(w) * mpmath.cospi(2 * k * t) for k, w in enumerate(weights))


# Each with its value at the fraction t of its length, and a bound in ulps for f64.
WINDOWS = {
    "bartlett": (lambda t: 1 - abs(2 * t - 1), 0.5),
    "hann": (cosines(0.5, -0.5), 4),
    "hamming": (cosines(0.54, -0.46), 4),
    "blackman": (cosines("0.42", "-0.5", "0.08"), 8),
    # I0 multiplies its argument's error of up to 1.5 ulps by as much as beta.
    "kaiser": (
        lambda t: mpmath.besseli(0, 24 * mpmath.sqrt(t * (1 - t))) / mpmath.besseli(0, 12),
        40,
    ),
}


@pytest.mark.parametrize("name", WINDOWS)
@mpmath.workprec(200)
def test_windows(name):
    window, (shape, bound) = getattr(torch, f"{name}_window"), WINDOWS[name]
    right = [shape(mpmath.mpf(i) / 400) for i in range(1, 400)]
    with exact():
        assert ulps(window(400)[1:], right) < 0.501
        assert ulps((found := window(401, False, dtype=float64))[1:-1], right) <= bound
        assert found.equal(found.flip(0))
        short = [window(n, periodic) for n in range(4) for periodic in (False, True)]
    theirs = [window(n, periodic) for n in range(4) for periodic in (False, True)]
    torch.testing.assert_close(short, theirs)


# Each with a bound in ulps for f64, on positive arguments.
SPECIAL = {
    "sinc": (torch.sinc, mpmath.sincpi, 3),
    "entr": (special.entr, lambda x: -x * mpmath.log(x), 2),
    "xlog1py": (lambda x: special.xlog1py(0.75, x), lambda x: 0.75 * mpmath.log1p(x), 2),
    "logaddexp2": (lambda x: x.logaddexp2(-x), lambda x: mpmath.log(2**x + 2**-x, 2), 3),
    "mvlgamma": (
        lambda x: (x.round() + 4).mvlgamma(2),
        lambda x: mpmath.log(
            mpmath.sqrt(mpmath.pi) * mpmath.gamma(round(x) + 4) * mpmath.gamma(round(x) + 3.5)
        ),
        3,
    ),
}


@pytest.mark.parametrize("name", SPECIAL)
@mpmath.workprec(200)
def test_the_short_special_functions(name):
    ours, reference, bound = SPECIAL[name]
    x = torch.cat([torch.rand(150) * 9, torch.logspace(-44, 30, 50), tensor([1 - 2**-24, 3])])
    right = [reference(mpmath.mpf(y)) for y in x.tolist()]
    with exact():
        assert ulps(ours(x), right) < 0.501
        assert ulps(ours(x.double()), right) <= bound


def test_their_special_values():
    x = tensor([-INF, -1, -0.0, 0, 5e-324, 1, 1.7e308, INF, NAN], dtype=float64)
    for function in (torch.logaddexp2, special.xlog1py, lambda a, _: special.entr(a)):
        theirs = function(x[:, None], x)
        torch.testing.assert_close(exact()(function)(x[:, None], x), theirs, equal_nan=True)
    with exact():
        assert x.sinc()[1:7].tolist() == [0, 1, 1, 1, 0, 0]
        assert torch.logspace(-3, 22, 26, dtype=float64)[3:].tolist() == [10**n for n in range(23)]


def test_the_manual():
    check_examples("docs/formulas.md")
