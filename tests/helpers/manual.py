"""Runs the Python examples of a page of the manual."""

import doctest

from helpers.shell import ROOT


def check_examples(page):
    text = (ROOT / page).read_text().replace("\n```", "\n\n```")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert failed == 0
    assert tried > 2
