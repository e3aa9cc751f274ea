"""How the Python benchmarks time their contenders."""

import timeit
from collections.abc import Callable


def best_seconds(*contenders: Callable[[], object]) -> list[float]:
    """They take turns of at least a millisecond, and each keeps its best time for a call."""
    calls = int(1e-3 / timeit.timeit(contenders[-1], number=3) * 3) + 1
    times = [[timeit.timeit(f, number=calls) / calls for f in contenders] for _ in range(60)]
    return list(map(min, zip(*times, strict=True)))
