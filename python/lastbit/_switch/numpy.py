"""Puts our loops, transforms and order of ties into NumPy, and checks that each took hold."""

import sys
from collections.abc import Iterator
from functools import cache, wraps
from typing import Any

import numpy as np
from numpy.fft import _pocketfft
from numpy.lib.introspect import opt_func_info

from .. import _core
from .._loop_table import LOOPS
from ..fft._numpy import _one
from ..fft._steps import FFT, IFFT, IRFFT, RFFT
from .settings import Refusal

# NumPy's names, with ours. These have the same special values as NumPy's, in every type.
NAMES = """exp exp2 log sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh
    arctan2 cbrt hypot"""
FUNCTIONS = {name: name.replace("arc", "a") for name in NAMES.split()}
# Their complex forms are NumPy's own formulas, whose special values stay.
GUARDED = {name: name for name in ("expm1", "log1p", "log2", "log10")}
GUARDED |= {"power": "pow", "float_power": "pow"}
# Their real forms are IEEE 754's.
ONLY_COMPLEX = {"absolute": "abs", "sqrt": "sqrt"}
# These are in python/switch, under NumPy's names.
KEPT_FORMULAS = dict.fromkeys(("maximum", "minimum", "fmax", "fmin"), "fd")
KEPT_FORMULAS |= dict.fromkeys(("add", "multiply"), "fdFD")
KEPT_FORMULAS |= dict.fromkeys(("square", "divide", "reciprocal"), "FD")
LETTERS = {"float16": "e", "float32": "f", "float64": "d", "complex64": "F", "complex128": "D"}
SUFFIXES = {"f": "f32", "d": "f64", "F": "cf32", "D": "cf64"}

# NumPy may choose these by the processor, since their results are defined. The last is no longer
# called.
DEFINED = """absolute argmax argmin ceil conjugate copysign divide equal floor frexp greater
    greater_equal isfinite isinf isnan ldexp less less_equal logical_and logical_not logical_or
    logical_xor modf negative nextafter not_equal positive reciprocal rint sign signbit
    sqrt square subtract trunc minimummaximum"""


def _loops() -> Iterator[tuple[str, str, str, bool]]:
    """Each ufunc and its types' letters, with the name of our loop and whether it is guarded."""
    for name, ours in (FUNCTIONS | GUARDED | ONLY_COMPLEX).items():
        signatures = {each.replace("->", "") for each in getattr(np, name).types}
        for loop, inputs, outputs, _ in LOOPS[ours]:
            letters = "".join(LETTERS.get(each, "-") for each in inputs + outputs)
            is_complex = letters[0] in "FD"
            if letters in signatures and (is_complex or name not in ONLY_COMPLEX):
                yield name, letters, loop, name in GUARDED and is_complex
    for name, types in KEPT_FORMULAS.items():
        for letter in types:
            yield name, letter * getattr(np, name).nargs, f"{name}_{SUFFIXES[letter]}", False


def _transform(
    a: Any, n: int, axis: int, is_real: bool, is_forward: bool, norm: Any, out: Any = None
) -> Any:
    """Every function of numpy.fft comes here, for one axis at a time."""
    return _one([[IFFT, FFT], [IRFFT, RFFT]][is_real][is_forward], a, n, axis, norm, out)


def _separate_minmax() -> None:
    """NumPy 2.6 finds both in one reduction, whose loop cannot be replaced."""
    home = sys.modules["numpy._core.fromnumeric"]
    theirs, absent = home.minmax, home.np._NoValue

    @wraps(theirs.__wrapped__)
    def minmax(
        a: Any,
        axis: Any = None,
        out: Any = None,
        keepdims: Any = absent,
        initial: Any = absent,
        where: Any = absent,
    ) -> Any:
        return home._minmax_separate(a, axis, out, keepdims, initial, where)

    ours = home.array_function_dispatch(home._minmax_dispatcher)(minmax)
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "numpy":
            names = vars(module)
            names.update({key: ours for key, value in names.items() if value is theirs})


def _unknown(what: str) -> Refusal:
    return Refusal(
        f"{what} in this build of NumPy {np.__version__}. Install a later lastbit, or one of "
        "PyPI's wheels of NumPy from 2.2 to 2.6"
    )


def _expect(what: str, found: Any, wanted: Any) -> None:
    if np.asarray(found).tobytes() != np.asarray(wanted, found.dtype).tobytes():
        raise _unknown(f"our {what} did not take hold")


def _check_loops(replaced: set[tuple[str, str]]) -> None:
    for name, signatures in opt_func_info().items():
        for letters in signatures:
            is_exact = name in DEFINED.split() or not set(letters) & set(LETTERS.values())
            if not is_exact and (name, letters) not in replaced:
                raise _unknown(f"{name} depends on the processor, for types that we do not know,")

    x = np.arange(1, 33) / 33
    z, zeros = x + 1j * x[::-1], np.array([0.0, -0.0] * 8)
    samples = {each: (z if each in "FD" else x).astype(each) for each in LETTERS.values()}
    for name, letters in replaced:
        if name not in KEPT_FORMULAS:
            ufunc = getattr(np, name)
            ours = getattr(_core, name.removeprefix("float_"))
            operands = [samples[letters[0]], samples[letters[0]][::-1]][: ufunc.nin]
            _expect(name, ufunc(*operands), ours(*operands))
    _expect("multiply", (z * z.conj()).imag, 0 * x)
    _expect("maximum", np.maximum(zeros, -zeros), abs(zeros))
    for w in (z[:8], samples["F"][:8]):
        _expect("power of scalars", np.array([each**7 for each in w]), np.power(w, 7))


def _check_ties() -> None:
    ties, mixed = np.arange(64) % 2, np.arange(300) * 37 % 101
    for letter in "ilfd":
        _expect("argsort", ties.astype(letter).argsort(), ties.argsort(kind="stable"))
    _expect("sort", np.sort((ties - 0.5) * 0), [-0.0] * 32 + [0.0] * 32)
    _expect("partition", np.partition(mixed, 150), np.partition(mixed, [150, 150]))
    _expect("argpartition", np.argpartition(mixed, 150), np.argpartition(mixed, [150, 150]))


@cache
def _replace_once() -> set[tuple[str, str]]:
    """A program may import the package again, but its ufuncs are the same."""
    loops = list(_loops())
    for name, letters, loop, is_guarded in loops:
        numbers = bytes(np.dtype(letter).num for letter in letters)
        _core._replace_loop(getattr(np, name), numbers, loop, is_guarded)
    _core._replace_scalar_arithmetic()
    _core._replace_sorts()
    _core._replace_partitions()
    if "minmax" in vars(np):
        _separate_minmax()
    vars(_pocketfft)["_raw_fft"] = _transform
    return {(name, letters) for name, letters, _, _ in loops}


def replace() -> None:
    replaced = _replace_once()
    with np.errstate(all="ignore"):
        _check_loops(replaced)
    _check_ties()
    x = np.arange(60) % 7 / 7
    _expect("FFT", np.fft.fft(x), _one(FFT, x, None, -1, None, None))
