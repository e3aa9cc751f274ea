"""Attention and RMS norms, which PyTorch takes apart above autograd, in a way that depends on the
device and the shapes. A dispatch mode would see only the pieces, so they are caught earlier."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from ._products import attention
from ._sums import rms_norm

# PyTorch sets this dispatch key aside for an extension, and does not use it. It comes before
# autocast, vmap and autograd, and is on only for a thread that includes it.
KEY_NAME = "DeferredInit"
KEY = torch._C._dispatch_key_parse(KEY_NAME)
ATTENTION = torch.ops.aten.scaled_dot_product_attention.default


def _is_followed(arguments: tuple[Any, ...]) -> bool:
    """Whether autograd, a transform or a subclass needs to see each step."""
    tensors = [x for x in arguments if isinstance(x, Tensor)]
    return (
        (torch.is_grad_enabled() and any(x.requires_grad for x in tensors))
        or any(type(x) is not Tensor for x in tensors)
        or torch._C._are_functorch_transforms_active()
        or torch.autograd.forward_ad._current_level >= 0
    )


def _attention(*arguments: Any, **options: Any) -> Any:
    with torch._C._ExcludeDispatchKeyGuard(torch._C.DispatchKeySet(KEY)):
        if not _is_followed(arguments) and not any(arguments[4:5]):  # which is the dropout
            with torch._C._AutoDispatchBelowAutograd():
                return ATTENTION(*arguments, **options)
        device = arguments[0].device.type
        if not torch.is_autocast_enabled(device):
            return attention(torch, *arguments, **options)
        short, kept = torch.get_autocast_dtype(device), (torch.float64, torch.bool)
        given = [
            x.to(short) if isinstance(x, Tensor) and x.dtype not in kept else x for x in arguments
        ]
        with torch.autocast(device, enabled=False):
            return attention(torch, *given, **options)


OTHERS, OURS = torch.library.Library("_", "IMPL"), torch.library.Library("aten", "IMPL")
OTHERS.fallback(torch.library.fallthrough_kernel, KEY_NAME)
OURS.impl(ATTENTION, _attention, KEY_NAME)
OURS.impl("rms_norm", rms_norm, KEY_NAME)

_lock = threading.Lock()
_settings: list[bool] = []  # one for each context that is open, on any thread


@contextmanager
def taken_over() -> Iterator[None]:
    """It also keeps torch.nn's transformers from their fused kernels, which is a global setting."""
    with _lock:
        _settings.append(torch.backends.mha.get_fastpath_enabled())
        torch.backends.mha.set_fastpath_enabled(False)
    try:
        with torch._C._IncludeDispatchKeyGuard(KEY):
            yield
    finally:
        with _lock:
            torch.backends.mha.set_fastpath_enabled(_settings.pop())
