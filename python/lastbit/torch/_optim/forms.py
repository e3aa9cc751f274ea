"""Gives the `foreach` and fused forms of torch.optim's optimisers the bits of the plain ones.

The forms have formulas of their own, which are written in Python, above the dispatcher. Each
optimiser looks its form up in its module at every step. So while any thread is inside `exact`,
those functions are replaced by ones that leave the other threads' calls as they were.
"""

import importlib
from collections.abc import Callable, Iterator
from functools import partial, wraps
from types import ModuleType
from typing import Any

from .._aten.loss_scaling import unscale
from .._dispatch import allowed_here
from . import adam, sgd
from .powers import PortableItems, portable

Form = Callable[..., None]

MODULES = "_adafactor adadelta adagrad adam adamax asgd nadam radam rmsprop rprop sgd"
FORMS = ("_single_tensor_", "_multi_tensor_", "_fused_")


def _in_steps(plain: Form, *lists: Any, **settings: Any) -> None:
    """The fused forms alone take GradScaler's verdict."""
    found_inf = settings.get("found_inf")
    if found_inf is not None and found_inf.item():
        return
    plain(*lists, **settings | dict.fromkeys(settings.keys() & {"found_inf"}))


def _adafactor(plain: Form, *lists: Any, **settings: Any) -> None:
    with PortableItems():
        plain(*lists, **settings)


def _replacement(theirs: Form, ours: Form, is_fused: bool) -> Form:
    @wraps(theirs)
    def step(params: Any, grads: Any, *lists: Any, **settings: Any) -> None:
        scale, found_inf = settings.get("grad_scale"), settings.get("found_inf")
        is_refused = not is_fused and (scale is not None or found_inf is not None)
        if allowed_here() is None or is_refused:
            return theirs(params, grads, *lists, **settings)
        if scale is not None:
            unscale(grads, scale.double().reciprocal().float())
            settings["grad_scale"] = None
        return ours(params, grads, *lists, **{name: portable(x) for name, x in settings.items()})

    vars(step)["__prepare_scriptable__"] = lambda: theirs  # torch.distributed scripts them.
    return step


def _forms() -> Iterator[tuple[ModuleType, str, Form, Form]]:
    for name in MODULES.split():
        module, name = importlib.import_module(f"torch.optim.{name}"), name.lstrip("_")
        plain = getattr(module, FORMS[0] + name)
        ours: Form = partial(_adafactor if name == "adafactor" else _in_steps, plain)
        for form in FORMS:
            if theirs := getattr(module, form + name, None):
                is_fused = form == FORMS[-1]
                quick = {
                    "adam": partial(adam.step, ours, is_fused),
                    "sgd": partial(sgd.step, ours),
                }
                step = _replacement(theirs, quick.get(name, ours), is_fused)
                yield module, form + name, theirs, step


_FORMS = list(_forms())


def take_over(is_ours: bool) -> None:
    for module, name, theirs, ours in _FORMS:
        setattr(module, name, ours if is_ours else theirs)
