"""A polynomial in the source, the function that it stands for, and Sollya's bound between them."""

import functools
import math
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

from gmpy2 import mpfr, mpq

from .case import UnprovedError


@dataclass(frozen=True)
class Series:
    """`function`, in Sollya's notation, is about head(x) + x^degree table(x^step) on `interval`.
    Its derivative is `slope`, which must be monotonic there on each side of zero."""

    function: str
    slope: Callable[[mpfr], mpfr]
    interval: tuple[float, float]
    head: tuple[float, ...]
    table: str
    degree: int
    step: int = 1

    def coefficients(self, tables: dict[str, list[float]]) -> tuple[tuple[int, float], ...]:
        rest = ((self.degree + i * self.step, c) for i, c in enumerate(tables[self.table]))
        return (*enumerate(map(float, self.head)), *rest)


@functools.cache
def fit_errors(series: Series, coefficients: tuple[tuple[int, float], ...]) -> tuple[mpq, mpq]:
    """Bounds on |f - p| / |p| and on |f - p| / |x|^degree. The second, which is the closer near
    zero, is Taylor's remainder: the derivatives of f - p below that order vanish at zero."""
    low, high = (end.hex() for end in series.interval)
    script = f"""prec = 300!; display = hexadecimal!; verbosity = 0!;
        f = {series.function};
        p = {" + ".join(f"({c.hex()}) * x^{n}" for n, c in coefficients if c)};
        round(sup(supnorm(p, f, [{low}; {high}], relative, 2^-10)), 24, RU);
        for i from 1 to {series.degree} do {{
            if evaluate(f - p, [0; 0]) != [0; 0] then print("f and p differ at zero");
            f = diff(f); p = diff(p);
        }};
        round(sup(abs(evaluate(f - p, [{low}; {high}]))), 24, RU);
        quit;"""
    answer = subprocess.run(["sollya"], input=script, capture_output=True, text=True, check=False)
    if not re.fullmatch(r"(0x[0-9a-f.]+p-?\d+\n){2}", answer.stdout):
        raise UnprovedError(f"Sollya cannot bound the error of {series.table}: {answer.stdout}")
    relative, derivative = (mpq(float.fromhex(line)) for line in answer.stdout.split())
    return relative / (1 - relative), derivative / math.factorial(series.degree)
