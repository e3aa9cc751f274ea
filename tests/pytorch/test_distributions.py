"""Each distribution is SciPy's of the same name, and a seed gives the same numbers next year."""

from bisect import bisect_right
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from scipy import stats
from torch import distributions

from helpers.torch_checks import assert_bits, hash_of
from lastbit.torch import exact

COUNT = 5000


def filled(value, dtype=torch.float64):
    return torch.full((COUNT,), value, dtype=dtype)


DRAWS = {
    "cauchy": (lambda: filled(0).cauchy_(1, 2), stats.cauchy(1, 2)),
    "log_normal": (lambda: filled(0).log_normal_(1, 2), stats.lognorm(2, scale=np.e)),
    "geometric": (lambda: filled(0, torch.int32).geometric_(0.2), stats.geom(0.2)),
    "rrelu": (lambda: -F.rrelu(filled(-1), 0.25, 0.75, True), stats.uniform(0.25, 0.5)),
    "small gamma": (lambda: torch._standard_gamma(filled(0.05)), stats.gamma(0.05)),
    "gamma": (lambda: distributions.Gamma(filled(3), 2).sample(), stats.gamma(3, scale=0.5)),
    "beta": (lambda: distributions.Beta(filled(0.4), filled(2)).sample(), stats.beta(0.4, 2)),
    "few trials": (lambda: torch.binomial(filled(4), filled(0.7)), stats.binom(4, 0.7)),
    "many trials": (lambda: torch.binomial(filled(1e4), filled(1e-3)), stats.binom(10**4, 1e-3)),
    "slow poisson": (lambda: torch.poisson(filled(0.8)), stats.poisson(0.8)),
    "poisson": (lambda: torch.poisson(filled(40, torch.float32)), stats.poisson(40)),
}

# If these change, so have the numbers that users draw from a seed.
HASHES = {
    "cauchy": "0fd49f1558b68bac",
    "log_normal": "02c2df510d7fe0e4",
    "geometric": "d2d8e646a46e4d5f",
    "rrelu": "8a8e8e119d400777",
    "small gamma": "1266c0a06265b38e",
    "gamma": "119ee6a61be584b5",
    "beta": "237e498651580a7a",
    "few trials": "49afd620a029210d",
    "many trials": "f4b0047c831dbf24",
    "slow poisson": "f6bf3b17288befe9",
    "poisson": "a3755747f7e0f055",
}


@pytest.mark.parametrize("name", DRAWS)
def test_the_numbers_have_their_distribution(name):
    """Kolmogorov's statistic, whose bound here fails for one seed in a thousand."""
    draw, right = DRAWS[name]
    with exact():
        found = draw()
    values, counts = np.unique(found.numpy(), return_counts=True)
    assert abs(counts.cumsum() / COUNT - right.cdf(values)).max() < 1.95 / COUNT**0.5
    assert hash_of(found) == HASHES[name]


def test_the_ends_of_the_parameters():
    with exact():
        counts, p = torch.tensor([0, 9, 9, 1e18]), torch.tensor([0.5, 0, 1, 1])
        assert torch.binomial(counts, p).equal(counts * p)
        assert torch.poisson(torch.tensor([0, 1e18])).tolist() == pytest.approx([0, 1e18])
        assert (torch._standard_gamma(torch.tensor([1e-30, 1e30])) > 0).all()
        shares = distributions.Dirichlet(torch.full((9, 3), 1e-6)).sample()
        assert ((shares > 0) & (shares < 1)).all() and (shares.amax(1) > 0.99).all()
        torch.poisson(torch.ones(1))
        for bad in (-1.0, np.nan):
            with pytest.raises(RuntimeError):
                torch.poisson(torch.tensor([bad]))


def test_a_generator_is_the_only_source_and_the_layout_has_no_part():
    x, before = torch.rand(4, 5) * 9, torch.get_rng_state()
    for draw in (torch.poisson, torch._standard_gamma, torch.Tensor.cauchy_):
        with exact():
            layouts = (x.clone(), x.T.contiguous().T)
            assert_bits(*(draw(y, generator=torch.Generator().manual_seed(1)) for y in layouts))
    assert torch.get_rng_state().equal(before)


@pytest.mark.parametrize("inplace", [False, True])
def test_the_gradient_of_rrelu_has_its_slopes(inplace):
    x = torch.tensor([-4.0, -1, 2], requires_grad=True)
    with exact():
        (y := F.rrelu(x.clone(), training=True, inplace=inplace)).sum().backward()
    assert_bits(x.grad, y / x)
    assert x.grad[0] != x.grad[1] < x.grad[2] == 1


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32, torch.float64])
def test_multinomial_with_replacement_inverts_the_running_sums(dtype):
    p = (torch.rand(3, 50) * (torch.rand(3, 50) < 0.7)).to(dtype)
    p[:, [0, -1]] = 0
    torch.manual_seed(1)
    fractions = ((torch.randint(1 << 52, (3, 400)).double() + 0.5) / 2**52).tolist()
    sums = [list(map(float, accumulate(map(Fraction, row)))) for row in p.tolist()]
    right = [
        [bisect_right(c, u * c[-1]) for u in us] for c, us in zip(sums, fractions, strict=True)
    ]
    with exact():
        torch.manual_seed(1)
        found = p.multinomial(400, True)
        torch.manual_seed(1)
        assert (F.pad(p[0], (5, 9)).multinomial(1, True) - 5).tolist() == right[0][:1]
    assert found.tolist() == right and p.gather(1, found).all()


@pytest.mark.parametrize("scale", [5e-324, 1, 2.0**1022])
def test_multinomial_with_replacement_has_its_frequencies_at_any_scale(scale):
    p = torch.tensor([scale * n for n in (0, 1, 3, 0, 2, 0)], dtype=torch.float64)
    with exact():
        counts = p.multinomial(6000, True).bincount(minlength=6)
    assert not counts[p == 0].any()
    assert stats.chisquare(counts[p > 0], [1000, 3000, 2000]).pvalue > 1e-3


def test_random_numbers_do_not_depend_on_their_blocks():
    for fill in (torch.Tensor.uniform_, torch.Tensor.normal_, torch.Tensor.exponential_):
        for dtype in (torch.bfloat16, torch.float32):
            with exact():
                torch.manual_seed(1)
                in_blocks = fill(torch.empty(200, 200, dtype=dtype))
                torch.manual_seed(1)
                assert_bits(in_blocks, fill(torch.empty(200, 200, dtype=dtype).T))
