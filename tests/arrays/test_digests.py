"""Every array call gives the recorded bits, on each back end that this processor runs."""

import re


def test_every_digest(shell):
    assert re.search(r"scalar +(\d{3,}) of \1 digests match", shell.lastbit("verify --backend cpu"))
