"""The same bits on Windows and WebAssembly. `make cross-check` runs these."""

import os

import pytest

from helpers.digests import check_digests
from helpers.pricers import C_PRICER, PRICE
from helpers.shell import ROOT, package_flags

pytestmark = pytest.mark.skipif(
    "LASTBIT_CROSS_CHECK" not in os.environ, reason="run make cross-check"
)

RUN_WASI = """const { WASI } = require("node:wasi");
const wasi = new WASI({ version: "preview1", args: process.argv.slice(2), returnOnExit: false });
const code = require("node:fs").readFileSync(process.argv[2]);
WebAssembly.instantiate(code, { wasi_snapshot_preview1: wasi.wasiImport })
    .then(({ instance }) => wasi.start(instance));
"""


def install(shell, toolchain):
    """Returns the build folder, and the flags for a program that uses the C library's names."""
    options = [
        "--toolchain",
        ROOT / f"cmake/{toolchain}.cmake",
        "--install-prefix",
        shell.folder / "prefix",
    ]
    options += [
        "-DLASTBIT_WERROR=ON",
        "-DLASTBIT_DIGESTS=ON",
        "-DLASTBIT_BATCH=0",
        "-DLASTBIT_CUDA=OFF",
        "-DCMAKE_INSTALL_LIBDIR=lib",
    ]
    built = shell.build(ROOT, *options, targets=["short_digests", "install"])
    *flags, _ = package_flags(shell, shell.folder / "prefix/lib/library", "lastbit-m")
    return built, flags


def test_windows(shell):
    built, flags = install(shell, "mingw")
    compiler = "x86_64-w64-mingw32-gcc-posix"
    runtime = [
        shell.run(compiler, f"-print-file-name={name}.dll").stdout
        for name in ("libwinpthread-1", "libgcc_s_seh-1")
    ]
    folders = [str(shell.folder / "prefix/bin"), *map(os.path.dirname, runtime)]
    wine = {
        "WINEPREFIX": str(shell.folder / "wine"),
        "WINEDEBUG": "-all",
        "WINEPATH": ";".join(folders),
    }
    check_digests(
        shell.run("wine", built / "short_digests.exe", env=wine | {"LASTBIT_THREADS": "2"}),
        "scalar",
    )
    for level in ("-O0", "-O3"):
        shell.run(compiler, level, C_PRICER, *flags, "-o", "pricer.exe")
        assert shell.run("wine", "pricer.exe", env=wine).stdout == PRICE


def test_webassembly(shell):
    built, flags = install(shell, "wasi")
    node = [
        "node",
        "--no-warnings",
        "--experimental-wasi-unstable-preview1",
        shell.write("run.js", RUN_WASI),
    ]
    check_digests(shell.run(*node, built / "short_digests"), "scalar")
    for level in ("-O0", "-O3"):
        shell.run("clang", "--target=wasm32-wasi", level, C_PRICER, *flags, "-o", "pricer.wasm")
        assert shell.run(*node, "pricer.wasm").stdout == PRICE
