"""Each instruction of the emulator, on cases that are worked out from the PTX manual.

Where there is a card, it must give the same answers.
"""

import ctypes
import re
import struct
import sys

import pytest

from helpers.emulator import PTX, needs_emulator, output_of
from helpers.shell import ROOT

sys.path.insert(0, str(ROOT / "tests/ptx"))
import instructions

# The instructions, and the bits that they leave in %r, %d, %h or %p, whichever is written last. The
# 32 threads all run them, and this is thread 5's result. %t is the thread's number.
CASES = """
add.s32 %r, 0x7fffffff, 1                                         | 80000000
sub.s64 %d, 1, 2                                                  | ffffffffffffffff
neg.s16 %h, 1                                                     | ffff
abs.s32 %r, -5                                                    | 5
mul.lo.s32 %r, 65537, 65537                                       | 20001
mul.hi.s64 %d, -1, 2                                              | ffffffffffffffff
mul.hi.u32 %r, 0xffffffff, 0xffffffff                             | fffffffe
mul.wide.s32 %d, -2, 0x40000001                                   | ffffffff7ffffffe
mul.wide.u16 %r, 0xffff, 0xffff                                   | fffe0001
mad.lo.s32 %r, -3, 4, 5                                           | fffffff9
div.s32 %r, -7, 2                                                 | fffffffd
div.u64 %d, 0xffffffffffffffff, 2                                 | 7fffffffffffffff
rem.s64 %d, -7, 2                                                 | ffffffffffffffff
min.s32 %r, -1, 1                                                 | ffffffff
max.u32 %r, 0xffffffff, 1                                         | ffffffff
and.b32 %r, 12, 10                                                | 8
or.b64 %d, 12, 10                                                 | e
xor.b16 %h, 12, 10                                                | 6
not.b32 %r, 1                                                     | fffffffe
setp.eq.s32 %p, %t, 5; not.pred %p, %p                            | 0
shl.b32 %r, 3, 31                                                 | 80000000
add.s32 %r, %t, 64; shl.b64 %d, 1, %r                             | 0
add.s32 %r, %t, 32; shr.s32 %r, -8, %r                            | ffffffff
shr.u32 %r, 0xfffffff8, 1                                         | 7ffffffc
bfi.b64 %d, 0x1ab, 0xffffffff, 8, 8                               | ffffabff
prmt.b32 %r, 0x33221180, 0x77665544, 0x8470                       | ff447780
add.s32 %r, %t, 1; shfl.sync.idx.b32 %r, %r, 41, 31, -1           | a
setp.eq.s32 %p, %t, 31; vote.sync.any.pred %p, %p, -1             | 1
setp.eq.s32 %p, %t, 32; vote.sync.any.pred %p, %p, -1             | 0
add.f32 %r, 0f3f800000, 0f40000000                                | 40400000
mul.f64 %d, 0d4000000000000000, 0d4008000000000000                | 4018000000000000
mov.b16 %h, 0x3f80; mov.b16 %g, 0x3b80; add.bf16 %h, %h, %g       | 3f80
mov.b16 %h, 0x3c01; mov.b16 %g, 0x1000; add.f16 %h, %h, %g        | 3c02
add.rn.f32 %r, 0f3f800001, 0f33800000                             | 3f800002
mov.b32 %r, %t; sub.rn.f32 %r, %r, 0f00000001                     | 4
or.b32 %r, %t, 0xffc00000; mul.rn.f32 %r, %r, 0f3f800000          | 7fffffff
div.rn.f32 %r, 0f3f800000, 0f40400000                             | 3eaaaaab
fma.rn.f32 %r, 0f3f800001, 0f3f800001, 0fbf800002                 | 28800000
fma.rn.f64 %d, 0d3ff0000000000001, 0d3ff0000000000001, 0dbff0000000000002 | 3970000000000000
sqrt.rn.f64 %d, 0d4000000000000000                                | 3ff6a09e667f3bcd
neg.f32 %r, 0f00000000                                            | 80000000
abs.f64 %d, 0d8000000000000001                                    | 1
setp.eq.f32 %p, 0f80000000, 0f00000000                            | 1
setp.ne.f32 %p, 0f7fc00000, 0f00000000                            | 0
setp.neu.f32 %p, 0f7fc00000, 0f7fc00000                           | 1
setp.lt.u32 %p, 0xffffffff, 1                                     | 0
setp.le.s16 %p, -1, -1                                            | 1
setp.gt.s64 %p, 1, -1                                             | 1
setp.ge.f32 %p, 0f7fc00000, 0f00000000                            | 0
setp.leu.f32 %p, 0f7fc00000, 0f00000000                           | 1
setp.geu.f32 %p, 0f00000000, 0f00000001                           | 0
setp.num.f32 %p, 0f7f800000, 0f00000000                           | 1
setp.nan.f64 %p, 0d0000000000000000, 0d7ff8000000000000           | 1
setp.eq.s32 %p, %t, 5; selp.b32 %r, 7, 9, %p                      | 7
mov.b32 %r, 1; mov.b64 %d, {%r, %t}                               | 500000001
mov.b32 %r, 0x12345678; mov.b32 {%g, %h}, %r                      | 1234
mov.b16 %h, 0x8000; cvt.s32.s16 %r, %h                            | ffff8000
cvt.rn.f32.s32 %r, 16777217                                       | 4b800000
cvt.rn.f32.f64 %r, 0d36a8000000000000                             | 2
cvt.f64.f32 %d, 0f00000001                                        | 36a0000000000000
cvt.rn.bf16.f32 %h, 0f3f818000                                    | 3f82
cvt.rn.f16.f32 %h, 0f477ff000                                     | 7c00
mov.b16 %h, 1; cvt.f32.f16 %r, %h                                 | 33800000
cvt.rzi.s32.f32 %r, 0fbfe00000                                    | ffffffff
cvt.rzi.u32.f32 %r, 0fbfe00000                                    | 0
cvt.rzi.s32.f32 %r, 0f7f800000                                    | 7fffffff
mov.b32 %r, 1; setp.eq.s32 %p, %t, 5; @%p bra over; mov.b32 %r, 2; over: @!%p mov.b32 %r, 3 | 1
st.local.v2.u32 [own], {%t, 0x80}; ld.local.s8 %r, [own+4]        | ffffff80
mov.u64 %d, own; cvta.local.u64 %d, %d; st.u32 [%d], %t; \
    cvta.to.local.u64 %d, %d; ld.local.u32 %r, [%d] | 5
cvta.global.u64 %d, table; cvta.to.global.u64 %d, %d; ld.global.nc.u32 %r, [%d+4] | 2a
mov.u32 %r, common; mad.lo.s32 %r, %t, 4, %r; st.shared.u32 [%r], %t; \
    bar.sync 0; ld.shared.u32 %r, [common+28] | 7
bar.sync 0; cvta.shared.u64 %d, common; atom.add.u32 %r, [%d+4], %t; \
    bar.sync 0; cvta.to.shared.u64 %d, %d; ld.shared.u32 %r, [%d+4] | 1f1
atom.shared.or.b32 %r, [common+8], %t; bar.sync 0; ld.shared.u32 %r, [common+8] | 1f
bar.sync 0; atom.shared.exch.b32 %r, [common+8], 32; bar.sync 0; ld.shared.u32 %r, [common+8] | 20
mov.u32 %r, room; mad.lo.s32 %r, %t, 4, %r; st.shared.u32 [%r], %t; bar.sync 0; \
    ld.shared.u32 %r, [room+124] | 1f
mov.u32 %r, %nctaid.y                                             | 1
"""
ROWS = [[part.strip() for part in line.split("|")] for line in CASES.strip().splitlines()]
KEPT = {
    "r": "cvt.u64.u32 %d, %r;",
    "h": "cvt.u64.u16 %d, %h;",
    "p": "selp.u64 %d, 1, 0, %p;",
    "d": "",
}
MODULE = """.version 8.0
.target sm_90
.address_size 64
.global .align 4 .u32 table[2] = {{1, 42}};
.extern .shared .align 16 .b8 room[];
.visible .entry cases(.param .u64 results)
{{
    .reg .b64 %d, %out;
    .reg .b32 %r, %t;
    .reg .b16 %h, %g;
    .reg .pred %p, %mine;
    .local .align 8 .b8 own[8];
    .shared .align 4 .b8 common[128];
    ld.param.u64 %out, [results];
    mov.u32 %t, %tid.x;
    setp.eq.s32 %mine, %t, 5;
{}
    ret;
}}
"""


def results_on(driver):
    body = ""
    for i, (text, _) in enumerate(ROWS):
        written = re.findall(r"(?:\w|,) %([rdhp])[,}]", text.rpartition(";")[2])[0]
        body += f"{text}; {KEPT[written]} @%mine st.global.u64 [%out+{8 * i}], %d;\n"
    found = output_of(driver, MODULE.format(body), "cases", (1, 1, 1), 32, 128, 8 * len(ROWS))
    return [
        [text, f"{x:x}"]
        for (text, _), (x,) in zip(ROWS, struct.iter_unpack("Q", found), strict=True)
    ]


@needs_emulator
def test_on_the_emulator():
    assert results_on(ctypes.CDLL(str(PTX / "libptx.so"))) == ROWS


def test_on_a_card():
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        pytest.skip("there is no NVIDIA driver")
    if driver.cuInit(0):
        pytest.skip("there is no NVIDIA GPU")
    assert results_on(driver) == ROWS


def test_every_instruction_has_a_case():
    tried = set()
    for words in (opcode.split(".") for opcode in re.findall(r"\b[a-z]+(?:\.\w+)+", CASES)):
        name = ".".join(word for word in words if not instructions.TYPE.fullmatch(word))
        tried |= {name, (name, instructions.is_float(words[-1]))}
    assert {(name, False) for name in instructions.OF_INTEGERS} <= tried
    assert {(name, True) for name in instructions.OF_FLOATS} <= tried
    assert {*instructions.TESTS, *instructions.OF_BITS} <= tried


@pytest.mark.parametrize(
    "text",
    [
        "add.rz.f32 %f1, %f2, %f3",
        "fma.rn.ftz.f32 %f1, %f2, %f3, %f4",
        "cvt.rn.sat.f32.f64 %f1, %fd1",
        "ld.acquire.gpu.u32 %r1, [%rd1]",
        "atom.global.add.f32 %f1, [%rd1], %f2",
        "bar.sync 1",
        "trap",
    ],
)
def test_any_other_is_an_error(text):
    with pytest.raises((KeyError, ValueError)):
        instructions.instruction(text)
