"""Every array call gives the recorded bits, on OpenCL and on each CPU back end that runs here."""

import re


def test_every_digest(shell):
    output = shell.lastbit("verify", timeout=1800)
    for backend in ("scalar", "opencl"):
        assert re.search(rf"^{backend} +(\d{{3,}}) of \1 digests match the records$", output, re.M)
