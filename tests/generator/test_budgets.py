"""Each function that is not correctly rounded has a budget between its record and its promise."""

import sys

import pytest

from helpers.shell import ROOT

sys.path.insert(0, str(ROOT / "tools"))
from generator import budgets, records, registry

FUNCTIONS = {f.key: f for f in registry.load() if budgets.needs_budget(f)}
RECORDS = records.load()


@pytest.mark.parametrize("key", FUNCTIONS)
def test_the_budget_covers_the_record_and_keeps_the_promise(key):
    function = FUNCTIONS[key]
    budgets.check(budgets.budget_of(function), RECORDS[key]["max_ulp"], function.promise)


def test_every_kind_of_function_is_checked():
    assert {"sinh f32", "sinh f64", "sinh cf32", "pow cf64", "pow bf16", "pown f16"} <= {*FUNCTIONS}
    assert not {"sqrt f64", "sinh f16", "add cf32"} & {*FUNCTIONS}


@pytest.mark.parametrize(
    ("text", "in_f32", "in_f64"),
    [
        ("/* f.\n\n   Budget: 0.9 ulp. */", 0.9, 0.9),
        ("/* Budget: 4 ulp. More words. */", 4, 4),
        ("/* Budget: 0.96 ulp in f32, 0.79 ulp in f64. */", 0.96, 0.79),
        ("/* f. Budget:\n   0.96 ulp in f32, 0.79\n   ulp in f64.\n */", 0.96, 0.79),
        ("/* Budget of g: 0.6 ulp. Budget of f: 0.7 ulp. Budget of ff: 0.8 ulp. */", 0.7, 0.7),
    ],
)
def test_each_form_is_read(text, in_f32, in_f64):
    assert [budgets.stated(text, "f", bits) for bits in (32, 64)] == [in_f32, in_f64]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("/* Error: 0.9 ulp. */", "no budget"),
        ("/* f. */\n/* Budget: 0.9 ulp. */", "no budget"),
        ("#pragma once\n/* Budget: 0.9 ulp. */", "no budget"),
        ("/* Budget of g: 0.9 ulp. */", "no budget"),
        ("/* Budget: 0.9 ulp. Budget of f: 0.8 ulp. */", "more than one"),
        ("/* Budget: 0.9 ulp in f32. */", "not of the form"),
        ("/* Budget: 0.9 ulp in f64, 0.8 ulp in f32. */", "not of the form"),
        ("/* Budget: about 0.9 ulp. */", "not of the form"),
    ],
)
def test_a_missing_or_unclear_budget_fails(text, cause):
    with pytest.raises(budgets.BudgetError, match=cause):
        budgets.stated(text, "f", 32)


@pytest.mark.parametrize(
    ("budget", "record", "promise", "cause"),
    [
        (0.76, 0.76001, "faithful", "below the record"),
        (2.7, 2.75, "4", "below the record"),
        (1.0, 0.9, "faithful", "breaks the promise"),
        (1.51, 1.5, "1.5", "breaks the promise"),
    ],
)
def test_an_untrue_budget_fails(budget, record, promise, cause):
    with pytest.raises(budgets.BudgetError, match=cause):
        budgets.check(budget, record, promise)


def test_a_16_bit_budget_is_half_an_ulp_and_its_share_of_the_f32_one():
    assert budgets.narrowed(0.8, "f16") == 0.5001  # 0.5 + 0.8 / 8192
    assert budgets.narrowed(0.8, "bf16") == 0.50002  # 0.5 + 0.8 / 65536
    assert budgets.budget_of(FUNCTIONS["pow f16"]) < 0.501 < budgets.budget_of(FUNCTIONS["pow f32"])
