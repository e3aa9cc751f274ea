"""The words of src/device/kernel_language.h mean the same in OpenCL and in CUDA."""

import ctypes
import re

import numpy as np
import pyopencl

from helpers.emulator import PTX, needs_emulator, output_of
from helpers.shell import ROOT

GRID, THREADS = (2, 3, 4), 64
SOURCE = (
    (ROOT / "src/device/kernel_language.h").read_text().replace("#pragma once", "")
    + """
typedef long lb_i64;
typedef struct { int own, group; } pair;

LB_KERNEL_WITH(64, 2, words)(LB_GLOBAL int *out LB_ROOM_PARAMETER)
{
    LB_SHARED pair pairs[64];
    LB_SHARED int flags[64];
    LB_ROOM(int, room);
    const int t = LB_THREAD, group = (int)(LB_GROUP + 2 * (LB_GROUP_Y + 3 * LB_GROUP_Z));
    pair x = {t, group};
    LB_SHUFFLE(x, (5 * t + 1) % LB_WARP, pairs);
    int flag = t == 3 * group;
    LB_VOTE(flag, flags);
    room[t] = t * t;
    LB_BARRIER;
    out += 4 * (64 * group + t);
    out[0] = x.own, out[1] = x.group, out[2] = flag, out[3] = room[63 - t];
}
"""
)
RIGHT = [
    [t // 32 * 32 + (5 * t + 1) % 32, group, int(3 * group // 32 == t // 32), (63 - t) ** 2]
    for group in range(24)
    for t in range(THREADS)
]


def test_in_opencl():
    context = pyopencl.create_some_context(interactive=False)
    queue, found = pyopencl.CommandQueue(context), np.empty_like(RIGHT, np.int32)
    out = pyopencl.Buffer(context, pyopencl.mem_flags.WRITE_ONLY, found.nbytes)
    kernel = pyopencl.Program(context, SOURCE).build(["-DLB_OPENCL"], cache_dir=False).words
    items = (GRID[0] * THREADS, *GRID[1:])
    kernel(queue, items, (THREADS, 1, 1), out, pyopencl.LocalMemory(4 * THREADS))
    pyopencl.enqueue_copy(queue, found, out)
    assert found.tolist() == RIGHT


@needs_emulator
def test_in_cuda(shell):
    source = shell.write("words.cu", f"{SOURCE}\nvoid *used = (void *)words;\n")
    shell.run("nvcc", "-ptx", source)
    ptx, driver = (shell.folder / "words.ptx").read_text(), ctypes.CDLL(str(PTX / "libptx.so"))
    (name,) = re.findall(r"\.entry (\w+)", ptx)
    found = output_of(driver, ptx, name, GRID, THREADS, 4 * THREADS, 16 * len(RIGHT))
    assert np.frombuffer(found, np.int32).reshape(-1, 4).tolist() == RIGHT
