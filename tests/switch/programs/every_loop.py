"""Prints a hash of each of NumPy's ufuncs, reductions and sorts, in each type, on untidy numbers.

With the argument `portable`, it leaves out what the manual does not promise between x86-64 and Arm:
which NaN a result is, and which zero `at` leaves. With `manners`, it prints what must be as in
plain NumPy: each result's type and shape, which of its parts are not finite, and the warnings.
"""

import hashlib
import operator
import sys
import warnings

import numpy as np

IS_PORTABLE = sys.argv[1:] == ["portable"]
SPECIAL = [0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 0.5, np.inf, -np.inf, np.nan, -np.nan]
UFUNCS = sorted({f for f in vars(np).values() if isinstance(f, np.ufunc)}, key=lambda f: f.__name__)
SCALAR_OPERATIONS = [operator.mul, operator.truediv, operator.pow, operator.add]


def untidy(letter, seed, n=601):
    draws = np.random.default_rng(seed)
    parts = np.ldexp(draws.random((n, 2)) - 0.5, draws.integers(-2, 6, (n, 2)))
    parts = np.where(draws.random((n, 2)) < 0.3, draws.choice(SPECIAL, (n, 2)), parts)
    if letter not in "efdFD":
        return draws.integers(0, 9, n).astype(letter)
    return (parts.view("D") if letter in "FD" else parts)[:, 0].astype(letter)


def signatures():
    for ufunc in UFUNCS:
        for types in dict.fromkeys(ufunc.types):
            inputs = types.partition("->")[0]
            if not ufunc.signature and set(inputs) & set("efdFD") and set(inputs) <= set("efdFDil"):
                yield ufunc, inputs


def calls(ufunc, inputs):
    x = [untidy(letter, k) for k, letter in enumerate(inputs)]
    yield ufunc(*x)
    yield ufunc(*(each[::3] for each in x))
    yield [ufunc(*(each[k] for each in x)) for k in range(20)]
    if ufunc.nin == 2:
        yield [ufunc(x[0], y) for y in x[1][:12]] + [ufunc(y, x[1]) for y in x[0][:12]]
    if f"{inputs}->{inputs[0]}" in ufunc.types and inputs == inputs[0] * 2:
        zeros = np.copysign(0, untidy("d", 2)).astype(inputs[0])
        for terms in (x[0], x[0][np.isfinite(x[0])], zeros):
            table = terms[:200].reshape(5, 40)
            yield ufunc.reduce(table, 0), ufunc.reduce(table, 1), ufunc.accumulate(terms)
            yield ufunc.reduceat(terms, [0, 7, 90]), ufunc.reduce(terms[::2])
        ufunc.at(x[0], np.arange(601) // 3, x[1])
        x[0] = x[0] + 0 if IS_PORTABLE else x[0]
        yield x[0].copy(), ufunc(x[0], x[1], out=x[0]), ufunc(x[1][1:], x[1][:-1], out=x[1][1:])


def orders(letter):
    x = untidy(letter, 0, 3000)
    for some in (x, x[x == x], x[x == x][:50]):
        yield (
            np.sort(some),
            np.argsort(some),
            np.argmax(some),
            np.unique(some, return_index=True)[1],
        )
        yield np.partition(some, 20), some.argpartition(kth=-7), np.argpartition(some, [3])
    table = x.reshape(60, 50)
    for some in (table, table.T, table[::2, ::-1], table.astype(table.dtype.newbyteorder())):
        for axis in (0, 1, None):
            yield np.sort(some, axis), some.argsort(axis=axis), np.partition(some, 9, axis)


def scalars(letter):
    pairs = list(zip(untidy(letter, 0, 99), untidy(letter, 1, 99), strict=True))
    for operation in SCALAR_OPERATIONS:
        yield [operation(a, b) for a, b in pairs], [operation(a, 3) for a, _ in pairs]
    yield [abs(a) for a, _ in pairs]


def digest(results):
    total = hashlib.sha256()
    for result in results:
        for part in result if isinstance(result, tuple) else [result]:
            x = np.array(part, order="C", ndmin=1)
            if IS_PORTABLE and x.dtype.kind in "fc":
                x = x.view(x.real.dtype)
                x[np.isnan(x)] = np.nan
            total.update(x.tobytes())
    return total.hexdigest()[:12]


def manners(ufunc, inputs):
    numbers = SPECIAL
    if inputs[0] in "FD":
        numbers = [complex(a, b) for a in (0.0, 1.0, -2.0, np.inf, np.nan) for b in (0, 3, np.inf)]
    grids = [np.array([-1, 0, 3] if c in "il" else numbers, c) for c in inputs]
    for operands in zip(*(grid.ravel() for grid in np.meshgrid(*grids)), strict=True):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            y = np.asarray(ufunc(*(np.array([x]) for x in operands)))
        classes = [
            f"{x}" if not np.isfinite(x) else "finite" for x in (y.real.flat[0], y.imag.flat[0])
        ]
        said = sorted(str(each.message) for each in caught)
        print(ufunc.__name__, inputs, *operands, y.dtype, y.shape, *classes, *said, sep=", ")


if sys.argv[1:] == ["manners"]:
    for signature in signatures():
        manners(*signature)
else:
    np.seterr(all="ignore")
    for ufunc, inputs in signatures():
        print(ufunc.__name__, inputs, digest(calls(ufunc, inputs)))
    for letter in "efdFDbhHiIlL":
        print("orders", letter, digest(orders(letter)))
    for letter in "efdFD":
        print("scalars", letter, digest(scalars(letter)))
