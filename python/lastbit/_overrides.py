"""NumPy's `__array_ufunc__` protocol, run with stand-ins for our ufuncs.

pandas, Dask and others look at a ufunc's `__name__`, and run NumPy's routine of that name in its
place. So they are never shown our ufuncs. They get an object that behaves like one, under a name
that they do not know, and all that they can do with it is to call it on their plain arrays.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

Options = dict[str, Any]


class StandIn:
    """A ufunc under another name. It equals the ufunc, for those that keep a table of them."""

    def __init__(self, ufunc: np.ufunc) -> None:
        self.ufunc = ufunc
        self.__name__ = f"lastbit_{ufunc.__name__}"

    def __call__(self, /, *operands: Any, **options: Any) -> Any:
        return self.ufunc(*operands, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.ufunc, name)

    def __eq__(self, other: object) -> bool:
        return self.ufunc is (other.ufunc if isinstance(other, StandIn) else other)

    def __hash__(self) -> int:
        return hash(self.ufunc)

    def __reduce__(self) -> tuple[Any, ...]:
        return StandIn, (self.ufunc,)

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"


class Elementwise:
    """An elementwise function with one result, presented as a ufunc."""

    nout = 1
    signature = None

    def __init__(self, name: str, nin: int, function: Callable[..., Any]) -> None:
        self.__name__ = f"lastbit_{name}"
        self.nin = nin
        self.function = function

    def __call__(self, /, *operands: Any, **options: Any) -> Any:
        return self.function(*operands, **options)

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"


def overrides(x: object) -> bool:
    """Whether x has its own `__array_ufunc__`. python/intercept.c makes the same test."""
    plain = np.ndarray.__array_ufunc__
    return getattr(type(x), "__array_ufunc__", plain) is not plain


def library_of(x: object) -> str:
    """The package that defines x's `__array_ufunc__`, or "" if it has none of its own."""
    method = getattr(type(x), "__array_ufunc__", None)
    return (getattr(method, "__module__", None) or "").partition(".")[0]


def overriding(inputs: Iterable[Any], options: Options) -> list[Any]:
    """One operand of each type that overrides ufuncs, from left to right, with subclasses first."""
    found: list[Any] = []
    outs = options["out"] if isinstance(options.get("out"), tuple) else ()
    for x in filter(overrides, (*inputs, *outs, options.get("where"))):
        if not any(type(x) is type(other) for other in found):
            bases = (i for i, other in enumerate(found) if isinstance(x, type(other)))
            found.insert(next(bases, len(found)), x)
    return found


def offer(
    function: StandIn | Elementwise, method: str, inputs: tuple[Any, ...], options: Options
) -> Any:
    """The result from the first operand that takes the call, or NotImplemented."""
    operands = overriding(inputs, options)
    if all(type(x).__array_ufunc__ is not None for x in operands):
        for x in operands:
            result = type(x).__array_ufunc__(x, function, method, *inputs, **options)
            if result is not NotImplemented:
                return result
    return NotImplemented
