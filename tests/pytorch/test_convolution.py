import pytest
import torch
from torch.nn import functional as F

from lastbit.torch import exact

# Channels in and out, the image, the kernel, and the options.
LAYERS = [
    (6, 10, (37,), (5,), {"stride": 2, "padding": 3}),
    (16, 7, (9, 20), (3, 3), {"padding": 1}),
    (4, 6, (9, 11), (2, 3), {"stride": (3, 2), "dilation": (2, 2), "padding": (0, 2), "groups": 2}),
    (19, 38, (8, 9), (3, 3), {"stride": 2, "padding": 1, "groups": 19}),
    (3, 20, (16, 32), (8, 16), {"stride": (8, 16)}),
    (2, 3, (4, 5, 6), (2, 3, 2), {"stride": (1, 2, 2), "padding": 1}),
]
each_layer = pytest.mark.parametrize("layer", LAYERS)
both_ways = pytest.mark.parametrize("transposed", [False, True])


def made(layer, transposed, draw=torch.randn, dtype=torch.float32, samples=3):
    inputs, results, image, kernel, options = layer
    torch.manual_seed(0)
    groups = options.get("groups", 1)
    channels = (inputs, results // groups) if transposed else (results, inputs // groups)
    shapes = (samples, inputs, *image), (*channels, *kernel), (results,)
    function = getattr(F, f"conv{'_transpose' * transposed}{len(image)}d")
    return lambda *xs: function(*xs, **options), [
        draw(s).to(dtype).requires_grad_() for s in shapes
    ]


def with_gradients(function, tensors):
    y = function(*tensors)
    g = (torch.arange(y.numel()) % 7 - 3).view(y.shape).to(y.dtype)
    return y, *torch.autograd.grad(y, tensors, g)


@each_layer
@both_ways
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_whole_numbers_give_the_exact_result_rounded_once(layer, transposed, dtype):
    function, tensors = made(layer, transposed, lambda s: torch.randint(-9, 9, s), dtype)
    expected = with_gradients(function, [x.double() for x in tensors])
    with exact():
        found = with_gradients(function, tensors)
    for ours, theirs in zip(found, expected, strict=True):
        assert torch.equal(ours, theirs.to(dtype))


@pytest.mark.parametrize("layer", LAYERS[1:])
@both_ways
@pytest.mark.parametrize("changed", [(0,), (1,), (0, 1)])
def test_channels_last_changes_only_the_format(layer, transposed, changed):
    function, tensors = made(layer, transposed)
    last = torch.channels_last if tensors[0].ndim == 4 else torch.channels_last_3d
    others = [
        x.contiguous(memory_format=last) if i in changed else x for i, x in enumerate(tensors)
    ]
    is_last = function(*others).is_contiguous(memory_format=last)
    with exact():
        plain, found = with_gradients(function, tensors), with_gradients(function, others)
    assert all(map(torch.equal, plain, found))
    assert found[0].is_contiguous(memory_format=last) or not is_last


@each_layer
@both_ways
def test_a_sample_is_the_same_alone(layer, transposed):
    function, (x, weight, bias) = made(layer, transposed)
    with exact():
        assert torch.equal(function(x, weight, bias)[1], function(x[1], weight, bias))


def test_it_is_the_product_with_the_unfolded_image():
    function, (x, weight, bias) = made(LAYERS[1], False)
    unfolded = F.unfold(x.detach(), 3, padding=1)
    with exact():
        product = weight.flatten(1) @ unfolded + bias[:, None]
        assert torch.equal(function(x, weight, bias).flatten(2), product)


def test_time_may_come_first():
    tensors = [torch.randint(9, s).float().requires_grad_() for s in ((9, 2, 3), (3, 3, 4), (4,))]
    expected = with_gradients(lambda *xs: F.conv_tbc(*xs, 2), tensors)
    with exact():
        assert all(
            map(torch.equal, with_gradients(lambda *xs: F.conv_tbc(*xs, 2), tensors), expected)
        )


def test_a_stream_can_be_taken_in_pieces():
    torch.manual_seed(0)
    x, weight = torch.randn(1, 70, 50), torch.randn(70, 70, 4)
    with exact():
        assert torch.equal(F.conv1d(x, weight)[..., 11:], F.conv1d(x[..., 11:], weight))
        whole, piece = (F.conv_transpose1d(t, weight, stride=2) for t in (x, x[..., 11:]))
        assert torch.equal(whole[..., 24:], piece[..., 2:])


@both_ways
def test_gradients_pass_gradcheck(transposed):
    function, tensors = made(LAYERS[2], transposed, dtype=torch.float64, samples=2)
    with exact():
        assert torch.autograd.gradcheck(function, tensors, fast_mode=True)
        assert torch.autograd.gradgradcheck(function, tensors, fast_mode=True)


def test_an_empty_batch_has_gradients_of_zero():
    function, tensors = made(LAYERS[1], False, samples=0)
    with exact():
        y, _, of_weight, of_bias = with_gradients(function, tensors)
    assert y.shape == (0, 7, 9, 20) and not of_weight.any() and not of_bias.any()


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        ((1, 3, 8), {}, "to have 2 channels"),
        ((1, 2, 2), {}, "Kernel size can't be greater"),
        ((1, 2, 8), {"stride": 0}, "stride"),
        ((1, 2, 8), {"padding": -1}, "negative padding"),
        ((1, 2, 8), {"bias": torch.ones(1)}, "bias"),
        ((1, 2, 8), {"groups": 0}, "groups"),
    ],
)
def test_bad_arguments_get_pytorchs_error(shape, options, message):
    with exact():
        F.conv1d(torch.ones(1, 2, 8), torch.ones(4, 2, 3), torch.ones(4))
        with pytest.raises(RuntimeError, match=message):
            F.conv1d(torch.ones(shape), torch.ones(4, 2, 3), **options)
