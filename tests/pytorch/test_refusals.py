"""What exact() refuses, how to allow it, and the survey that lists it all."""

import inspect
import pickle
import re
import sys

import pytest
import torch

from helpers.torch_checks import assert_bits
from lastbit.torch import InexactError, exact, survey

ONES = torch.ones(2)


@torch.library.custom_op("mine::halve", mutates_args=())
def halve(x: torch.Tensor) -> torch.Tensor:
    return x / 2


@torch.library.custom_op("mine::halve_backward", mutates_args=())
def halve_backward(g: torch.Tensor) -> torch.Tensor:
    return g / 2


halve.register_autograd(gradient := lambda _, g: halve_backward(g))


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_any_other_operator_is_refused_by_name(mode):
    x = torch.randn(4, 4)
    sparse = x.to_sparse()
    calls = {
        "aten::special_bessel_j0": lambda: torch.special.bessel_j0(x),
        "aten::special_airy_ai": lambda: torch.special.airy_ai(torch.arange(3)),
        "aten::mm": lambda: sparse.mm(x),
        "aten::add": lambda: x + sparse,
        "mine::halve": lambda: halve(x),
    }
    for name, call in calls.items():
        with mode(), exact(), pytest.raises(InexactError, match=name):
            call()
        with mode(), exact(allow=[name]):
            found = call()
        assert_bits(found, call())


def test_the_error_says_what_to_do_and_what_that_costs():
    advice = r"survey\(\).*allow=\['aten::igamma'\].*gives up the hash"
    with exact(), pytest.raises(InexactError, match=advice):
        ONES.igamma(ONES)


def test_ways_to_allow():
    op, right = torch.ops.aten.igamma, ONES.igamma(ONES)
    for allow in ("igamma", ["aten.igamma.default"], [op], op.default):
        with pickle.loads(pickle.dumps(exact(allow))), exact():
            assert_bits(ONES.igamma(ONES), right)
    with exact():
        with exact("igamma"):
            pass
        with pytest.raises(InexactError):
            ONES.igamma(ONES)


def here():
    return f"{__file__}:{inspect.currentframe().f_back.f_lineno}"


def listed(error):
    return re.findall(r"^  (.*), first called at (.*)$", str(error.value), re.M)


def test_a_survey_lists_each_operator_once_with_its_first_line():
    x, places = torch.ones(2, requires_grad=True), []
    with pytest.warns(RuntimeWarning) as warned, pytest.raises(InexactError) as error, survey():
        places.append((ONES.igamma(ONES), here())[1])
        with exact():
            y, place = halve(x.exp()), here()
        ONES.igamma(ONES)
        y.sum().backward()
    places += [place, f"{__file__}:{gradient.__code__.co_firstlineno}"]
    names = ["aten::igamma", "mine::halve", "mine::halve_backward"]
    assert listed(error) == list(zip(names, places, strict=True))
    assert "not reproducible" in str(error.value) and "early" not in str(error.value)
    assert len(warned) == 3


@pytest.mark.filterwarnings("ignore:lastbit has no kernel")
def test_a_survey_names_the_users_line_behind_a_librarys():
    library = {}
    exec(compile("def layer(x):\n  return x.igamma(x)", "/site-packages/model.py", "exec"), library)
    with pytest.raises(InexactError) as error, survey():
        place = (library["layer"](ONES), here())[1]
    assert listed(error) == [("aten::igamma", f"/site-packages/model.py:2, from {place}")]


@pytest.mark.filterwarnings("ignore:lastbit has no kernel")
@pytest.mark.parametrize("ending", [sys.exit, lambda: {}[0]])
def test_a_survey_that_ends_early_still_fails_with_its_list(ending):
    with pytest.raises(InexactError, match=r"(?s)aten::igamma.*ended early") as error, survey():
        ONES.igamma(ONES)
        ending()
    assert isinstance(error.value.__cause__, SystemExit | KeyError)


@pytest.mark.filterwarnings("error")
def test_a_survey_that_finds_nothing_is_an_exact_run_and_allows_nothing_later():
    x = torch.ones(2, requires_grad=True)
    with survey(allow=["mine::halve"]):
        assert torch.tensor([1e30, 1, -1e30]).sum() == 1
        y = halve(x).sum()
    with pytest.raises(InexactError, match="no kernel for mine::halve_backward"):
        y.backward()
    with pytest.raises(KeyError), survey():
        raise KeyError
    with pytest.raises(TypeError):
        survey()(lambda: (yield))  # whose work would be outside
