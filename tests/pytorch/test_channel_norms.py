"""Batch, group, instance and weight norms, and the norms' gradients."""

import math

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from helpers.attention_cases import REAL
from helpers.torch_checks import assert_bits
from lastbit.torch import exact

aten = torch.ops.aten

SHAPES = [(5, 6), (3, 6, 19), (2, 6, 7, 7), (4, 6, 1, 1), (2, 6, 3, 2, 5)]


def layouts(x):
    yield x
    yield x.movedim(1, -1).contiguous().movedim(-1, 1)
    yield torch.stack([x, x], -1)[..., 0]


def with_gradients(function, dy, *inputs):
    leaves = [x.detach().requires_grad_() for x in inputs]
    y = function(*leaves)
    return y.detach(), *torch.autograd.grad(y, leaves, dy)


def by_formula(dy, x, weight, bias, axes, others):
    """The manual's steps. Statistics are over `axes`, and parameters repeat over `others`."""
    dtype, last = x.dtype, list(range(-len(axes), 0))
    dy, x, weight, bias = (y if y.itemsize > 2 else y.float() for y in (dy, x, weight, bias))
    moved = x.movedim(axes, last)
    _, mean, scale = torch.native_layer_norm(moved, moved.shape[-len(axes) :], None, None, 1e-5)
    mean, scale = mean.movedim(last, axes), scale.movedim(last, axes)
    z, h = (x - mean) * scale, dy * weight
    dx = (h - h.mean(axes, True) - z * (h * z).mean(axes, True)) * scale
    results = torch.addcmul(bias, z, weight), dx, (dy * z).sum(others), dy.sum(others)
    return [y.to(dtype) for y in results]


NORMS = {
    "batch": (lambda x, w, b: F.batch_norm(x, None, None, w, b, True), 6, [0, 2, 3]),
    "group": (lambda x, w, b: F.group_norm(x, 2, w, b), 2, [2, 3]),
    "instance": (lambda x, w, b: F.instance_norm(x, weight=w, bias=b), 6, [2, 3]),
}


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize("name", NORMS)
def test_a_norm_and_its_gradients_have_the_formulas_bits_in_any_layout(name, dtype):
    norm, groups, axes = NORMS[name]
    for shape in SHAPES[:: 1 if name != "instance" else 2][name == "instance" :]:
        (x, dy), (w, b) = torch.randn(2, *shape).to(dtype), torch.randn(2, 6).to(dtype)
        grouped = [y.view(len(x), groups, 6 // groups, -1) for y in (dy, x)]
        with exact():
            right = by_formula(*grouped, w.view(groups, -1, 1), b.view(groups, -1, 1), axes, [0, 3])
            for given, slope in zip(layouts(x), reversed(list(layouts(dy))), strict=True):
                for found, y in zip(with_gradients(norm, slope, given, w, b), right, strict=True):
                    assert_bits(found, y.reshape(found.shape))
                assert_bits(norm(given, w, b), right[0].reshape(shape))


@pytest.mark.parametrize("dtype", REAL)
def test_a_layer_norms_gradients_have_the_formulas_bits(dtype):
    (x, dy), (w, b) = torch.randn(2, 70, 3, 2, 150).to(dtype), torch.randn(2, 2, 150).to(dtype)
    torch.set_num_threads(2)
    with exact():
        right = by_formula(dy, x, w, b, [2, 3], [0, 1])
        for given in layouts(x):
            found = with_gradients(lambda x, *p: F.layer_norm(x, w.shape, *p), dy, given, w, b)
            for pair in zip(found, right, strict=True):
                assert_bits(*pair)


@pytest.mark.parametrize("dtype", REAL)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_batch_norm_in_evaluation(dtype, shape):
    """Its parameters are in f32 at least, as under autocast."""
    wide, along = torch.promote_types(dtype, torch.float32), (6,) + (1,) * (len(shape) - 2)
    (x, dy), (w, b, mean, variance) = torch.randn(2, *shape).to(dtype), torch.rand(4, 6, dtype=wide)

    def norm(x, w, b):
        return F.batch_norm(x, mean, variance, w, b)

    for given in layouts(x):
        strides = norm(given, w, b).stride()
        with exact():
            scale, others = (variance + 1e-5).rsqrt().view(along), [0, *range(2, len(shape))]
            z = (x - mean.view(along)) * scale
            right = torch.addcmul(b.view(along), z, w.view(along)), dy * scale * w.view(along)
            right = *(y.to(dtype) for y in right), (dy * z).sum(others), dy.sum(others, dtype=wide)
            for pair in zip(with_gradients(norm, dy, given, w, b), right, strict=True):
                assert_bits(*pair)
            assert_bits(norm(given[1:2], w, b), right[0][1:2])
            assert 1 in shape or norm(given, w, b).stride() == strides


@pytest.mark.parametrize("momentum", [0.1, None])
@pytest.mark.parametrize("kind", [nn.BatchNorm2d, nn.InstanceNorm2d])
@pytest.mark.parametrize("mode", [torch.enable_grad, torch.no_grad, torch.inference_mode])
def test_running_statistics_move_once_at_each_call(kind, momentum, mode):
    ours, theirs = (kind(6, momentum=momentum, affine=True, track_running_stats=True) for _ in "ab")
    for x in torch.randn(3, 4, 6, 5, 5) * 3 + 1:
        with mode():
            with exact():
                found = ours.train()(x), ours.eval()(x)
            torch.testing.assert_close(found, (theirs.train()(x), theirs.eval()(x)))
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_a_layer_may_be_called_again_before_its_gradient_is_taken():
    layer, x = nn.BatchNorm1d(6), torch.randn(2, 4, 6)
    with exact():
        (layer(x[0]) + layer(x[1])).sum().backward()
    assert layer.bias.grad.tolist() == [8] * 6


def test_every_way_into_a_batch_norm_has_the_same_bits():
    (x, dy), (w, b, *running) = torch.randn(2, 4, 6, 5, 5), torch.rand(4, 6)
    flagged = [aten.native_batch_norm, aten._native_batch_norm_legit, aten.cudnn_batch_norm]
    flagged += [lambda *a: aten._batch_norm_impl_index(*a, True)]
    unflagged = {
        True: [aten._batch_norm_with_update],
        False: [aten._batch_norm_no_update, aten._native_batch_norm_legit_no_training],
    }

    def results(op, *options):
        stats = [y.clone() for y in running]
        return *with_gradients(lambda *a: op(*a, *stats, *options)[0], dy, x, w, b), *stats

    with exact():
        for training, others in unflagged.items():
            right = results(lambda *a: [torch.batch_norm(*a, True)], training, 0.25, 1e-3)
            found = [results(op, training, 0.25, 1e-3) for op in flagged]
            for each in found + [results(op, 0.25, 1e-3) for op in others]:
                for pair in zip(each, right, strict=True):
                    assert_bits(*pair)
        right = results(aten.native_batch_norm, True, 0.25, 1e-3)
        assert_bits(aten._native_batch_norm_legit(x, w, b, True, 0.25, 1e-3)[0], right[0])
        for found in (
            aten._native_batch_norm_legit_functional(x, w, b, *running, True, 0.25, 1e-3),
            aten._batch_norm_with_update_functional(x, w, b, *running, 0.25, 1e-3),
        ):
            for k in (0, -2, -1):
                assert_bits(found[k], right[k])


@pytest.mark.parametrize(("dtype", "power"), [(torch.float32, 100), (torch.float64, 900)])
def test_squares_that_leave_the_range_change_nothing(dtype, power):
    x = torch.randn(3, 6, 5, 5, dtype=dtype)
    units = torch.tensor([2.0**power, 1, 2.0**-power] * 2, dtype=dtype)[:, None, None]
    with exact():
        for given in layouts(x * units):
            assert_bits(F.group_norm(given, 6, eps=0), F.group_norm(x, 6, eps=0))
            found, right = (
                torch.native_batch_norm(y, None, None, None, None, True, 0, 0) for y in (given, x)
            )
            assert_bits(found[0], right[0])
            assert_bits(found[2] * units.flatten(), right[2])


def test_a_parameters_gradient_is_an_exact_sum():
    dy = torch.tensor([1e30, 1, -1e30]).view(3, 1, 1).expand(3, 6, 40)
    with exact():
        for norm, _, _ in NORMS.values():
            found = with_gradients(norm, dy, torch.randn(3, 6, 40), *torch.randn(2, 6))
            assert found[3].tolist() == [40] * 6


def weight_norm(dim):
    return lambda v, g: torch._weight_norm(
        v, g.view([-1 if k == dim else 1 for k in range(3)]), dim
    )


def test_first_and_second_gradients():
    x, (w, b, variance) = torch.randn(2, 4, 4).double(), torch.rand(3, 4).double() + 0.5
    cases = [
        (lambda x, w, b: F.batch_norm(x, None, None, w, b, True), (x, w, b)),
        (lambda x, w, b: F.batch_norm(x, variance, variance, w, b), (x, w, b)),
        (lambda x, w, b: F.group_norm(x, 2, w, b), (x, w, b)),
        (lambda x, b: F.instance_norm(x, bias=b), (x, b)),
        (lambda x, w, b: F.layer_norm(x, [4], w, b), (x, w, b)),
        (weight_norm(0), (x, w[:2])),
        (weight_norm(2), (x, w)),
    ]
    with exact():
        for function, inputs in cases:
            leaves = [y.clone().requires_grad_() for y in inputs]
            assert torch.autograd.gradcheck(function, leaves, fast_mode=True)
            assert torch.autograd.gradgradcheck(function, leaves, fast_mode=True)


@pytest.mark.parametrize("dim", [0, 1, 2])
def test_a_weight_norm_has_one_formula_for_every_axis(dim):
    v, g = torch.randn(5, 5, 5) * 2.0**100, torch.randn(5)
    with exact():
        norms = torch.linalg.vector_norm(v, dim=[k for k in range(3) if k != dim], keepdim=True)
        assert_bits(weight_norm(dim)(v, g), v * (g.view(norms.shape) / norms))


@pytest.mark.parametrize("dtype", REAL)
def test_the_norms_of_weights_agree_with_pytorchs(dtype):
    kinds = nn.utils.parametrizations.weight_norm, nn.utils.parametrizations.spectral_norm
    for kind in kinds:
        results = []
        for block in (torch.enable_grad, exact):
            torch.manual_seed(1)
            layer = kind(nn.Linear(7, 5)).to(dtype)
            with block():
                (weight := layer.weight).backward(torch.eye(5, 7, dtype=dtype))
            results.append([weight, *(p.grad for p in layer.parametrizations.parameters())])
        limit = 16 * torch.finfo(dtype).eps
        torch.testing.assert_close(*results, rtol=limit, atol=limit)


def test_a_local_response_norm_agrees_with_pytorchs():
    x, dy = torch.randn(2, 2, 6, 4, 4)
    norm = nn.LocalResponseNorm(3, alpha=0.5)
    with exact():
        found = with_gradients(norm, dy, x)
    torch.testing.assert_close(found, with_gradients(norm, dy, x))


def test_empty_batches_and_bad_shapes():
    x, (w, b), mean = torch.empty(0, 6, 3), torch.rand(2, 6), torch.zeros(6)
    with exact():
        for norm in (NORMS["batch"][0], NORMS["group"][0]):
            assert norm(x, None, None).shape == x.shape
            assert_bits(with_gradients(norm, x, x, w, b)[3], torch.zeros(6))
        F.batch_norm(torch.ones(2, 6), mean.clone(), torch.ones(6), w, b, True)
        with pytest.raises(RuntimeError, match="weight should contain 6 elements not 1"):
            F.batch_norm(torch.ones(2, 6), mean, torch.ones(6), w[:1], b, True)
        assert not mean.any()
        assert F.batch_norm(torch.full((2, 6), math.inf), None, None, training=True).isnan().all()
