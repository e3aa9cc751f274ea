"""Conversions and comparisons for the tests of lastbit.torch."""

import hashlib

import numpy as np
import torch
from ml_dtypes import bfloat16

from helpers.numpy_checks import assert_same


def tensor(x):
    x = np.asarray(x)
    if x.dtype == bfloat16:
        return torch.from_numpy(x.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(x)


def array(x):
    if not isinstance(x, torch.Tensor):
        return np.asarray(x)
    x = x.detach().cpu().resolve_conj()
    return x.view(torch.int16).numpy().view(bfloat16) if x.dtype == torch.bfloat16 else x.numpy()


def assert_bits(found, expected):
    __tracebackhide__ = True
    assert_same(array(found), array(expected))


def hash_of(x):
    return hashlib.sha256(array(x).tobytes()).hexdigest()[:16]
