"""Every array call of the OpenCL library gives the recorded bits."""

import re


def test_every_digest(shell):
    output = shell.lastbit("verify --backend opencl", timeout=1800)
    assert re.fullmatch(r"opencl +(\d{3,}) of \1 digests match the records\n", output)
