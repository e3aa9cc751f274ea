"""The one version of reference LAPACK, and where to get it."""

import hashlib
import os
import shutil
import subprocess
import tempfile
import urllib.request
from http.client import HTTPException
from pathlib import Path

VERSION = "3.12.1"
SHA256 = "2ca6407a001a474d4d4d35f3a61550156050c48016d949f0da0529c0aa052422"
URL = f"https://github.com/Reference-LAPACK/lapack/archive/refs/tags/v{VERSION}.tar.gz"
DEBIAN_SUITE = "trixie"  # whose source package has the very same archive


class Missing(Exception):
    """Something that the build needs is not on this machine."""


def is_pinned(archive: Path) -> bool:
    return archive.is_file() and hashlib.sha256(archive.read_bytes()).hexdigest() == SHA256


def from_upstream(folder: Path) -> Path:
    with urllib.request.urlopen(URL, timeout=20) as response:
        (folder / "archive").write_bytes(response.read())
    return folder / "archive"


def from_debian(folder: Path) -> Path:
    """Asks the system's mirror. apt gets lists and a cache of its own, so that the system's stay as
    they are. An older system may lack the suite's key, and the checksum vouches for the result."""

    def apt_get(*words: str) -> str:
        command = ["apt-get", "-qq", *words]
        return subprocess.check_output(command, cwd=folder, stderr=subprocess.DEVNULL, text=True)

    mirrors = apt_get("indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    if not mirrors:
        raise OSError("apt knows no mirror of Debian")
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "sources.list").write_text(
        f"deb-src [trusted=yes] {mirrors[0]} {DEBIAN_SUITE} main\n"
    )
    places = {
        "Etc::SourceList": folder / "sources.list",
        "Etc::SourceParts": os.devnull,
        "State::Lists": folder / "lists",
        "Cache": folder,
    }
    private = [f"-oDir::{name}={path}" for name, path in places.items()]
    apt_get(*private, "update")
    apt_get(*private, "source", "--download-only", "--tar-only", "lapack")
    return folder / f"lapack_{VERSION}.orig.tar.gz"


def obtain(cache: Path) -> Path:
    """The archive that the user has given, or the one in the cache, which is fetched if need be."""
    if name := os.environ.get("LASTBIT_LAPACK_ARCHIVE"):
        given = Path(name).expanduser()
        if not is_pinned(given):
            fault = f"has not the SHA-256 {SHA256}" if given.is_file() else "is not a file"
            raise SystemExit(f"lastbit: {given} {fault}. It should be a copy of {URL}")
        return given
    kept = cache / f"lapack-{VERSION}.tar.gz"
    if is_pinned(kept):
        return kept
    failures = []
    for place, fetch in (("Debian's source package", from_debian), (URL, from_upstream)):
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            try:
                fetched = fetch(Path(folder))
            except (OSError, HTTPException, subprocess.CalledProcessError) as error:
                failures.append(f"  {place}: {error}\n")
                continue
            if is_pinned(fetched):
                return Path(shutil.move(fetched, kept))
            failures.append(f"  {place}: its checksum is wrong\n")
    raise Missing(
        f"its source could not be fetched:\n{''.join(failures)}"
        "Set LASTBIT_LAPACK_ARCHIVE in the environment to a copy of the second."
    )
