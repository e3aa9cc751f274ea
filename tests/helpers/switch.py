"""Runs programs under `python -m lastbit`."""

from helpers.shell import ROOT

PROGRAMS = ROOT / "tests/switch/programs"


def pinned(name):
    return (ROOT / f"tests/data/switch_{name}.txt").read_text().splitlines()
