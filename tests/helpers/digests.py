"""Compares the output of tests/packaging/short_digests.c with that of the main build."""

import functools
import subprocess

from helpers.shell import BUILD

DIGESTS = BUILD / "short_digests"


@functools.cache
def expected():
    """This build's, whose long digests are checked against the records."""
    return subprocess.run([DIGESTS], capture_output=True, text=True, check=True).stdout.splitlines()


def check_digests(result, backends):
    assert backends in result.stderr
    assert len(expected()) > 290
    assert result.stdout.splitlines() == expected()
