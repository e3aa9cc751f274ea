"""A routine does the same under each of its names, and refuses the same arguments."""

import ctypes
import itertools
import mmap
import random
import struct
import sys

import pytest

from helpers.shell import BUILD, ROOT, exports_of

sys.path.insert(0, str(ROOT / "tools"))
from generator.blas import level1, level2, level3

PATH = BUILD / "liblastbit_blas.so"
OURS = ctypes.CDLL(PATH)
FORMS = [form for level in (level1, level2, level3) for r in level.ROUTINES for form in r.forms()]
OPTIONS = {"layout": (102, None), "side": (142, b"r"), "uplo": (122, b"L"), "diag": (131, b"n")}
OPTIONS |= dict.fromkeys(("trans", "transa", "transb"), (111, b"N"))
INTEGERS = {"m": 5, "n": 4, "k": 3, "kl": 1, "ku": 2, "incx": 2, "incy": -1}
INTEGERS |= {"lda": 6, "ldb": 7, "ldc": 8}
NAMES = ("{}_", "{}_64_", "cblas_{}", "cblas_{}64_", "cblas_{}_64")


class Pair32(ctypes.Structure):
    _fields_ = (("re", ctypes.c_float), ("im", ctypes.c_float))


class Pair64(ctypes.Structure):
    _fields_ = (("re", ctypes.c_double), ("im", ctypes.c_double))


RESULTS = {"float": ctypes.c_float, "double": ctypes.c_double, "lb_cf32": Pair32, "lb_cf64": Pair64}


def symbol_of(form, pattern):
    is_sub = pattern.startswith("cblas") and form.result.startswith("lb_")
    return pattern.format(form.name + "_sub" * is_sub)


def call(form, pattern, **changes):
    """The bytes of the arrays before and after a call, and its result."""
    is_c, integer = pattern.startswith("cblas"), ctypes.c_int64 if "64" in pattern else ctypes.c_int
    real, source = RESULTS[form.real.c], random.Random(1)
    arguments, arrays = [], []
    for p in form.parameters:
        if p.is_option:
            number, letter = changes.get(p.name, OPTIONS[p.name])
            arguments += [number] if is_c else [letter] * (p.name != "layout")
        elif p.is_integer:
            value = integer(changes.get(p.name, INTEGERS[p.name]))
            arguments += [value if is_c else ctypes.byref(value)]
        else:
            arrays += [(real * 80)(*(source.uniform(0.5, 1) for _ in range(80)))]
            is_value = is_c and p.is_number and p.type.parts == 1
            arguments += [changes.get(p.name, real(arrays[-1][0]) if is_value else arrays[-1])]
    before, function = [bytes(a) for a in arrays], OURS[symbol_of(form, pattern)]
    out = RESULTS.get(form.result, ctypes.c_size_t if is_c else integer)
    if "sub" in function.__name__:
        function(*arguments, ctypes.byref(result := out()))
    else:
        function.restype = None if form.result == "void" else out
        result = function(*arguments)
    result = result.value if hasattr(result, "value") else result
    result = bytes(result) if isinstance(result, ctypes.Structure) else result
    return before, [bytes(a) for a in arrays], result + is_c if isinstance(result, int) else result


def names_of(form):
    return NAMES + ("{}sub_", "{}sub_64_") * (form.result != "void")


def test_every_name_gives_the_same_bytes(capfd):
    for form in FORMS:
        before, after, result = first = call(form, NAMES[0])
        assert result or after != before, form.name
        for pattern in names_of(form):
            assert call(form, pattern) == first, symbol_of(form, pattern)
    assert capfd.readouterr().err == ""


def test_nothing_else_is_exported(shell):
    others = {"lsame_", "lsame_64_", "xerbla_array_", "xerbla_array_64_"}
    others |= {"RowMajorStrg", "CBLAS_CallFromC"}
    routines = {symbol_of(form, pattern) for form in FORMS for pattern in names_of(form)}
    assert exports_of(shell, PATH) == routines | others


def bad_value(p, pattern):
    """Cut to 32 bits, a size of a 64-bit form would be a good one."""
    if p.is_option:
        return (0, b"?")
    if p.is_integer and not p.name.startswith(("ld", "inc")):
        return 1 - 2**32 if "64" in pattern else -1
    return None if p.access else 0 if p.name.startswith("inc") else 2


def test_a_bad_argument_is_reported_and_changes_nothing(capfd):
    for form, pattern in itertools.product((f for f in FORMS if f.is_checked), NAMES[:4]):
        is_c = pattern.startswith("cblas")
        for place, p in enumerate(form.parameters):
            if p.is_number or (p.name == "layout" and not is_c):
                continue
            before, after, _ = call(form, pattern, **{p.name: bad_value(p, pattern)})
            name = f"cblas_{form.name}" if is_c else form.name.upper()
            assert before == after
            said = f"lastbit: argument {place + is_c} of {name} has an illegal value\n"
            assert capfd.readouterr().err == said


def test_the_64_bit_forms_take_all_of_an_increment():
    """Only the pages that are touched are ever given memory."""
    no_reserve, step = 0x4000, 2**32 + 1
    try:
        memory = mmap.mmap(-1, 4 * step + 4, mmap.MAP_PRIVATE | no_reserve)
    except OSError:
        pytest.skip("this system does not lend 16 GiB of addresses")
    memory[:4], memory[-4:] = struct.pack("f", 3), struct.pack("f", 4)
    x, two, wide = ctypes.c_float.from_buffer(memory), ctypes.c_int64(2), ctypes.c_int64(step)
    OURS.cblas_sscal64_(two, ctypes.c_float(2), ctypes.byref(x), wide)
    OURS.snrm2_64_.restype = ctypes.c_float
    assert OURS.snrm2_64_(*map(ctypes.byref, (two, x, wide))) == 10


def test_the_routines_that_have_no_type(capfd):
    pairs = [b"aA", b"ZZ", b"zZ", b"ab", b"@`"]
    assert [OURS.lsame_(pair, pair[1:]) for pair in pairs] == [1, 1, 1, 0, 0]
    OURS.xerbla_array_(b"dgesvx", ctypes.byref(ctypes.c_int(5)), ctypes.byref(ctypes.c_int(3)))
    assert capfd.readouterr().err == "lastbit: argument 3 of DGESV has an illegal value\n"
