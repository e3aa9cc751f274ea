"""Each form of an optimiser has the bits of PyTorch's plain code on the rules of exact()."""

import importlib
import math
import threading
from contextlib import contextmanager

import mpmath
import pytest
import torch

from helpers.torch_checks import assert_bits
from lastbit.torch import exact
from lastbit.torch._optim import adam, forms, powers, sgd
from lastbit.torch._optim.powers import portable

REALS = [torch.bfloat16, torch.float16, torch.float32, torch.float64]
PLAIN, FOREACH, FUSED = {}, {"foreach": True}, {"fused": True}


@contextmanager
def pytorchs_own_code():
    with exact():
        forms.take_over(False)
        yield


def drawn(shape, dtype, seed, is_hostile=False):
    generator = torch.Generator().manual_seed(seed)
    x = torch.randn(shape, dtype=torch.promote_types(dtype, torch.float64), generator=generator)
    if is_hostile and x.numel() > 100:
        limits = torch.finfo(dtype)
        edges = [0, limits.tiny, limits.tiny / 8, limits.tiny**0.5, limits.max**0.5, limits.max]
        edges = torch.tensor([*edges, math.inf, math.nan], dtype=x.dtype)
        x[:96] = edges[torch.randint(8, [96], generator=generator)].copysign(x[:96])
    return x.to(dtype)


def misaligned(x):
    """As weights often are that have been mapped from a file."""
    return torch.frombuffer(bytearray(1 + x.nbytes), dtype=x.dtype, offset=1).view(x.shape).copy_(x)


def weights_of(dtype, is_hostile):
    images = drawn([3, 4, 2, 2], dtype, 1).contiguous(memory_format=torch.channels_last)
    others = [drawn(shape, dtype, 2, is_hostile) for shape in ([1100], [], [0], [5, 3])]
    others[:2] = map(misaligned, others[:2])
    return [x.requires_grad_() for x in (images, *others, drawn([12], dtype, 3)[::2])]


def trained(block, kind, dtype=torch.float32, is_hostile=False, steps=3, **settings):
    """The weights and the state. One weight misses a step, and one gradient lies in another way."""
    weights = weights_of(dtype, is_hostile)
    weights = [w for w in weights if w.numel() or kind != "Adafactor"]
    gradients = [[drawn(w.shape, dtype, 10 + n, is_hostile) for w in weights] for n in range(steps)]
    with block():
        optimiser = getattr(torch.optim, kind)(weights, **settings)
        for n, given in enumerate(gradients):
            for w, g in zip(weights, given, strict=True):
                w.grad = g if n == 1 else torch.empty_like(w).copy_(g)
            weights[-2].grad = weights[-2].grad if n else None
            optimiser.step()
    return weights + [x for w in weights for x in optimiser.state[w].values()]


def assert_all(found, expected):
    for x, y in zip(found, expected, strict=True):
        assert_bits(x, y)


ADAMS = {
    "AdamW": ("AdamW", {}),
    "Adam": ("Adam", {"lr": 0.1, "weight_decay": 0.3, "maximize": True, "eps": 1e-3}),
    "amsgrad": ("AdamW", {"lr": 0.1, "amsgrad": True, "betas": (0.3, 0.6), "eps": 1e-3}),
    "no memory": ("Adam", {"betas": (0.0, 0.0), "weight_decay": 1, "eps": 0}),
}


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("name", ADAMS)
def test_adam(name, dtype):
    kind, settings = ADAMS[name]
    expected = trained(pytorchs_own_code, kind, dtype, True, **settings)
    for form in (PLAIN, FOREACH, FUSED):
        assert_all(trained(exact, kind, dtype, True, **settings, **form), expected)


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("capturable", [False, True])
@pytest.mark.parametrize("lr", [0.1, torch.tensor([0.1]), torch.tensor(0.1, dtype=torch.float64)])
def test_adam_with_a_rate_or_a_step_in_a_tensor(lr, capturable, dtype, monkeypatch):
    module = importlib.import_module("torch.optim.adam")
    monkeypatch.setattr(module, "_get_capturable_supported_devices", lambda: ["cpu"])
    settings = {"lr": lr, "capturable": capturable, "eps": 1e-3}
    expected = trained(pytorchs_own_code, "AdamW", dtype, **settings)
    assert_all(trained(exact, "AdamW", dtype, **settings, **FUSED), expected)


def test_adam_with_what_the_kernel_does_not_take():
    betas = torch.tensor(0.9), torch.tensor(0.99)
    expected = trained(pytorchs_own_code, "AdamW", betas=betas)
    assert_all(trained(exact, "AdamW", betas=betas, **FUSED), expected)
    expected = trained(pytorchs_own_code, "AdamW", torch.complex64)
    assert_all(trained(exact, "AdamW", torch.complex64, **FOREACH), expected)
    with pytest.raises(AssertionError, match="capturable=True"):
        trained(exact, "AdamW", capturable=True)


@pytest.mark.parametrize("form", [PLAIN, FOREACH, FUSED])
def test_adam_is_one_call_which_autograd_notices(form, monkeypatch):
    calls, operate = [], adam.operate
    monkeypatch.setattr(adam, "operate", lambda *x: (calls.append(x[0]), operate(*x)))
    w = torch.ones(4, 3, 1, 1).to(memory_format=torch.channels_last).requires_grad_()
    w.grad = torch.ones(4, 3, 1, 1)
    with exact():
        stale = (w * w).sum()
        torch.optim.AdamW([w], **form).step()
    assert calls == ["adam"]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        stale.backward()


@pytest.mark.parametrize(("dtype", "huge"), [(torch.float32, 3e38), (torch.float64, 1e308)])
def test_a_step_whose_numerator_overflows_leaves_the_weight(dtype, huge):
    w = torch.ones(1, dtype=dtype, requires_grad=True)
    w.grad = torch.full_like(w, huge)
    with exact():
        torch.optim.Adam([w], lr=5).step()
    assert w.item() == 1


OTHERS = {
    "SGD": {"lr": 0.1, "momentum": 0.9, "nesterov": True},
    "Adagrad": {"lr_decay": 0.1, "initial_accumulator_value": 0.5},
    "RMSprop": {"momentum": 0.5, "centered": True},
    "Rprop": {},
    **{kind: {} for kind in ("Adadelta", "Adafactor", "Adamax", "ASGD", "NAdam", "RAdam")},
}


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
@pytest.mark.parametrize("kind", OTHERS)
def test_the_other_optimisers(kind, dtype):
    settings = OTHERS[kind] | {"maximize": True, "steps": 7 if kind == "RAdam" else 3}
    settings |= {"weight_decay": 0.1} if kind != "Rprop" else {}
    expected = trained(pytorchs_own_code, kind, dtype, **settings)
    for form in (FOREACH, FUSED) if kind in ("SGD", "Adagrad") else (FOREACH,):
        assert_all(trained(exact, kind, dtype, **settings, **form), expected)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize(
    "settings",
    [
        {"lr": 1, "weight_decay": 1},
        {"lr": 0, "momentum": 1},
        {"lr": 0.1, "momentum": 0.9, "dampening": 0.3, "weight_decay": 0.1, "maximize": True},
        {"lr": 0.1, "momentum": 0.9, "nesterov": True},
    ],
)
def test_sgd_without_the_dispatcher(settings, dtype, monkeypatch):
    def moved(block, **form):
        weights = [w for w in weights_of(dtype, True)[:-1] if w.numel()]
        optimiser = torch.optim.SGD(weights, **settings, **form)
        for n in range(3):
            for w in weights:
                w.grad = torch.empty_like(w).copy_(drawn(w.shape, dtype, n, True))
            with block():
                optimiser.step()
        assert all(w._version >= 3 for w in weights)
        return weights + [x for w in weights for x in optimiser.state[w].values()]

    calls, step = [], sgd._step_one
    monkeypatch.setattr(sgd, "_step_one", lambda *x: calls.append(step(*x)))
    expected = moved(pytorchs_own_code)
    for form in (PLAIN, FOREACH, FUSED):
        assert_all(moved(exact, **form), expected)
    assert len(calls) >= 3 * 2 * 4


def nearest_power(base, exponent):
    with mpmath.workprec(400):
        return float(mpmath.mpf(base) ** exponent)


def test_powers_are_correctly_rounded():
    for step in range(1, 1500):
        correction = 1 - portable(0.999) ** float(step)
        assert correction == 1 - nearest_power(0.999, step)
        assert correction**0.5 == nearest_power(correction, 0.5)
        if step % 10 == 0:
            assert 0.96 ** (step * portable(0.004)) == nearest_power(0.96, step * 0.004)
    assert portable(0.0) ** 3 == 0 and portable(0.9) ** 1e9 == 0 and portable(-2.0) ** 2 == 4


class Watched(float):
    def __pow__(self, _):
        raise AssertionError("the system's pow was called")

    __rpow__ = __pow__


@pytest.mark.parametrize("kind", ["Adam", "Adamax", "NAdam", "RAdam"])
def test_no_setting_goes_to_the_systems_pow(kind):
    """With and without FMA, glibc's gives Adam other corrections at its 482nd step."""
    betas = Watched(0.9), Watched(0.999)
    with pytest.raises(AssertionError, match="system's pow"):
        trained(pytorchs_own_code, kind, betas=betas)
    assert_all(trained(exact, kind, betas=betas), trained(exact, kind))


def test_nor_do_adafactors_steps_and_counts(monkeypatch):
    calls, power = set(), powers._power
    monkeypatch.setattr(powers, "_power", lambda *x: calls.add(x) or power(*x))
    trained(exact, "Adafactor")
    assert {(3, -0.8), (3, 0.5), (1100, 0.5)} <= calls


def test_other_threads_and_later_steps_keep_pytorchs_forms():
    def outside():
        return trained(torch.enable_grad, "Adam", torch.bfloat16, **FUSED)

    module, found = importlib.import_module("torch.optim.adam"), []
    before, expected = dict(vars(module)), outside()
    with exact():
        thread = threading.Thread(target=lambda: found.extend(outside()))
        thread.start()
        thread.join()
    assert_all(found[1:2], expected[1:2])
    assert not found[1].equal(trained(exact, "Adam", torch.bfloat16, **FUSED)[1])
    assert all(getattr(module, name) is x for name, x in before.items())


def scaled(block, kind, dtype, growth=1.7, **settings):
    """The first and the fourth gradient overflow."""
    w, scales = drawn([40], dtype, 1).requires_grad_(), []
    gradients = [drawn([40], dtype, n) for n in range(8)]
    gradients[0][5], gradients[3][39] = math.nan, -math.inf
    with block():
        optimiser = getattr(torch.optim, kind)([w], lr=0.1, **settings)
        scaler = torch.amp.GradScaler("cpu", 100, growth, 0.3, growth_interval=2)
        for g in gradients:
            optimiser.zero_grad()
            scaler.scale((w * g).sum()).backward()
            scaler.step(optimiser)
            scaler.update()
            scales.append(scaler.get_scale())
    return w, torch.tensor(scales), *optimiser.state[w].values()


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
@pytest.mark.parametrize(
    ("kind", "settings"), [("AdamW", {"eps": 1e-3}), ("SGD", {"momentum": 0.9}), ("Adagrad", {})]
)
def test_the_gradient_scaler(kind, settings, dtype):
    found, theirs = (scaled(block, kind, dtype, **settings) for block in (exact, torch.enable_grad))
    assert_bits(found[1], theirs[1])
    torch.testing.assert_close(found[0], theirs[0], rtol=0, atol=8 * torch.finfo(dtype).eps)
    assert_all(scaled(exact, kind, dtype, **settings, **FUSED), found)


def test_a_scale_does_not_overflow_and_a_captured_step_is_skipped():
    found, theirs = (scaled(x, "SGD", torch.float32, 1e38) for x in (exact, torch.enable_grad))
    assert_bits(found[1], theirs[1])
    captured = scaled(exact, "Adam", torch.float32, capturable=True, **FUSED)
    torch.testing.assert_close(captured, scaled(exact, "Adam", torch.float32))
    with exact(), pytest.raises(RuntimeError, match="found_inf"):
        torch._amp_foreach_non_finite_check_and_unscale_(
            [torch.ones(2)], torch.zeros(2), torch.ones(())
        )


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, torch.float64])
@pytest.mark.parametrize("order", [2, 1])
def test_clipping(order, dtype):
    def clipped(block, foreach):
        weights = weights_of(dtype, False)
        for w in weights:
            w.grad = w.detach()
        with block():
            norm = torch.nn.utils.clip_grad_norm_(weights, 0.7, order, foreach=foreach)
        return [norm, *weights]

    found = clipped(exact, True)
    assert_all(found, clipped(exact, False))
    torch.testing.assert_close(found, clipped(torch.enable_grad, True))


def test_the_operators_of_clipping_have_gradients_and_refusals():
    x = torch.tensor([3.0, 4], requires_grad=True)
    with exact():
        torch._foreach_mul_(ys := [x.clone()], torch.tensor(2.0))
        torch._foreach_norm(ys)[0].backward()
        assert_bits(x.grad, x / 5 * 2)
        with pytest.raises(RuntimeError, match="0 dim"):
            torch._foreach_mul_([torch.ones(2)], torch.ones(2))
        with pytest.raises(RuntimeError, match="at least one tensor"):
            torch._foreach_norm([])
