"""Reads the error budget at the top of each function's file, and holds it against its record."""

import math
import re

from .registry import NARROW, SOURCES, Function

NARROW_DIGITS = {"bf16": 8, "f16": 11}
F32_DIGITS = 24
RECORD_PLACES = 5  # a record is rounded up to this many decimals

HEAD_COMMENT = re.compile(r"/\*(.*?)\*/", re.DOTALL)
OPENING = re.compile(r"\bBudget(?: of (\w+))?: ")
NUMBER = r"(\d+(?:\.\d+)?)"
FIGURES = re.compile(rf"{NUMBER} ulp(?: in f32, {NUMBER} ulp in f64)?\.")
FORMS = '"Budget: 0.9 ulp." or "Budget: 0.96 ulp in f32, 0.79 ulp in f64."'


class BudgetError(ValueError):
    """A budget is missing, cannot be read, or is not true."""


def needs_budget(function: Function) -> bool:
    """Whether the library has the function, and does not round it correctly."""
    return function.has_algorithm and function.promise != "rounded"


def stated(text: str, name: str, bits: int) -> float:
    """The budget in ulps that a source file's head comment gives a function in one precision."""
    head = HEAD_COMMENT.match(text)
    comment = " ".join(head[1].split()) if head else ""
    starts = [found.end() for found in OPENING.finditer(comment) if found[1] in (None, name)]
    if len(starts) != 1:
        count = "more than one budget" if starts else "no budget"
        raise BudgetError(f"the head comment has {count} for {name}; the form is {FORMS}")
    figures = FIGURES.match(comment, starts[0])
    if not figures:
        raise BudgetError(f"the budget of {name} is not of the form {FORMS}")
    return float(figures[2] if bits == 64 and figures[2] else figures[1])


def narrowed(f32_budget: float, type_name: str) -> float:
    """The budget of a 16-bit form, which is the f32 result rounded again.

    That rounding adds half an ulp, and the f32 error counts in the ratio of the two ulps.
    """
    ulps = 0.5 + math.ldexp(f32_budget, NARROW_DIGITS[type_name] - F32_DIGITS)
    scale = 10.0**RECORD_PLACES
    return math.ceil(ulps * scale) / scale


def budget_of(function: Function) -> float:
    """A function's budget in ulps."""
    text = (SOURCES / function.source).read_text(encoding="utf-8")
    ulps = stated(text, function.name, function.bits)
    return narrowed(ulps, function.type.name) if function.type.name in NARROW else ulps


def check(budget: float, record: float, promise: str) -> None:
    """Raises BudgetError unless the budget covers the largest error found and keeps the promise."""
    if budget < record:
        raise BudgetError(f"the budget of {budget} ulp is below the record of {record} ulp")
    if promise == "faithful" and budget >= 1:
        raise BudgetError(f"the budget of {budget} ulp breaks the promise of under 1 ulp")
    if promise != "faithful" and budget > float(promise):
        raise BudgetError(f"the budget of {budget} ulp breaks the promise of {promise} ulp")
