"""What needs a process of its own: forks, small stacks, and the order of imports."""

import pytest

FORKING_POOL = """
import hashlib, multiprocessing
import numpy as np, lastbit

def digest(name):
    f = getattr(lastbit, name)
    x = np.linspace(0.01, 0.99, 2**19)
    return hashlib.sha1(np.asarray(f(*map(x.astype, f.types[0][: f.nin])))).digest()

np.seterr(all="ignore")
names = {f.__name__ for f in vars(lastbit).values() if isinstance(f, np.ufunc)}
plain = [digest(name) for name in names]
lastbit.set_threads(2)
lastbit.exp(np.ones(2**22))  # The parent has used threads before it forks.
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(digest, names).get(timeout=60) == plain
"""

SMALL_STACK = """
import concurrent.futures, itertools, threading
import numpy as np, lastbit
from ml_dtypes import bfloat16

FLOATS = [np.float16, bfloat16, np.float32, np.float64]
COMPLEX = [np.complex64, np.complex128]

def ufuncs():
    values = np.resize([0.5, 0, 1e-320, 1e-42, 1e-7, -3, 1e22, 1e300, np.inf, np.nan], 1206)
    for f in {f for f in vars(lastbit).values() if isinstance(f, np.ufunc)}:
        loops = [types[: f.nin] for types in f.types]
        loops += [[dtype if t == loops[0][0] else t for t in loops[0]] for dtype in (bfloat16, "b")]
        for types in loops:
            inputs = [values.astype(t) for t in types]
            with np.errstate(all="call", call=lambda *_: None):
                f(*inputs)
                f(*[x[::2] for x in inputs])
                f(*[x.reshape(6, -1).T[::2] for x in inputs], where=True)
    for dtype in FLOATS + COMPLEX:
        x = values.astype(dtype).reshape(6, -1)
        for method in (lastbit.power.reduce, lastbit.power.accumulate):
            method(x, axis=1)
        lastbit.power.reduceat(x, [0, 2])
        lastbit.power.outer(x[0], x[1])
        lastbit.power.at(x, [0, 0], x[1])

def casts():
    for source, to in itertools.product([*FLOATS, np.int16, np.uint64], FLOATS + COMPLEX):
        lastbit.cast(np.ones(1000, source)[::2], to)

def solves():
    shapes = [((), 300, 1), ((), 300, 70), ((), 5, 300)]
    shapes += [((70,), 7, 1), ((70,), 16, 3), ((3, 1), 40, 2)]
    for dtype, (stack, n, k), trans in itertools.product(FLOATS[2:] + COMPLEX, shapes, "NC"):
        a = np.tile(np.eye(n, dtype=dtype), (*stack, 1, 1))
        assert lastbit.solve_triangular(a, np.ones((n, k), dtype), trans).all()

threading.stack_size(65536)
with concurrent.futures.ThreadPoolExecutor(1) as thread:
    thread.submit(np.seterr, all="ignore")
    for backend, threads in (("scalar", 1), (lastbit.backend(), 1), (lastbit.backend(), 2)):
        lastbit.set_backend(backend)
        lastbit.set_threads(threads)
        thread.submit(CALLS).result()
"""

FIRST_USE_OF_BFLOAT16 = """
import pickle, sys
import numpy as np, lastbit
assert "ml_dtypes" not in sys.modules
lastbit.add.reduce(lastbit.cast(lastbit.add(np.ones(2), 1), "float16"))
assert "ml_dtypes" not in sys.modules

def ones():
    import ml_dtypes
    return np.ones(2, ml_dtypes.bfloat16)

def at(x):
    lastbit.add.at(x, [0, 0], ones() / 256)  # Each sum is a tie, which rounds back to 1.
    assert x[0] == 1
    return x

for result in [{use}]:
    assert getattr(result, "dtype", result).name == "bfloat16", result
"""


def test_a_forking_pool_gives_the_plain_calls_bits(python):
    python(FORKING_POOL)


@pytest.mark.parametrize("calls", ["ufuncs", "casts", "solves"])
def test_a_64_kib_stack(python, calls):
    python(SMALL_STACK.replace("CALLS", calls))


@pytest.mark.parametrize(
    "use",
    [
        "lastbit.exp(ones()), lastbit.add(ones(), 0.5), lastbit.hypot(1, ones())",
        "lastbit.exp(1.0, dtype='bfloat16'), lastbit.sin(1.0, signature=('bfloat16', None))",
        "lastbit.add.reduce([1.0, 2], dtype='bfloat16')",
        "lastbit.cast(1.0, 'bfloat16')",
        "lastbit.add.reduce(ones()), lastbit.power.accumulate(ones()), at(ones()),"
        "lastbit.divide.outer(ones(), ones()), lastbit.hypot.reduceat(ones(), [0]),"
        "np.ufunc.reduce(lastbit.subtract, ones()), lastbit.cast(ones(), 'bfloat16'),"
        "lastbit.sin.resolve_dtypes((ones().dtype, None))[1],"
        "pickle.loads(pickle.dumps(lastbit.cos))(ones())",
    ],
)
def test_ml_dtypes_is_imported_only_for_bfloat16(python, use):
    python(FIRST_USE_OF_BFLOAT16.format(use=use))


def test_all_but_bfloat16_works_without_ml_dtypes(python):
    python("""
import sys
sys.modules["ml_dtypes"] = None
import lastbit
assert lastbit.exp(lastbit.cast(0, "float16")) == 1
try:
    lastbit.cast(0, "bfloat16")
except ModuleNotFoundError as error:
    assert "ml_dtypes" in str(error)
else:
    sys.exit("bfloat16 was found")
""")
