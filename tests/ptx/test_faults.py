"""A fault that is planted in our real kernels' PTX makes their tests fail."""

import pytest

from helpers.emulator import PTX, needs_emulator

pytestmark = needs_emulator

UNFUSED = (
    r"s/fma\.rn\.f32\s+(\S+), (\S+), (\S+), (\S+);/"
    r"{.reg .f32 t; mul.rn.f32 t, \2, \3; add.rn.f32 \1, t, \4;}/"
)
FAULTS = {
    "a barrier is missing": (
        "operations few sum f32",
        "0,/bar.sync/{/bar.sync/d}",
        "a race in shared memory",
    ),
    "an fma is unfused": ("digests lb_exp_f32", UNFUSED, "lb_exp_f32 differs"),
    "a load is past the end": (
        "digests lb_exp_f32",
        r"s/(ld\.global\.v4.*)\];/\1+16];/",
        "outside the device's allocations",
    ),
    "a load is misaligned": (
        "digests lb_exp_f32",
        r"s/(ld\.global\.v4.*)\];/\1+4];/",
        "misaligned",
    ),
    "a store is past its shared array": (
        "operations few sum f32",
        r"s/(st\.shared\.u32\s+\[%\w+)\]/\1+65536]/",
        "outside its variable in shared memory",
    ),
    "an instruction is an estimate": (
        "digests lb_div_f32",
        "s/div.rn/div.approx/",
        "not know 'div.approx",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found(shell, name):
    command, script, message = FAULTS[name]
    program, *arguments = command.split()
    result = shell.run(PTX / f"cuda_{program}", *arguments, env={"PTX_SED": script}, status=1)
    assert message in result.stdout + result.stderr
