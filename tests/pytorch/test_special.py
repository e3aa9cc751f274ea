"""digamma, the normal distribution and I0 inside exact(), and the distributions that use them."""

import mpmath
import numpy as np
import pytest
import torch
from torch import distributions as D
from torch import float64, special, tensor
from torch.autograd import grad, gradcheck, gradgradcheck

import lastbit
from helpers import slopes
from helpers.torch_checks import array, assert_bits
from lastbit.torch import InexactError, exact

NAMES = ["digamma", "ndtr", "log_ndtr", "ndtri", "i0"]
DTYPES = [torch.bfloat16, torch.float16, torch.float32, float64]


@pytest.mark.filterwarnings("ignore:There is a performance drop")
@pytest.mark.parametrize("name", NAMES)
def test_every_form_has_the_librarys_bits(name):
    function, ours = getattr(special, name), getattr(lastbit, name)
    for dtype in DTYPES[2:] if name in ("log_ndtr", "ndtri") else DTYPES:  # as in PyTorch
        x = (torch.randn(6, 40, dtype=float64) ** 3).to(dtype).T
        with np.errstate(all="ignore"):
            right = ours(array(x))
        with exact():
            found = [function(x), function(x, out=x.new_empty(0)), torch.vmap(function)(x)]
            found += [function(x.clone().requires_grad_())]
            with torch.inference_mode():
                found += [function(x), function(x, out=x.new_empty(0))]
            with torch.autocast("cpu"):
                found += [function(x)]
            found += [getattr(x.clone(), f"{name}_")()] if hasattr(x, name) else []
        for y in found:
            assert_bits(y, right)
    with exact():
        assert_bits(function(torch.arange(3)), function(torch.arange(3.0)))
        assert function(torch.empty(0, 2)).shape == (0, 2)
        with pytest.raises(RuntimeError):
            function(tensor(1j))


@mpmath.workprec(100)
def test_the_places_where_pytorchs_formulas_fail():
    zero = float(np.float32(1.4616321))
    with exact():
        found = [special.ndtr(tensor(-9.0)), special.log_ndtr(tensor(5.75)), tensor(zero).digamma()]
        x = tensor(zero, requires_grad=True)
        found += grad(x.lgamma(), x)
    right = [mpmath.ncdf(-9), mpmath.log(mpmath.ncdf(5.75)), *[mpmath.digamma(zero)] * 2]
    assert [y.item() for y in found] == pytest.approx(right, rel=2**-23, abs=0)


def test_outside_ndtr_stays_pytorchs_under_a_transform():
    x = torch.linspace(-9, 3, 25)
    assert_bits(torch.vmap(special.ndtr)(x), special.ndtr(x))
    assert torch.func.grad_and_value(special.ndtr)(x[0])[1] == 0


SMOOTH = {
    **{name: getattr(special, name) for name in NAMES},
    "reflected": lambda x: (-5 * x).digamma(),
    "lgamma": torch.lgamma,
    "mvlgamma": lambda x: (x + 1).mvlgamma(3),
}


@pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")
@pytest.mark.filterwarnings("ignore:There is a performance drop")
@pytest.mark.parametrize("name", SMOOTH)
def test_gradients(name):
    x = tensor([0.1, 0.5, 0.93], dtype=float64, requires_grad=True)
    with exact():
        assert gradcheck(SMOOTH[name], x, check_forward_ad=True)
        assert gradgradcheck(SMOOTH[name], x)
        (slope,) = grad(SMOOTH[name](x).sum(), x)
        assert_bits(torch.vmap(torch.func.grad(SMOOTH[name]))(x.detach()), slope)


def polygamma_terms(n, x):
    """Those of the recurrence, if they can cancel."""
    steps = max(0, -int(x) + 1)
    poles = [(-1) ** (n + 1) * slopes.mp.factorial(n) / (x + k) ** (n + 1) for k in range(steps)]
    return [*poles, slopes.mp.psi(n, x + steps)]


@pytest.mark.parametrize("n", [1, 2, 3, 16])
def test_polygamma(n):
    x = torch.cat([20 * torch.rand(30) - 10, torch.logspace(-9, 9, 10)]).double()
    with exact():
        found = x.polygamma(n)
        assert_bits(x.clone().polygamma_(n), found)
        assert_bits(x.float().polygamma(n), found.float())
    for point, y in zip(x.tolist(), found.tolist(), strict=True):
        terms = polygamma_terms(n, slopes.mp.mpf(point))
        assert slopes.ulps(y, terms, np.float64) < 3 * (n + 1), point


def test_the_orders_of_polygamma():
    x = tensor([-2.5, 3])
    with exact():
        assert_bits(x.polygamma(0), x.digamma())
        with pytest.raises(InexactError, match="order is above 16"):
            x.polygamma(17)
        with pytest.raises(RuntimeError, match="negative"):
            x.polygamma(-1)


def test_i1():
    x = torch.cat([30 * torch.randn(50), tensor([0, 1e-30, -713])]).double()
    with exact():
        found = special.i1(x)
    for point, y in zip(x.tolist(), found.tolist(), strict=True):
        assert slopes.ulps(y, [slopes.mp.besseli(1, point)], np.float64) < 4, point


DISTRIBUTIONS = {
    "beta": lambda a: D.Beta(a, a.flip(0)),
    "dirichlet": D.Dirichlet,
    "gamma": lambda a: D.Gamma(a, a.flip(0)),
    "kumaraswamy": lambda a: D.Kumaraswamy(a, a.flip(0)),
    "student": D.StudentT,
    "wishart": lambda a: D.Wishart(a + 2, scale_tril=torch.eye(2).to(a)),
}


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_entropies_and_divergences(name):
    def run():
        a = tensor([0.3, 1.5, 40], dtype=float64, requires_grad=True)
        p, q = DISTRIBUTIONS[name](a), DISTRIBUTIONS[name](a.sqrt())
        y = p.entropy() + (D.kl_divergence(p, q) if name in ("beta", "dirichlet", "gamma") else 0)
        return y, *grad(y.sum(), a)

    torch.testing.assert_close(exact()(run)(), run())
