"""The array calls and a user's kernels, on the emulated GPU."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers.emulator import BACKWARDS, DRIVER, FUNCTIONS, NVRTC_FLAGS, PTX, needs_emulator
from helpers.shell import BUILD, ROOT

pytestmark = needs_emulator


@pytest.mark.parametrize("name", ["both_sides", "classes"])
def test_a_users_kernels(shell, name):
    shell.run(PTX / f"cuda_{name}")


def test_the_array_calls_give_the_cpus_bytes_and_the_recorded_digests(shell):
    names = [f.symbol for f in FUNCTIONS]
    printed = shell.run(PTX / "cuda_arrays", "table", *names, timeout=3000).stdout
    assert f"\n{len(names) + 1} passed" in printed
    shell.run(PTX / "cuda_digests", *names, env=BACKWARDS, timeout=3000)


def test_a_users_kernel_gives_the_recorded_digests_under_fast_math(shell):
    def verify(name):
        words = f"verify {name} --backend cuda --threads 1 --flags"
        return shell.lastbit(words, f"--use_fast_math {NVRTC_FLAGS}", env=DRIVER)

    known = re.findall(r"^  (\w+) ", shell.lastbit("info").partition("functions")[2], re.M)
    with ThreadPoolExecutor(2) as pool:
        printed = list(pool.map(verify, sorted({f.name for f in FUNCTIONS}.intersection(known))))
    assert len(printed) > 3
    assert all("digests match the records\n" in text for text in printed)


def test_kept_results_are_judged_later(shell):
    """The second takes the absolute value for a square root."""
    keep = [BUILD / "cuda_kept_results", "keep", "kept", ROOT / "bench/cuda_math.cu", "sqrt"]
    shell.run(*keep, "f64", "sqrt", NVRTC_FLAGS, env=DRIVER)
    shell.run(*keep, "f32", "fabsf", NVRTC_FLAGS, env=DRIVER)
    judge = [BUILD / "cuda_kept_results", "judge", "kept"]
    right, wrong = map(float, re.findall(r"^=> .*: (\S+) ulp", shell.run(*judge).stdout, re.M))
    assert 0.49 < right <= 0.5 < 1e6 < wrong
    shell.write("kept", (shell.folder / "kept").read_bytes()[:-1])
    assert "cut short" in shell.run(*judge, status=2).stderr
