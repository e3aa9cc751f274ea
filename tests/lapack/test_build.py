"""What the build of LAPACK says and does when it lacks something."""

import re
import sys

import pytest

from helpers.shell import ROOT

TOOL = [sys.executable, "-B", ROOT / "tools/lapack.py", "."]
UNSET = {"LASTBIT_LAPACK_ARCHIVE": "", "LASTBIT_LAPACK_CACHE": ""}

# The tool, on a machine where neither place answers.
OFFLINE = f"""
import sys, urllib.error, urllib.request
def refuse(*arguments, **options):
    raise urllib.error.URLError("no network")
urllib.request.urlopen = refuse
sys.path.insert(0, {str(ROOT / "tools")!r})
import lapack, netlib.archive
netlib.archive.from_debian = refuse
lapack.main()
"""


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ([*TOOL, "--gfortran", "gfortran-0"], "gfortran-0 is not installed"),
        ([*TOOL, "--processor", "vax"], "gfortran compiles for"),
        ([sys.executable, "-B", "-c", OFFLINE, "."], "LASTBIT_LAPACK_ARCHIVE"),
    ],
    ids=["compiler", "processor", "source"],
)
def test_what_is_missing_is_named(shell, command, cause):
    assert cause in shell.run(*command, env=UNSET, status=1).stderr
    shell.write("LICENSE.lapack", "of an earlier build")
    said = shell.run(*command, "--otherwise", shell.write("empty.o", "empty"), env=UNSET).stdout
    assert "has no LAPACK but potrf" in said
    assert cause in said
    assert (shell.folder / "lapack.o").read_text() == "empty"
    assert not (shell.folder / "LICENSE.lapack").exists()


@pytest.mark.parametrize(("name", "cause"), [("other.tar.gz", "SHA-256"), ("absent", "not a file")])
def test_a_wrong_archive_is_an_error(shell, name, cause):
    given = UNSET | {"LASTBIT_LAPACK_ARCHIVE": name}
    options = ["--otherwise", shell.write("other.tar.gz", "another version")]
    assert cause in shell.run(*TOOL, *options, env=given, status=1).stderr


def test_the_distribution_has_the_projects_version():
    version = re.search(r"lastbit VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert f'\nversion = "{version}"\n' in (ROOT / "lapack/pyproject.toml").read_text()
