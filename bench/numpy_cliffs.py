"""Ordinary calls beside NumPy's, over shapes, axes, strides, types and untidy data, on one thread.

Each line has our time over NumPy's. With arguments, only the calls that contain one of them run.
"""

import statistics
import sys
import timeit
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]

import lastbit

# In a call, m is the module. A pair has our call and then the peer's.
Case = str | tuple[str, str]

SUMS: list[Case] = [
    *(f"m.sum({x})" for x in ("a", "tiny", "flat[::2]", "flat[::-1]", "a[:, :1000]", "a.T")),
    *(f"m.sum({x})" for x in ("centred", "spoilt", "infinite", "zeros", "counts", "z")),
    *(
        f"m.sum({x}, {axis})"
        for x in ("a", "tiny", "centred", "spoilt", "counts", "z", "a[::2, ::2]")
        for axis in (0, 1)
    ),
    *(f"m.sum(flat.reshape({n}, -1), 0)" for n in (2, 8, 64)),
    *(f"m.sum(flat.reshape(-1, {n}), {axis})" for n in (2, 8, 64) for axis in (0, 1)),
    *(f"m.sum(cube, {axes})" for axes in (1, 2, (0, 2), (1, 3), (2, 3), (0, 2, 3))),
    "m.sum(a, where=chosen)",
    "m.sum(a, 0, dtype=np.float64)",
    *(f"m.sum({x})" for x in ("holes, 0", "holes, 1", "halves, 0", "integers", "integers, 0")),
    *(f"m.sum(tiny, {x})" for x in ("dtype=np.float64", "where=chosen[:4, :4]")),
    *(f"m.var({x})" for x in ("a + 1000, 0", "zeros, 0", "spoilt, 0", "z, 0")),
    *(f"m.mean({x})" for x in ("a", "tiny", "a, 0", "a, 1", "centred, 0", "cube, (0, 2, 3)")),
    *(f"m.var({x})" for x in ("a", "tiny", "a, 0", "a, 1", "flat.reshape(-1, 8), 1")),
    *(f"m.cumsum({x})" for x in ("flat", "tiny", "a, 0", "a, 1", "spoilt, 0", "spoilt[::-1], 0")),
    *((f"m.norm(a, axis={axis})", f"np.linalg.norm(a, axis={axis})") for axis in (None, 0, 1)),
    *(f"m.dot({x})" for x in ("flat, flat", "row, row", "tiny[0], tiny[1]", "a, row", "a.T, row")),
]
METHODS: list[Case] = [
    *(f"m.add.reduce({x})" for x in ("a", "tiny", "row")),
    *(f"m.multiply.reduce({x})" for x in ("signs.ravel()", "signs, 0", "signs, 1", "tiny")),
    *(f"m.add.accumulate({x})" for x in ("flat", "a, 0", "tiny")),
    "m.multiply.accumulate(signs, 1)",
    "m.hypot.reduce(row)",
    "m.add.accumulate(z[:64], 1)",
    "m.multiply.accumulate(z[:4, :256], 1)",
    "m.add.reduceat(flat, starts)",
    "m.add.at(bins, places, flat[: len(places)])",
    "m.add.at(bins, places, 1)",
    "m.add.at(bins, places[:4], tiny[0])",
    "m.multiply.outer(row, row[:256])",
    "m.multiply.outer(tiny, tiny)",
]
ELEMENTWISE: list[Case] = [
    *(f"m.add({x})" for x in ("a, a", "a, 1", "a, row", "a, a[:, :1]", "a.T, a.T", "tiny, tiny")),
    *(
        f"m.add({x})"
        for x in ("flat[::2], flat[1::2]", "points, tiny[0, :3]", "a, a, out=None, where=chosen")
    ),
    *(f"m.exp({x})" for x in ("a", "tiny", "tiny[0, 0]", "flat[::2]", "a[:, :3]", "spoilt")),
    "m.multiply(z, z)",
    "m.power(a, 2)",
    ("m.subtract(frame, frame.iloc[0])", "frame - frame.iloc[0]"),
    ("m.subtract(frame, frame)", "frame - frame"),
    "m.exp(frame)",
    ("m.sum(frame, 0)", "frame.sum(skipna=False)"),
]
PRODUCTS: list[Case] = [
    f"m.matmul({x})"
    for x in (
        *("tiny, tiny", "tiny, tiny[0]", "tiny[0], tiny[1]", "flat, flat", "a, row", "a[:, 0], a"),
        *("points, tiny[:3, :3]", "a[:64], a[:64].T", "flat.reshape(-1, 4, 4), tiny"),
        *("row[:48].reshape(3, 4, 4), tiny", "tiny, tiny, out=np.empty_like(tiny)"),
    )
]


def names_for(dtype: type) -> dict[str, Any]:
    random = np.random.default_rng(0)
    a: Any = random.standard_normal((1024, 1024)).astype(dtype)
    flat = a.ravel()
    return {
        "np": np,
        "a": a,
        "flat": flat,
        "row": a[0],
        "tiny": a[:4, :4].copy(),
        "cube": a.reshape(16, 4, 128, 128),
        "points": flat[:300_000].reshape(-1, 3),
        "z": a + 1j * a[::-1],
        "centred": a - a.mean(0),
        "spoilt": np.vstack([a, a[0] * np.nan]),
        "infinite": np.vstack([a, abs(a[0]) * np.inf]),
        "holes": np.where(a > 2, np.nan, a),
        "halves": a.astype(np.float16),
        "integers": (100 * a).astype(int),
        "zeros": 0 * a,
        "signs": np.sign(a),
        "counts": np.rint(a),
        "chosen": a > -2,
        "frame": pd.DataFrame(a),
        "bins": np.zeros(1000, dtype),
        "places": random.integers(1000, size=100_000),
        "starts": np.arange(0, a.size, 100),
    }


def best_seconds(calls: list[Any]) -> list[float]:
    """The contenders take five turns of at least 0.3 ms."""
    number = int(3e-4 / min(timeit.repeat(calls[-1], number=1, repeat=2))) + 1
    times = [[timeit.timeit(f, number=number) / number for f in calls] for _ in range(5)]
    return list(map(min, zip(*times, strict=True)))


def ratios_of(case: Case, scopes: list[dict[str, Any]]) -> Iterator[float]:
    texts = (case, case) if isinstance(case, str) else case
    for names in scopes:
        ours, theirs = best_seconds(
            [
                partial(eval, compile(text, "", "eval"), names | {"m": module})
                for text, module in zip(texts, (lastbit, np), strict=True)
            ]
        )
        yield ours / theirs


def main(words: list[str]) -> None:
    lastbit.set_threads(1)
    scopes = [names_for(np.float32), names_for(np.float64)]
    ratios: list[float] = []
    print(f"on {lastbit.backend()}, with NumPy {np.__version__} and pandas {pd.__version__}")
    print(f"{'f32':>6} {'f64':>6}  our time over NumPy's")
    for case in SUMS + METHODS + ELEMENTWISE + PRODUCTS:
        text = case if isinstance(case, str) else case[0]
        if not words or any(word in text for word in words):
            ratios += ratios_of(case, scopes)
            print(f"{ratios[-2]:6.2f} {ratios[-1]:6.2f}  {text.removeprefix('m.')}", flush=True)
    print(f"{sum(ratio > 3 for ratio in ratios)} of {len(ratios)} are over 3")
    print(f"the geometric mean is {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
