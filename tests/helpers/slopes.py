"""The functions' derivatives from mpmath, at seeded points over the whole range of each type."""

import ml_dtypes
import mpmath
import numpy as np

from helpers.c_calls import types_of

mp = mpmath.mp.clone()
mp.prec = 200
pi = mp.pi


def sigmoid(x):
    return 1 / (1 + mp.exp(-x))


def erfcx_slope(x):
    if x > 1e6:
        return -(1 - 1.5 / x**2 + 3.75 / x**4) / (mp.sqrt(pi) * x * x)
    return 2 * x * mp.exp(x * x) * mp.erfc(max(x, -100)) - 2 / mp.sqrt(pi)


def gelu_terms(x):
    x = max(min(x, 1000), -1000)
    return [mp.ncdf(x), x * mp.npdf(x)]


def gelu_tanh_terms(x):
    root, cubic = mp.sqrt(8 / pi), mp.mpf("0.044715")
    u = root * (x + cubic * x**3)
    return [sigmoid(u), x * sigmoid(u) * sigmoid(-u) * root * (1 + 3 * cubic * x * x)]


def digamma(x):
    return mp.digamma(x) if x > 0 else mp.digamma(1 - x) - pi * mp.cospi(x) / mp.sinpi(x)


def trigamma(x):
    return mp.psi(1, x) if x > 0 else (pi / mp.sinpi(x)) ** 2 - mp.psi(1, 1 - x)


def log_ndtr_slope(x):
    if x < -1e6:
        return -x - 1 / x + 2 / x**3
    return mp.npdf(min(x, 1000)) / mp.ncdf(min(x, 1000))


def ndtri_slope(x):
    """Newton's method on the logarithm of the nearer tail, which is concave."""
    target = mp.log(min(x, 1 - x))
    y, step = -mp.sqrt(-2 * target), 1
    while abs(step) > 1e-15:
        step = (target - mp.log(mp.ncdf(y))) / log_ndtr_slope(y)
        y += step
    return 1 / mp.npdf(y)


def power(a, b):
    with mp.workprec(1400):
        return +(a**b)


def power_slope(a, b):
    return b * power(a, b) / a


def share(is_chosen, is_tie):
    return 0.5 if is_tie else int(is_chosen)


def quotient(rounding):
    return (lambda a, b: 1, lambda a, b: -rounding(a / b))


# For each argument, the derivative, or a list of its terms if they cancel at a zero of it.
EXACT = {
    "add": (lambda a, b: 1, lambda a, b: 1),
    "sub": (lambda a, b: 1, lambda a, b: -1),
    **dict.fromkeys(("mul", "mul_fast", "mul_real"), (lambda a, b: b, lambda a, b: a)),
    **dict.fromkeys(
        ("div", "div_smith", "div_fast", "div_real"), (lambda a, b: 1 / b, lambda a, b: -a / b**2)
    ),
    "fma": (lambda a, b, c: b, lambda a, b, c: a, lambda a, b, c: 1),
    "neg": (lambda x: -1,),
    **dict.fromkeys(("proj", "conj"), (lambda x: 1,)),
    "recip": (lambda x: -1 / x**2,),
    "sqrt": (lambda x: 0.5 / mp.sqrt(x),),
    "rsqrt": (lambda x: -0.5 / mp.sqrt(x) ** 3,),
    "cbrt": (lambda x: 1 / (3 * mp.cbrt(x * x)),),
    "abs": (lambda x: mp.conj(x) / abs(x),),
    "hypot": (lambda a, b: a / mp.hypot(a, b), lambda a, b: b / mp.hypot(a, b)),
    "arg": (lambda x: -1j / x,),
    "polar": (lambda a, b: mp.expj(b), lambda a, b: 1j * a * mp.expj(b)),
    **dict.fromkeys(("exp", "expm1"), (mp.exp,)),
    "exp2": (lambda x: mp.ln2 * mp.exp(mp.ln2 * x),),
    "exp10": (lambda x: mp.ln10 * mp.exp(mp.ln10 * x),),
    "log": (lambda x: 1 / x,),
    "log2": (lambda x: 1 / (mp.ln2 * x),),
    "log10": (lambda x: 1 / (mp.ln10 * x),),
    "log1p": (lambda x: 1 / (1 + x),),
    "pow": (power_slope, lambda a, b: power(a, b) * mp.log(a)),
    "pown": (power_slope,),
    **dict.fromkeys(("sin", "sincos"), (mp.cos,)),
    "cos": (lambda x: -mp.sin(x),),
    "tan": (lambda x: mp.sec(x) ** 2,),
    "sinpi": (lambda x: pi * mp.cospi(x),),
    "cospi": (lambda x: -pi * mp.sinpi(x),),
    "tanpi": (lambda x: pi / mp.cospi(x) ** 2,),
    "asin": (lambda x: 1 / mp.sqrt(1 - x * x),),
    "acos": (lambda x: -1 / mp.sqrt(1 - x * x),),
    "atan": (lambda x: 1 / (1 + x * x),),
    "atan2": (lambda a, b: b / (a * a + b * b), lambda a, b: -a / (a * a + b * b)),
    "sinh": (mp.cosh,),
    "cosh": (mp.sinh,),
    "tanh": (lambda x: mp.sech(x) ** 2,),
    "asinh": (lambda x: 1 / mp.sqrt(1 + x * x),),
    "acosh": (lambda x: 1 / (mp.sqrt(x - 1) * mp.sqrt(x + 1)),),
    "atanh": (lambda x: 1 / (1 - x * x),),
    "erf": (lambda x: 2 / mp.sqrt(pi) * mp.exp(-x * x),),
    "erfc": (lambda x: -2 / mp.sqrt(pi) * mp.exp(-x * x),),
    "erfcx": (erfcx_slope,),
    "erfinv": (lambda x: mp.sqrt(pi) / 2 * mp.exp(mp.erfinv(x) ** 2),),
    "ndtr": (lambda x: mp.npdf(min(abs(x), 1000)),),
    "log_ndtr": (log_ndtr_slope,),
    "ndtri": (ndtri_slope,),
    "lgamma": (digamma,),
    "tgamma": (lambda x: mp.gamma(x) * digamma(x),),
    "digamma": (trigamma,),
    "i0": (lambda x: mp.besseli(1, x),),
    "sigmoid": (lambda x: mp.sech(x / 2) ** 2 / 4,),
    "logit": (lambda x: 1 / (x * (1 - x)),),
    "softplus": (sigmoid,),
    "silu": (lambda x: [sigmoid(x), x * sigmoid(x) * sigmoid(-x)],),
    "gelu": (gelu_terms,),
    "gelu_tanh": (gelu_tanh_terms,),
    "logaddexp": (lambda a, b: sigmoid(a - b), lambda a, b: sigmoid(b - a)),
    "fmod": quotient(lambda q: mp.sign(q) * mp.floor(abs(q))),
    "remainder": quotient(mp.nint),
    "mod": quotient(mp.floor),
    **dict.fromkeys(("floor", "ceil", "trunc", "round", "rint", "gammasgn"), (lambda x: 0,)),
    "ldexp": (lambda a, b: mp.ldexp(1, int(b)),),
    "frexp": (lambda x: mp.ldexp(1, -mp.frexp(x)[1]),),
    "copysign": (lambda a, b: mp.sign(a) * mp.sign(b), lambda a, b: 0),
    "nextafter": (lambda a, b: 1, lambda a, b: 0),
    "min": (lambda a, b: share(a < b, a == b), lambda a, b: share(b < a, a == b)),
    "max": (lambda a, b: share(a > b, a == b), lambda a, b: share(b > a, a == b)),
}

# In ulps of the derivative, of its modulus, or of the sum of its terms' magnitudes.
BOUND = 6
WIDER_BOUNDS = {"erfcx": 24}

# These round an exponent on the way, whose size then multiplies the bound.
EXPONENTS = {
    "silu": lambda x: -x,
    "gelu": lambda x: -x * abs(x) / 2,
    "gelu_tanh": lambda x: -1.6 * (x + 0.045 * x**3),
    "logaddexp": lambda a, b: abs(a - b),
}

# These scale their result, or another power, so they share its overflow and underflow.
SCALED = ("div", "div_smith", "div_fast", "div_real", "exp2", "exp10", "pow", "pown", "tgamma")
SCALED += ("i0",)

# These have no derivative where this many of their first arguments are 0.
KINKS = dict.fromkeys(("abs", "arg", "frexp", "mod"), 1)
KINKS |= dict.fromkeys(("atan2", "hypot", "min", "max", "pow"), 2)


def reals(rng, dtype, count):
    """Every binade, the ends of the range, the tails of exponentials, and the surroundings of 1."""
    info = ml_dtypes.finfo(dtype)
    least, most = float(info.smallest_subnormal), float(info.max)
    u = rng.random(count)
    kinds = [
        np.exp2(np.log2(least) * u + np.log2(most) * (1 - u)),
        most * np.exp2(-3 * u),
        least * np.exp2((info.nmant + 3) * u),
        np.sqrt(most) * np.exp2(8 * u - 4),
        1.1 * np.log(most) * u,
        1.6 * np.sqrt(np.log(most)) * u,
        1 + rng.choice([-1, 1], count) * np.exp2(-info.nmant * u),
        np.floor(5 * u) / 2,
        u,
        4 * u,
    ]
    chosen = np.choose(rng.integers(len(kinds), size=count), kinds)
    return (chosen * rng.choice([-1, 1], count)).astype(dtype)


def points(name, kind, count):
    rng, found = np.random.default_rng(28), []
    for dtype in types_of(name, kind):
        if dtype.kind == "i":
            x = (np.exp2(30 * rng.random(count) ** 4) - 1) * rng.choice([-1, 1], count)
        elif dtype.kind == "c":
            x = reals(rng, np.finfo(dtype).dtype, 2 * count).view(dtype)
        else:
            x = reals(rng, dtype, count)
            x = abs(x) if name in ("acosh", "logit", "ndtri") else x
        found.append(x.astype(dtype))
    return found


def exactly(x):
    """A zero is moved a hair to the side of its sign, which settles kinks and branch cuts."""
    if x.dtype.kind == "c":
        return mp.mpc(exactly(x.real), exactly(x.imag))
    if x.dtype.kind == "i":
        return mp.mpf(int(x))
    return mp.mpf(float(x)) or mp.ldexp(np.copysign(1, float(x)), -5000)


def ulps(found, terms, dtype):
    """An infinity stands for any number past the range."""
    info, right = ml_dtypes.finfo(dtype), mp.fsum(terms)
    most, found = float(info.max), complex(found)
    if not np.isfinite(found):
        if abs(right) > most and (np.dtype(dtype).kind == "c" or found.real * right.real > 0):
            return 0
        found = found if np.isnan(found) else np.sign(found.real) * mp.ldexp(1, info.maxexp)
    size = max(mp.fsum(terms, absolute=True), float(info.smallest_normal))
    error = float(mp.ldexp(abs(found - right), info.nmant + 1 - mp.frexp(size)[1]))
    return np.inf if np.isnan(error) else error


def errors(name, arguments, y, slopes):
    """Each slope's error over its allowance for a rounded exponent, wherever there is one."""
    info = ml_dtypes.finfo(arguments[0].dtype)
    for i, result in enumerate(map(complex, y)):
        given = [x[i] for x in arguments]
        is_pole = not np.isfinite(result) and not all(x != 0 and abs(x) != 1 for x in given)
        is_in_range = float(info.smallest_normal) <= np.abs(result) <= float(info.max)
        if np.isnan(result) or is_pole or (name in SCALED and not is_in_range):
            continue
        if name in KINKS and all(x == 0 for x in given[: KINKS[name]]):
            continue
        point = list(map(exactly, given))
        allowance = float(max(1, EXPONENTS[name](*point))) if name in EXPONENTS else 1
        for rule, slope in zip(EXACT[name], slopes, strict=True):
            try:
                right = rule(*point)
            except (ZeroDivisionError, ValueError):  # a pole
                continue
            if slope.dtype.kind != "c" and isinstance(right, mp.mpc):  # outside the domain
                continue
            terms = right if isinstance(right, list) else [right]
            yield ulps(slope[i], terms, slope.dtype) / min(allowance, 1000), given, slope[i]


def check(name, arguments, y, slopes):
    """`slopes` has the derivatives of y in each argument that is not an integer."""
    __tracebackhide__ = True
    found = list(errors(name, arguments, y, slopes))
    assert len(found) > len(y) // 5, f"few of the points are in the domain of {name}"
    worst, point, slope = max(found, key=lambda row: row[0])
    assert worst <= WIDER_BOUNDS.get(name, BOUND), f"{name} at {point}: {slope}, {worst:.3g} ulps"


# The derivatives in each argument at kinks, at infinities, and where the value is out of range.
INF = np.inf
EDGES = [
    *((name, (x,), (x > 0,)) for name in ("silu", "gelu", "gelu_tanh") for x in (INF, -INF)),
    *((name, (INF,), (0,)) for name in ("sigmoid", "tanh", "erf", "erfc", "erfcx", "atan")),
    ("abs", (0,), (0,)),
    ("abs", (-INF,), (-1,)),
    ("erfinv", (-1,), (INF,)),
    *((name, (INF,), (0,)) for name in ("ndtr", "log_ndtr", "digamma")),
    ("ndtr", (-INF,), (0,)),
    ("log_ndtr", (-INF,), (INF,)),
    ("ndtri", (0,), (INF,)),
    ("ndtri", (1,), (INF,)),
    ("digamma", (0,), (INF,)),
    ("i0", (0,), (0,)),
    ("i0", (2.0**-140,), (2.0**-141,)),
    ("i0", (-INF,), (-INF,)),
    ("hypot", (0, 0), (0, 0)),
    ("hypot", (3 * 7 * 2.0**123, 4 * 7 * 2.0**123), (0.6, 0.8)),
    ("logaddexp", (-INF, -INF), (0, 0)),
    ("logaddexp", (-INF, 1), (0, 1)),
    ("max", (1, 1), (0.5, 0.5)),
    ("min", (np.nan, 1), (0, 1)),
    ("pow", (0, 0), (0, 0)),
    ("pow", (0, 2), (0, 0)),
    ("pow", (0, 0.25), (INF, 0)),
    ("pow", (0, -1), (-INF, -INF)),
    ("pow", (INF, -1), (0, 0)),
    ("pow", (2.0**100, 2), (2.0**101, INF)),
    ("pow", (2.0**-100, 2), (2.0**-99, 0)),
    ("pow", (-1, 2**24 + 4), (-(2**24) - 4, np.nan)),
]

# For softmax and its relatives: far from 0, with a weight near 1, and with a mask.
ROWS = np.array([[-1e9] * 3, [3e4, 3e4 + 1, 3e4], [30, 0, 1], [-40, 0, -INF], [0.3, -2, 1]])


def row_jacobian(name, row):
    weights = [mp.exp(float(x)) / mp.fsum(mp.exp(float(x)) for x in row) for x in row]
    if name == "logsumexp":
        return np.array(weights, float)
    scales = weights if name == "softmax" else [1] * len(row)
    return np.array(
        [[s * ((i == j) - w) for j, w in enumerate(weights)] for i, s in enumerate(scales)], float
    )


def check_rows(name, rows, jacobians):
    """softmax has a bound of 7.5 ulps, and its derivative has two such factors."""
    info = ml_dtypes.finfo(rows.dtype)
    bound = float(info.eps) * (1 if info.bits == 16 else 16)
    for row, found in zip(rows, jacobians, strict=True):
        right = row_jacobian(name, row)
        np.testing.assert_allclose(found.astype(float), right, rtol=bound, atol=0)


# Lengths that overflow, that are subnormal, and that are 0.
VECTORS = np.float32([[21 * 2.0**123, -28 * 2.0**123], [2.0**-149, 2.0**-149], [0, 0]])
DIRECTIONS = [[0.6, -0.8], [0.5**0.5, 0.5**0.5], [0, 0]]
