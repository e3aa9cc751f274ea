"""The kernels of the products, solves and sums, on the emulated GPU."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers.emulator import BACKWARDS, PTX, SHARE, needs_emulator

pytestmark = needs_emulator


@pytest.mark.parametrize("order", [{}, BACKWARDS], ids=["forwards", "backwards"])
def test_they_give_the_cpus_bytes(shell, order):
    """A share of the run has all the cases in one order, and a few of each kind in the other."""

    def run(name):
        few = ["few"] if SHARE > 1 and order else []
        return shell.run(PTX / f"cuda_{name}", *few, env=order, timeout=3000).stdout

    with ThreadPoolExecutor(2) as pool:
        printed = list(pool.map(run, ["solves", "products", "sums"]))
    assert all("give the CPU's bytes" in text for text in printed)
