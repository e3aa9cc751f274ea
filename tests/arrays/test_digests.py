"""Every array call and operation gives the recorded bits, on OpenCL and on the CPU back ends."""

import re

from helpers.shell import LASTBIT


def test_every_digest(shell):
    run = shell.run(LASTBIT, "verify", timeout=1800)
    assert run.stderr == ""  # where a driver's compiler would print its warnings
    output = run.stdout
    assert re.search(r"^checking .* gemm trsm potrf .*attention", output)
    for backend in ("scalar", "opencl"):
        assert re.search(rf"^{backend} +(\d{{3,}}) of \1 digests match the records$", output, re.M)
