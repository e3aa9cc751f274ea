#!/bin/sh
# Installs the system packages that are missing, on Debian or Ubuntu; elsewhere it lists them.
# usage: packages.sh run|test|ci|cross|lapack|prove
set -eu

packages="gcc libc6-dev make cmake ninja-build python3 pkg-config libmpfr-dev libmpc-dev libflint-dev
    libjansson-dev libcairo2-dev fonts-dejavu-core ocl-icd-opencl-dev pocl-opencl-icd"
[ "$1" = run ] || packages="$packages g++ clang libcmocka-dev qemu-user libblas-test liblapack3
    libopenblas0-pthread libblis4-pthread oclgrind libomp-dev libopenmpi-dev openmpi-bin
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross git dpkg-dev file python3-dev python3-venv
    gfortran gfortran-aarch64-linux-gnu gappa sollya"
[ "$1" != ci ] || packages="$packages clang-format clang-tidy"
[ "$1" != cross ] || packages="$packages gcc-mingw-w64-x86-64-posix wine wine64 lld wasi-libc
    libclang-rt-dev-wasm32 nodejs"
[ "$1" != lapack ] || packages="$packages r-base-core"
[ "$1" != prove ] || packages="gcc python3 python3-venv gappa sollya"

if ! command -v apt-get >/dev/null; then
    echo "lastbit needs the equivalents of these Debian packages, with FLINT 3 or Arb:" $packages
    exit 0
fi

install_missing() {
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing"
    [ "$(id -u)" = 0 ] && as_root= || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

install_missing $packages
[ "$1" != prove ] || exit 0
# Arb is a package of its own before FLINT 3.
[ -e /usr/include/flint/acb.h ] || install_missing libflint-arb-dev
# CPython's own tests are in a package that is named for the system's version.
[ "$1" = run ] || install_missing "libpython$(/usr/bin/python3 -V | grep -o '3\.[0-9]*' | head -1)-testsuite"
