"""lastbit eval."""

import re

import pytest


@pytest.mark.parametrize("number", ["1000", "1e3", "0x1.f4p+9", "1000.0f", "1.0D+03"])
def test_decimal_and_hex(shell, number):
    output = shell.lastbit(f"eval log10 f32 {number}")
    assert re.search(r"result +0x1.8p\+1 +3\n", output)
    assert "0 ulp, correctly rounded" in output


@pytest.mark.parametrize(
    "words",
    [
        ["-1.5-2i"],
        ["(-1.5-2j)"],
        ["-1.5 - 2i"],
        ["(-1.5,-2)"],
        ["\u22121.5\u22122i"],
        ["-1.5", "-", "2i"],
        ["-1.5", "-2.j"],
        ["np.complex128(-1.5-2j)"],
    ],
)
def test_complex_forms(shell, words):
    assert shell.lastbit("eval asinh cf64", *words) == shell.lastbit("eval asinh cf64 -1.5 -2")


def test_a_decimal_is_rounded_once(shell):
    just_above_a_tie = "1.00000005960464477539062500000001"
    assert re.search(r"input +0x1.000002p\+0", shell.lastbit(f"eval sqrt f32 {just_above_a_tie}"))


def test_a_worst_input_pastes_back(shell):
    found = shell.json("ulp asinh cf32 --system --evaluations 20000")
    output = shell.lastbit("eval asinh cf32 --system", *found["worst_input"])
    assert f"{found['max_ulp']:.6g} ulp" in output
