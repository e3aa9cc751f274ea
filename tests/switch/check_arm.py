"""The switch on AArch64, with Debian's Python and PyPI's wheels under QEMU."""

import sys
import sysconfig
from importlib.metadata import version

import pytest

from helpers.shell import BUILD, ROOT, Shell
from helpers.switch import PACKAGES, PROGRAMS, pinned

BUILT = BUILD / "switch-arm"
SYSTEM, SITE = BUILT / "system", BUILT / "site"


def unpack_python(shell):
    """With a state of its own, so that apt changes nothing on this machine."""
    for folder in ("apt/lists/partial", "apt/archives/partial"):
        (BUILT / folder).mkdir(parents=True, exist_ok=True)
    shell.write("apt/status", "")
    places = [f"Dir::{name}={BUILT}/apt" for name in ("State", "Cache")]
    places += [f"Dir::State::status={BUILT}/apt/status", "APT::Architecture=arm64"]
    apt = ["apt-get", "-qq", *(f"-o{each}" for each in [*places, "APT::Architectures=arm64"])]
    shell.run(*apt, "update")
    shell.run(
        *apt, "install", "--download-only", "--no-install-recommends", "python3", "libstdc++6"
    )
    for package in BUILT.glob("apt/archives/*.deb"):
        shell.run("dpkg-deb", "--extract", package, SYSTEM)


@pytest.fixture(scope="module")
def shell():
    BUILT.mkdir(exist_ok=True)
    shell = Shell(BUILT)
    if not SITE.exists():
        unpack_python(shell)
        platforms = [f"--platform=manylinux{kind}_aarch64" for kind in ("_2_28", "2014")]
        wheels = ["--only-binary=:all:", *(f"{name}=={version(name)}" for name in PACKAGES)]
        shell.run(sys.executable, "-m", "pip", "install", "--target", SITE, *platforms, *wheels)
    if not list(SYSTEM.glob(f"usr/bin/python3.{sys.version_info.minor}")):
        pytest.skip("the module is compiled with this Python's headers, and Debian's is another")

    options = [f"-DLASTBIT_{part}=OFF" for part in ("COMMAND", "OPENCL", "CUDA", "LAPACK_OPTIMISE")]
    options += ["-DLASTBIT_PYTHON=ON", f"-DPython3_EXECUTABLE={sys.executable}"]
    options += [f"-DPython3_INCLUDE_DIR={sysconfig.get_path('include')}"]
    options += [f"-DPython3_NumPy_INCLUDE_DIR={SITE}/numpy/_core/include"]
    shell.run("cmake", "--toolchain", ROOT / "cmake/aarch64.cmake", *options, ROOT)
    targets = ("_core", "lastbit_switch", "lastbit_lapack")
    shell.run("cmake", "--build", ".", "--target", *targets, timeout=3600)
    return shell


def lines_of(shell, *program):
    """QEMU cannot follow an exec, so the library is preloaded here and not by the launcher."""
    preload = f"LD_PRELOAD={BUILT}/package/lastbit/liblastbit_switch.so"
    command = ["qemu-aarch64", "-L", SYSTEM, "-E", preload, SYSTEM / "usr/bin/python3"]
    settings = {"PYTHONPATH": f"{BUILT}/package:{SITE}", "PYTHONPYCACHEPREFIX": f"{BUILT}/pycache"}
    return shell.run(*command, *program, env=settings, timeout=3600).stdout.splitlines()


def test_every_loop_has_the_bits_of_x86(shell):
    assert lines_of(shell, PROGRAMS / "every_loop.py", "portable") == pinned("every_loop")


def test_numpys_steps_have_the_bits_of_x86(shell):
    found = lines_of(shell, PROGRAMS / "analysis.py")
    differing = [line.split()[0] for line in found if line not in pinned("analysis")]
    print(f"\n{len(differing)} of {len(found)} steps have other bits on Arm:", *differing)
    assert len(found) == len(pinned("analysis"))
    assert not [name for name in differing if name.startswith("numpy_")]
