"""The ufuncs behave as NumPy's do."""

import pickle
import re
import threading
import tracemalloc

import numpy as np
import pytest

import lastbit
from helpers.numpy_checks import UFUNCS, assert_same, numbers


def test_names_docs_and_pickles():
    assert lastbit.asinh is lastbit.arcsinh
    assert lastbit.div is UFUNCS["divide"]
    assert re.search(r"float32: faithful; .* 0\.94\d* ulp \(exhaustive\)", lastbit.log10.__doc__)
    for f in UFUNCS.values():
        assert pickle.loads(pickle.dumps(f)) is f


def test_methods_pickle():
    assert pickle.loads(pickle.dumps(lastbit.add.reduce))([1, 2]) == 3


def test_broadcasting_out_and_where():
    a, b, out = numbers(np.float64, 7, 1), numbers(np.float64, 9), np.full((7, 9), 5.0)
    assert lastbit.divide(a, b, out=out, where=b > 0) is out
    assert_same(out, np.where(b > 0, a / b, 5.0))
    assert lastbit.exp(np.empty((0, 3))).shape == (0, 3)


def test_outer_and_at():
    a, b = numbers(np.complex64, 3), numbers(np.complex64, 4)
    assert_same(lastbit.divide.outer(a, b), lastbit.divide(a[:, None], b))
    expected = lastbit.divide(lastbit.divide(a[1], b[0]), b[1])
    lastbit.divide.at(a, [1, 1], b[:2])
    assert_same(a[1], expected)


def test_the_gil_is_released():
    """If it were held, this thread could not see the output half written."""
    x, out = np.full(3_000_000, 1 + 1j), np.zeros(3_000_000, complex)
    worker = threading.Thread(target=lastbit.power, args=(x, x, out))
    worker.start()
    seen = False
    while worker.is_alive() and not seen:
        seen = out[0] != 0 and out[-1] == 0
    worker.join()
    assert seen


def test_memory_does_not_grow_with_the_array():
    x, out = np.broadcast_to(np.int16(3), 10**8), np.empty(10**8, np.float32)
    tracemalloc.start()
    try:
        lastbit.log10(x, out=out[::-1])
        lastbit.exp(out, out=out)
        assert tracemalloc.get_traced_memory()[1] < 2**18
    finally:
        tracemalloc.stop()


class Recorder:
    """Answers a ufunc with the call that it was offered."""

    def __array_ufunc__(self, ufunc, method, *inputs, **options):
        return self, ufunc, method, inputs, options


class LaterRecorder(Recorder):
    pass


class Declines:
    def __array_ufunc__(self, ufunc, method, *inputs, **options):
        return NotImplemented


class OptsOut:
    __array_ufunc__ = None


@pytest.mark.parametrize(
    "call",
    [
        lambda f, x: f(x, 1),
        lambda f, x: f(1, 2, x),
        lambda f, x: f(1, x, None),
        lambda f, x: f(1, 2, out=x),
        lambda f, x: f(1, 2, out=(x,), dtype=float),
        lambda f, x: f(1, 2, where=x),
        lambda f, x: f(Declines, x),
        lambda f, x: f.reduce(x, 1, float, None, True),
        lambda f, x: f.reduce(1, out=x),
        lambda f, x: f.accumulate(x, axis=1),
        lambda f, x: f.reduceat(1, x, 2),
        lambda f, x: f.outer(1, x),
        lambda f, x: f.at(x, 1, 2),
    ],
)
def test_an_override_gets_numpys_call_under_another_name(call):
    x = Recorder()
    _, ufunc, *ours = call(lastbit.add, x)
    _, _, *numpys = call(np.add, x)
    assert ours == numpys
    assert (ufunc.__name__, ufunc.nin, ufunc.types) == ("lastbit_add", 2, lastbit.add.types)
    assert ufunc in {lastbit.add}


def test_no_override_sees_one_of_numpys_names(ufunc):
    offered = ufunc(*[Recorder()] * ufunc.nin)[1]
    assert not hasattr(np, offered.__name__)
    assert pickle.loads(pickle.dumps(offered)) == ufunc


def test_overrides_are_asked_in_numpys_order():
    first, later = Recorder(), LaterRecorder()
    assert lastbit.add(first, later)[0] is later
    assert lastbit.add(first, Recorder())[0] is first
    assert lastbit.add(Declines(), first)[0] is first


@pytest.mark.parametrize("kind", [Declines, OptsOut])
def test_a_refusal_names_the_function_and_the_type(kind):
    with pytest.raises(TypeError, match=rf"{kind.__name__} cannot run lastbit\.exp: convert"):
        lastbit.exp(kind())


def test_a_subclass_can_pass_the_call_on():
    class Tagged(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *inputs, **options):
            return super().__array_ufunc__(ufunc, method, *map(np.asarray, inputs), **options)

    z = numbers(np.complex64, 9)
    assert_same(lastbit.divide(z.view(Tagged), z[::-1]), lastbit.divide(z, z[::-1]))
    assert_same(lastbit.divide.reduce(z.view(Tagged)), lastbit.divide.reduce(z))


def test_masked_arrays_keep_their_mask(ufunc):
    inputs = [numbers(kind, 9) for kind in ufunc.types[-1][: ufunc.nin]]
    mask = np.arange(9) % 3 == 0
    found, expected = ufunc(*(np.ma.array(x, mask=mask) for x in inputs)), ufunc(*inputs)
    found, expected = (found[1], expected[1]) if ufunc.nout > 1 else (found, expected)
    assert_same(found.mask, mask)
    assert_same(found.data, expected)
