"""Faults that are planted where errors add up, in slivers too thin for chance to find."""

import pytest

# The system's function, but 1000 ulp off or more where the condition holds.
PLANTED = """
#define _GNU_SOURCE
#include <math.h>
#include <string.h>
static int just_under(double x, double end) { return x < end && x > end * (1 - 0x1p-24); }
static int one_in_two_to(int n, double x) {
    unsigned long long bits;
    memcpy(&bits, &x, sizeof bits);
    bits *= 0x9e3779b97f4a7c15;
    return bits && (bits ^ bits >> 32) * 0xd6e8feb86659fd93 >> (64 - n) == 0;
}
double mine(double x) { double y = %s(x); return %s ? y * (1 + 0x1p-42) : y; }
"""
RUN = "--library mine.so --symbol mine --no-store --threads 1"


def plant(shell, name, condition):
    shell.write("mine.c", PLANTED % (name, condition))
    shell.run("cc", "-O1", "-shared", "-fPIC", "-o", "mine.so", "mine.c", "-lm")


@pytest.mark.parametrize(
    "name, condition",
    [
        ("sinh", "y > 1 && y < 1e300 && just_under(y, ldexp(2, ilogb(y)))"),
        ("exp10", "x > 1 && x < 9 && just_under(fabs(remainder(x, log10(2))), log10(2) / 2)"),
        ("exp", "fabs(x) < 600 && just_under(fabs(remainder(x, M_LN2 / 32)), M_LN2 / 64)"),
        ("log", "x > 1 && x < 8 && just_under(x, (2 * floor(x * 16) + 1) / 32)"),
    ],
    ids=["a result under 2^k", "the end of an interval", "a row of exp", "a row of log"],
)
def test_the_search_aims_at(shell, name, condition):
    plant(shell, name, condition)
    assert shell.json(f"ulp {name} f64 {RUN} --evaluations 120000 --no-sweeps")["max_ulp"] > 999


def test_sweeps_find_one_input_in_a_million_and_stay_in_the_range(shell):
    plant(shell, "sin", "one_in_two_to(20, x) || x < 1 || x > 3")
    run = f"ulp sin f64 {RUN} --range 1 3 --evaluations 100000"
    found = shell.json(run)
    assert found["max_ulp"] > 999
    assert 1 <= float.fromhex(found["worst_input"][0]) <= 3
    assert found["swept"] > 50 * found["evaluations"] == 5000000
    without = shell.json(run, "--no-sweeps")
    assert (without["swept"], without["max_ulp"] < 1) == (0, True)


def test_a_crash_in_a_sweep_is_reported_with_its_input(shell):
    plant(shell, "sin", "one_in_two_to(20, x) && (__builtin_trap(), 1)")
    env = {"ASAN_OPTIONS": "handle_sigill=0:detect_leaks=0"}
    found = shell.json(f"ulp sin f64 {RUN} --range 1 3 --evaluations 100000", status=1, env=env)
    assert found["evaluations"] >= 65536
    (x,) = found["subject_failure"]["input"]
    shell.lastbit(f"eval sin f64 {x} --library mine.so --symbol mine", status=1, env=env)
